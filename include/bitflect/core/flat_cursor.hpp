// Cursors for a run of small members whose room was checked ahead: no bounds check and no branch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <bitflect/core/bits.hpp>
#include <bitflect/core/error.hpp>

namespace bitflect::detail {

/// The largest member that is copied even when it is absent. Beyond it, a mispredicted branch is cheaper.
inline constexpr std::size_t largest_speculation = 64;

/// What an absent member is read from.
alignas(64) inline constexpr std::array<std::byte, largest_speculation> zeros{};

template <class T>
BITFLECT_DETAIL_INLINE T masked(const T& value, std::uint64_t mask) noexcept {
  using word = unsigned_of<sizeof(T)>;
  T result;
  set_bits(result, narrow<word>(narrow<word>(bits_of(value)) & narrow<word>(mask)));
  return result;
}

/// A failed check only clears `ok`, to be looked at once after the run. A strict cursor fails at once instead, which is
/// cheaper where a check never fails on good input: that is, unless it is made on a stand-in for an absent member.
template <bool Packed>
struct flat_cursor {
  static constexpr bool packed = Packed;
  static constexpr bool is_flat = true;
  static constexpr bool reports = false;
  static constexpr bool counts = false;
  static constexpr bool is_inlined = true;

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

/// It is never strict: a run that stopped short could leave an absent member's bytes in the buffer. See `is_covered`.
struct flat_byte_writer : flat_cursor<false> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) noexcept {
    store<bytes_for(Bits)>(at, value);
    at += bytes_for(Bits);
    return true;
  }

  BITFLECT_DETAIL_INLINE bool write_bytes(const void* data, std::size_t size) noexcept {
    std::memcpy(at, data, size);
    at += size;
    return true;
  }

  /// Writes `value` in any case, and keeps it if `present` is 1.
  template <class Codec, unsigned Bits, class T>
  BITFLECT_DETAIL_INLINE bool encode_if(std::size_t present, const T& value) noexcept {
    flat_byte_writer trial{{}, at};
    Codec::encode(trial, value);
    at += present * (Bits / 8);
    return passes(trial.ok, present);
  }

  /// The same for a number that may hold anything when it is absent: it is cleared first.
  template <class Codec, unsigned Bits, bool TakesZero, class T>
  BITFLECT_DETAIL_INLINE bool encode_masked(std::size_t present, const T& value) noexcept {
    flat_byte_writer trial{{}, at};
    at += present * (Bits / 8);
    Codec::encode(trial, masked(value, 0 - std::uint64_t{after(at, present)}));
    return passes(trial.ok, present);
  }

  std::byte* at;
};

struct flat_byte_reader : flat_cursor<false> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    value = load<bytes_for(Bits)>(at);
    at += bytes_for(Bits);
    least_behind += bytes_for(Bits);
    return Bits % 8 == 0 || expect(value <= low_bits(Bits), errc::none, "");
  }

  BITFLECT_DETAIL_INLINE bool read_bytes(void* data, std::size_t size) noexcept {
    std::memcpy(data, at, size);
    at += size;
    least_behind += size;
    return true;
  }

  /// Decodes `value` from the input if `present` is 1. Otherwise it comes from the bytes before, if there are surely
  /// enough of them, which saves choosing a source; or from zeros.
  template <class Codec, unsigned Bits, bool TakesZeros, class T>
  BITFLECT_DETAIL_INLINE bool decode_if(std::size_t present, T& value) noexcept {
    const std::byte* const start = at;
    at += present * (Bits / 8);
    const bool looks_back = least_behind >= Bits / 8;
    flat_byte_reader trial{{.is_strict = TakesZeros && !looks_back},
                           looks_back ? at - Bits / 8 : select(present, start, zeros.data())};
    return Codec::decode(trial, value) && (trial.is_strict || passes(trial.ok, present));
  }

  const std::byte* at;
  std::size_t least_behind = 0;  // A constant at each call once the run is inlined.
};

