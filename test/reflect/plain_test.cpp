// The routes that need none of bitflect's macros: plain aggregates and Boost.Describe.
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <doctest/doctest.h>

#include <bitflect/bitflect.hpp>

#include "reflect/many_names.hpp"
#include "support/wire.hpp"

namespace {

using support::check_bytes;
using u8 = std::uint8_t;

struct OnlyOptional {
  std::optional<u8> armour;
  bool operator==(const OnlyOptional&) const = default;
};

struct OptionalFirst {
  OnlyOptional nested;
  std::optional<std::optional<bool>> answer;
  u8 id;
  bool operator==(const OptionalFirst&) const = default;
};

TEST_CASE("an aggregate whose only or first member is an optional is counted correctly") {
  check_bytes(OnlyOptional{}, "00");
  check_bytes(OnlyOptional{7}, "01 07");
  check_bytes(OptionalFirst{{}, {}, 9}, "00 00 09");
  check_bytes(OptionalFirst{{7}, std::optional<bool>(), 9}, "01 0107 00 09");
  check_bytes(OptionalFirst{{7}, false, 9}, "01 0107 0100 09");
  check_bytes(OptionalFirst{{7}, true, 9}, "01 0107 0101 09");
}

struct MoveOnly {
  std::optional<std::unique_ptr<u8>> maybe;
  std::unique_ptr<u8> owned;
};

TEST_CASE("an aggregate may have move-only members") {
  MoveOnly value;
  check_bytes(value, "00");
  value.maybe.emplace();
  check_bytes(value, "01 00");
  value = {std::make_unique<u8>(5), std::make_unique<u8>(6)};
  check_bytes(value, "03 0105 06");
}

struct Empty {};

struct Hollow {
  Empty first;
  u8 id;
  [[no_unique_address]] Empty last;
};

TEST_CASE("an empty struct takes no bytes") {
  check_bytes(Empty{}, "");
  check_bytes(Hollow{{}, 4, {}}, "04");
}

struct Hundred {
  bool BITFLECT_TEST_100(m);
};

TEST_CASE("a plain aggregate may have 100 members") {
  Hundred value{};
  value.ma0000 = value.mc3 = true;
  CHECK(bitflect::flag_count<Hundred> == 100);
  CHECK(bitflect::flag_index<Hundred, "99"> == 99);
  CHECK(support::hex_of(value) == "01000000000000000000000008");
}

TEST_CASE("a local aggregate is reflected, and an error names its member by position") {
  struct Local {
    u8 id;
    std::uint16_t score;
  };
  CHECK(support::decode_error<Local>("01 02").message().find("Local.1") != std::string::npos);
}

struct Id {
  explicit Id(u8 given) : number(given) {}
  u8 number;
};
BOOST_DESCRIBE_STRUCT(Id, (), (number))

struct NeedsArguments {
  u8 kind;
  Id id;
  bool alive;
};

TEST_CASE("an aggregate is counted although a member has no default constructor") {
  NeedsArguments value{0, Id(0), false};
  REQUIRE(bitflect::decode(support::from_hex("01 02 03"), value));
  CHECK(value.kind == 2);
  CHECK(value.id.number == 3);
  CHECK(value.alive);
}

struct Entity {
  u8 id = 0;
  bool alive = false;
  u8 cell[2]{};
};
BOOST_DESCRIBE_STRUCT(Entity, (), (id, alive, cell))

class Player : private Entity {
 public:
  Player() = default;
  Player(const Entity& entity, u8 secret, u8 rank, u8 own_id)
      : Entity(entity), secret_(secret), rank_(rank), id(own_id) {}

 private:
  u8 secret_ = 0;

 protected:
  std::optional<u8> rank_;

 public:
  u8 id = 0;
  BOOST_DESCRIBE_CLASS(Player, (Entity), (id), (rank_), (secret_))
};

TEST_CASE("Describe gives the bases, then the public, protected and private members") {
  check_bytes(Player({1, true, {2, 3}}, 6, 5, 4), "03 01 0203 04 05 06");
  CHECK(support::decode_error<Player>("00 01 0203 04").message().find("Player.secret_") != std::string::npos);
}

struct Both {
  u8 first, second, local;
};
BOOST_DESCRIBE_STRUCT(Both, (), (first, second, local))
BITFLECT_STRUCT(Both, second, first, (local, skip));

struct Mixed : Entity, OnlyOptional {
  u8 own = 0;
};
BITFLECT_STRUCT((Mixed, base<OnlyOptional>, base<Entity>), own);

TEST_CASE("the macro wins over Describe and over declaration order") { check_bytes(Both{1, 2, 3}, "02 01"); }

TEST_CASE("one hierarchy may use all three routes, and bases go in the order listed") {
  check_bytes(Mixed{{1, false, {2, 3}}, {4}, 5}, "01 04 01 0203 05", support::lossy);
}

}  // namespace
