// std::bitset: its bits, lowest first, with no count.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include <bitflect/codec/container/elements.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

template <class T>
inline constexpr bool is_bitset = false;
template <std::size_t N>
inline constexpr bool is_bitset<std::bitset<N>> = true;

template <class T>
struct bitset_codec;

template <std::size_t N>
struct bitset_codec<std::bitset<N>> {
  static constexpr bool is_word = N <= 64;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    const std::uint64_t bits = Packed ? N : 8 * bytes_for(N);
    return is_word ? shape::fixed(bits) : shape::varying(bits, bits);
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "array", "size", N);
    sink.template part<bool_codec<1>>("element");
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const std::bitset<N>& set) {
    if constexpr (is_word && Out::has_usual_order)
      return out.template put<N>(set.to_ullong());
    else
      return detail::encode_bit_run(out, place<const std::bitset<N>>{&set}, N);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, std::bitset<N>& set) {
    if constexpr (is_word && In::has_usual_order) {
      std::uint64_t word = 0;
      if (!in.template take<N>(word)) return false;
      set = word;
      return true;
    } else {
      return detail::decode_bit_run(in, place<std::bitset<N>>{&set}, N);
    }
  }

  static bool same(auto& /*cursor*/, const std::bitset<N>& a, const std::bitset<N>& b) { return a == b; }

 private:
  template <class Set>
  struct place {
    auto operator*() const { return (*set)[index]; }
    void operator++() { ++index; }
    Set* set;
    std::size_t index = 0;
  };
};

}  // namespace bitflect::detail
