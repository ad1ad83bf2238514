// A type-safe set of flags over an enum, as C#'s [Flags] gives.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>

#include <bitflect/reflect/enumerators.hpp>

namespace bitflect {

/// `E` has BOOST_DESCRIBE_ENUM, and its enumerators are masks: `Queue = 1, Close = 2, Both = 3`.
template <class E>
class flag_set {
  static_assert(detail::described_enum<E>,
                "bitflect: flag_set needs an enum with BOOST_DESCRIBE_ENUM, whose enumerators are masks");

 public:
  using value_type = E;
  using bits_type = std::make_unsigned_t<std::underlying_type_t<E>>;

  /// Gives each flag that is set, lowest first.
  class iterator {
   public:
    using value_type = E;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;
    using pointer = void;
    using reference = E;

    constexpr iterator() = default;
    constexpr E operator*() const noexcept { return static_cast<E>(bits_type{1} << std::countr_zero(rest_)); }
    constexpr iterator& operator++() noexcept { return *this = iterator(static_cast<bits_type>(rest_ & (rest_ - 1))); }
    constexpr iterator operator++(int) noexcept {
      const iterator before = *this;
      ++*this;
      return before;
    }
    friend constexpr bool operator==(iterator, iterator) = default;

   private:
    friend flag_set;
    constexpr explicit iterator(bits_type rest) noexcept : rest_(rest) {}
    bits_type rest_ = 0;
  };

  constexpr flag_set() = default;
  constexpr flag_set(E flags) noexcept : bits_(static_cast<bits_type>(flags)) {}  // NOLINT(google-explicit-constructor)
  constexpr flag_set(std::initializer_list<E> flags) noexcept {
    for (const E next : flags) add(next);
  }

  /// Every flag that `E` has.
  [[nodiscard]] static constexpr flag_set full() noexcept { return with_bits(detail::enumerators<E>::all_bits); }

  /// Empty if `bits` has a bit that no enumerator has.
  [[nodiscard]] static constexpr std::optional<flag_set> from_bits(std::uint64_t bits) noexcept {
    if ((bits & ~detail::enumerators<E>::all_bits) != 0) return std::nullopt;
    return with_bits(bits);
  }

  [[nodiscard]] constexpr bits_type bits() const noexcept { return bits_; }

  /// As C#'s `HasFlag`: every bit of `one` is set.
  [[nodiscard]] constexpr bool test(E one) const noexcept { return all(one); }
  [[nodiscard]] constexpr bool any(flag_set of = full()) const noexcept { return (bits_ & of.bits_) != 0; }
  [[nodiscard]] constexpr bool all(flag_set of = full()) const noexcept { return (bits_ & of.bits_) == of.bits_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return bits_ == 0; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return static_cast<std::size_t>(std::popcount(bits_)); }
  constexpr explicit operator bool() const noexcept { return !empty(); }

  constexpr flag_set& add(flag_set flags) noexcept { return *this = *this | flags; }
  constexpr flag_set& remove(flag_set flags) noexcept { return *this = *this ^ (*this & flags); }
  constexpr flag_set& toggle(flag_set flags) noexcept { return *this = *this ^ flags; }
  constexpr flag_set& set(flag_set flags, bool on) noexcept { return on ? add(flags) : remove(flags); }
  constexpr flag_set& clear() noexcept { return *this = flag_set(); }

  constexpr flag_set& operator|=(flag_set flags) noexcept { return add(flags); }
  constexpr flag_set& operator&=(flag_set flags) noexcept { return *this = *this & flags; }
  constexpr flag_set& operator^=(flag_set flags) noexcept { return toggle(flags); }
  friend constexpr flag_set operator|(flag_set a, flag_set b) noexcept {
    return with_bits(std::uint64_t{a.bits_} | b.bits_);
  }
  friend constexpr flag_set operator&(flag_set a, flag_set b) noexcept {
    return with_bits(std::uint64_t{a.bits_} & b.bits_);
  }
  friend constexpr flag_set operator^(flag_set a, flag_set b) noexcept {
    return with_bits(std::uint64_t{a.bits_} ^ b.bits_);
  }
  /// The other flags of `E`; never an unknown bit.
  friend constexpr flag_set operator~(flag_set a) noexcept { return full().remove(a); }
  friend constexpr bool operator==(flag_set, flag_set) = default;

  [[nodiscard]] constexpr iterator begin() const noexcept { return iterator(bits_); }
  [[nodiscard]] constexpr iterator end() const noexcept { return {}; }

  /// "Queue|Close". An empty set is the enumerator that is 0, or "0"; a bit without a name is its number.
  [[nodiscard]] std::string to_string() const {
    using known = detail::enumerators<E>;
    std::string text = empty() ? known::name_of(0, "0") : "";
    for (const E one : *this) {
      const char* const name = known::name_of(detail::widen_constant(one), nullptr);
      if (!text.empty()) text += '|';
      text += name != nullptr ? name : std::to_string(flag_set(one).bits_);
    }
    return text;
  }

 private:
  static constexpr flag_set with_bits(std::uint64_t bits) noexcept {
    flag_set result;
    result.bits_ = static_cast<bits_type>(bits);
    return result;
  }

  bits_type bits_ = 0;
};

namespace detail {

template <class T>
inline constexpr bool is_flag_set = false;
template <class Enum>
inline constexpr bool is_flag_set<flag_set<Enum>> = true;

}  // namespace detail
}  // namespace bitflect

/// Lets bare enumerators be combined: `Flag::Queue | Flag::Close` is a flag_set. It goes after BOOST_DESCRIBE_ENUM.
#define BITFLECT_FLAG_OPERATORS(E)                                                                                   \
  [[maybe_unused]] constexpr ::bitflect::flag_set<E> operator|(E a, E b) noexcept {                                  \
    return ::bitflect::flag_set<E>(a) | b;                                                                           \
  }                                                                                                                  \
  [[maybe_unused]] constexpr ::bitflect::flag_set<E> operator&(E a, E b) noexcept {                                  \
    return ::bitflect::flag_set<E>(a) & b;                                                                           \
  }                                                                                                                  \
  [[maybe_unused]] constexpr ::bitflect::flag_set<E> operator^(E a, E b) noexcept {                                  \
    return ::bitflect::flag_set<E>(a) ^ b;                                                                           \
  }                                                                                                                  \
  [[maybe_unused]] constexpr ::bitflect::flag_set<E> operator~(E a) noexcept { return ~::bitflect::flag_set<E>(a); } \
  static_assert(true)
