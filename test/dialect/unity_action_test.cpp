// Boss Room's action request in unity::ngo, against bytes that Unity's own code wrote.
#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <bitflect/unity.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
using bitflect::unity::ngo;
using nlohmann::json;

struct vector3 {
  float x, y, z;
};

struct request {
  std::int32_t id = 0;
  vector3 position{};
  vector3 direction{};
  std::optional<std::vector<std::uint64_t>> targets{};
  float amount = 0;
  bool should_queue = false;
  bool should_close = false;
  bool cancel_movement = false;
};
BITFLECT_STRUCT(request, (id, before_flags), (position, omit_if(bitflect::unity::is_near_zero)),
                (direction, omit_if(bitflect::unity::is_near_zero)), targets,
                (amount, omit_if(bitflect::unity::is_zero)), should_queue, should_close, cancel_movement);

request example() { return {7, {1, 2, 3}, {0, 0, 1}, {{5, 6}}, 2.5F, true, true, true}; }

/// Every member, with floats as their bits.
std::string describe(const request& value) {
  std::string text = std::to_string(value.id);
  for (const vector3& floats : {value.position, value.direction, vector3{value.amount, 0, 0}})
    text += " " + hex(std::bit_cast<std::array<std::byte, 12>>(floats));
  for (const bool flag : {value.should_queue, value.should_close, value.cancel_movement}) text += flag ? " yes" : " no";
  if (!value.targets) return text + " null";
  for (const std::uint64_t target : *value.targets) text += " " + std::to_string(target);
  return text;
}

std::string text_of(const json& node) { return node.get<std::string>(); }

float float_from(const json& node) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(std::stoul(text_of(node), nullptr, 16)));
}

vector3 vector_from(const json& node) { return {float_from(node[0]), float_from(node[1]), float_from(node[2])}; }

request request_from(const json& node) {
  request value{node["ActionID"].get<std::int32_t>(), vector_from(node["Position"]),
                vector_from(node["Direction"]),       {},
                float_from(node["Amount"]),           node["ShouldQueue"].get<bool>(),
                node["ShouldClose"].get<bool>(),      node["CancelMovement"].get<bool>()};
  if (!node["TargetIds"].is_null()) {
    std::vector<std::uint64_t>& targets = value.targets.emplace();
    for (const json& target : node["TargetIds"]) targets.push_back(std::stoull(text_of(target)));
  }
  return value;
}

/// Null when the file is absent.
json load(const char* path) {
  std::ifstream file(path);
  return file ? json::parse(file) : json();
}

void check_vectors(const json& vectors) {
  request used;
  for (const json& entry : vectors) {
    INFO(text_of(entry["name"]));
    CHECK(hex_of<ngo>(request_from(entry["value"])) == text_of(entry["hex"]));
    REQUIRE(bitflect::decode<ngo>(from_hex(text_of(entry["hex"])), used));
    CHECK(describe(used) == describe(request_from(entry[entry.contains("decoded") ? "decoded" : "value"])));
  }
}

/// Unity's reader lets some of these pass.
errc verdict_on(const std::string& name) {
  if (name == "trailing_bytes") return errc::trailing_data;
  if (name.starts_with("unknown_bit")) return errc::stray_bits;
  if (name == "target_count_80000000" || name == "target_count_ffffffff") return errc::over_limit;
  if (name.starts_with("target_count") || name.find("truncated") != std::string::npos || name == "one_byte_flag_word")
    return errc::truncated;
  return errc::none;
}

constexpr const char* shared_file = BITFLECT_SHARED_DIR "/vectors/unity/action_request.json";

}  // namespace

TEST_CASE("an action request has a 4-byte flag word and 4-byte counts") {
  check_bytes<ngo>(example(),
                   "07000000 7f000000 0000803f0000004000004040 00000000000000000000803f"
                   "02000000 0500000000000000 0600000000000000 00002040");
  check_bytes<ngo>(request{.targets = std::vector<std::uint64_t>{}}, "00000000 04000000 00000000");
}

TEST_CASE("Unity's tests for zero leave out a tiny vector and a negative zero, but not a denormal") {
  CHECK(hex_of<ngo>(request{.position = {5e-6F, 5e-6F, 5e-6F}, .amount = -0.0F}) == "0000000000000000");
  CHECK(bitflect::flag_word<ngo>(request{.direction = {6e-6F, 6e-6F, 6e-6F}, .amount = 1e-45F}).to_ulong() == 0b1010);
}

TEST_CASE("the 12 bytes that cost Unity's reader 4 GiB are an error") {
  CHECK(decode_error<request, ngo>("01000000 04000000 00000020").message() ==
        "request.targets: count 536870912 needs more than the 0 bits that are left (at bit 64)");
}

TEST_CASE("the sample of Unity's action requests matches in both directions") {
  const json sample = load(BITFLECT_TEST_DATA "/unity/action_request.json");
  REQUIRE(sample.contains("vectors"));
  CHECK(!sample["vectors"].empty());
  check_vectors(sample["vectors"]);
}

TEST_CASE("all of Unity's action requests match in both directions") {
  const json all = load(shared_file);
  if (all.is_null()) {
    MESSAGE("skipped: the shared vectors are absent");
    return;
  }
  CHECK(all["vectors"].size() == 177);
  check_vectors(all["vectors"]);
}

TEST_CASE("Unity's reader cases give its values where it is safe, and errors elsewhere") {
  const json all = load(shared_file);
  if (all.is_null()) {
    MESSAGE("skipped: the shared vectors are absent");
    return;
  }
  CHECK(!all["reader_cases"].empty());
  for (const json& entry : all["reader_cases"]) {
    const std::string name = text_of(entry["name"]);
    INFO(name);
    request used = example();
    const bitflect::result got = bitflect::decode<ngo>(from_hex(text_of(entry["hex"])), used);
    CHECK(got.error().code == verdict_on(name));
    if (!got) continue;
    // Unity leaves the absent members of a reused object stale.
    CHECK(describe(used) == describe(name.starts_with("reuse") ? request{.id = 9} : request_from(entry["decoded"])));
  }
}
