// Random numbers that are the same on every platform.
#pragma once

#include <cstdint>

#include <bitflect/values/runtime.hpp>

namespace bitflect::detail {

class random_source {
 public:
  explicit random_source(std::uint64_t seed) noexcept : seed_(seed) {}

  std::uint64_t bits() noexcept { return mixed_seed(seed_, ++count_); }
  bool one_in(std::uint64_t chances) noexcept { return bits() % chances == 0; }
  /// From 0 to `most`, each about as often.
  std::uint64_t up_to(std::uint64_t most) noexcept { return most == ~std::uint64_t{0} ? bits() : bits() % (most + 1); }

  /// From 0 to `most`, with the ends and small numbers more often than the others.
  std::uint64_t favouring_ends(std::uint64_t most) noexcept {
    const std::uint64_t choice = up_to(7);
    if (choice < 2) return choice * most;
    if (choice >= 4) return up_to(most);
    const std::uint64_t shift = up_to(bits_for(most));
    return up_to(shift < 64 ? most >> shift : 0);
  }

  template <class List>
  const auto& among(const List& list) noexcept {
    return list[narrow<std::size_t>(up_to(list.size() - 1))];
  }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

}  // namespace bitflect::detail
