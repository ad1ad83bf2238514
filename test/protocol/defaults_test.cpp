// What could differ between the two ends unseen: defaults, and alternatives of one shape.
#include <bitset>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/protocol.hpp>

#include "support/wire.hpp"

// Not anonymous, because clang warns of what is used only at compile time.
namespace defaults_test {

using namespace support;
using bitflect::message_set;
using bitflect::schema_hash;

struct loadout {
  int ammo = 0;
  std::string name;
};

/// `Make()` gives the default, and `Beside` is the type of a member that stays local.
template <class T, auto Make, class Beside = int>
struct holder {
  T value = Make();
  Beside beside{};
  BITFLECT_CLASS(holder, (value, omit_default), (beside, skip));
};

template <class T, auto First, auto Second>
void check_seen() {
  constexpr auto none = [] { return T(); };
  constexpr std::uint64_t first = schema_hash<holder<T, First>>;
  static_assert(first != schema_hash<holder<T, Second>> && first != schema_hash<holder<T, none>>);
  CHECK(first == schema_hash<holder<T, First, std::map<int, int>>>);
  CHECK(first == schema_hash<holder<T, First, std::shared_ptr<int>>>);
}

TEST_CASE("the hash sees a default of any kind, whatever is beside it") {
  using std::chrono::seconds;
  check_seen<int, [] { return 1; }, [] { return 2; }>();
  check_seen<seconds, [] { return seconds(1); }, [] { return seconds(2); }>();
  check_seen<std::optional<int>, [] { return 0; }, [] { return 1; }>();
  check_seen<std::variant<int, bool>, [] { return false; }, [] { return 1; }>();
  check_seen<std::bitset<3>, [] { return 1U; }, [] { return 2U; }>();
}

struct duel {
  std::string mode = "duel";
  loadout gear{1, "a"};
  std::map<int, int> scores{{1, 2}};
};
BITFLECT_STRUCT(duel, (mode, omit_default), (gear, omit_default), (scores, omit_default));

struct team : duel {
  team() { mode = "team"; }
};
struct armed : duel {
  armed() { gear.name = "b"; }
};
struct ahead : duel {
  ahead() { scores[1] = 3; }
};
struct alike : duel {};
BITFLECT_STRUCT((team, base<duel>));
BITFLECT_STRUCT((armed, base<duel>));
BITFLECT_STRUCT((ahead, base<duel>));
BITFLECT_STRUCT((alike, base<duel>));

const std::uint64_t early_hash = schema_hash<duel>;

TEST_CASE("a hash that is worked out at run time sees strings, structs and maps, and is ready for a global") {
  CHECK(early_hash == schema_hash<alike>);
  CHECK(early_hash != schema_hash<team>);
  CHECK(early_hash != schema_hash<armed>);
  CHECK(early_hash != schema_hash<ahead>);
  CHECK(schema_hash<message_set<duel>> != schema_hash<message_set<team>>);
  CHECK(hex_of(team{}) == "00");
}

struct greeting {
  std::string text = "hello, and welcome to the game";
};
BITFLECT_STRUCT(greeting, (text, omit_default));

struct shared {
  int lives = 3;
  std::shared_ptr<int> bonus;
};
BITFLECT_STRUCT(shared, (lives, omit_default), (bonus, omit_default));

TEST_CASE("a string or a smart pointer leaves the hash a constant, and the default left out") {
  static_assert(schema_hash<greeting> != schema_hash<shared>);
  CHECK(hex_of(greeting{}) == "00");
  CHECK(hex_of(shared{}) == "00");
}

int now = 5;
int next_id = 0;

struct order {
  int placed = now;
  int count = 0;
};
BITFLECT_STRUCT(order, (placed, omit_default, varint), (count, omit_default));

struct ticket {
  ticket() : id(next_id++) {}
  int id;
  int lives = 3;
};
BITFLECT_STRUCT(ticket, (id, omit_default, varint), (lives, omit_default));

TEST_CASE("a default from a clock or a counter is sent, and one that was left out is still read") {
  CHECK(hex_of(order{}) == "010a");
  CHECK(bitflect::decode<order>(from_hex("01 0a"))->placed == 5);
  CHECK(bitflect::decode<order>(from_hex("00"))->placed == 5);
  ticket sent;
  for (sent.id = 0; sent.id < 4; ++sent.id) {
    const std::string wire = hex_of(sent);
    CHECK(wire.starts_with("01"));
    CHECK(bitflect::decode<ticket>(from_hex(wire))->id == sent.id);
  }
}

struct buy {
  int item;
};
struct sell {
  int item;
};
struct quit {};

namespace later {
struct buy : defaults_test::buy {};
BITFLECT_STRUCT(buy, item);
struct sell : defaults_test::buy {};
BITFLECT_STRUCT(sell, item);
}  // namespace later

struct action {
  virtual ~action() = default;
};
struct jump : action {
  BITFLECT_CLASS(jump);
};
struct duck : action {
  BITFLECT_CLASS(duck);
};
template <class... Types>
struct input {
  std::unique_ptr<action> next;
  BITFLECT_CLASS(input, (next, one_of<Types...>));
};

TEST_CASE("two alternatives of one shape that swap places change the hash") {
  static_assert(schema_hash<message_set<buy, quit, sell>> != schema_hash<message_set<sell, quit, buy>>);
  static_assert(schema_hash<message_set<buy, sell>> != schema_hash<message_set<sell, buy>>);
  static_assert(schema_hash<std::variant<buy, sell>> != schema_hash<std::variant<sell, buy>>);
  static_assert(schema_hash<std::variant<later::buy, later::sell>> !=
                schema_hash<std::variant<later::sell, later::buy>>);
  static_assert(schema_hash<input<jump, duck>> != schema_hash<input<duck, jump>>);
  static_assert(bitflect::detail::own_name(bitflect::detail::signature_of<input<jump, duck>>()) == "input");
}

}  // namespace defaults_test
