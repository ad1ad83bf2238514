// A schema's JSON, and how values that people write are taken or refused.
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <bitflect/inspect.hpp>

#include "support/schema.hpp"

namespace {

enum class team : std::uint8_t { red, blue };
BOOST_DESCRIBE_ENUM(team, red, blue)

struct order {
  std::uint8_t id = 0;
  std::optional<float> heading;
  std::vector<std::uint8_t> targets;
  std::uint8_t scale = 1;
  bool queued = false;
  std::uint8_t delay = 0;
  std::uint8_t charge = 0;
  std::optional<std::map<std::uint8_t, team>> teams;
};
BITFLECT_STRUCT(order, id, heading, (targets, omit_empty, max_size(2)), (scale, omit_default), queued,
                (delay, when("queued")), (charge, omit_if([](std::uint8_t value) { return value < 2; })), teams);

struct ping {
  std::int16_t level = 3;
  bool urgent = false;
};
BITFLECT_STRUCT(ping, (level, omit_default, range(-1, 6)), urgent);

const support::json_codec& orders() {
  static const support::json_codec codec(bitflect::schema_json<order>());
  return codec;
}

}  // namespace

TEST_CASE("the schema's JSON is pinned") {
  nlohmann::json schema = nlohmann::json::parse(bitflect::schema_json<ping>());
  CHECK(std::stoull(schema.at("hash").get<std::string>(), nullptr, 16) == bitflect::schema_hash<ping>);
  CHECK(std::stoull(schema.at("delta_hash").get<std::string>(), nullptr, 16) == bitflect::delta_hash<ping>);
  schema.erase("hash");
  schema.erase("delta_hash");
  CHECK(schema.dump() == nlohmann::json::parse(R"({
    "format": "bitflect-schema", "version": 1, "name": "ping", "dialect": "native", "bit_packed": true,
    "value": {"type": "ping"}, "delta": {"change": "members"},
    "types": {"ping": {"kind": "struct", "flag_bits": 2, "members": [
      {"name": "level", "presence": "omit_default", "flag": 0, "refuses_default": true, "default": 3,
       "value": {"kind": "range", "lo": -1, "hi": 6, "bits": 3, "signed": true}},
      {"name": "urgent", "presence": "bool", "flag": 1}],
      "delta": {"change": "members", "members": [{"value": {"change": "move", "bits": 3, "count": 1}}, {}]}}}})")
                             .dump());
}

TEST_CASE("null or a missing key clears a flag, and so does a value that the writer leaves out") {
  CHECK(orders().decode("0007") == R"({"id": 7, "heading": null, "targets": null, "scale": null, "queued": false, )"
                                   R"("delay": null, "charge": null, "teams": null})");
  CHECK(orders().encode(R"({"id": 7})") == "0007");
  CHECK(orders().encode(R"({"id": 7, "heading": null, "queued": null, "charge": null})") == "0007");
  CHECK(orders().encode(R"({"id": 7, "targets": [], "scale": 1, "queued": false})") == "0007");
}

TEST_CASE("a value sets its flag whatever the predicate would say") {
  CHECK(orders().encode(R"({"id": 7, "charge": 0})") == "100700");
}

TEST_CASE("numbers, enumerators and keys are taken in any of their spellings") {
  CHECK(orders().encode(R"({"scale": 2.0, "id": "7", "heading": 1})") == "05070000803f02");
  CHECK(orders().encode(R"({"id": 7, "teams": [[9, "red"], [2, 1]]})") == "20070202010900");
}

TEST_CASE("a bad value gets an error that names the member") {
  const auto refusal = [](const std::string& members) { return orders().encode(R"({"id": 7, )" + members + '}'); };
  CHECK(orders().encode("[]") == "order: an object is needed, not a list");
  CHECK(orders().encode("{}") == "order.id: a value is needed");
  CHECK(refusal(R"("speed": 1)") == R"(order: there is no member called "speed")");
  CHECK(refusal(R"("scale": 256)") == "order.scale: 256 is outside the range 0 to 255");
  CHECK(refusal(R"("scale": -1)") == "order.scale: -1 is outside the range 0 to 255");
  CHECK(refusal(R"("scale": 2.5)") == "order.scale: a whole number of at most 64 bits is needed, not 2.5");
  CHECK(refusal(R"("queued": 1)") == "order.queued: true or false is needed, not 1");
  CHECK(refusal(R"("heading": "\u001b[2J")") == R"(order.heading: a number is needed, not "\u001b[2J")");
  CHECK(refusal(R"("heading": "NaN:00000001")") == R"(order.heading: a number is needed, not "NaN:00000001")");
  CHECK(refusal(R"("heading": 1e39)") == "order.heading: 1e+39 is too large for a float");
  CHECK(refusal(R"("targets": [1, 2, 3])") == "order.targets: count 3 is over the limit of 2");
  CHECK(refusal(R"("targets": [1, true])") ==
        "order.targets[1]: a whole number of at most 64 bits is needed, not true");
  CHECK(refusal(R"("delay": 1)") == "order.delay: it has a value, but the flag that it depends on leaves it out");
  CHECK(refusal(R"("teams": [[1, "green"]])") == R"(order.teams[1]: an enumerator of team is needed, not "green")");
  CHECK(refusal(R"("teams": [[1, 0], [1, 1]])") == "order.teams[1]: the key is there twice");
}
