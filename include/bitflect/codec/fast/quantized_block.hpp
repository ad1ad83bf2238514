// Arrays of quantised floats, a block at a time. Eight codes fill whole bytes, so every shift is a constant.
//
// Gain: 16,384 floats encode 2.9 times and decode 2.6 times as fast.
// It assumes SSE2. Without it, the floats are done one by one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <bitflect/codec/fast/grid_lanes.hpp>
#include <bitflect/core/word_cursor.hpp>

namespace bitflect::detail {

/// See `blocks_of`. A block with a bad value, or without room, is left to be done one by one, which finds the error.
template <class Codec>
struct quantized_block;

#if BITFLECT_DETAIL_SSE2

template <class Codec>
struct quantized_block {
  static constexpr unsigned bits = Codec::bits;
  /// A multiple of 8 elements of one to four floats.
  static constexpr std::size_t most = 384;
  using buffer = std::array<std::byte, most / 8 * bits + 8>;

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static std::size_t encode(Out& out, const std::byte* floats, std::size_t count) {
    buffer codes;
    std::size_t done = 0;
    for (std::size_t size = 0; done < count; done += size) {
      size = lesser(count - done, most);
      quantizer_lanes lanes(Codec::scale, bits);
      for (std::size_t group = 0; group < size / 8; ++group) {
        std::array<std::uint64_t, 4> pairs;
        lanes.encode<Codec::clamps>(floats + 4 * done + 32 * group, pairs.data());
        lanes.encode<Codec::clamps>(floats + 4 * done + 32 * group + 16, pairs.data() + 2);
        pack(pairs.data(), codes.data() + group * bits);
      }
      if (!lanes.ok() || !out.has_room(size * bits)) break;
      out.write_bytes(codes.data(), size / 8 * bits);
    }
    return done;
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static std::size_t decode(In& in, std::byte* floats, std::size_t count) {
    buffer codes;
    std::size_t done = 0;
    for (std::size_t size = 0; done < count; done += size) {
      size = lesser(count - done, most);
      if (!in.has_units(size * bits)) break;
      In ahead = in;
      ahead.read_bytes(codes.data(), size / 8 * bits);
      detail::store<8>(codes.data() + size / 8 * bits, 0);
      quantizer_lanes lanes(Codec::scale, bits);
      for (std::size_t group = 0; group < size / 8; ++group) {
        const std::byte* const from = codes.data() + group * bits;
        lanes.decode(pair_at<0>(from), pair_at<1>(from), floats + 4 * done + 32 * group);
        lanes.decode(pair_at<2>(from), pair_at<3>(from), floats + 4 * done + 32 * group + 16);
      }
      if (!lanes.ok()) break;
      in = ahead;
    }
    return done;
  }

 private:
  BITFLECT_DETAIL_INLINE static void pack(const std::uint64_t* pairs, std::byte* to) noexcept {
    store_word<0>(pairs, to);
    store_word<1>(pairs, to);
    store_word<2>(pairs, to);
    store_word<3>(pairs, to);
  }

  template <unsigned Word>
  BITFLECT_DETAIL_INLINE static void store_word([[maybe_unused]] const std::uint64_t* pairs,
                                                [[maybe_unused]] std::byte* to) noexcept {
    if constexpr (8 * Word < bits)
      detail::store<8>(to + 8 * Word,
                       share<Word, 0>(pairs) | share<Word, 1>(pairs) | share<Word, 2>(pairs) | share<Word, 3>(pairs));
  }

  /// The bits of a pair that fall in a word of its group.
  template <unsigned Word, unsigned Pair>
  BITFLECT_DETAIL_INLINE static std::uint64_t share([[maybe_unused]] const std::uint64_t* pairs) noexcept {
    constexpr unsigned start = 2 * bits * Pair;
    if constexpr (start >= 64 * (Word + 1) || start + 2 * bits <= 64 * Word)
      return 0;
    else if constexpr (start >= 64 * Word)
      return pairs[Pair] << (start - 64 * Word);
    else
      return pairs[Pair] >> (64 * Word - start);
  }

  template <unsigned Pair>
  BITFLECT_DETAIL_INLINE static std::uint64_t pair_at(const std::byte* group) noexcept {
    return load<8>(group + 2 * bits * Pair / 8) >> (2 * bits * Pair % 8);
  }
};

#endif

}  // namespace bitflect::detail