/// The bits of a packed message that do not fill a byte yet, and where they go.
struct bit_head {
  /// Stores 8 bytes and moves past the whole ones. `used` must be below 64.
  BITFLECT_DETAIL_INLINE void flush() noexcept {
    store<8>(at, pending);
    at += used / 8;
    pending >>= used & ~7U;
    used %= 8;
  }

  std::byte* at;
  std::uint64_t pending = 0;
  unsigned used = 0;
};

struct flat_bit_writer : flat_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) noexcept {
    if constexpr (Bits > word_bits) {
      return put<32>(value & low_bits(32)) && put<Bits - 32>(value >> 32U);
    } else {
      if (most_used + Bits > 63) {
        head.flush();
        most_used = 7;
      }
      head.pending |= (value & gate) << head.used;
      head.used += Bits & static_cast<unsigned>(gate);
      most_used += Bits;
      return true;
    }
  }

  /// Writes `value` if `present` is 1, and otherwise no bits. `IsValid` says that an absent value passes the checks.
  template <class Codec, unsigned Bits, bool IsValid = false, class T>
  BITFLECT_DETAIL_INLINE bool encode_if(std::size_t present, const T& value) noexcept {
    flat_bit_writer trial{{.is_strict = IsValid}, head, most_used, opaque(0 - std::uint64_t{present})};
    if (!Codec::encode(trial, value)) return false;
    head = trial.head;
    most_used = trial.most_used;
    return IsValid || passes(trial.ok, present);
  }

  /// The same for a number that may hold anything when it is absent: it is cleared first.
  template <class Codec, unsigned Bits, bool TakesZero, class T>
  BITFLECT_DETAIL_INLINE bool encode_masked(std::size_t present, const T& value) noexcept {
    return encode_if<Codec, Bits, TakesZero>(present, masked(value, opaque(0 - std::uint64_t{present})));
  }

  bit_head head;
  unsigned most_used = 7;  // A constant at each call once the run is inlined, so the flushes are placed ahead.
  std::uint64_t gate = unbounded;
};

/// Input of at least 8 bytes, from which a word can be taken at any bit without leaving it.
struct bit_source {
  /// The bits from `bit` on: at least `word_bits`, or all that are left.
  [[nodiscard]] BITFLECT_DETAIL_INLINE std::uint64_t peek(std::uint64_t bit) const noexcept {
    const std::size_t byte = lesser(narrow<std::size_t>(bit / 8), last_word);
    return load<8>(data + byte) >> ((bit - std::uint64_t{8} * byte) % 64);
  }

  const std::byte* data;
  std::size_t last_word;
};

struct flat_bit_reader : flat_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    if constexpr (Bits > word_bits) {
      std::uint64_t high = 0;
      take<32>(value);
      take<Bits - 32>(high);
      value |= high << 32U;
    } else {
      if (least_held < Bits) {
        window = source.peek(bit);
        least_held = word_bits;
      }
      const unsigned taken = Bits & static_cast<unsigned>(gate);
      value = window & low_bits(Bits) & gate;
      window >>= taken;
      bit += taken;
      least_held -= Bits;
    }
    return true;
  }

  /// Decodes `value` from the input if `present` is 1, and otherwise from zeros.
  template <class Codec, unsigned Bits, bool TakesZeros, class T>
  BITFLECT_DETAIL_INLINE bool decode_if(std::size_t present, T& value) noexcept {
    is_strict = TakesZeros;
    gate = opaque(0 - std::uint64_t{present});
    if (!Codec::decode(*this, value)) return false;
    gate = unbounded;
    is_strict = true;
    return TakesZeros || passes(std::exchange(ok, true), present);
  }

  bit_source source;
  std::uint64_t bit;
  std::uint64_t window = 0;
  unsigned least_held = 0;  // A constant at each call once the run is inlined, so the loads are placed ahead.
  std::uint64_t gate = unbounded;
};

/// Catches the encoding of a fixed-size value of up to 64 bits.
struct word_writer : flat_cursor<true> {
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
struct word_reader : flat_cursor<true> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) noexcept {
    value = word & low_bits(Bits);
    if constexpr (Bits < 64) word >>= Bits;
    return true;
  }

  std::uint64_t word;
};

}  // namespace bitflect::detail
