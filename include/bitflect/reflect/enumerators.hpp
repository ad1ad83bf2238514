// The values and names of an enum with BOOST_DESCRIBE_ENUM.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>

#include <bitflect/reflect/enum_range.hpp>
#include <bitflect/reflect/integer_sign.hpp>
#include <bitflect/reflect/misuse.hpp>

namespace bitflect::detail {

template <class E>
concept described_enum = std::is_enum_v<E> && boost::describe::has_describe_enumerators<E>::value;

template <class E, class Descriptors = boost::describe::describe_enumerators<E>>
struct enumerators;

template <class E, template <class...> class List, class... D>
struct enumerators<E, List<D...>> {
  using number = widened<E>;

  struct entry {
    number value;
    const char* name;
  };

  struct table {
    std::array<entry, sizeof...(D) + 1> entries{};
    std::size_t size = 0;

    [[nodiscard]] constexpr std::size_t lower_bound(number value) const {
      const auto below = [](const entry& known, number wanted) { return known.value < wanted; };
      return static_cast<std::size_t>(std::lower_bound(entries.data(), entries.data() + size, value, below) -
                                      entries.data());
    }
  };

  /// In order of value. Of several names for one value, the first stands for all.
  static constexpr table sorted = [] {
    table result;
    for (const entry& next : std::array<entry, sizeof...(D)>{entry{detail::widen_constant(D::value), D::name}...}) {
      const std::size_t at = result.lower_bound(next.value);
      if (at < result.size && result.entries[at].value == next.value) continue;
      for (std::size_t i = result.size++; i > at; --i) result.entries[i] = result.entries[i - 1];
      result.entries[at] = next;
    }
    return result;
  }();

  static constexpr std::size_t count = sorted.size;
  static constexpr auto first = static_cast<std::uint64_t>(sorted.entries[0].value);
  static constexpr bool is_dense =
      count != 0 && static_cast<std::uint64_t>(sorted.entries[count - 1].value) - first == count - 1;

  /// Every bit that some enumerator has.
  static constexpr std::uint64_t all_bits = (std::uint64_t{0} | ... |
                                             static_cast<std::uint64_t>(detail::widen_constant(D::value))) &
                                            ~std::uint64_t{0} >> (64 - 8 * sizeof(E));

  /// The value's place in `sorted`, or a number that is at least `count`.
  static constexpr std::uint64_t index_of(number value) {
    if constexpr (is_dense) {
      return static_cast<std::uint64_t>(value) - first;
    } else {
      const std::size_t at = sorted.lower_bound(value);
      return at < count && sorted.entries[at].value == value ? at : count;
    }
  }

  static constexpr const char* name_of(number value, const char* otherwise) {
    const std::uint64_t index = index_of(value);
    return index < count ? sorted.entries[static_cast<std::size_t>(index)].name : otherwise;
  }

  /// "Stand, Crouch, Prone", for errors.
  static constexpr auto listing = [] {
    std::array<char, (std::size_t{1} + ... + (detail::length_of(D::name) + 2))> text{};
    std::size_t length = 0;
    for (std::size_t i = 0; i < count; ++i)
      for (const char* piece : {i == 0 ? "" : ", ", sorted.entries[i].name})
        while (*piece != '\0') text[length++] = *piece++;
    return text;
  }();
};

}  // namespace bitflect::detail
