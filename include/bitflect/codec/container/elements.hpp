// The elements of an array or a sequence: in one copy where their memory is their encoding, or else one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <type_traits>

#include <bitflect/codec/fast/flag_lookup.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/number.hpp>

namespace bitflect::detail {

template <class Range>
concept contiguous = requires(Range& range) { requires std::is_pointer_v<decltype(std::data(range))>; };

/// The most bools that a cursor moves at once. The byte order must not apply to them.
template <class Cursor>
inline constexpr std::size_t bools_at_once = Cursor::has_usual_order ? bits_per_load : 8;

/// The bit that holds bool `index`, in a word for `count` of them.
template <class Cursor>
constexpr unsigned bit_of_bool(unsigned index, unsigned count) {
  return Cursor::mode_type::highest_first ? detail::field_bits(count, Cursor::packed) - 1 - index : index;
}

template <class Cursor, class Iterator>
inline constexpr bool moves_eight_bools = Cursor::has_usual_order && std::is_convertible_v<Iterator, const bool*>;

template <class Out, class Iterator>
bool encode_bit_run(Out& out, Iterator next, std::size_t count) {
  while (count != 0) {
    const auto bits = detail::narrow<unsigned>(detail::lesser(count, bools_at_once<Out>));
    std::uint64_t word = 0;
    unsigned i = 0;
    if constexpr (moves_eight_bools<Out, Iterator>) {
      for (; i + 8 <= bits; i += 8, next += 8) word |= detail::gather_bools(next) << i;
    }
    for (; i < bits; ++i, ++next) word |= std::uint64_t{static_cast<bool>(*next)} << detail::bit_of_bool<Out>(i, bits);
    if (!out.append(word, detail::field_bits(bits, Out::packed))) return false;
    count -= bits;
  }
  return true;
}

template <class In, class Iterator>
bool decode_bit_run(In& in, Iterator next, std::size_t count) {
  while (count != 0) {
    const auto bits = detail::narrow<unsigned>(detail::lesser(count, bools_at_once<In>));
    const std::uint64_t used = detail::low_bits(bits) << detail::lesser(detail::bit_of_bool<In>(0, bits),
                                                                        detail::bit_of_bool<In>(bits - 1, bits));
    std::uint64_t word = 0;
    if (!in.read(word, detail::field_bits(bits, In::packed)) ||
        !in.expect((word & ~used) == 0, errc::stray_bits, "a padding bit after the bools is set"))
      return false;
    unsigned i = 0;
    if constexpr (moves_eight_bools<In, Iterator>) {
      for (; i + 8 <= bits; i += 8, next += 8) std::memcpy(next, &spread_bits[word >> i & 0xffU], 8);
    }
    for (; i < bits; ++i, ++next) *next = (word >> detail::bit_of_bool<In>(i, bits) & 1U) != 0;
    count -= bits;
  }
  return true;
}

/// What moves many values of `Codec` at once, or void. Its `encode(out, bytes, count)` and `decode(in, bytes, count)`
/// take an array of floats in a bit-packed message, and return how many they did: a multiple of 8 from the start.
template <class Codec>
struct blocks_of : tag<void> {};

template <class Codec>
  requires requires { typename Codec::blocks; }
struct blocks_of<Codec> : tag<typename Codec::blocks> {};

template <class Codec>
struct elements {
  /// A run of bools is a bit each, and only the run as a whole rounds up to a byte.
  static constexpr bool are_bits = std::is_same_v<Codec, bool_codec<1>>;

  template <class Range, class Cursor>
  static constexpr bool may_copy = contiguous<Range> && shape_of<Codec, Cursor::packed>.hints.copyable_as_bytes &&
                                   !(Cursor::is_in_run && Cursor::packed) &&
                                   (Cursor::has_usual_order || shape_of<Codec, Cursor::packed>.max_bits == 8);

  /// Corrects the shape of `least` to `most` elements for a run of bools.
  template <bool Packed>
  static constexpr shape round_run(shape run, std::uint64_t least, std::uint64_t most) {
    if constexpr (are_bits && !Packed) {
      run.min_bits -= 8 * (least - bytes_for(least));
      if (run.max_bits != unbounded) run.max_bits -= 8 * (most - bytes_for(most));
    }
    return run;
  }

  template <bool Packed>
  static constexpr std::uint64_t least_bits = are_bits ? 1 : shape_of<Codec, Packed>.min_bits;

