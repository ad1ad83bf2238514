// Containers that do not do as they are asked, keys in errors, and the work that hash tables take.
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <doctest/doctest.h>

#include "support/containers.hpp"
#include "support/delta.hpp"

namespace {

using bitflect::errc;
using namespace support;

struct Unit {
  int health = 0;
};
BITFLECT_STRUCT(Unit, (health, range(0, 100)));

struct Item {
  int id = 0;
  bool has_owner = false;
  int owner = 0;
  int local = 0;
  bool operator<(const Item& other) const { return id < other.id; }
  bool operator==(const Item& other) const { return id == other.id; }
};
BITFLECT_STRUCT(Item, id, has_owner, (owner, gated_by("has_owner")), (local, skip));

struct item_hash {
  std::size_t operator()(const Item& item) const { return static_cast<std::size_t>(item.id); }
};

class Id {
 public:
  explicit Id(std::uint8_t value) : value_(value) {}

 private:
  std::uint8_t value_;
  BITFLECT_CLASS(Id, value_);
};

struct Selection {
  std::vector<Id> ids;
};

using Cell = std::array<std::uint16_t, 2>;

struct xor_hash {
  std::size_t operator()(Cell cell) const { return std::size_t{cell[0]} ^ cell[1]; }
};

std::size_t leaf_encodes = 0;

struct counted {
  using type = std::uint8_t;
  static type to_wire(type value) { return ++leaf_encodes, value; }
  static void from_wire(type wire, type& value) { value = wire; }
};

struct Tree {
  std::uint8_t leaf = 0;
  std::unordered_multimap<std::uint8_t, std::unique_ptr<Tree>> children;
};
BITFLECT_STRUCT(Tree, (leaf, with<counted>), children);

/// Each node has two children under one key. With `is_full` both are trees of one size, and otherwise one is null.
std::unique_ptr<Tree> tree_of(int depth, bool is_full, unsigned& next_leaf) {
  auto node = std::make_unique<Tree>();
  node->leaf = static_cast<std::uint8_t>(next_leaf += 77);
  if (depth == 0) return node;
  node->children.emplace(1, tree_of(depth - 1, is_full, next_leaf));
  node->children.emplace(1, is_full ? tree_of(depth - 1, is_full, next_leaf) : nullptr);
  return node;
}

std::size_t encodes_in_round_trip(int depth, bool is_full) {
  unsigned next_leaf = 0;
  const auto tree = tree_of(depth, is_full, next_leaf);
  leaf_encodes = 0;
  bytes wire;
  Tree received;
  REQUIRE(bitflect::encode(*tree, wire));
  REQUIRE(bitflect::decode(wire, received));
  const std::size_t encodes = leaf_encodes;
  CHECK(hex_of(received) == hex(wire));
  return encodes;
}

}  // namespace

TEST_CASE_TEMPLATE("a count beyond what a container takes is an error, and nothing past it is written", T, char,
                   std::string) {
  struct {
    capped_list<T, 4> list;
    std::array<char, 64> neighbour{};
  } memory;
  const std::vector<T> fitting(4, T{'x'});
  const std::vector<T> excess(40, T{'x'});
  CHECK(bitflect::decode(from_hex(hex_of(fitting)), memory.list));
  CHECK(bitflect::decode(from_hex(hex_of(excess)), memory.list).error().code == errc::over_limit);
  CHECK(bitflect::decode_delta(delta_of(fitting, excess), memory.list, memory.list).error().code == errc::over_limit);
  CHECK(memory.neighbour == std::array<char, 64>{});
}

TEST_CASE("a delta keeps the elements of a container whose resize discards them") {
  const matrix three{1, 2, 3};
  for (const matrix& after : {matrix{1, 2, 3, 4}, matrix{1, 2}, matrix{1, 5, 3}}) {
    matrix in_place = three;
    matrix used{7, 7, 7, 7, 7};
    CHECK(bitflect::decode_delta(delta_of(three, after), in_place, in_place));
    CHECK(bitflect::decode_delta(delta_of(three, after), three, used));
    CHECK(in_place == after);
    CHECK(used == after);
  }
}

TEST_CASE("a matrix that would lose its shape is refused") {
  CHECK(encode_error(matrix({1, 2, 3, 4}, 2)).code == errc::invalid_value);
}

