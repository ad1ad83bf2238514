// Seeded values, and sets of messages made from them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "harness/trial.hpp"
#include "workloads/members.hpp"
#include "workloads/messages.hpp"

namespace bench {

/// SplitMix64, because the standard distributions give other values with another standard library.
class dice {
 public:
  explicit dice(std::uint64_t seed = 1) : state_(seed) {}

  std::uint32_t below(std::uint32_t limit) { return static_cast<std::uint32_t>(next() % limit); }
  bool chance(double share) { return unit() < share; }
  float between(double lo, double hi) { return static_cast<float>(lo + (hi - lo) * unit()); }

  template <class T>
  T any() {
    if constexpr (std::is_same_v<T, vec3>)
      return {any<float>(), any<float>(), any<float>()};
    else if constexpr (std::is_same_v<T, hit_result>)
      return {any<vec3>(), any<vec3>(), any<float>(), chance(0.5)};
    else if constexpr (std::is_same_v<T, float>)
      return between(-1000, 1000);
    else
      return static_cast<T>(1 + next() % 0xfffff);
  }

  /// Each bool, optional and list is set with the chance `share`.
  template <class M>
  M message(double share = 0.5, std::uint32_t longest_list = 4) {
    M made{};
    each_member(made, [&]<class T>(T& member) {
      if constexpr (std::is_same_v<T, bool>) {
        member = chance(share);
      } else if constexpr (is_optional<T>) {
        if (chance(share)) member = any<typename T::value_type>();
      } else if constexpr (is_vector<T>) {
        member.resize(chance(share) ? 1 + below(longest_list) : 0);
        for (auto& element : member) element = any<typename T::value_type>();
      } else {
        member = any<T>();
      }
    });
    return made;
  }

 private:
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  std::uint64_t state_;
};

/// How a batch's messages differ. Zipf has eight patterns, of which the kth has weight 1/k^1.5, and skewed has one
/// pattern nine times in ten.
enum class presence { random, zipf, skewed, steady };

inline const char* suffix_of(presence kind) {
  return std::array{", random", ", zipf", ", skewed", ", steady"}.at(static_cast<std::size_t>(kind));
}

inline std::size_t zipf_rank(dice& roll) {
  std::size_t rank = 0;
  for (double left = roll.between(0, 1.9266) - 1; rank < 7 && left > 0; left -= std::pow(rank + 1, -1.5)) ++rank;
  return rank;
}

/// Too many messages for a branch predictor to learn. Each batch has other patterns.
template <class Make>
auto traffic(presence kind, Make make, std::size_t count = 65536, std::size_t batch = 512) {
  using message = std::invoke_result_t<Make, dice&>;
  return lazy_corpus<message>([=] {
    corpus<message> made{.messages = {}, .batch = batch};
    made.messages.reserve(count);
    dice roll;
    std::vector<message> patterns(kind == presence::random ? 0 : 8);
    for (std::size_t i = 0; i < count; ++i) {
      if (i % batch == 0) std::ranges::generate(patterns, [&] { return make(roll); });
      const bool is_rare = kind == presence::random || (kind == presence::skewed && roll.chance(0.1));
      made.messages.push_back(is_rare ? make(roll) : patterns[kind == presence::zipf ? zipf_rank(roll) : 0]);
    }
    return made;
  });
}

}  // namespace bench
