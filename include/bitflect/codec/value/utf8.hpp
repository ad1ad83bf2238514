// The check that a string is well-formed UTF-8.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include <bitflect/codec/container/elements.hpp>
#include <bitflect/codec/value/checked.hpp>
#include <bitflect/core/text.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect::detail {

template <class T>
concept narrow_text =
    contiguous<T> && (std::is_same_v<typename T::value_type, char> || std::is_same_v<typename T::value_type, char8_t>);

template <narrow_text T>
std::span<const std::byte> text_bytes(const T& text) noexcept {
  return {reinterpret_cast<const std::byte*>(text.data()), text.size()};
}

struct utf8_check {
  static constexpr void describe(auto& sink) { sink.facts("kind", "utf8"); }
  template <narrow_text T>
  static bool expect(auto& cursor, const T& text) {
    const std::size_t valid = detail::valid_utf8_prefix(detail::text_bytes(text));
    return cursor.expect(valid == text.size(), errc::invalid_value, "the text is not UTF-8 from byte {} on", valid);
  }
};

template <>
struct option_traits<utf8_option> {
  static constexpr bool wraps = true;

  template <class T>
  static constexpr bool fits = narrow_text<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = checked_codec<codec_for<T, Dialect, Others>, utf8_check>;
};

}  // namespace bitflect::detail
