// Folds facts into 64 bits, in the same way on every compiler.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/core/compiler.hpp>
#include <bitflect/plan/description.hpp>

namespace bitflect::detail {

class fact_hash {
 public:
  constexpr void facts(auto... pairs) {
    detail::for_each_pair([this](const char* key, auto value) { this->fact(key, value); }, pairs...);
  }
  constexpr void begin(const char* key) { fact(key, true); }
  constexpr void end() { mix(0); }

  /// 0 while there are no facts.
  [[nodiscard]] constexpr std::uint64_t value() const { return state_ ^ start; }

 private:
  static constexpr std::uint64_t start = 0x6269'7466'6c65'6374;

  template <class Value>
  constexpr void fact(const char* key, Value value) {
    if constexpr (std::is_same_v<Value, bool>) {
      if (value) text(key);
    } else {
      text(key);
      if constexpr (std::is_pointer_v<Value>)
        text(value);
      else if constexpr (std::is_floating_point_v<Value>)
        mix(std::bit_cast<std::uint64_t>(value));
      else
        mix(static_cast<std::uint64_t>(+value));
    }
  }

  /// A hash that is not a constant has this for each fact, which would be slow to compile if it were inlined.
  BITFLECT_DETAIL_NOINLINE constexpr void text(const char* characters) {
    std::uint64_t word = 0;
    for (; *characters != '\0'; ++characters) {
      word = word << 8U | static_cast<unsigned char>(*characters);
      if (word >> 56U != 0) mix(std::exchange(word, 0));
    }
    mix(word);
  }

  /// The finaliser of SplitMix64.
  constexpr void mix(std::uint64_t word) {
    std::uint64_t mixed = (state_ ^ word) + 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111eb;
    state_ = mixed ^ mixed >> 31U;
  }

  std::uint64_t state_ = start;
};

}  // namespace bitflect::detail
