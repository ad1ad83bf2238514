// Bit arithmetic, and little-endian loads and stores at any address.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <bitflect/core/compiler.hpp>

namespace bitflect {

/// The size of a value that has no largest size.
inline constexpr std::uint64_t unbounded = ~std::uint64_t{0};

namespace detail {

inline constexpr bool little_endian = std::endian::native == std::endian::little;

/// The most bits that one unaligned 8-byte access moves at any bit offset.
inline constexpr unsigned bits_per_load = 56;

template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes <= 4, std::uint32_t, std::uint64_t>>>;

/// A `static_cast` that draws no "useless cast" warning where the two types happen to be the same.
template <class To, class From>
BITFLECT_DETAIL_INLINE constexpr To narrow(From value) noexcept {
  return static_cast<To>(value);
}

// Programs often define `min` and `max` as macros.
template <class T>
BITFLECT_DETAIL_INLINE constexpr T lesser(T a, T b) noexcept {
  return b < a ? b : a;
}
template <class T>
BITFLECT_DETAIL_INLINE constexpr T greater(T a, T b) noexcept {
  return a < b ? b : a;
}

/// `a && b` without the branch.
BITFLECT_DETAIL_INLINE constexpr bool both(bool a, bool b) noexcept {
  return (static_cast<unsigned>(a) & static_cast<unsigned>(b)) != 0;
}
/// `a || b` without the branch.
BITFLECT_DETAIL_INLINE constexpr bool either(bool a, bool b) noexcept {
  return (static_cast<unsigned>(a) | static_cast<unsigned>(b)) != 0;
}

constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) noexcept {
  return a > unbounded - b ? unbounded : a + b;
}
constexpr std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) noexcept {
  return b != 0 && a > unbounded / b ? unbounded : a * b;
}

BITFLECT_DETAIL_INLINE constexpr std::uint64_t low_bits(unsigned count) noexcept {
  return count >= 64 ? unbounded : (std::uint64_t{1} << count) - 1;
}

/// Swaps the highest bit with the lowest, and so on.
constexpr std::uint64_t reversed_bits(std::uint64_t value) noexcept {
  const auto swapped = [&value](unsigned width, std::uint64_t low) {
    value = (value >> width & low) | (value & low) << width;
  };
  swapped(1, 0x5555555555555555);
  swapped(2, 0x3333333333333333);
  swapped(4, 0x0f0f0f0f0f0f0f0f);
  swapped(8, 0x00ff00ff00ff00ff);
  swapped(16, 0x0000ffff0000ffff);
  swapped(32, 0x00000000ffffffff);
  return value;
}

/// The bits needed to hold every number from 0 to `largest`.
constexpr unsigned bits_for(std::uint64_t largest) noexcept { return narrow<unsigned>(std::bit_width(largest)); }

template <class T>
BITFLECT_DETAIL_INLINE constexpr T bytes_for(T bits) noexcept {
  return (bits + 7) / 8;
}

/// The bits of `value` as a varint: a byte for each group of seven.
constexpr unsigned varint_bits(std::uint64_t value) noexcept { return 8 * ((bits_for(value | 1U) + 6) / 7); }

/// What a field of `bits` takes on the wire: whole bytes, unless the message is bit-packed.
constexpr unsigned field_bits(unsigned bits, bool packed) noexcept { return packed ? bits : bytes_for(bits) * 8; }

BITFLECT_DETAIL_INLINE constexpr std::int64_t sign_extend(std::uint64_t value, unsigned bits) noexcept {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// Maps 0, -1, 1, -2... to 0, 1, 2, 3...
BITFLECT_DETAIL_INLINE constexpr std::uint64_t zigzag(std::int64_t value) noexcept {
  return static_cast<std::uint64_t>(value) << 1U ^ static_cast<std::uint64_t>(value >> 63);
}
BITFLECT_DETAIL_INLINE constexpr std::int64_t unzigzag(std::uint64_t code) noexcept {
  return static_cast<std::int64_t>(code >> 1U ^ (0 - (code & 1U)));
}

/// Loads `Bytes` bytes in pieces that fit registers: a partial copy into a wider variable stalls the load after it.
template <std::size_t Bytes>
BITFLECT_DETAIL_INLINE std::uint64_t load(const std::byte* from) noexcept {
  if constexpr (Bytes == 0) {
    return 0;
  } else if constexpr (Bytes == 1 || (little_endian && std::has_single_bit(Bytes))) {
    unsigned_of<Bytes> value;
    std::memcpy(&value, from, Bytes);
    return value;
  } else {
    constexpr std::size_t head = std::bit_floor(Bytes - 1);
    return load<head>(from) | load<Bytes - head>(from + head) << (8 * head);
  }
}

template <std::size_t Bytes>
BITFLECT_DETAIL_INLINE void store(std::byte* to, std::uint64_t value) noexcept {
  if constexpr (Bytes == 1 || (little_endian && std::has_single_bit(Bytes))) {
    const auto piece = narrow<unsigned_of<Bytes>>(value);
    std::memcpy(to, &piece, Bytes);
  } else if constexpr (Bytes != 0) {
    constexpr std::size_t head = std::bit_floor(Bytes - 1);
    store<head>(to, value);
    store<Bytes - head>(to + head, value >> (8 * head));
  }
}

inline std::uint64_t load(const std::byte* from, std::size_t bytes) noexcept {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes; ++i) value |= std::to_integer<std::uint64_t>(from[i]) << (8 * i);
  return value;
}

inline void store(std::byte* to, std::uint64_t value, std::size_t bytes) noexcept {
  for (std::size_t i = 0; i < bytes; ++i) to[i] = static_cast<std::byte>(value >> (8 * i));
}

/// The lowest `bytes` bytes of `value`, in the opposite order.
BITFLECT_DETAIL_INLINE std::uint64_t swap_bytes(std::uint64_t value, unsigned bytes) noexcept {
  if (bytes <= 1) return value;
  if (bytes == 2) return byte_swapped(narrow<std::uint16_t>(value));
  if (bytes == 4) return byte_swapped(narrow<std::uint32_t>(value));
  return byte_swapped(value) >> (64 - 8 * bytes);
}

/// Copies `size` bytes to `to`, moved up by `shift` bits (1 to 7) with `keep` beneath. Returns the bits left over.
BITFLECT_EXPORT std::uint64_t copy_shifted_up(std::byte* to, const std::byte* from, std::size_t size, unsigned shift,
                                              std::uint64_t carry) noexcept;

/// Copies the `size` bytes that start `shift` bits (1 to 7) into `from`.
BITFLECT_EXPORT void copy_shifted_down(std::byte* to, const std::byte* from, std::size_t size, unsigned shift) noexcept;

template <class T>
BITFLECT_DETAIL_ENTRY_POINT const std::byte* address_of(const T& value) noexcept {
  return &reinterpret_cast<const std::byte&>(value);
}

/// The bits of a number or an enum. Copying them keeps a signalling NaN, and loads no enum that is out of range.
template <class T>
BITFLECT_DETAIL_INLINE std::uint64_t bits_of(const T& value) noexcept {
  unsigned_of<sizeof(T)> bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class T>
BITFLECT_DETAIL_INLINE void set_bits(T& value, std::uint64_t bits) noexcept {
  const auto piece = narrow<unsigned_of<sizeof(T)>>(bits);
  std::memcpy(static_cast<void*>(&value), &piece, sizeof piece);
}

}  // namespace detail
}  // namespace bitflect
