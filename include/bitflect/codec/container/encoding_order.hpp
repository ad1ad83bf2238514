// Orders values by their bit-packed encodings: shorter ones first, and those of one length by their bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <bitflect/codec/compare.hpp>

namespace bitflect::detail {

/// What a sort has learnt of one value's encoding. Encoding a value sorts the hash tables inside it, so without this
/// the work would multiply at each level of a type that contains itself.
template <class Codec>
class encoding_memo {
 public:
  /// Below, at or above zero as `value`, which this is the memo of, comes before, with or after `other_value`.
  template <class T>
  int compare(auto& cursor, const T& value, const encoding_memo& other, const T& other_value) const {
    const std::uint64_t bits = size(cursor, value);
    if (const std::uint64_t other_bits = other.size(cursor, other_value); bits != other_bits)
      return bits < other_bits ? -1 : 1;
    if (bits == unbounded) return 0;
    if constexpr (keeps_bytes) {
      return detail::compare_bytes(bytes(cursor, value), other.bytes(cursor, other_value));
    } else {
      scratch<std::byte, 512> room;
      const auto length = narrow<std::size_t>(bytes_for(bits));
      const std::span<std::byte> both = room.reset(2 * length);
      return detail::write_packed<Codec>(cursor, value, both.first(length)) &&
                     detail::write_packed<Codec>(cursor, other_value, both.last(length))
                 ? compare_bytes(both.first(length), both.last(length))
                 : 0;
    }
  }

  /// Encodes `value`, from the bytes that a comparison has made if that is possible. An archive must be written in the
  /// pieces that it is read in.
  template <class Out>
  bool encode(Out& out, const auto& value) const {
    if constexpr (keeps_bytes && Out::packed && Out::has_usual_order && !traits_of<Codec>.has_rows &&
                  !requires { out.archive(); }) {
      if (!bytes_.empty() && out.state().options.codec_bits == nullptr)
        return out.write_bytes(bytes_.data(), narrow<std::size_t>(bits_ / 8)) &&
               out.append(bits_ % 8 != 0 ? detail::load<1>(&bytes_.back()) : 0, bits_ % 8);
    }
    return Codec::encode(out, value);
  }

 private:
  static constexpr bool keeps_bytes = traits_of<Codec>.depth == unbounded;
  static constexpr std::uint64_t not_measured = unbounded - 1;
  struct no_bytes {};

  std::uint64_t size(auto& cursor, const auto& value) const {
    if (bits_ == not_measured) bits_ = detail::packed_size<Codec>(cursor, value);
    return bits_;
  }

  /// Empty if the value cannot be encoded.
  std::span<const std::byte> bytes(auto& cursor, const auto& value) const {
    if (bytes_.empty()) {
      bytes_.resize(narrow<std::size_t>(bytes_for(bits_)));
      if (!detail::write_packed<Codec>(cursor, value, bytes_)) bytes_.clear();
    }
    return bytes_;
  }

  mutable std::uint64_t bits_ = not_measured;
  BITFLECT_DETAIL_MAY_BE_EMPTY mutable std::conditional_t<keeps_bytes, std::vector<std::byte>, no_bytes> bytes_;
};

/// The same for a value that is not compared by its encoding, or whose encoding is one word.
template <class Codec>
struct no_memo {
  template <class Cursor, class T>
  static int compare([[maybe_unused]] Cursor& cursor, const T& value, const no_memo& /*other*/, const T& other_value) {
    if constexpr (!Cursor::has_usual_order) return encoding_memo<Codec>().compare(cursor, value, {}, other_value);
    std::array<std::array<std::byte, 8>, 2> bytes;
    detail::store<8>(bytes[0].data(), detail::word_of<Codec>(value).word);
    detail::store<8>(bytes[1].data(), detail::word_of<Codec>(other_value).word);
    return compare_bytes(bytes[0], bytes[1]);
  }

  static bool encode(auto& out, const auto& value) { return Codec::encode(out, value); }
};

template <class Codec, bool IsCompared = true>
using memo_for = std::conditional_t<IsCompared && !fits_a_word<Codec>, encoding_memo<Codec>, no_memo<Codec>>;

}  // namespace bitflect::detail
