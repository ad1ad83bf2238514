// varint, bits, half, finite and the quantisers.
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "support/codes.hpp"

namespace {

using namespace support;
using bitflect::errc;

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

struct varints {
  std::int8_t i8;
  std::uint8_t u8;
  std::int16_t i16;
  std::uint16_t u16;
  std::int32_t i32;
  std::uint32_t u32;
  std::int64_t i64;
  std::uint64_t u64;
  bool operator==(const varints&) const = default;
};
BITFLECT_STRUCT(varints, (i8, varint), (u8, varint), (i16, varint), (u16, varint), (i32, varint), (u32, varint),
                (i64, varint), (u64, varint));

struct widths {
  std::int8_t tilt;
  std::uint16_t count;
  int held;
  std::int64_t whole;
  bool operator==(const widths&) const = default;
};
BITFLECT_STRUCT(widths, (tilt, bits(3)), (count, bits(9)), (held, bits(4), clamp), (whole, bits(64)));

struct halves {
  float single;
  double twice;
};
BITFLECT_STRUCT(halves, (single, half), (twice, half));

struct guarded {
  float plain;
  double small;
  float held;
};
BITFLECT_STRUCT(guarded, (plain, finite), (small, half, finite), (held, half, clamp));

/// The steps below and above the origin are 10000 + 10000, 4 + 10, 341 + 682, 0 + 255 and 14 + 0.
struct grids {
  float even = 0;
  float uneven = 0;
  double shared = 0;
  float held = 0.1F;
  double negative = -2;
  bool operator==(const grids&) const = default;
};
BITFLECT_STRUCT(grids, (even, quantize(-100, 100, 0.01)), (uneven, quantize(-1, 3, 0.3)),
                (shared, quantize_bits(-1, 2, 10)), (held, quantize_bits(0.1, 0.7, 8), clamp),
                (negative, quantize(-9, -2, 0.5)));

constexpr std::uint64_t grid_codes(std::uint64_t even, std::uint64_t uneven, std::uint64_t shared, std::uint64_t held,
                                   std::uint64_t negative) {
  return even | uneven << 15U | shared << 19U | held << 29U | negative << 37U;
}

/// By the definition of binary16, for a code without its sign.
double half_value(std::uint64_t code) {
  const auto exponent = static_cast<int>(code / 1024);
  const auto fraction = static_cast<double>(code % 1024);
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

}  // namespace

TEST_CASE("a varint carries the extremes of every width") {
  check_bytes(varints{INT8_MIN, 0, INT16_MIN, 0, INT32_MIN, 0, INT64_MIN, 0},
              "ff01 00 ffff03 00 ffffffff0f 00 ffffffffffffffffff01 00");
  check_bytes(varints{INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX},
              "fe01 ff01 feff03 ffff03 feffffff0f ffffffff0f feffffffffffffffff01 ffffffffffffffffff01");
}

TEST_CASE("one byte of a varint holds 0 to 127, or -64 to 63") {
  check_bytes(varints{-1, 1, 1, 127, -64, 0, 63, 0}, "01 01 02 7f 7f 00 7e 00");
  check_bytes(varints{0, 128, 0, 300, -65, 16383, 64, 16384}, "00 8001 00 ac02 8101 ff7f 8001 808001");
}

TEST_CASE("a varint that is overlong or too large for its member is refused") {
  check_error(decode_error<varints>("8000 00 00 00 00 00 00 00"), errc::not_canonical, "i8");
  check_error(decode_error<varints>("00 00 00 00 00 ff8000 00 00"), errc::not_canonical, "u32");
  check_error(decode_error<varints>("00 8002 00 00 00 00 00 00"), errc::out_of_range, "u8");
  check_error(decode_error<varints>("00 00 808004 00 00 00 00 00"), errc::out_of_range, "i16");
  check_error(decode_error<varints>("00 00 00 00 8080808010 00 00 00"), errc::out_of_range, "i32");
  check_error(decode_error<varints>("00 00 00 00 00 00 00 80808080808080808002"), errc::out_of_range, "u64");
  check_error(decode_error<varints>("00 00 00 00 00 00 8080808080808080808100 00"), errc::out_of_range, "i64");
}

TEST_CASE("bits(n) is two's complement, and refuses or clamps what does not fit") {
  check_bytes(widths{-4, 511, -8, INT64_MIN}, "fc8f 0000000000000080");
  check_bytes(widths{3, 0, 7, INT64_MAX}, "0370 ffffffffffffff7f");
  check_error(encode_error(widths{4, 0, 0, 0}), errc::out_of_range, "tilt", "4 is outside the range -4 to 3");
  check_error(encode_error(widths{-5, 0, 0, 0}), errc::out_of_range, "tilt");
  check_error(encode_error(widths{0, 512, 0, 0}), errc::out_of_range, "count");
  CHECK(hex_of(widths{0, 0, 8, 0}) == hex_of(widths{0, 0, 7, 0}));
  CHECK(hex_of(widths{0, 0, INT32_MIN, 0}) == hex_of(widths{0, 0, -8, 0}));
}

TEST_CASE("every half code decodes to its value and encodes to itself") {
  check_bytes(halves{1, -2}, "003c 00c0");
  check_each(65536, [](std::uint64_t code) {
    const auto got = from_code<halves>(code * 0x10001, 32);
    const std::uint64_t magnitude = code % 0x8000;
    const auto is_right = [&](double value) {
      if (std::signbit(value) != (code >= 0x8000)) return false;
      if (magnitude < 0x7c00) return std::abs(value) == half_value(magnitude);
      return magnitude == 0x7c00 ? std::isinf(value) : std::isnan(value);
    };
    return is_right(got.single) && is_right(got.twice) && code_of(got) == code * 0x10001;
  });
}

TEST_CASE("half rounds to nearest, and ties to even") {
  check_each(0x7bff, [](std::uint64_t code) {
    const double tie = (half_value(code) + half_value(code + 1)) / 2;
    const auto single = static_cast<float>(tie);
    return code_of(halves{single, tie}) == (code + code % 2) * 0x10001 &&
           code_of(halves{std::nextafter(single, 0.0F), std::nextafter(tie, 0.0)}) == code * 0x10001 &&
           code_of(halves{std::nextafter(single, 1e9F), std::nextafter(tie, 1e9)}) == (code + 1) * 0x10001;
  });
  CHECK(hex_of(halves{1e-40F, -1e-300}) == "00000080");
}

TEST_CASE("half refuses or clamps a value that rounds beyond 65504, and keeps any NaN") {
  CHECK(hex_of(halves{65519, -65519.999}) == "ff7bfffb");
  check_error(encode_error(halves{65520, 0}), errc::out_of_range, "single");
  check_error(encode_error(halves{0, -1e300}), errc::out_of_range, "twice");
  CHECK(hex_of(guarded{0, 0, -1e30F}) == "000000000000fffb");
  CHECK(hex_of(halves{std::bit_cast<float>(0x7fc00001), std::bit_cast<double>(0x7ff0000000000001)}) == "007e007e");
}

TEST_CASE("finite refuses infinity and NaN in both directions") {
  check_bytes(guarded{std::numeric_limits<float>::max(), 65504, 1}, "ffff7f7f ff7b 003c");
  for (const float bad : {infinite, -infinite, no_number}) {
    check_error(encode_error(guarded{bad, 0, 0}), errc::invalid_value, "plain", "not finite");
    check_error(encode_error(guarded{0, bad, 0}), errc::invalid_value, "small");
  }
  for (const char* bad : {"0000807f 0000 0000", "000080ff 0000 0000", "0100807f 0000 0000"})
    check_error(decode_error<guarded>(bad), errc::invalid_value, "plain", "not finite");
  for (const char* bad : {"00000000 007c 0000", "00000000 00fe 0000"})
    check_error(decode_error<guarded>(bad), errc::invalid_value, "small");
}

TEST_CASE("a quantiser's ends and zero are exact") {
  const grids lowest{-100, -1, -1, 0.1F, -9};
  const grids highest{100, 3, 2, 0.7F, -2};
  check_bytes(lowest, "000000000000");
  check_bytes(highest, "204effffdf01");
  check_wire(grids{});
  CHECK(code_of(highest) == grid_codes(20000, 14, 1023, 255, 14));
  CHECK(code_of(grids{}) == grid_codes(10000, 4, 341, 0, 14));
  CHECK(code_of(grids{-0.0F, -0.0F, -0.0}) == code_of(grids{}));
  CHECK(summary(bitflect::measure(lowest)) == "41 bits");
}

TEST_CASE("every code of a quantiser decodes and encodes to itself") {
  check_each(20001, [](std::uint64_t i) {
    const std::uint64_t code = grid_codes(i, i % 15, i % 1024, i % 256, i % 15);
    return code_of(from_code<grids>(code, 41)) == code;
  });
}

TEST_CASE("a quantiser's error is at most half a step, and the rounding to its type") {
  random_bits random{1};
  const auto is_near = [](double sent, double got, double step, double type_error) {
    return std::abs(sent - got) <= step / 2 + std::abs(got) * type_error;
  };
  check_each(20000, [&](std::uint64_t) {
    const auto single = [&](double lo, double hi) { return static_cast<float>(between(random, lo, hi)); };
    const grids sent{single(-100, 100), single(-1, 3), between(random, -1, 2), single(0.1, 0.7),
                     between(random, -9, -2)};
    const auto got = from_code<grids>(code_of(sent), 41);
    return is_near(sent.even, got.even, 0.01, 0x1p-24) && is_near(sent.uneven, got.uneven, 0.3, 0x1p-24) &&
           is_near(sent.shared, got.shared, 3.0 / 1023, 0x1p-52) && is_near(sent.held, got.held, 0.6 / 255, 0x1p-24) &&
           is_near(sent.negative, got.negative, 0.5, 0x1p-52);
  });
}

TEST_CASE("a quantiser refuses a value or a code beyond its ends") {
  for (const float bad :
       {std::nextafter(100.0F, 101.0F), std::nextafter(-100.0F, -101.0F), infinite, -infinite, no_number})
    check_error(encode_error(grids{.even = bad}), errc::out_of_range, "even", "outside the range -100 to 100");
  for (const double bad : {0.0, std::nextafter(-2.0, 0.0), -1e300, double{no_number}})
    check_error(encode_error(grids{.negative = bad}), errc::out_of_range, "negative");
  check_error(decode_error<grids>("214e00000000"), errc::out_of_range, "even", "code 20001");
  check_error(decode_error<grids>("008007000000"), errc::out_of_range, "uneven", "code 15");
}

TEST_CASE("clamp sends the nearer end of a quantiser, but never for NaN") {
  for (const float low : {0.0F, -5.0F, -infinite}) CHECK(hex_of(grids{.held = low}) == hex_of(grids{.held = 0.1F}));
  for (const float high : {0.71F, infinite}) CHECK(hex_of(grids{.held = high}) == hex_of(grids{.held = 0.7F}));
  for (const float bad : {no_number, -no_number})
    check_error(encode_error(grids{.held = bad}), errc::invalid_value, "held", "NaN");
}
