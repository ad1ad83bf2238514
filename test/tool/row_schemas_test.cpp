// What the loader, the layout table, diff, profile and the C# generator make of a struct with rows.
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/unity.hpp>

#include "inspect/diff.hpp"
#include "support/rows.hpp"
#include "tool/csharp/csharp.hpp"

namespace {

using namespace support;
using namespace bitflect::option;
using verdict = bitflect::detail::schema_diff::verdict;

// clang-format off
struct hello {
  std::uint8_t level = 0;
  std::optional<std::uint16_t> user;
  std::variant<std::uint8_t, float> body;
  std::vector<std::uint8_t> rest;
};
BITFLECT_STRUCT(hello,
    (magic, constant("hi")), (size, size_of_rest, bits(8)), (flags, word(8)), (level, bits_at(1, 2), needs("user")),
    (user, bit(7)), (body, tags(5, 6)), (rest, count(to_end)));
// clang-format on

std::string edited(const std::string& from, const std::string& to) {
  std::string text = bitflect::schema_json<hello, big>();
  REQUIRE_MESSAGE(text.find(from) != std::string::npos, text);
  return text.replace(text.find(from), from.size(), to);
}

std::string change_by(const std::string& from, const std::string& to) {
  const auto [result, reasons, renames] =
      bitflect::detail::diff_schemas(*loaded(edited("", "")), *loaded(edited(from, to)));
  return (result == verdict::breaking ? "breaking " : "") + (reasons.empty() ? "" : reasons[0]);
}

std::string problem_with(const std::string& from, const std::string& to) {
  std::string problem;
  CHECK(bitflect::detail::load_schema({parsed(edited(from, to)), {}}, problem) == nullptr);
  return problem;
}

TEST_CASE("the layout table has every row") {
  std::string text;
  for (const auto& row : bitflect::layout<hello, big>().rows)
    text += row.path + ": " + row.presence + "; " + row.encoding + '\n';
  CHECK(text == R"(hello: byte-aligned; hello
hello.magic: always; constant 6869
hello.size: always; uint8, size of flags to rest
hello.flags: always; word of 8 bits
hello.level: always, needs bit 7 of flags; uint2, at bits 1 to 2 of flags
hello.user: optional, bit 7 of flags; uint16
hello.body: always; one of uint8 | float, selector uint3, tags 5 6
hello.rest: always; list of uint8, to_end
)");
}

TEST_CASE("explain and profile show the rows that have no member") {
  const bytes packet = from_hex("6869 06 84 0102 05 07 09");
  std::string text;
  for (const auto& part : bitflect::explain<hello, big>(packet).ranges)
    text += part.path + ' ' + part.role + '=' + part.value + "; ";
  CHECK(text == R"(hello.magic constant="hi"; hello.size length=6; hello.flags flags=["user"]; hello.level =2; )"
                "hello.user =258; hello.body type=0; hello.body =7; hello.rest[0] =9; ");

  bitflect::profiler<hello, big> profiler;
  REQUIRE(profiler.add(packet));
  const bitflect::bandwidth_profile profile = profiler.report();
  CHECK(profile.title == "hello in big");
  CHECK((profile.rows[1].path == "hello.magic" && profile.rows[1].bits == 16));
  CHECK(profile.advice.empty());
}

struct apart {
  std::variant<std::uint8_t, float> body;
  std::vector<std::uint8_t> list;
};
BITFLECT_STRUCT(apart, (kind, selector_of("body"), bits(8)), (items, count_of("list"), bits(8)), body, list);

TEST_CASE("explain tells a separate selector from a separate count") {
  const auto ranges = bitflect::explain<apart, big>(from_hex("00 00 07")).ranges;
  REQUIRE(ranges.size() >= 2);
  CHECK(ranges[0].role == "type");
  CHECK(ranges[1].role == "count");
}

struct axes {
  float x = 0, y = 0, z = 1;
};

struct aimed {
  axes way;
};
BITFLECT_STRUCT(axes, x, y, z);
BITFLECT_STRUCT(aimed, (way, unit_vector(8)));

TEST_CASE("the loader refuses a vector with two components of one name") {
  std::string text = bitflect::schema_json<aimed>();
  const std::size_t name = text.find(R"("name": "y")");
  REQUIRE(name != std::string::npos);
  std::string problem;
  CHECK(bitflect::detail::load_schema({parsed(text.replace(name, 11, R"("name": "x")")), {}}, problem) == nullptr);
  CHECK(problem.ends_with("components: two have the same name"));
}

TEST_CASE("a predicate with a name that is not known counts as the user's") {
  bitflect::detail::member_node member;
  member.predicates = {"is_zero", "is_near_zero"};
  CHECK_FALSE(member.has_users_predicate());
  member.predicates.emplace_back("is_small");
  CHECK(member.has_users_predicate());
}

TEST_CASE("diff names the row or the rule of the format that changed") {
  CHECK(change_by("", "").empty());
  CHECK(change_by(R"("dialect_name": "big")", R"("dialect_name": "other")").empty());
  CHECK(change_by(R"("magic")", R"("start")") == "hello.start: it was renamed from magic; names do not travel");
  CHECK(change_by(R"("big_endian": true)", R"("big_endian": false)") ==
        R"(breaking hello: its format's "big_endian" changed from true to false)");
  CHECK(change_by(R"("value": 105)", R"("value": 106)") ==
        "breaking hello.magic: its place changed from constant 6869 to constant 686a");
  CHECK(change_by(R"("shift": 1)", R"("shift": 3)").starts_with("breaking hello.level: its place changed"));
  CHECK(change_by(R"("code": 6)", R"("code": 4)") == "breaking hello.body: the codes of its alternatives changed");
}

TEST_CASE("the loader makes the checks that the compiler makes") {
  CHECK(problem_with(R"("flag_shift": 7)", R"("flag_shift": 2)") ==
        "types.hello.rows.user: it uses a bit that another row has");
  CHECK(problem_with(R"("flag_shift": 7)", R"("flag_shift": 8)") ==
        "types.hello.rows.user: it has a bit outside its word");
  CHECK(problem_with(R"("flag_row": 2)", R"("flag_row": 5)") == "types.hello.rows.user: no C++ type can have it");
  CHECK(problem_with(R"("flag_shift": 7)", R"("flag_shift": 6)") == "types.hello.rows.level: no C++ type can have it");
  CHECK(problem_with(R"("last": 6)", R"("last": 7)") == "types.hello.rows.size: no C++ type can have it");
}

TEST_CASE("the C# generator refuses tied rows by name") {
  const auto schema = loaded(bitflect::schema_json<hello, bitflect::unity::ngo>());
  CHECK_THROWS_WITH_AS(bitflect::tool::generate_csharp(*schema, "Game"),
                       doctest::Contains("hello.size: C# sends each member on its own"), std::runtime_error);
}

}  // namespace