TEST_CASE("a map that keeps its order of insertion keeps it on the way") {
  using Map = insertion_map<std::uint8_t, char>;
  const Map before{{5, 'a'}, {1, 'b'}, {3, 'c'}};
  CHECK(hex_of(before) == hex(from_hex("03 0561 0162 0363")));
  CHECK(*bitflect::decode<Map>(from_hex(hex_of(before))) == before);
  CHECK(decode_error<Map>("03 0561 0162 0563").code == errc::not_canonical);
  for (const Map& after :
       {Map{{3, 'c'}, {9, 'z'}, {5, 'b'}}, Map{{5, 'a'}, {1, 'x'}, {3, 'c'}}, Map{{7, 'n'}, {5, 'a'}, {3, 'c'}}}) {
    Map client = before;
    CHECK(bitflect::decode_delta(delta_of(before, after), client, client));
    CHECK(client == after);
  }
}

TEST_CASE_TEMPLATE("a key that stays in a used set has the new value and its old local members", Set, std::set<Item>,
                   std::unordered_set<Item, item_hash>) {
  Set used{{1, false, 42, 7}};
  REQUIRE(bitflect::decode(from_hex(hex_of(Set{{1, false, 0, 0}})), used));
  CHECK(used.begin()->owner == 0);
  CHECK(used.begin()->local == 7);
}

TEST_CASE("elements without a default constructor can be encoded") {
  CHECK(hex_of(Selection{{Id(1), Id(2)}}) == hex(from_hex("02 01 02")));
}

TEST_CASE("a view may be decoded from a temporary that owns nothing") {
  const std::string packet = "\2hi";
  CHECK(*bitflect::decode<std::string_view>(std::string_view(packet)) == "hi");
}

TEST_CASE("an error inside a map shows the key") {
  const std::map<int, Unit> before{{1, {50}}, {700, {1}}};
  const std::map<int, Unit> after{{1, {50}}, {700, {101}}};
  CHECK(encode_error(after).path() == "map[700].health");
  CHECK(bitflect::measure_delta(before, after).error().path() == "map[700].health");
  CHECK(decode_error<std::map<std::int8_t, Unit>>("01 fe 7f").path() == "map[-2].health");
  CHECK(encode_error(std::map<float, Unit>{{0.5F, {-1}}}).path() == "map[0.5].health");
  CHECK(encode_error(std::map<std::u16string, Unit>{{u"b\u00f6b", {-1}}}).path() ==
        "map[\"b\xc3\xb6"
        "b\"].health");
  CHECK(encode_error(std::map<Cell, Unit>{{{}, {-1}}}).path() == "map[#0].health");
}

TEST_CASE("a key in an error is escaped, and cut if it is long") {
  const auto path_for = [](const std::string& key) {
    return encode_error(std::map<std::string, Unit>{{key, {-1}}}).path();
  };
  CHECK(path_for("a\"\x1b\xff") == R"(map["a\"\x1b\xff"].health)");
  CHECK(path_for(std::string(25, 'x')) == "map[\"" + std::string(24, 'x') + "...\"].health");
}

TEST_CASE("a grid under the hash x ^ y arrives, and a table that the reader would refuse is not written") {
  std::unordered_set<Cell, xor_hash> grid;
  std::unordered_set<Cell, xor_hash> diagonal;
  for (std::uint16_t x = 0; x < 200; ++x)
    for (std::uint16_t y = 0; y < 200; ++y) grid.insert({x, y});
  for (std::uint16_t x = 0; x < 2000; ++x) diagonal.insert({x, x});
  bytes wire;
  REQUIRE(bitflect::encode(grid, wire));
  CHECK(bitflect::decode<decltype(grid)>(wire)->size() == grid.size());
  CHECK(bitflect::measure(diagonal).error().code == errc::too_large);
}

TEST_CASE("a type that holds itself in a multimap takes work that depends little on its depth") {
  // Each level measures what is below it once, so ten times the depth is a hundred times the work.
  CHECK(encodes_in_round_trip(100, false) < 120 * encodes_in_round_trip(10, false));
  // Eight times the nodes, and half as many levels again.
  CHECK(encodes_in_round_trip(9, true) < 8 * 4 * encodes_in_round_trip(6, true));
}
