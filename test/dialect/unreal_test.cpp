// Unreal's encodings of single values, against bits that are spelt out field by field.
#include "support/unreal.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/unreal.hpp>

#include "support/codes.hpp"

namespace {

using namespace support;
using namespace bitflect::unreal;
using bitflect::errc;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct three_flags {
  bool first = false;
  std::optional<std::uint8_t> second{};
  bool third = false;
  bool operator==(const three_flags&) const = default;
};

TEST_CASE("Unreal's flag word has one bit for each flag, and nothing is aligned") {
  check_fields<ue4>(three_flags{}, fields().u(3, 0));
  check_bytes<ue4>(three_flags{.second = 0xff, .third = true}, "fe 07");
}

TEST_CASE("a message is read from any bit offset, and must fill its length") {
  const bytes data = from_hex(fields().u(5, 31).u(3, 0b011).u(8, 0xa5).u(8, 0xff).in_hex());
  three_flags got;
  CHECK(summary(bitflect::decode<ue4>(bitflect::bit_span(data, 5, 11), got)) == "11 bits");
  CHECK(got == three_flags{.first = true, .second = 0xa5});
  CHECK(bitflect::decode<ue4>(bitflect::bit_span(data, 5, 10), got).error().code == errc::truncated);
  CHECK(bitflect::decode<ue4>(bitflect::bit_span(data, 5, 12), got).error().code == errc::trailing_data);
  CHECK(bitflect::decode<ue4>(bitflect::bit_span(data, 20, 11), got).error().code == errc::truncated);
}

TEST_CASE("a bool that is not a flag takes 32 bits, and is 0 or 1") {
  check_bytes<ue4>(std::array{true, false}, "01000000 00000000");
  CHECK(decode_error<std::array<bool, 2>, ue4>("02000000 00000000").code == errc::invalid_value);
}

TEST_CASE("serialize_int leaves out a top bit that would reach the maximum") {
  using below_20 = coded<std::uint32_t, serialize_int(20)>;
  for (std::uint32_t n = 0; n < 20; ++n) check_fields<ue4>(below_20{n}, fields().u(n < 4 || n >= 16 ? 5 : 4, n));
  check_error(encode_error<ue4>(below_20{20}), errc::out_of_range, "value", "0 to 19");
  check_fields<ue4>(coded<std::uint8_t, serialize_int(256)>{255}, fields().u(8, 255));
}

TEST_CASE("a packed integer has its continuation bit lowest") {
  using number = coded<std::uint32_t, packed>;
  check_bytes<ue4>(number{0}, "00");
  check_bytes<ue4>(number{127}, "fe");
  check_bytes<ue4>(number{128}, "01 02");
  check_bytes<ue4>(number{65535}, "ff ff 06");
  check_bytes<ue4>(number{0xffffffff}, "ff ff ff ff 1e");
  CHECK(decode_error<number, ue4>("ff ff ff ff 20").code == errc::out_of_range);
}

TEST_CASE("a net_guid is packed, is never 1, and is wider in ue5") {
  check_bytes<ue4>(net_guid{}, "00");
  check_bytes<ue4>(net_guid{3}, "06");
  for (const bitflect::error& error : {encode_error<ue4>(net_guid{1}), decode_error<net_guid, ue4>("02")}) {
    CHECK(error.code == errc::invalid_value);
    CHECK(error.message().find("net_guid 1") != std::string::npos);
  }
  const net_guid wide{std::uint64_t{1} << 32U};
  check_bytes<ue5>(wide, "01 01 01 01 20");
  CHECK(encode_error<ue4>(wide).code == errc::out_of_range);
  CHECK(decode_error<net_guid, ue4>("01 01 01 01 20").code == errc::out_of_range);
}

TEST_CASE("an FString is narrow for 7-bit text, and otherwise UTF-16") {
  check_bytes<ue4>(std::string(), "00000000");
  check_bytes<ue4>(std::string("Hi"), "03000000 48 69 00");
  check_bytes<ue4>(std::string("a\xc3\xa9"), "fdffffff 6100 e900 0000");
  check_bytes<ue4>(std::string("\xf0\x9f\x98\x80"), "fdffffff 3dd8 00de 0000");
}

TEST_CASE("an FString needs its terminator and a length within the limit") {
  CHECK(decode_error<std::string, ue4>("02000000 48 69").code == errc::invalid_value);
  CHECK(decode_error<std::string, ue4>("feffffff 4800 0001").code == errc::invalid_value);
  for (const char* length : {"ffffff7f", "01000080", "00000080"}) {
    const errc code = decode_error<std::string, ue4>(length).code;
    CHECK((code == errc::over_limit || code == errc::truncated));
  }
}

TEST_CASE("a name is a built-in index, or text and a number") {
  check_fields<ue4>(name{}, fields().u(1, 1).small(0));
  check_fields<ue4>(name{.index = 77}, fields().u(1, 1).small(77));
  check_fields<ue4>(name{.text = "jaw", .number = 3}, fields().u(1, 0).text("jaw").s(32, 3));
  CHECK(encode_error<ue4>(name{.text = std::string(1025, 'a')}).code == errc::over_limit);
}

struct lists {
  std::vector<std::uint8_t> up_to_31{};
  std::vector<std::uint8_t> up_to_32{};
  std::vector<std::uint8_t> up_to_33{};
  std::vector<std::uint8_t> counted{};
  std::vector<std::uint8_t> plain{};
  bool operator==(const lists&) const = default;
};
BITFLECT_STRUCT(lists, (up_to_31, max_size(31)), (up_to_32, max_size(32)), (up_to_33, max_size(33)),
                (counted, bitflect::count_bits(2)), plain);

TEST_CASE("a bounded array's count takes ceil(log2 N) + 1 bits, unless count_bits says otherwise") {
  check_fields<ue4>(lists{.up_to_31 = {9}, .counted = {8}, .plain = {7}},
                    fields().u(6, 1).u(8, 9).u(6, 0).u(7, 0).u(2, 1).u(8, 8).u(32, 1).u(8, 7));
  check_error(encode_error<ue4>(lists{.up_to_31 = std::vector<std::uint8_t>(32)}), errc::over_limit, "up_to_31");
  check_error(encode_error<ue4>(lists{.counted = {1, 2, 3, 4}}), errc::over_limit, "counted");
  check_error(decode_error<lists, ue4>(fields().u(6, 32).in_hex()), errc::over_limit, "up_to_31");
}

TEST_CASE("a plain vector is floats before version 22, and 26 counts as 21") {
  const vector value{0.25, -8, 7};
  check_fields<version<21>>(value, fields().f32(0.25F).f32(-8).f32(7));
  check_fields<version<22>>(value, fields().f64(0.25).f64(-8).f64(7));
  CHECK(hex_of<version<26>>(value) == hex_of<version<21>>(value));
  CHECK(encode_error<version<21>>(vector{1e39, 0, 0}).code == errc::out_of_range);
}

using whole = coded<vector, net_quantize>;
using tenths = coded<vector, net_quantize10>;
using float_tenths = coded<std::array<float, 3>, net_quantize10>;

struct saturating {
  vector position{};
  float axis = 0;
};
BITFLECT_STRUCT(saturating, (position, net_quantize, clamp), (axis, net_quantize_normal, clamp));

TEST_CASE("before version 23 a packed vector is biased, and its halves round up") {
  using before = version<22>;
  check_fields<before>(whole{}, fields().biased(5, 0, 0, 0, 0));
  check_fields<before>(whole{{16, -16, 3}}, fields().biased(4, 4, 16, -16, 3));
  check_fields<before>(whole{{0.5, -0.5, -1.5}}, fields().biased(5, 0, 1, 0, -1), lossy);
  check_fields<before>(whole{{0xfffff, -0x100000, 0}}, fields().biased(5, 19, 0xfffff, -0x100000, 0));
  check_fields<before>(float_tenths{{1.5F, -0.5F, 0}}, fields().biased(5, 3, 15, -5, 0));
  check_error(encode_error<before>(whole{{0x100000, 0, 0}}), errc::out_of_range, "value");
  check_error(encode_error<before>(whole{{0, not_a_number, 0}}), errc::invalid_value, "value");
}

TEST_CASE("a packed vector of floats that was decoded from the ends of its range can be sent on") {
  const fields ends = fields().biased(5, 23, 0xffffff, -0x1000000, 0);
  CHECK(hex_of<ue4>(decoded<float_tenths, ue4>(ends)) == ends.in_hex());
  using hundredths = coded<std::array<float, 3>, net_quantize100>;
  const fields wide_ends = fields().biased(5, 29, 0x3fffffff, -0x40000000, 0);
  CHECK(hex_of<ue4>(decoded<hundredths, ue4>(wide_ends)) == wide_ends.in_hex());
  check_error(encode_error<ue4>(hundredths{{10737419.0F, 0, 0}}), errc::out_of_range, "value");
}

TEST_CASE("clamp saturates a packed vector and a fixed-point number") {
  CHECK(hex_of<ue4>(saturating{{1e300, -1e300, 2}, 5}) ==
        fields().biased(5, 19, 0xfffff, -0x100000, 2).u(16, 0xffff).in_hex());
  CHECK(hex_of<ue4>(saturating{{}, -5}) == fields().biased(5, 0, 0, 0, 0).u(16, 0).in_hex());
  check_error(encode_error<ue4>(saturating{{not_a_number, 0, 0}, 0}), errc::invalid_value, "position");
}

TEST_CASE("from version 23 a packed vector is signed, and its halves round away from zero") {
  using after = version<23>;
  check_fields<after>(tenths{}, fields().scaled(1, 0, 0, 0));
  check_fields<after>(tenths{{1.5, -1.6, 0}}, fields().scaled(5, 15, -16, 0));
  check_fields<after>(tenths{{1.6, 0, 0}}, fields().scaled(6, 16, 0, 0));
  check_fields<after>(tenths{{0.25, -0.25, 0}}, fields().scaled(3, 3, -3, 0), lossy);
  check_error(encode_error<after>(tenths{{not_a_number, 0, 0}}), errc::invalid_value, "value");
}

TEST_CASE("from version 23 a large packed vector goes unscaled, and a huge one raw") {
  using after = version<23>;
  constexpr std::int64_t one = 1;
  check_fields<after>(tenths{{0x1p52, 0x1p52, -0x1p52}},
                      fields().u(6, 54).u(1, 0).s3(54, one << 52, one << 52, -(one << 52)));
  check_fields<after>(tenths{{0x1p59, 1, 0}}, fields().u(6, 0).u(1, 1).f64(0x1p59).f64(1).f64(0));
  check_fields<after>(float_tenths{{0x1p23F, 0x1p23F, 0x1p23F}},
                      fields().u(6, 25).u(1, 0).s3(25, one << 23, one << 23, one << 23));
  check_fields<after>(float_tenths{{0x1p27F, 1, 0}}, fields().u(7, 0).f32(0x1p27F).f32(1).f32(0));
  CHECK(decoded<tenths, after>(fields().u(7, 0).f32(1).f32(2).f32(3)).value == vector{1, 2, 3});
  CHECK(decode_error<tenths, after>(fields().u(7, 64).f64(not_a_number).f64(0).f64(0).in_hex()).code ==
        errc::invalid_value);
  CHECK(decode_error<float_tenths, after>(fields().u(7, 64).f64(1e39).f64(0).f64(0).in_hex()).code ==
        errc::out_of_range);
}

TEST_CASE("a normal takes 16 bits a component, and a wide fixed-point range truncates") {
  using normal = coded<vector, net_quantize_normal>;
  check_bytes<ue4>(normal{{-1, 0, 1}}, "0100 0080 ffff");
  check_error(encode_error<ue4>(normal{{1.001, 0, 0}}), errc::out_of_range, "value");
  check_error(encode_error<ue4>(normal{{not_a_number, 0, 0}}), errc::invalid_value, "value");
  CHECK(hex_of<ue4>(coded<std::array<float, 2>, fixed_point(254, 8)>{{7, -7}}) == "837d");
}

TEST_CASE("a compressed rotator wraps, and gives an angle of zero one bit") {
  using in_bytes = coded<rotator, compressed_rotator(8)>;
  check_fields<ue4>(in_bytes{{0, 90, 0}}, fields().u(1, 0).u(1, 1).u(8, 64).u(1, 0));
  check_fields<ue4>(in_bytes{{359.9, 720, -90}}, fields().u(2, 0).u(1, 1).u(8, 192), lossy);
  check_error(encode_error<ue4>(in_bytes{{not_a_number, 0, 0}}), errc::invalid_value, "value");
  check_fields<ue4>(coded<rotator, compressed_rotator(16)>{{180, 0, 0}}, fields().u(1, 1).u(16, 0x8000).u(2, 0));
}

TEST_CASE("net_quat sends X, Y and Z of the rotation whose W is not negative") {
  using rotation = coded<std::array<double, 4>, net_quat>;
  const rotation negative{{0.5, -0.5, 0.5, -0.5}};
  const fields in_floats = fields().f32(-0.5F).f32(0.5F).f32(-0.5F);
  CHECK(hex_of<ue4>(negative) == in_floats.in_hex());
  CHECK(hex_of<ue5>(negative) == fields().f64(-0.5).f64(0.5).f64(-0.5).in_hex());
  CHECK(decoded<rotation, ue4>(in_floats) == rotation{{-0.5, 0.5, -0.5, 0.5}});
  CHECK(decoded<rotation, ue4>(fields().f32(0).f32(2).f32(0)) == rotation{{0, 1, 0, 0}});
  check_error(encode_error<ue4>(rotation{}), errc::invalid_value, "value", "unit length");
}

struct changing {
  std::optional<std::uint8_t> added{};
  std::uint8_t dropped = 9;
  bool operator==(const changing&) const = default;
};
BITFLECT_STRUCT(changing, (added, since(22)), (dropped, until(23)));

TEST_CASE("a member outside its versions has no flag and no payload, and reads as its default") {
  const changing value{.added = 1, .dropped = 2};
  CHECK(hex_of<version<21>>(value) == "02");
  CHECK(hex_of<version<26>>(value) == "02");
  check_fields<version<22>>(value, fields().u(1, 1).u(8, 1).u(8, 2));
  CHECK(hex_of<version<23>>(value) == fields().u(1, 1).u(8, 1).in_hex());
  changing used = value;
  REQUIRE(bitflect::decode<version<21>>(from_hex("05"), used));
  CHECK(used == changing{.dropped = 5});
  REQUIRE(bitflect::decode<version<23>>(from_hex("00"), used));
  CHECK(used == changing{});
}

}  // namespace
