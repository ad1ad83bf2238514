// Cursors that hold one small encoding in a 64-bit word, and the base that they share with the cursors of a run.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>

namespace bitflect::detail {

/// `value` with only the bits of `mask`.
template <class T>
BITFLECT_DETAIL_INLINE T masked(const T& value, std::uint64_t mask) noexcept {
  using word = unsigned_of<sizeof(T)>;
  T result;
  detail::set_bits(result, detail::narrow<word>(detail::narrow<word>(detail::bits_of(value)) & narrow<word>(mask)));
  return result;
}

/// A failed check only clears `ok`, to be looked at once after the run. A strict cursor fails at once instead, which is
/// cheaper where a check never fails on good input: that is, unless it is made on a stand-in for an absent member.
template <bool Packed>
struct run_cursor {
  static constexpr bool packed = Packed;
  static constexpr bool is_in_run = true;
  static constexpr bool reports = false;
  static constexpr bool counts = false;
  static constexpr bool is_inlined = true;
  static constexpr bool has_usual_order = true;

  template <class... Values>
  BITFLECT_DETAIL_INLINE bool expect(bool holds, errc /*code*/, literal /*cause*/, Values... /*values*/) noexcept {
    if (is_strict) {
      if (holds) [[likely]]
        return true;
      return false;
    }
    ok = both(ok, holds);
    return true;
  }
  static constexpr bool blame_member(const char* /*name*/) noexcept { return false; }
  static constexpr bool blame_element(std::size_t /*index*/) noexcept { return false; }
  static constexpr bool enter() noexcept { return true; }
  static constexpr void leave() noexcept {}
  static constexpr bool has_depth(std::uint64_t /*levels*/) noexcept { return true; }
  static constexpr std::uint64_t position() noexcept { return 0; }
  static constexpr void point_at(std::uint64_t /*bit*/) noexcept {}

  /// An absent member's checks do not count. Left to itself, the compiler would branch on each of the two.
  BITFLECT_DETAIL_INLINE bool passes(bool passed, std::size_t present) noexcept {
    return expect(opaque_unless_constant(std::size_t{!passed} & present) == 0, errc::none, "");
  }

  bool ok = true;
  bool is_strict = false;  // A constant at each call once the run is inlined.
};

/// Catches the encoding of a fixed-size value of up to 64 bits.
struct word_writer : run_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put([[maybe_unused]] std::uint64_t value) noexcept {
    if constexpr (Bits != 0) word |= value << used;
    used += Bits;
    return true;
  }

  std::uint64_t word = 0;
  unsigned used = 0;
};

/// Reads what a `word_writer` caught.
struct word_reader : run_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    value = word & low_bits(Bits);
    if constexpr (Bits < 64) word >>= Bits;
    return true;
  }

  std::uint64_t word;
};

}  // namespace bitflect::detail
