// Unreal's FString.
#pragma once

#include <cstdint>
#include <span>

#include <bitflect/dialect/text.hpp>

namespace bitflect::detail {

/// A signed 32-bit length that counts the terminator: positive for bytes, and negative for UTF-16 code units.
struct fstring_text {
  static constexpr unsigned unit_bits = 16;
  static constexpr unsigned end_units = 1;

  template <class Char>
  static bool encode(auto& out, std::span<const Char> characters) {
    if (characters.empty()) return out.append(0, 32);
    unit_census units;
    if (!count_units(out, characters, units)) return false;
    const std::uint64_t length = units.count + 1;
    const unsigned bits = units.largest < 0x80 ? 8 : 16;
    return out.expect(length <= int32_count::largest, errc::over_limit, "the text is too long for an FString") &&
           out.append(bits == 8 ? length : (0 - length) & low_bits(32), 32) && write_units(out, characters, bits) &&
           out.append(0, bits);
  }

  static bool decode(auto& in, auto& string, std::uint64_t limit) {
    std::uint64_t length = 0;
    if (!in.read(length, 32)) return false;
    if (length == 0) return read_units(in, string, 0, 8, limit);
    const unsigned bits = length <= int32_count::largest ? 8 : 16;
    std::uint64_t terminator = 0;
    return read_units(in, string, (bits == 8 ? length : (0 - length) & low_bits(32)) - 1, bits, limit) &&
           in.read(terminator, bits) && in.expect(terminator == 0, errc::invalid_value, "the text has no terminator");
  }
};

}  // namespace bitflect::detail
