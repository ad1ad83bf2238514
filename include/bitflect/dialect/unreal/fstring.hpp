// Unreal's FString.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <bitflect/dialect/text.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect::detail {

/// A signed 32-bit length that counts the terminator: positive for bytes, and negative for UTF-16 code units.
struct fstring_text {
  static constexpr unsigned unit_bits = 16;
  static constexpr unsigned end_units = 1;

  template <class Char>
  static bool encode(auto& out, std::span<const Char> characters) {
    if (characters.empty()) return out.append(0, 32);
    unit_census units;
    if (!detail::count_units(out, characters, units)) return false;
    const std::uint64_t length = units.count + 1;
    const unsigned bits = units.largest < 0x80 ? 8 : 16;
    return out.expect(length <= int32_count::largest, errc::over_limit, "the text is too long for an FString") &&
           out.append(bits == 8 ? length : (0 - length) & low_bits(32), 32) &&
           detail::write_units(out, characters, units, bits) && out.append(0, bits);
  }

  static bool decode(auto& in, auto& string, std::uint64_t limit) {
    std::uint64_t length = 0;
    if (!in.template take<32>(length)) return false;
    if (length == 0) return detail::read_units(in, string, 0, 8, limit);
    const unsigned bits = length <= int32_count::largest ? 8 : 16;
    std::uint64_t terminator = 0;
    return detail::read_units(in, string, (bits == 8 ? length : (0 - length) & low_bits(32)) - 1, bits, limit) &&
           in.read(terminator, bits) && in.expect(terminator == 0, errc::invalid_value, "the text has no terminator");
  }
};

template <class T>
using engine_character = std::remove_cvref_t<decltype(**std::declval<const T&>())>;

/// An `FString`, whose `*` gives its characters.
template <class T>
concept engine_string = !declared<T> && requires(T& string, const engine_character<T>* characters) {
  string.Len();
  string = T(characters);
};

/// It takes the bits that `<<` gives it, and its length is checked before anything is allocated.
template <class T, std::uint64_t Limit>
struct engine_string_codec : text_codec<std::basic_string<engine_character<T>>, fstring_text, Limit> {
  using character = engine_character<T>;

  static bool encode(auto& out, const T& string) {
    const std::basic_string_view<character> text = view(string);
    return expect_no_terminator(out, text) &&
           text_codec<std::basic_string_view<character>, fstring_text, Limit>::encode(out, text);
  }

  static bool decode(auto& in, T& string) {
    std::basic_string<character> text;
    if (!fstring_text::decode(in, text, Limit) || !expect_no_terminator(in, text)) return false;
    string = T(text.c_str());
    return true;
  }

  static bool same(auto& /*cursor*/, const T& a, const T& b) { return view(a) == view(b); }  // Its `==` ignores case.
  static bool assign(auto& in, T& to, const T& from) { return detail::assign_opaque(in, to, from); }

 private:
  static std::basic_string_view<character> view(const T& string) {
    return {*string, static_cast<std::size_t>(string.Len())};
  }

  static bool expect_no_terminator(auto& cursor, std::basic_string_view<character> text) {
    return cursor.expect(text.find(character{}) == text.npos, errc::invalid_value,
                         "character {} is zero, which would end an FString", text.find(character{}));
  }
};

}  // namespace bitflect::detail
