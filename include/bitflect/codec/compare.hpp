// Compares two values by their encodings, for a codec that offers no shorter way.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <bitflect/codec/interface.hpp>
#include <bitflect/core/scratch.hpp>
#include <bitflect/core/writer.hpp>

namespace bitflect::detail {

/// A value's bit-packed encoding, made aside under the limits and context of `cursor`'s call.
template <class Codec>
class encoded_aside {
 public:
  template <class Cursor, class T>
  encoded_aside(Cursor& cursor, const T& value, std::size_t most_depth = ~std::size_t{0}) {
    using aside = mode<typename Cursor::dialect, true, typename Cursor::context_type, path::checked>;
    auto state = cursor.state().fork();
    state.depth_left = lesser(state.depth_left, most_depth);
    counter<aside> size(state);
    if (!Codec::encode(size, value)) return;
    bit_writer<aside> out(state, bytes_.reset(narrow<std::size_t>(bytes_for(size.position()))), 0);
    is_valid_ = Codec::encode(out, value);
    out.finish();
    bits_ = out.position();
  }

  [[nodiscard]] bool is_valid() const noexcept { return is_valid_; }
  [[nodiscard]] std::uint64_t bits() const noexcept { return bits_; }
  [[nodiscard]] std::span<const std::byte> bytes() const noexcept {
    return bytes_.items().first(narrow<std::size_t>(bytes_for(bits_)));
  }

  /// Shorter encodings come first, and those of one length are in the order of their bytes.
  [[nodiscard]] int compare(const encoded_aside& other) const noexcept {
    if (bits_ != other.bits_) return bits_ < other.bits_ ? -1 : 1;
    return bits_ == 0 ? 0 : std::memcmp(bytes().data(), other.bytes().data(), bytes().size());
  }

 private:
  scratch<std::byte, 256> bytes_;
  std::uint64_t bits_ = 0;
  bool is_valid_ = false;
};

template <class Codec, class T>
BITFLECT_DETAIL_INLINE word_writer word_of(const T& value) {
  word_writer out;
  Codec::encode(out, value);
  return out;
}

template <class Codec>
inline constexpr bool fits_a_word = shape_of<Codec, true>.flat && shape_of<Codec, true>.max_bits <= 64;

/// A value that cannot be encoded equals nothing, so it is sent, and its error is reported then.
///
/// `a` is followed only about as deep as `b` goes. Encoding it compares its own members with their defaults, so in a
/// type that contains itself the work would otherwise triple with each level.
template <class Codec, class Cursor, class T>
bool same_encoding(Cursor& cursor, const T& a, const T& b) {
  for (std::size_t depth = 4;; depth *= 2) {
    if (const encoded_aside<Codec> second(cursor, b, depth); second.is_valid()) {
      const encoded_aside<Codec> first(cursor, a, depth);
      return first.is_valid() && first.compare(second) == 0;
    }
    if (depth >= cursor.state().depth_left || depth > ~std::size_t{0} / 2) return false;
  }
}

/// Below, at or above zero as `a` comes before, with or after `b`.
template <class Codec, class Cursor, class T>
int compare_encodings([[maybe_unused]] Cursor& cursor, const T& a, const T& b) {
  if constexpr (fits_a_word<Codec>) {
    std::array<std::array<std::byte, 8>, 2> bytes;
    store<8>(bytes[0].data(), word_of<Codec>(a).word);
    store<8>(bytes[1].data(), word_of<Codec>(b).word);
    return std::memcmp(bytes[0].data(), bytes[1].data(), 8);
  } else {
    return encoded_aside<Codec>(cursor, a).compare(encoded_aside<Codec>(cursor, b));
  }
}

/// The base of a codec that has no shorter way to compare.
template <class Codec>
struct by_encoding {
  template <class T>
  static bool same(auto& cursor, const T& a, const T& b) {
    return same_encoding<Codec>(cursor, a, b);
  }
};

/// The base of a codec that rounds a number to a code. A value that has no code, such as a default outside the range,
/// is the same as itself alone.
template <class Codec>
struct by_code {
  template <class T>
  BITFLECT_DETAIL_INLINE static bool same(auto& /*cursor*/, const T& a, const T& b) {
    const word_writer first = word_of<Codec>(a);
    const word_writer second = word_of<Codec>(b);
    return either(bits_of(a) == bits_of(b), both(both(first.ok, second.ok), first.word == second.word));
  }
};

}  // namespace bitflect::detail
