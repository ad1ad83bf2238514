// Each feature of unity::ngo, against bytes worked out by hand from the format.
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/unity.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
using bitflect::unity::ngo;
namespace unity = bitflect::unity;

struct texts {
  std::optional<std::string> utf8{};
  std::optional<std::u16string> utf16{};
  std::optional<std::u32string> utf32{};
  std::optional<std::wstring> wide{};
  std::optional<std::string> latin{};
  std::optional<std::string> fixed{};
  std::optional<std::string> brief{};
  std::optional<std::vector<std::uint64_t>> ids{};
  bool operator==(const texts&) const = default;
};
BITFLECT_STRUCT((texts, flag_bits(8)), utf8, utf16, utf32, wide, (latin, unity::one_byte),
                (fixed, unity::fixed_string(32)), (brief, max_size(2)), ids);

errc refusal(const texts& value) { return encode_error<ngo>(value).code; }
errc refusal_of(const std::string& text) { return decode_error<texts, ngo>(text).code; }

struct packed_numbers {
  std::uint16_t u16 = 0;
  std::uint32_t u32 = 0;
  std::int32_t i32 = 0;
  std::uint64_t u64 = 0;
  bool operator==(const packed_numbers&) const = default;
};
BITFLECT_STRUCT(packed_numbers, (u16, unity::packed), (u32, unity::packed), (i32, unity::packed), (u64, unity::packed));

struct inner {
  std::int16_t a = 0;
  std::uint8_t b = 0;
  bool operator==(const inner&) const = default;
};

struct copied {
  bool on = false;
  inner nested;
  std::int64_t wide = 0;
  std::array<std::uint8_t, 3> tail{};
  bool operator==(const copied&) const = default;
};
BITFLECT_STRUCT((copied, unity::by_memcpy), on, nested, wide, tail);

/// A 16-bit word behind another field, with bools and presence interleaved, and payloads that depend on two bits.
struct movement {
  std::uint32_t tick = 0;
  bool local = false;
  std::optional<std::int16_t> x{};
  bool teleport = false;
  std::uint8_t if_both = 0;
  std::uint8_t if_only_x = 0;
  bool operator==(const movement&) const = default;
};
BITFLECT_STRUCT((movement, flag_bits(16)), (tick, before_flags, unity::packed), local, x, teleport,
                (if_both, when("x"), when("teleport")), (if_only_x, when("x"), unless("teleport")));

enum class team { red, blue };

struct wordless {
  team side = team::red;
  bool ready = false;
  std::optional<float> score{};
  std::vector<bool> rounds{};
  bool operator==(const wordless&) const = default;
};
BITFLECT_STRUCT((wordless, inline_flags), side, ready, score, rounds);

}  // namespace

TEST_CASE("a string of any character type travels as a count and UTF-16 code units") {
  const std::string units = "04000000 6700 e900 3cd8aedf";
  check_bytes<ngo>(texts{.utf8 = "g\u00e9\U0001f3ae"}, "01" + units);
  check_bytes<ngo>(texts{.utf16 = u"g\u00e9\U0001f3ae"}, "02" + units);
  check_bytes<ngo>(texts{.utf32 = U"g\u00e9\U0001f3ae"}, "04" + units);
  check_bytes<ngo>(texts{.wide = L"g\u00e9\U0001f3ae"}, "08" + units);
  check_bytes<ngo>(texts{.utf8 = std::string(1, '\0'), .utf16 = u""}, "03 01000000 0000 00000000");
}

TEST_CASE("only a std::u16string holds a lone surrogate") {
  check_bytes<ngo>(texts{.utf16 = std::u16string{0xd83c, u'x'}}, "02 02000000 3cd8 7800");
  for (const char* units : {"01000000 3cd8", "02000000 3cd8 7800", "02000000 aedf 3cd8"})
    for (const std::string flag : {"01", "04"}) CHECK(refusal_of(flag + units) == errc::invalid_value);
}

TEST_CASE("text that has no UTF-16 form is not written") {
  for (const char* text : {"\xff", "a\xc3", "\xc0\x80", "\xed\xa0\x80"})
    CHECK(refusal({.utf8 = text}) == errc::invalid_value);
  CHECK(refusal({.utf32 = std::u32string{0xd800}}) == errc::invalid_value);
  CHECK(refusal({.utf32 = std::u32string{0x110000}}) == errc::invalid_value);
}

TEST_CASE("one_byte sends Latin-1, and refuses what it would corrupt") {
  check_bytes<ngo>(texts{.latin = "a\u00e9\u00ff"}, "10 03000000 61e9ff");
  for (const char* text : {"\u0100", "a\uc720", "\U0001f3ae"}) CHECK(refusal({.latin = text}) == errc::out_of_range);
}

