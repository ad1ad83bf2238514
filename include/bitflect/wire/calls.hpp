// For a codec that sends a struct's first word apart from the rest of the struct.
#pragma once

#include <cstdint>

#include <bitflect/wire/row_walk.hpp>

namespace bitflect {
namespace detail {

template <class T, class Dialect>
constexpr bool has_first_word() {
  constexpr bool has_word = requires { requires sound_codec<T, Dialect>::template steps<>::first_word != none; };
  static_assert(has_word, "bitflect: encode_payload and decode_payload need a struct with a word row");
  return has_word;
}

}  // namespace detail

/// As `encode_value`, but leaves out the struct's first word, which `flag_word` gives.
template <class Out, class T>
[[nodiscard]] bool encode_payload([[maybe_unused]] Out& out, [[maybe_unused]] const T& value) {
  if constexpr (detail::has_first_word<T, typename Out::dialect>()) {
    using walk = typename detail::codec_for<T, typename Out::dialect>::template steps<>;
    return walk::encoder::template encode<walk::first_word>(out, value);
  } else {
    return false;
  }
}

/// Reads what `encode_payload` wrote. `first_word` is the struct's first word, as a number.
template <class In, class T>
[[nodiscard]] bool decode_payload([[maybe_unused]] In& in, [[maybe_unused]] T& value,
                                  [[maybe_unused]] std::uint64_t first_word) {
  if constexpr (detail::has_first_word<T, typename In::dialect>()) {
    using codec = detail::codec_for<T, typename In::dialect>;
    using walk = typename codec::template steps<>;
    const std::uint64_t start = in.position();
    return walk::decoder::template decode<walk::first_word>(in, value, first_word) &&
           codec::run_hooks(in, value, start);
  } else {
    return false;
  }
}

}  // namespace bitflect
