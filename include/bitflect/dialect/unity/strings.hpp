// Unity's three kinds of string.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <bitflect/codec/value/utf8.hpp>
#include <bitflect/dialect/text.hpp>

namespace bitflect {
namespace detail {

/// A 32-bit count of UTF-16 code units, then the low `Bits` of each.
template <unsigned Bits>
struct unity_text {
  static constexpr unsigned unit_bits = Bits;
  static constexpr unsigned end_units = 0;
  using count = count_codec<int32_count, unbounded>;

  template <class Char>
  static bool encode(auto& out, std::span<const Char> characters) {
    unit_census units;
    return detail::count_units(out, characters, units) &&
           out.expect(units.largest <= low_bits(Bits), errc::out_of_range,
                      "code unit {} would not survive as one byte, which holds only Latin-1", units.largest) &&
           count::encode(out, units.count) && detail::write_units(out, characters, units, Bits);
  }

  static bool decode(auto& in, auto& string, std::uint64_t limit) {
    std::uint64_t units = 0;
    return int32_count::decode(in, units) &&
           in.expect(units <= count::largest, errc::over_limit, "count {} is over the limit of {}", units,
                     count::largest) &&
           detail::read_units(in, string, units, Bits, limit);
  }
};

struct one_byte_option : value_option {};

template <>
struct option_traits<one_byte_option> {
  template <class T>
  static constexpr bool fits = engine_text<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = text_for<T, unity_text<8>, Others>;
};

struct fixed_string_option : value_option {
  std::uint64_t size;
};

template <>
struct option_traits<fixed_string_option> {
  template <class T>
  static constexpr bool fits = engine_text<T> && narrow_text<T>;

  /// The C# type spends two of its bytes on the length, and one on a terminator.
  template <class T, fixed_string_option Option, class Dialect, class Others,
            class Count = count_codec<
                int32_count, detail::lesser(Option.size - 3, detail::lesser(size_limit<Others>, fixed_capacity<T>()))>,
            class Unit = number_codec<typename T::value_type>>
  using codec = codec_or_error<
      (Option.size > 3), problem::bad_width,
      reject_unused_options<
          without_option<Others, max_size_option>,
          checked_codec<std::conditional_t<is_view<T>, view_codec<T, Unit, Count>, sequence_codec<T, Unit, Count>>,
                        utf8_check>>>;
};

}  // namespace detail

namespace unity {

/// A string as `SerializeValue(ref text, oneByteChars: true)` sends it. Text outside Latin-1 is an error.
inline constexpr detail::one_byte_option one_byte;

/// A UTF-8 string as a `FixedString<size>Bytes`, which holds three bytes fewer than `size`.
inline constexpr auto fixed_string = [](std::uint64_t size) { return detail::fixed_string_option{{}, size}; };

}  // namespace unity
}  // namespace bitflect
