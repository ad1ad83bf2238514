// Compares two values by their encodings, for a codec that offers no shorter way.
#pragma once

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
  encoded_aside(Cursor& cursor, const T& value) {
    using aside = mode<typename Cursor::dialect, true, typename Cursor::context_type, path::checked>;
    call state(cursor.state().options);
    state.depth_left = cursor.state().depth_left;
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

/// A value that cannot be encoded equals nothing, so it is sent, and its error is reported then.
template <class Codec, class Cursor, class T>
BITFLECT_DETAIL_INLINE bool same_encoding([[maybe_unused]] Cursor& cursor, const T& a, const T& b) {
  if constexpr (shape_of<Codec, true>.flat && shape_of<Codec, true>.max_bits <= 64) {
    word_writer first;
    word_writer second;
    Codec::encode(first, a);
    Codec::encode(second, b);
    return both(both(first.ok, second.ok), first.word == second.word);
  } else {
    const encoded_aside<Codec> first(cursor, a);
    const encoded_aside<Codec> second(cursor, b);
    return first.is_valid() && second.is_valid() && first.compare(second) == 0;
  }
}

}  // namespace bitflect::detail
