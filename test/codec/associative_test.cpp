// Sets and maps: their order on the wire, and decoding into one that is in use.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "support/wire.hpp"

namespace {

using bitflect::errc;
using support::check_bytes;
using support::decode_error;
using support::from_hex;
using support::hex_of;
using u8 = std::uint8_t;

struct Slot {
  u8 count = 0;
  int local = 0;
  bool operator==(const Slot&) const = default;
};
BITFLECT_STRUCT(Slot, count, (local, skip));

using Tree = std::map<u8, Slot>;
using Table = std::unordered_map<std::int8_t, Slot>;
using Repeats = std::unordered_multimap<u8, u8>;

struct Sets {
  std::set<u8, std::greater<>> falling;
  std::multiset<u8> repeated;
  std::multimap<u8, u8> in_insertion_order;
  std::unordered_set<std::string> names;
  std::unordered_multiset<u8> bag;
  bool operator==(const Sets&) const = default;
};

struct Aimed {
  std::map<u8, u8> levels{{1, 1}};
  std::set<float> marks;
};
BITFLECT_STRUCT(Aimed, (levels, omit_default, max_size(3), keys(range(0, 7)), range(0, 3)), (marks, quantize(0, 7, 1)));

struct Colliding {
  static inline std::size_t comparisons = 0;
  std::size_t operator()(std::uint32_t /*key*/) const noexcept { return 0; }
  bool operator()(std::uint32_t a, std::uint32_t b) const noexcept { return ++comparisons, a == b; }
};

}  // namespace

TEST_CASE("a map is a count, then each key and its value") {
  check_bytes(Tree{}, "00");
  check_bytes(Tree{{9, {1}}, {2, {7}}}, "02 0207 0901");
}

TEST_CASE("an ordered container keeps its own order, and an unordered one is sorted") {
  check_bytes(Sets{{1, 2}, {5, 4, 5}, {{1, 9}, {1, 3}}, {"b", "\xe9", "ab", ""}, {7, 6, 7}},
              "02 0201  03 040505  02 0109 0103  04 00 026162 0162 01e9  03 060707");
  check_bytes(Repeats{{2, 1}, {1, 9}, {1, 3}, {1, 9}}, "04 0103 0109 0109 0201");
}

TEST_CASE("an unordered map gives the same bytes whatever the order of insertion and the number of buckets") {
  std::array<std::int8_t, 4> keys{-2, 0, 13, 26};
  std::size_t buckets = 1;
  do {
    Table table(buckets++);
    for (const std::int8_t key : keys) table[key].count = 1;
    CHECK(hex_of(table) == "04fe0100010d011a01");
  } while (std::next_permutation(keys.begin(), keys.end()));
  check_bytes(Table{{1, {2}}, {-1, {3}}}, "02 ff03 0102");
}

TEST_CASE("other keys of an unordered set are in the order of their bytes") {
  using Floats = std::unordered_set<float>;
  check_bytes(Floats{1.0F, 2.0F}, "02 00000040 0000803f");
  CHECK(decode_error<Floats>("02 0000803f 00000040").code == errc::not_canonical);
  // 0.0 and -0.0 are in order on the wire, but are one key.
  CHECK(decode_error<Floats>("02 00000000 00000080").code == errc::not_canonical);
  Floats used{0.0F};
  CHECK(bitflect::decode(from_hex("02 00000000 00000080"), used).error().code == errc::not_canonical);
}

TEST_CASE("a key that is a duplicate or out of order is an error at that key") {
  for (const char* input : {"02 0100 0100", "02 0200 0100"}) {
    for (const bitflect::error& error : {decode_error<Tree>(input), decode_error<Table>(input)}) {
      CHECK(error.code == errc::not_canonical);
      CHECK(error.bit_offset == 24);
      CHECK(error.path().ends_with("[#1]"));
    }
  }
  CHECK(decode_error<Sets>("02 0102 00 00 00 00").code == errc::not_canonical);
  CHECK(decode_error<Sets>("00 02 0504 00 00 00").code == errc::not_canonical);
  CHECK(decode_error<Repeats>("02 0109 0103").code == errc::not_canonical);
}

TEST_CASE_TEMPLATE("decoding into a used map equals a fresh decode, but keeps local members by key", Map, Tree, Table) {
  using key = typename Map::key_type;
  support::random_bits random{3};
  Map used;
  for (int round = 0; round < 60; ++round) {
    Map sent;
    for (std::size_t left = random.below(round % 2 == 0 ? 6 : 600); left > 0; --left)
      sent[static_cast<key>(random())].count = static_cast<u8>(random());
    Map expected = sent;
    for (auto& [id, slot] : used) {
      slot.local = id + 1000;
      if (expected.contains(id)) expected[id].local = slot.local;
    }
    REQUIRE(bitflect::decode(from_hex(hex_of(sent)), used));
    CHECK(used == expected);
  }
}

TEST_CASE("options reach a map's values, and keys aims them at its keys") {
  // The flag, count 1 in 2 bits, key 5 in 3, value 2 in 2; then a varint count, and 6 in 3 bits.
  check_bytes(Aimed{{{5, 2}}, {6}}, "ab 01 06");
  check_bytes(Aimed{}, "00 00");
  CHECK(support::encode_error(Aimed{{{8, 0}}, {}}).code == errc::out_of_range);
  CHECK(support::encode_error(Aimed{{{0, 0}, {1, 0}, {2, 0}, {3, 0}}, {}}).code == errc::over_limit);
  Aimed used{{{0, 3}, {1, 2}}, {}};
  REQUIRE(bitflect::decode(from_hex("00 00"), used));
  CHECK(used.levels == Aimed{}.levels);
}

TEST_CASE("keys that round to one code are refused by the writer") {
  CHECK(support::encode_error(Aimed{{}, {1.1F, 1.2F}}).code == errc::invalid_value);
}

TEST_CASE("a few bytes that claim two billion entries are refused") {
  CHECK(decode_error<Tree>("80a8d6b907 0000").code == errc::truncated);
  CHECK(decode_error<Table>("80a8d6b907 0000").code == errc::truncated);
  CHECK(decode_error<std::multiset<std::array<u8, 0>>>("80a8d6b907").code == errc::too_large);
}

TEST_CASE("keys that all fall in one bucket are refused after work that is linear in their count") {
  std::vector<std::uint32_t> keys(20000);
  for (std::uint32_t i = 0; i < keys.size(); ++i) keys[i] = i;
  Colliding::comparisons = 0;
  CHECK(decode_error<std::unordered_set<std::uint32_t, Colliding, Colliding>>(hex_of(keys)).code == errc::too_large);
  // A message that fails is read a second time for the cause. Quadratic work would be 10,000 for each key.
  CHECK(Colliding::comparisons < keys.size() * 2400);
}
