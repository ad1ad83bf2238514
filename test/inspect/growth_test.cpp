#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "support/schema.hpp"

namespace inspect_growth {

using bitflect::detail::keeping;
using support::bytes;
using support::datum;

struct chunk {
  std::array<std::uint8_t, 4096> blocks{};
};
BITFLECT_STRUCT((chunk, extensible), blocks);

struct world {
  std::vector<chunk> chunks;
};
BITFLECT_STRUCT(world, chunks);

struct constants {
  std::vector<std::uint8_t> fives;
};
BITFLECT_STRUCT(constants, (fives, range(5, 5)));

struct chain {
  std::vector<bool> bits;
  std::vector<chain> next;
};
BITFLECT_STRUCT(chain, bits, next);

bytes empty_chunks(unsigned count) {
  bytes packet;
  REQUIRE(static_cast<bool>(bitflect::encode(std::vector<std::uint8_t>(count), packet)));
  return packet;
}

TEST_CASE("a decode by schema that keeps nothing holds no elements") {
  const support::json_codec codec(bitflect::schema_json<world>());
  datum value;
  REQUIRE_FALSE(static_cast<bool>(decode_packet(*codec.schema, empty_chunks(1400), value, keeping::nothing)));
  CHECK(value.items.empty());
  CHECK(value.text.empty());
}

TEST_CASE("inspection has the limits of decode") {
  const support::json_codec codec(bitflect::schema_json<world>());
  for (const unsigned count : {16000U, 18000U}) {
    const auto expected = count == 16000 ? bitflect::errc::none : bitflect::errc::too_large;
    CHECK(bitflect::explain<world>(empty_chunks(count)).code == expected);
    CHECK(explain_packet(*codec.schema, empty_chunks(count)).code == expected);
  }
  const bytes packet = empty_chunks(2);
  for (const bitflect::limits bounds :
       {bitflect::limits{.max_decoded_bytes = 8191}, {.max_decoded_bytes = 8192}, {.max_depth = 1}}) {
    world got;
    const bitflect::result verdict = bitflect::decode(packet, got, bounds);
    CHECK(bitflect::explain<world>(packet, bounds).code == verdict.error().code);
    CHECK(bitflect::profiler<world>(bounds).add(packet) == static_cast<bool>(verdict));
  }
}

TEST_CASE("elements that take no bits cost explain no more when there are ten times as many") {
  const auto ranges = [](std::size_t count) {
    bytes packet;
    REQUIRE(static_cast<bool>(bitflect::encode(constants{std::vector<std::uint8_t>(count, 5)}, packet)));
    const bitflect::explanation parts = bitflect::explain<constants>(packet);
    CHECK(parts.message == "");
    return parts.ranges.size();
  };
  CHECK(ranges(1000000) == ranges(100000));
  const support::json_codec codec(bitflect::schema_json<constants>());
  CHECK(codec.encode(codec.decode("28")) == "28");
}

TEST_CASE("a range's path is no longer at ten times the depth") {
  const auto longest_path = [](int depth) {
    chain root;
    chain* last = &root;
    for (int i = 0; i < depth; ++i) last = &last->next.emplace_back();
    bytes packet;
    REQUIRE(static_cast<bool>(bitflect::encode(root, packet)));
    return bitflect::explain<chain>(packet).ranges.back().path.size();
  };
  CHECK(longest_path(120) < 2 * longest_path(12));
}

TEST_CASE("multimaps and sets inside one another do not double the work at each level") {
  const std::string count = R"("count": {"kind": "varint", "bits": 64})";
  for (const std::string& container :
       {R"("kind": "set", "order": "encoding", "key": {"type": "node"}, )" + count,
        R"("kind": "map", "order": "ascending", "repeats": true, "values_in_order": true, "value": {"type": "node"},
           "key": {"kind": "integer", "bits": 8}, )" +
            count}) {
    const auto schema =
        support::loaded(R"({"format": "bitflect-schema", "version": 1, "name": "node", "dialect": "native",
           "value": {"type": "node"}, "types": {"node": {"flag_bits": 0, "members":
           [{"name": "in", "presence": "always", "value": {)" +
                        container + "}}]}}}");
    // With 2 to the power of the depth, this would never end.
    const bool is_map = container.find("map") != std::string::npos;
    std::string digits;
    for (int depth = 0; depth < 100; ++depth) digits += is_map ? "02000000" : "0200";
    const bytes packet = support::from_hex(digits + (is_map ? "00" : "0100"));
    datum value;
    bytes again;
    REQUIRE_FALSE(static_cast<bool>(decode_packet(*schema, packet, value)));
    REQUIRE_FALSE(static_cast<bool>(encode_packet(*schema, value, again)));
    CHECK(again == packet);
  }
}

}  // namespace inspect_growth