TEST_CASE("a fixed string is UTF-8 of three bytes fewer than its size") {
  check_bytes<ngo>(texts{.fixed = "a\u00e9"}, "20 03000000 61c3a9");
  check_bytes<ngo>(texts{.fixed = std::string(29, 'f')}, "20 1d000000" + std::string(58, '6'));
  CHECK(refusal({.fixed = std::string(30, 'f')}) == errc::over_limit);
  CHECK(refusal_of("20 1e000000" + std::string(60, '6')) == errc::over_limit);
  CHECK(refusal({.fixed = "\xff"}) == errc::invalid_value);
  CHECK(refusal_of("20 01000000 ff") == errc::invalid_value);
}

TEST_CASE("max_size counts a string's own elements, not the units on the wire") {
  check_bytes<ngo>(texts{.brief = "\u00e9"}, "40 01000000 e900");
  CHECK(refusal({.brief = "a\u00e9"}) == errc::over_limit);
  CHECK(refusal_of("40 02000000 6100 e900") == errc::over_limit);
}

TEST_CASE("a huge count is an error, and a negative one is over the limit") {
  for (const std::string flag : {"01", "02", "04", "08", "10", "80"}) {
    INFO(flag);
    for (const char* count : {"00001000", "00000010", "00000020", "ffffff7f"})
      CHECK(refusal_of(flag + count) == errc::truncated);
    for (const char* count : {"00000080", "ffffffff"}) CHECK(refusal_of(flag + count) == errc::over_limit);
  }
}

TEST_CASE("a packed integer has its length in the low bits, and a struct without flags has no word") {
  check_bytes<ngo>(packed_numbers{}, "01 01 01 01");
  check_bytes<ngo>(packed_numbers{63, 31, -1, 15}, "fd f9 09 f1");
  check_bytes<ngo>(packed_numbers{64, 32, 16, 16}, "0201 0201 0201 0201");
  check_bytes<ngo>(packed_numbers{0x3fff, 0x1fffffff, -0x10000000, 0x0fffffffffffffff},
                   "feff fcffffff fcffffff f8ffffffffffffff");
  check_bytes<ngo>(packed_numbers{0x4000, 0x20000000, std::numeric_limits<std::int32_t>::min(), 0x1000000000000000},
                   "030040 0500000020 05ffffffff 090000000000000010");
}

TEST_CASE("a packed integer with a tag or a length that no writer gives is an error") {
  for (const char* text : {"00 01 01 01", "07 0040 01 01 01", "01 06ffffffffff 01 01"})
    CHECK(decode_error<packed_numbers, ngo>(text).code == errc::invalid_value);
  for (const char* text : {"0600 01 01 01", "01 0501000000 01 01"})
    CHECK(decode_error<packed_numbers, ngo>(text).code == errc::not_canonical);
}

TEST_CASE("by_memcpy pads as C# does, and ignores what the padding holds") {
  const copied value{true, {0x0302, 4}, 5, {6, 7, 8}};
  check_bytes<ngo>(value, "01 00 0203 04 00 0000 0500000000000000 060708 0000000000");
  copied got;
  CHECK(bitflect::decode<ngo>(from_hex("01 ff 0203 04 ff ffff 0500000000000000 060708 ffffffffff"), got));
  CHECK(got == value);
  CHECK(hex_of(value) == "010203040500000000000000060708");
}

TEST_CASE("a 16-bit word can follow a field, and a payload can depend on two of its bits") {
  check_bytes<ngo>(movement{.tick = 1, .local = true, .teleport = true}, "09 0500");
  check_bytes<ngo>(movement{.x = 7, .teleport = true, .if_both = 0xaa}, "01 0600 0700 aa");
  check_bytes<ngo>(movement{.x = 7, .if_only_x = 0xbb}, "01 0200 0700 bb");
  CHECK(hex_of<ngo>(movement{.teleport = true, .if_both = 1, .if_only_x = 2}) == "010400");
  CHECK(decode_error<movement, ngo>("01 0080").code == errc::stray_bits);
}

TEST_CASE("with inline_flags there is no word, and each bool is a byte at its place") {
  check_bytes<ngo>(wordless{}, "00000000 00 00 00000000");
  check_bytes<ngo>(wordless{team::blue, true, 1.0F, {true, false, true}}, "01000000 01 01 0000803f 03000000 010001");
  CHECK(decode_error<wordless, ngo>("00000000 02 00 00000000").code == errc::invalid_value);
}
