// Compares two values by their encodings, for a codec that offers no shorter way.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <bitflect/codec/interface.hpp>
#include <bitflect/core/scratch.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

template <class Cursor>
using packed_mode_of = mode<typename Cursor::dialect, true, typename Cursor::context_type, path::compiled,
                            tracking::errors, Cursor::mode_type::serves>;

/// The size of a value's bit-packed encoding under the limits and context of `cursor`'s call, or `unbounded` if it has
/// none.
template <class Codec, class Cursor, class T>
std::uint64_t packed_size(Cursor& cursor, const T& value, std::size_t most_depth = ~std::size_t{0}) {
  auto state = cursor.state().fork();
  state.depth_left = detail::lesser(state.depth_left, most_depth);
  state.only_sizes = true;
  counter<packed_mode_of<Cursor>> size(state);
  return Codec::encode(size, value) ? size.position() : unbounded;
}

/// Writes that encoding into `bytes`, which has its size.
template <class Codec, class Cursor, class T>
bool write_packed(Cursor& cursor, const T& value, std::span<std::byte> bytes) {
  auto state = cursor.state().fork();
  state.only_sizes = false;
  bit_writer<packed_mode_of<Cursor>> out(state, bytes, 0);
  if (!Codec::encode(out, value)) return false;
  out.finish();
  return true;
}

/// A value's bit-packed encoding, in a temporary buffer.
template <class Codec>
class scratch_encoding {
 public:
  template <class Cursor, class T>
  scratch_encoding(Cursor& cursor, const T& value, std::size_t most_depth = ~std::size_t{0})
      : bits_(detail::packed_size<Codec>(cursor, value, most_depth)),
        is_valid_(bits_ != unbounded &&
                  detail::write_packed<Codec>(cursor, value, bytes_.reset(narrow<std::size_t>(bytes_for(bits_))))) {}

  [[nodiscard]] bool is_valid() const noexcept { return is_valid_; }
  [[nodiscard]] std::uint64_t bits() const noexcept { return bits_; }
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return bytes_.items(); }

 private:
  scratch<std::byte, 256> bytes_;
  std::uint64_t bits_;
  bool is_valid_;
};

/// Below, at or above zero as `a` comes before, with or after `b`, which is as long.
inline int compare_bytes(std::span<const std::byte> a, std::span<const std::byte> b) noexcept {
  return a.empty() || b.empty() ? 0 : std::memcmp(a.data(), b.data(), lesser(a.size(), b.size()));
}

template <class Codec, class T>
BITFLECT_DETAIL_INLINE word_writer word_of(const T& value) {
  word_writer out;
  Codec::encode(out, value);
  return out;
}

/// As `word_of`, for a value that is expected to be good.
template <class Codec, class T>
BITFLECT_DETAIL_INLINE bool encode_word(const T& value, std::uint64_t& code) {
  word_writer out{{.is_strict = true}};
  if (!Codec::encode(out, value)) [[unlikely]]
    return false;
  code = out.word;
  return true;
}

template <class Codec>
inline constexpr bool fits_a_word = shape_of<Codec, true>.hints.fixed_size && shape_of<Codec, true>.max_bits <= 64;

/// A value that cannot be encoded equals nothing, so it is sent, and its error is reported then.
///
/// `a` is followed only about as deep as `b` goes. Encoding it compares its own members with their defaults, so in a
/// type that contains itself the work would otherwise triple with each level.
template <class Codec, class Cursor, class T>
bool same_encoding(Cursor& cursor, const T& a, const T& b) {
  for (std::size_t depth = 4;; depth *= 2) {
    if (const scratch_encoding<Codec> second(cursor, b, depth); second.is_valid()) {
      const scratch_encoding<Codec> first(cursor, a, depth);
      return first.is_valid() && first.bits() == second.bits() &&
             detail::compare_bytes(first.bytes(), second.bytes()) == 0;
    }
    if (depth >= cursor.state().depth_left || depth > ~std::size_t{0} / 2) return false;
  }
}

/// The base of a codec that has no shorter way to compare.
template <class Codec>
struct by_encoding {
  template <class T>
  static bool same(auto& cursor, const T& a, const T& b) {
    return detail::same_encoding<Codec>(cursor, a, b);
  }
};

/// The base of a codec that rounds a number to a code. A value that has no code, such as a default outside the range,
/// is the same as itself alone.
template <class Codec>
struct by_code {
  template <class T>
  BITFLECT_DETAIL_INLINE static bool same(auto& /*cursor*/, const T& a, const T& b) {
    const word_writer first = detail::word_of<Codec>(a);
    const word_writer second = detail::word_of<Codec>(b);
    return detail::either(detail::bits_of(a) == detail::bits_of(b),
                          both(both(first.ok, second.ok), first.word == second.word));
  }
};

}  // namespace bitflect::detail
