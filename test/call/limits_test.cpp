// A few bytes of input never cost much memory or depth.
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
using bitflect::limits;

constexpr const char* two_billion = "80a8d6b907";

struct weightless {
  std::uint64_t local[128];
};
BITFLECT_STRUCT(weightless, (local, skip));

struct point {
  std::uint8_t x, y;
};

struct route {
  std::vector<point> points;
};
BITFLECT_STRUCT(route, (points, max_size(100)));

struct journey {
  route way;
};
BITFLECT_STRUCT(journey, (way, omit_default));

}  // namespace

TEST_CASE("a count beyond the input is refused before anything is allocated") {
  std::vector<std::uint64_t> list;
  CHECK(bitflect::decode(from_hex(two_billion), list).error().message() ==
        "vector: count 2000000000 needs more than the 0 bits that are left (at bit 0)");
  CHECK(list.capacity() == 0);
  CHECK(decode_error<std::vector<bool>>(two_billion).code == errc::truncated);
  CHECK(decode_error<std::vector<std::string>>(std::string("01") + two_billion).path() == "vector[0]");
}

TEST_CASE("elements of zero bits are stopped by the limit on decoded data") {
  std::vector<weightless> list;
  CHECK(bitflect::decode(from_hex(two_billion), list).error().message() ==
        "vector: the decoded data is larger than the limit of 67109504 bytes (at bit 0)");
  CHECK(list.capacity() == 0);
  CHECK(decode_error<std::vector<std::vector<weightless>>>(std::string("01") + two_billion).code == errc::too_large);
}

TEST_CASE("the limit on decoded data covers the whole call") {
  using nested = std::vector<std::vector<weightless>>;
  CHECK(decode_error<nested>("02 04 04", limits{.max_decoded_bytes = 9000}).code == errc::none);
  CHECK(decode_error<nested>("03 04 04 04", limits{.max_decoded_bytes = 9000}).path() == "vector[2]");
  CHECK(decode_error<std::unique_ptr<weightless>>("01", limits{.max_decoded_bytes = 1000}).code == errc::too_large);
}

TEST_CASE("reused memory counts against the limit as new memory does") {
  route used{std::vector<point>(100)};
  const bytes wire = from_hex(hex_of(used));
  CHECK(bitflect::decode(wire, used, limits{.max_decoded_bytes = 200}));
  CHECK(bitflect::decode(wire, used, limits{.max_decoded_bytes = 199}).error().code == errc::too_large);
  CHECK(bitflect::decode(from_hex("01 0102"), used, limits{.max_decoded_bytes = 1}).error().code == errc::too_large);
}

TEST_CASE("the depth limit holds for a type that does not contain itself") {
  const route value{{{1, 2}}};
  check_bytes(value, "01 0102", limits{.max_depth = 2});
  CHECK(encode_error(value, limits{.max_depth = 1}).path() == "route.points[0]");
  CHECK(decode_error<route>("01 0102", limits{.max_depth = 1}).code == errc::too_deep);
}

TEST_CASE("a member that is left out costs the reader no more depth than the writer") {
  CHECK(hex_of(journey{}, limits{.max_depth = 1}) == "00");
  CHECK(decode_error<journey>("00", limits{.max_depth = 1}).code == errc::none);
}