  template <class Out, class Range>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const Range& range, [[maybe_unused]] std::size_t count) {
    if constexpr (are_bits) {
      return detail::encode_bit_run(out, std::begin(range), count);
    } else {
      if constexpr (may_copy<Range, Out>) {
        if (count == 0) return true;
        if (fits_copy(out, *std::data(range)))
          return out.write_bytes(std::data(range), count * sizeof *std::data(range));
      }
      std::size_t index = 0;
      if constexpr (takes_blocks<Range, Out>())
        index = in_blocks(out, range, count, [&](auto* bytes, std::size_t size) {
          return blocks_of<Codec>::type::encode(out, bytes, size);
        });
      for (auto at = nth(range, index); index < count; ++at, ++index)
        if (!Codec::encode(out, *at)) return out.blame_element(index);
      return true;
    }
  }

  template <class In, class Range>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, Range& range, [[maybe_unused]] std::size_t count) {
    if constexpr (are_bits) {
      return detail::decode_bit_run(in, std::begin(range), count);
    } else {
      if constexpr (may_copy<Range, In>) {
        if (count == 0) return true;
        if (fits_copy(in, *std::data(range))) return in.read_bytes(std::data(range), count * sizeof *std::data(range));
      }
      std::size_t index = 0;
      if constexpr (takes_blocks<Range, In>())
        index = in_blocks(in, range, count, [&](auto* bytes, std::size_t size) {
          return blocks_of<Codec>::type::decode(in, bytes, size);
        });
      for (auto at = nth(range, index); index < count; ++at, ++index) {
        // A long array of entities outgrows the cache, and stores alone do not fetch far enough ahead.
        if constexpr (std::is_pointer_v<decltype(at)> && sizeof *at >= 32) {
          detail::prefetch(at, 1024);
          if constexpr (sizeof *at > 64) detail::prefetch(at, 1024 + 64);
        }
        if (auto&& element = *at; !decode_one(in, element)) return in.blame_element(index);
      }
      return true;
    }
  }

  /// For ranges of one length.
  template <class Cursor, class Range>
  static bool same(Cursor& cursor, const Range& a, const Range& b) {
    auto other = std::begin(b);
    for (const auto& element : a) {
      if (!Codec::same(cursor, element, *other)) return false;
      ++other;
    }
    return true;
  }

  /// For ranges of one length.
  template <class In, class Range>
  static bool assign(In& in, Range& to, const Range& from) {
    auto source = std::begin(from);
    for (auto&& element : to) {
      if constexpr (is_proxy<decltype(element)>)
        element = *source;
      else if (!detail::assign_value<Codec>(in, element, *source))
        return false;
      ++source;
    }
    return true;
  }

  template <class In, class Element>
  BITFLECT_DETAIL_INLINE static bool decode_one(In& in, Element& element) {
    if constexpr (is_proxy<Element>) {
      bool value = false;
      if (!Codec::decode(in, value)) return false;
      element = value;
      return true;
    } else {
      return Codec::decode(in, element);
    }
  }

  /// What a std::vector<bool> hands out.
  template <class Element>
  static constexpr bool is_proxy = requires(Element element) {
    element.flip();
    requires std::is_convertible_v<Element, bool>;
  };

 private:
  template <class Range, class Cursor>
  static constexpr bool takes_blocks() {
    if constexpr (contiguous<Range> && Cursor::packed && Cursor::is_inlined && !Cursor::is_in_run &&
                  Cursor::has_usual_order)
      return !std::is_void_v<typename blocks_of<Codec>::type>;
    else
      return false;
  }

  /// Returns how many elements `move` did. An element is a float or a few.
  template <class Range, class Move>
  BITFLECT_DETAIL_INLINE static std::size_t in_blocks(auto& cursor, Range& range, std::size_t count, Move move) {
    auto* const first = std::data(range);
    using byte = std::conditional_t<std::is_const_v<Range>, const std::byte, std::byte>;
    constexpr std::size_t floats = sizeof *first / sizeof(float);
    if (count < 8 || !fits_copy(cursor, *first)) return 0;
    return move(reinterpret_cast<byte*>(first), count / 8 * 8 * floats) / floats;
  }

  BITFLECT_DETAIL_INLINE static auto nth(auto& range, [[maybe_unused]] std::size_t index) {
    if constexpr (contiguous<decltype(range)>)
      return std::data(range) + index;
    else
      return std::begin(range);
  }

  template <class Cursor, class T>
  BITFLECT_DETAIL_INLINE static bool fits_copy(Cursor& cursor, const T& first) {
    return cursor.has_depth(traits_of<Codec>.depth) && detail::is_laid_out<Codec>(first);
  }
};

}  // namespace bitflect::detail
