// For a codec that sends a struct's first word apart from the rest of the struct.
#pragma once

#include <cstdint>
#include <utility>

#include <bitflect/wire/rows/plan.hpp>

namespace bitflect {
namespace detail {

template <class T, class Dialect>
constexpr bool has_first_word() {
  constexpr bool has_word =
      requires { requires sound_codec<T, Dialect>::template steps<>::plan_type::first_word != none; };
  static_assert(has_word, "bitflect: encode_payload and decode_payload need a struct with a word row");
  return has_word;
}

}  // namespace detail

/// As `encode_value`, but leaves out the struct's first word, which `flag_word` gives.
template <class Out, class T>
[[nodiscard]] bool encode_payload([[maybe_unused]] Out& out, [[maybe_unused]] const T& value) {
  if constexpr (detail::has_first_word<T, typename Out::dialect>())
    return detail::struct_codec<T, typename Out::dialect, detail::without_first_word>::encode(out, value);
  else
    return false;
}

/// Reads what `encode_payload` wrote. `first_word` is the struct's first word, as a number.
template <class In, class T>
[[nodiscard]] bool decode_payload([[maybe_unused]] In& in, [[maybe_unused]] T& value,
                                  [[maybe_unused]] std::uint64_t first_word) {
  if constexpr (detail::has_first_word<T, typename In::dialect>()) {
    // A member before the word may have a codec that calls this too.
    const std::uint64_t outer_word = std::exchange(in.state().rows.given_word, first_word);
    const bool ok = detail::struct_codec<T, typename In::dialect, detail::without_first_word>::decode(in, value);
    in.state().rows.given_word = outer_word;
    return ok;
  } else {
    return false;
  }
}

}  // namespace bitflect
