// Optionals, smart pointers, the user's optional types, and types that contain themselves.
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct layered {
  std::optional<bool> maybe{};
  std::optional<std::optional<int>> twice{};
  std::optional<std::unique_ptr<std::uint8_t>> boxed{};
};
BITFLECT_STRUCT(layered, maybe, twice, boxed);

struct shared {
  std::shared_ptr<std::uint8_t> value;
  std::shared_ptr<const std::uint8_t> constant;
};
BITFLECT_STRUCT(shared, value, constant);

struct slot {
  std::int8_t index = -1;
  bool used = false;
  bool operator==(const slot&) const = default;
};

struct inventory {
  slot hand;
  std::vector<slot> bag;
  bool operator==(const inventory&) const = default;
};
BITFLECT_STRUCT(inventory, hand, bag);

struct chain {
  std::shared_ptr<chain> next;
};
BITFLECT_STRUCT(chain, next);

struct tree {
  std::uint8_t value = 0;
  std::vector<tree> children;
};
BITFLECT_STRUCT(tree, value, children);

struct shape {
  virtual ~shape() = default;
  std::uint8_t sides = 0;
  BITFLECT_CLASS(shape, sides);
};

struct square : shape {};

std::string chain_of(std::size_t links) { return hex(bytes(links - 1, std::byte{1})) + "00"; }

}  // namespace

template <>
struct bitflect::optional_traits<slot> {
  using value_type = std::int8_t;
  static bool has_value(const slot& from) { return from.used; }
  static const value_type& value(const slot& from) { return from.index; }
  static value_type& emplace(slot& to) {
    to.used = true;
    return to.index;
  }
  static void reset(slot& to) { to = {}; }
};

TEST_CASE("every state of nested optionals stays distinct") {
  check_bytes(layered{}, "00");
  check_bytes(layered{.maybe = false}, "01 00");
  check_bytes(layered{.maybe = true}, "01 01");
  layered value;
  value.twice.emplace();
  check_bytes(value, "02 00");
  value.twice->emplace(0);
  check_bytes(value, "02 01 00000000");
  value.twice.reset();
  value.boxed.emplace();
  check_bytes(value, "04 00");
  value.boxed = std::make_unique<std::uint8_t>(7);
  check_bytes(value, "04 01 07");
}

TEST_CASE("a shared pointer gets a new object, so that other owners and weak pointers see no change") {
  shared used{std::make_shared<std::uint8_t>(1), std::make_shared<std::uint8_t>(2)};
  check_bytes(used, "03 01 02");
  const std::weak_ptr<std::uint8_t> watcher = used.value;
  REQUIRE(bitflect::decode(from_hex("03 03 04"), used));
  CHECK(watcher.expired());
  const shared other = used;
  REQUIRE(bitflect::decode(from_hex("03 05 06"), used));
  CHECK(hex_of(used) == "030506");
  CHECK(hex_of(other) == "030304");
}

TEST_CASE("a pointer to an object of a derived type is refused, not sliced") {
  const std::unique_ptr<shape> pointer = std::make_unique<square>();
  CHECK(encode_error(pointer).code == errc::unknown_type);
}

TEST_CASE("optional_traits gives a user's type a flag as a member, and a byte as an element") {
  check_bytes(inventory{}, "00 00");
  check_bytes(inventory{{5, true}, {{}, {6, true}}}, "01 05 02 00 0106");
}

TEST_CASE("a type may contain itself") {
  check_bytes(tree{1, {{2, {{3, {}}}}, {4, {}}}}, "0102 0201 0300 0400");
  check_bytes(chain{std::make_shared<chain>()}, "01 00");
}

TEST_CASE("nesting stops at 128 levels unless the caller says otherwise") {
  CHECK(decode_error<chain>(chain_of(128)).code == errc::none);
  CHECK(decode_error<chain>(chain_of(129)).code == errc::too_deep);
  CHECK(decode_error<chain>(chain_of(129), bitflect::limits{.max_depth = 129}).code == errc::none);
  CHECK(decode_error<chain>(chain_of(3), bitflect::limits{.max_depth = 2}).message() ==
        "chain.next.next: the nesting is deeper than the limit of 2 (at bit 16)");
}

TEST_CASE("input that nests without end is a depth error with a short path") {
  const std::string endless = hex(bytes(200000, std::byte{1}));
  CHECK(decode_error<tree>(endless).code == errc::too_deep);
  const std::string eight = ".next.next.next.next.next.next.next.next";
  CHECK(decode_error<chain>(endless).path() == "chain" + eight + ".(112 more)" + eight);
}

TEST_CASE("encoding a cycle is a depth error") {
  const auto loop = std::make_shared<chain>();
  loop->next = loop;
  CHECK(encode_error(*loop).code == errc::too_deep);
  loop->next.reset();
}
