// Boss Room's action request in unity::ngo, against bytes that Unity's own code wrote.
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include <bitflect/unity.hpp>

#include "support/unity.hpp"
#include "support/wire.hpp"

namespace {

using namespace support;
using namespace support::unity_data;
using bitflect::errc;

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
  const json all = load_shared("action_request.json");
  if (all.is_null()) return;
  CHECK(all["vectors"].size() == 177);
  check_vectors(all["vectors"]);
}

TEST_CASE("Unity's reader cases give its values where it is safe, and errors elsewhere") {
  const json all = load_shared("action_request.json");
  if (all.is_null()) return;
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
