// A retired member keeps its bytes and its part of the hash.
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/values.hpp>
#include <bitflect/wire.hpp>

#include "inspect/diff.hpp"
#include "support/schema.hpp"

namespace {

using namespace support;

namespace before {

struct item {
  std::uint8_t kind = 0;
  std::uint8_t wear = 0;
};
BITFLECT_STRUCT(item, kind, wear);

struct save {
  int level = 0;
  int mana = 100;
  bool cursed = false;
  std::optional<float> luck;
  std::string title;
  std::vector<save> allies;
  int rank = 0;
  item held;
  int gold = 0;
};
BITFLECT_STRUCT((save, extensible), level, (mana, omit_default), cursed, (luck, half), (title, omit_empty, max_size(9)),
                allies, (rank, range(1, 9)), (held, omit_default), gold);

struct table {
  std::uint8_t type = 0;
  std::optional<std::uint16_t> extra;
  std::map<std::uint8_t, int> scores;
  std::unique_ptr<int> owned;
  int gold = 0;
};
BITFLECT_STRUCT(table, (flags, bitflect::word(8)), (type, range(0, 3)), (extra, when(bitflect::equals("type", 2))),
                scores, owned, gold);

struct block {
  std::uint8_t wear = 0;
  int gold = 0;
};
BITFLECT_STRUCT((block, bitflect::unity::by_memcpy), wear, gold);

}  // namespace before

struct item {
  std::uint8_t kind = 0;
};
BITFLECT_STRUCT(item, kind, bitflect::retired<std::uint8_t>("wear"));

struct save {
  int level = 0;
  item held;
  int gold = 0;
};
BITFLECT_STRUCT((save, extensible), level, bitflect::retired<int>("mana", omit_default, bitflect::with_default(100)),
                bitflect::retired<bool>("cursed"), (bitflect::retired<std::optional<float>>("luck"), half),
                bitflect::retired<std::string>("title", omit_empty, max_size(9)),
                bitflect::retired<std::vector<save>>("allies"), bitflect::retired<int>("rank", range(1, 9)),
                (held, omit_default), gold);

class table {
 public:
  table() : gold(0) {}  // NOLINT(modernize-use-default-member-init): it must not be an aggregate

  int gold;
  BITFLECT_CLASS(table, (flags, bitflect::word(8)),
                 bitflect::retired<std::uint8_t>("type", range(0, 3), bitflect::with_default(0)),
                 bitflect::retired<std::optional<std::uint16_t>>("extra", when(bitflect::equals("type", 2))),
                 (bitflect::retired<std::map<std::uint8_t, int>>("scores")),
                 bitflect::retired<std::unique_ptr<int>>("owned"), gold);
};

struct block {
  int gold = 0;
};
BITFLECT_STRUCT((block, bitflect::unity::by_memcpy), bitflect::retired<std::uint8_t>("wear"), gold);

template <class Old, class New, class Dialect = bitflect::native>
void check_versions() {
  CHECK(bitflect::schema_hash<Old, Dialect> == bitflect::schema_hash<New, Dialect>);
  const auto change =
      diff_schemas(*loaded(bitflect::schema_json<Old, Dialect>()), *loaded(bitflect::schema_json<New, Dialect>()));
  // Only the native dialect has deltas.
  CHECK(change.reasons.empty() == !std::is_same_v<Dialect, bitflect::native>);
  for (const std::string& reason : change.reasons) CHECK(reason.find("its deltas differ") != std::string::npos);
  const json_codec by_schema(bitflect::schema_json<New, Dialect>());
  std::mt19937 generator(3);
  for (int i = 0; i < 100; ++i) {
    const auto old = bitflect::random_value<Old, Dialect>(generator);
    const std::string digits = hex_of<Dialect>(old);
    const auto got = bitflect::decode<New, Dialect>(from_hex(digits));
    require_ok(got);
    CHECK(got->gold == old.gold);
    CHECK(by_schema.encode(by_schema.decode(digits)) == digits);
    CHECK(bitflect::decode<Old, Dialect>(from_hex(hex_of<Dialect>(*got)))->gold == old.gold);
  }
}

TEST_CASE("old and new programs have one hash, and read each other") {
  check_versions<before::save, save>();
  check_versions<before::table, table>();
  check_versions<before::block, block, bitflect::unity::ngo>();
}

TEST_CASE("the writer sends a retired member as absent, or as its default") {
  before::save old;
  old.level = 4;
  old.rank = 1;
  old.gold = 9;
  CHECK(hex_of(save{4, {}, 9}) == hex_of(old));
  CHECK(hex_of(item{7}) == "0700");
  CHECK(bitflect::max_bytes<item> == 2);
}

TEST_CASE("a bad value of a retired member is an error with its name") {
  CHECK(decode_error<item>("07").path() == "item.wear");
}

TEST_CASE("deltas work between programs that have retired the same members") {
  const save baseline{1, {2}, 3};
  bytes packet;
  require_ok(bitflect::encode_delta(baseline, save{1, {5}, 4}, packet));
  save got;
  require_ok(bitflect::decode_delta(packet, baseline, got));
  CHECK(hex_of(got) == hex_of(save{1, {5}, 4}));
}

TEST_CASE("an older program's delta is refused, and without its check gives what its full message gives, or an error") {
  std::mt19937 generator(1);
  int accepted = 0;
  for (int round = 0; round < 300; ++round) {
    const auto baseline = bitflect::random_value<before::save>(generator);
    const auto other = bitflect::random_value<before::save>(generator);
    before::save next = baseline;
    next.gold = other.gold;
    if (generator() % 4 == 0) next.mana = other.mana;
    if (generator() % 4 == 0) next.cursed = other.cursed;
    if (generator() % 4 == 0) next.luck = other.luck;
    if (generator() % 4 == 0) next.title = other.title;
    if (generator() % 4 == 0) next.allies = other.allies;
    if (generator() % 4 == 0) next.held = other.held;

    bytes packet;
    save got;
    require_ok(bitflect::encode(baseline, packet));
    require_ok(bitflect::decode(packet, got));
    require_ok(bitflect::encode_delta(baseline, next, packet));
    CHECK(bitflect::decode_delta(packet, got, got).error().code == bitflect::errc::invalid_value);
    require_ok(bitflect::encode_delta(bitflect::trusted(baseline), next, packet));
    if (!bitflect::decode_delta(packet, got, got)) continue;
    ++accepted;
    CHECK(hex_of(got) == hex_of(save{next.level, {next.held.kind}, next.gold}));
  }
  CHECK(accepted > 50);
}

TEST_CASE("a change to a retired member with a flag is refused by name") {
  before::save next;
  next.rank = 1;
  before::save baseline = next;
  baseline.luck = 1.0F;
  bytes packet;
  require_ok(bitflect::encode_delta(bitflect::trusted(baseline), next, packet));
  save got;
  const bitflect::error problem = bitflect::decode_delta(packet, save{}, got).error();
  CHECK(problem.code == bitflect::errc::other_schema);
  CHECK(problem.path() == "save.luck");
}

}  // namespace
