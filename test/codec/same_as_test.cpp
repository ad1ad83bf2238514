// same_as on types whose `==` is declared, but would not compile.
#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;

struct Point {
  std::uint8_t x = 0;
};

template <class T>
struct Route {
  T planned{};
  T walked{};
  BITFLECT_CLASS(Route, planned, (walked, bitflect::same_as("planned")));
};

template <class T>
void check_copied(const T& value) {
  const std::string once = hex_of(value);
  CHECK(hex_of(Route<T>{value, value}) == "00" + once);
  CHECK(hex_of(Route<T>{value, {}}) == "01" + once + hex_of(T{}));
  CHECK(hex_of(bitflect::decode<Route<T>>(from_hex("00" + once))->walked) == once);
}

TEST_CASE("what holds a struct without == is compared by its encoding") {
  check_copied(std::vector<Point>{{1}, {2}});
  check_copied(std::array<Point, 2>{{{1}, {2}}});
  check_copied(std::map<int, std::vector<Point>>{{1, {{2}}}});
  check_copied(std::tuple<int, std::variant<int, Point>>{1, Point{2}});
}

struct Rough {
  float x = 0;
  bool operator==(const Rough&) const = default;
};
BITFLECT_STRUCT(Rough, (x, half));

TEST_CASE("elements that have == are still told apart by it") {
  CHECK(hex_of(Route<std::vector<Rough>>{{{1.0F}}, {{1.0001F}}}) == "0101003c01003c");
}

}  // namespace
