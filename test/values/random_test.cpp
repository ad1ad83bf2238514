// random_value.
#include <array>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/values.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
namespace unreal = bitflect::unreal;

BOOST_DEFINE_FIXED_ENUM_CLASS(colour, std::uint8_t, red, green, blue)

struct everything {
  int level = 1;
  float speed = 0;
  std::int64_t wide = 0;
  bool armed = false;
  std::optional<colour> team;
  std::uint8_t ammo = 0;
  std::uint8_t mode = 0;
  std::string name;
  std::vector<std::uint16_t> targets;
  std::map<std::uint8_t, double> weights;
  std::variant<std::monostate, float, std::u16string> extra;
  std::array<float, 4> rotation{0, 0, 0, 1};
  float coarse = 0;
  unsigned small : 3 = 0;
  bool operator==(const everything&) const = default;
};
BITFLECT_STRUCT(everything, (level, range(-5, 1000000)), (speed, quantize(-3, 70, 0.001)), (wide, varint), armed, team,
                (ammo, when("armed")), (mode, range(0, 1), omit_default), (name, utf8, max_size(20)),
                (targets, omit_empty, max_size(31)), weights, extra, (rotation, quaternion(9)), (coarse, half),
                (small, bits(8)));

/// The values, each of which has arrived as it was sent.
template <class T, class Dialect = bitflect::native>
std::vector<T> round_trips(std::size_t count) {
  std::mt19937 generator(7);
  std::vector<T> values;
  while (values.size() < count) {
    const T& value = values.emplace_back(bitflect::random_value<T, Dialect>(generator));
    const auto seen = bitflect::as_received<Dialect>(value);
    require_ok(seen);
    if constexpr (std::equality_comparable<T>) CHECK(*seen == value);
  }
  return values;
}

TEST_CASE("random values round-trip, set each flag about half the time and reach each end") {
  const std::vector<everything> values = round_trips<everything>(600);
  const auto count = [&](auto holds) { return std::ranges::count_if(values, holds); };
  for (std::size_t flag = 0; flag < bitflect::flag_count<everything>; ++flag) {
    INFO("flag ", flag);
    CHECK(std::abs(count([&](const everything& next) -> bool { return bitflect::flag_word(next)[flag]; }) - 300) < 50);
  }
  CHECK(count([](const everything& next) { return next.ammo != 0 && !next.armed; }) == 0);
  CHECK(count([](const everything& next) { return next.level == -5; }) > 10);
  CHECK(count([](const everything& next) { return next.level == 1000000; }) > 10);
  CHECK(count([](const everything& next) { return next.speed == -3; }) > 10);
  CHECK(count([](const everything& next) { return next.speed == 70; }) > 10);
  CHECK(count([](const everything& next) { return next.wide == std::numeric_limits<std::int64_t>::min(); }) > 10);
  CHECK(count([](const everything& next) { return next.name.size() == 20; }) > 10);
  CHECK(count([](const everything& next) { return next.targets.size() == 31; }) > 10);
  CHECK(count([](const everything& next) { return next.team == colour::blue; }) > 10);
  CHECK(count([](const everything& next) { return next.extra.index() == 2; }) > 10);
  CHECK(count([](const everything& next) { return next.small == 7; }) > 10);
  CHECK(count([](const everything& next) { return next.weights.size() > 2; }) > 10);
}

struct tree {
  std::vector<tree> children;
  std::unique_ptr<tree> next;
};
BITFLECT_STRUCT(tree, (children, max_size(200)), next);

struct backwards {
  bool operator()(int a, int b) const { return a % 7 != b % 7 ? a % 7 > b % 7 : a < b; }
};

struct ordered {
  int low = 0;
  int high = 0;
  std::set<int, backwards> keys;
  bool operator==(const ordered&) const = default;
};
BITFLECT_STRUCT((ordered, after_decode([](const ordered& value) { return value.low < value.high; })), low, high, keys);

TEST_CASE("a type that holds itself ends, and a hook and a comparison of the user's are obeyed") {
  CHECK(std::ranges::any_of(round_trips<tree>(20), [](const tree& next) { return next.next && next.next->next; }));
  const std::vector<ordered> values = round_trips<ordered>(100);
  CHECK(std::ranges::all_of(values, [](const ordered& next) { return next.low < next.high; }));
  CHECK(std::ranges::any_of(values, [](const ordered& next) { return next.keys.size() > 1; }));
}

struct actor {
  unreal::vector place;
  unreal::rotator aim;
  std::array<float, 4> rotation{0, 0, 0, 1};
  float fixed = 0;
  std::uint32_t below = 0;
  unreal::net_guid owner;
  unreal::net_token token;
  std::string name;
};
BITFLECT_STRUCT(actor, (place, unreal::net_quantize100), (aim, unreal::compressed_rotator(16)),
                (rotation, unreal::net_quat), (fixed, unreal::fixed_point(3, 10)), (below, unreal::serialize_int(11)),
                owner, token, (name, max_size(9)));

struct request {
  std::int32_t id = 0;
  std::string name;
  float amount = 0;
  bool operator==(const request&) const = default;
};
BITFLECT_STRUCT(request, (id, bitflect::unity::packed), (name, bitflect::unity::one_byte),
                (amount, omit_if(bitflect::unity::is_zero)));

TEST_CASE("the engines' encodings have random values") {
  for (const auto& values : {round_trips<actor, unreal::ue4>(100), round_trips<actor, unreal::ue5>(100)}) {
    CHECK(std::ranges::any_of(values, [](const actor& next) { return next.place.x < -1 && next.aim.yaw > 1; }));
    CHECK(std::ranges::any_of(values, [](const actor& next) { return next.below == 10; }));
  }
  CHECK(std::ranges::any_of(round_trips<request, bitflect::unity::ngo>(100),
                            [](const request& next) { return next.name.size() > 3; }));
}

}  // namespace
