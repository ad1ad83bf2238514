// The tool's diff, its HTML report, and what its C# generator refuses. csharp/ tests the C# itself.
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <bitflect/inspect.hpp>

#include "inspect/diff.hpp"
#include "support/schema.hpp"
#include "tool/csharp/csharp.hpp"
#include "tool/html/html.hpp"

namespace {

using verdict = bitflect::detail::schema_diff::verdict;
using edits = std::initializer_list<std::pair<std::string, std::string>>;

constexpr const char* original = R"({"format": "bitflect-schema", "version": 1, "name": "Set", "dialect": "native",
  "messages": [{"name": "Move", "value": {"type": "Move"}}, {"name": "Save", "value": {"type": "Save"}}],
  "types": {
    "Move": {"flag_bits": 2, "members": [
      {"name": "x", "presence": "always", "value": {"kind": "integer", "bits": 8}, "default": 1},
      {"name": "y", "presence": "omit_default", "flag": 0, "value": {"kind": "integer", "bits": 16}, "default": 2},
      {"name": "run", "presence": "bool", "flag": 1},
      {"name": "next", "presence": "always", "value": {"kind": "list", "limit": 9,
        "count": {"kind": "integer", "bits": 32}, "element": {"type": "Move"}}}]},
    "Save": {"extensible": true, "members": [{"name": "hard", "presence": "bool", "flag": 0}]}}})";

std::string edited_text(edits changes) {
  std::string text = original;
  for (const auto& [from, to] : changes) {
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  }
  return text;
}

std::shared_ptr<const bitflect::detail::schema> edited(edits changes) { return support::loaded(edited_text(changes)); }

/// The verdict and the first reason, when the member `Save.hard` changes from one encoding to another.
std::string change_between(const std::string& old, const std::string& now) {
  const auto with = [](const std::string& node) {
    return edited({{R"("presence": "bool", "flag": 0)", R"("presence": "always", "value": {)" + node + '}'}});
  };
  const auto [result, reasons, renames] = bitflect::detail::diff_schemas(*with(old), *with(now));
  return (result == verdict::breaking ? "breaking " : "") + (reasons.empty() ? "" : reasons[0]);
}

void check_diff(edits changes, verdict wanted, const std::string& start) {
  const auto [result, reasons, renames] = bitflect::detail::diff_schemas(*edited({}), *edited(changes));
  INFO(start);
  CHECK(result == wanted);
  CHECK((reasons.empty() ? "" : reasons[0].substr(0, start.size())) == start);
}

constexpr const char* new_member = R"(, {"name": "z", "presence": "always", "value": {"kind": "half"})";

}  // namespace

TEST_CASE("a new alternative that widens an index is breaking, unless the width was reserved") {
  const auto compare = [](const std::string& node, const std::string& added) {
    return change_between(node + ']', node + ", " + added + ']');
  };
  for (const auto& [node, added] :
       {std::pair<std::string, std::string>{R"("kind": "choice", "alternatives": [{"value": {"kind": "half"}})",
                                            R"({"value": {"kind": "half"}})"},
        {R"("kind": "enum", "name": "E", "enumerators": [{"name": "a", "value": 0})",
         R"({"name": "b", "value": 1})"}}) {
    CHECK(compare(node, added).starts_with("breaking Save.hard: its width changed from 0 to 1 bit"));
    CHECK(compare(node, added).find("reserve_bits") != std::string::npos);
    const std::string reserved = compare(R"("bits": 4, )" + node, added);
    CHECK(reserved.starts_with("Save.hard"));
    CHECK(reserved.find("an old program refuses a message that holds it") != std::string::npos);
  }
}

TEST_CASE("a flag set may grow only at its top, and within a reserved width") {
  const auto flags = [](int bits, std::initializer_list<int> values) {
    std::string listed;
    int mask = 0;
    for (const int value : values) {
      const std::string number = std::to_string(value);
      listed.append(mask == 0 ? "" : ", ").append(R"({"name": "f)" + number).append(R"(", "value": )" + number + '}');
      mask |= value;
    }
    return R"("kind": "flags", "name": "F", "bits": )" + std::to_string(bits) + R"(, "mask": )" + std::to_string(mask) +
           R"(, "enumerators": [)" + listed + ']';
  };
  CHECK(change_between(flags(2, {1, 2}), flags(3, {1, 2, 4}))
            .starts_with("breaking Save.hard: its width changed from 2 to 3 bits"));
  CHECK(change_between(flags(8, {1, 2}), flags(8, {1, 2, 4}))
            .starts_with("Save.hard.f4: the enumerator is new, within the reserved width"));
  CHECK(change_between(flags(8, {1, 4}), flags(8, {1, 4, 2}))
            .starts_with("breaking Save.hard: a flag was removed, or added below"));
}

TEST_CASE("a change in the values that an unscoped enum can hold is breaking, if both schemas give them") {
  const std::string plain = R"("kind": "integer", "bits": 32, "signed": true)";
  const std::string small = plain + R"(, "least": 0, "most": 3)";
  for (const char* other : {R"(, "least": 0, "most": 7)", R"(, "least": -4, "most": 3)"})
    CHECK(change_between(small, plain + other)
              .starts_with("breaking Save.hard: the values that its enum can hold changed"));
  CHECK(change_between(small, small) == "");
  CHECK(change_between(plain, small) == "");
}

TEST_CASE("the loader refuses flags and conditions that no type can have") {
  const auto problem_with = [](edits changes) {
    std::string problem;
    CHECK(bitflect::detail::load_schema({support::parsed(edited_text(changes)), {}}, problem) == nullptr);
    return problem;
  };
  const auto with_run = [&](const std::string& more) {
    return problem_with({{R"("flag": 1})", R"("flag": 1, )" + more + '}'}});
  };
  std::string nine = R"({"flag": 0})";
  for (int i = 1; i < 9; ++i) nine += R"(, {"flag": 0})";
  CHECK(with_run(R"("conditions": [)" + nine + ']') == "types.Move.members[2].conditions: there are too many");
  CHECK(with_run(R"("conditions": [{"flag": 1, "unless": true}])") ==
        "types.Move.members: their conditions form a circle");
  CHECK(with_run(R"("conditions": [{"flag": 2}])") == "types.Move.members: a flag belongs to none of them");
  CHECK(with_run(R"("before_flags": true, "inline": true)").ends_with("a member with a flag cannot have it"));
  CHECK(problem_with({{R"("flag": 0,)", R"("flag": 0, "inline": true,)"}}).ends_with("within the flag word"));
}

TEST_CASE("alternatives of one shape that swap places are breaking") {
  const auto with = [](const std::string& first, const std::string& second) {
    const auto named = [](const std::string& name) {
      return R"({"value": {"kind": "enum", "name": ")" + name + "\"}}";
    };
    return edited({{R"({"kind": "integer", "bits": 8}, "default": 1)",
                    R"({"kind": "choice", "alternatives": [)" + named(first) + ", " + named(second) + "]}"}});
  };
  CHECK(bitflect::detail::diff_schemas(*with("Buy", "Sell"), *with("Sell", "Buy")).result == verdict::breaking);
  CHECK(bitflect::detail::diff_schemas(*with("Buy", "Sell"), *with("Get", "Sell")).result == verdict::compatible);
}

TEST_CASE("defaults outside the range are compared, but not with a schema of the same hash that lacks one") {
  const auto with = [](const std::string& given) {
    return edited({{R"(, "default": 2)", given}, {R"("version": 1)", R"("version": 1, "hash": "01")"}});
  };
  const auto kept = with(R"(, "default": -1)");
  CHECK(bitflect::detail::diff_schemas(*with(R"(, "default": -2)"), *kept).result == verdict::breaking);
  CHECK(bitflect::detail::diff_schemas(*with(""), *kept).result == verdict::identical);
}

TEST_CASE("a quaternion's components go to C# by their names") {
  const auto csharp_of = [](const std::string& name, const std::string& order) {
    std::string members;
    for (const char letter : order)
      members.append(members.empty() ? "" : ", ")
          .append(R"({"name": ")")
          .append(1, letter)
          .append(R"(", "presence": "always", "value": {"kind": "float", "bits": 32}})");
    const auto schema = support::loaded(
        R"({"format": "bitflect-schema", "version": 1, "name": "Pose", "dialect": "unity::ngo", "value": {"type": "Pose"},
            "types": {"Pose": {"flag_bits": 0, "members": [{"name": "turn", "presence": "always", "value": {"type": ")" +
        name + R"("}}]}, ")" + name + R"(": {"flag_bits": 0, "members": [)" + members + "]}}}");
    return bitflect::tool::generate_csharp(*schema, "");
  };
  CHECK(csharp_of("qua", "xyzw").find("public global::UnityEngine.Quaternion Turn;") != std::string::npos);
  const std::string w_first = csharp_of("Quat", "wxyz");
  CHECK(w_first.find("public global::UnityEngine.Quaternion Turn;") != std::string::npos);
  CHECK(w_first.find("SerializeValue(ref Turn.w)") < w_first.find("SerializeValue(ref Turn.x)"));
  CHECK(w_first.find("SerializeValue(ref Turn)") == std::string::npos);
  CHECK(csharp_of("VecQuat", "0123").find("public VecQuat Turn;") != std::string::npos);
}

TEST_CASE("C# keeps a default outside the range, and checks a copy") {
  const std::string range = R"({"kind": "range", "lo": 0, "hi": 7, "bits": 32, "full_width": true, "signed": true})";
  const std::string code = bitflect::tool::generate_csharp(
      *support::loaded(R"({"format": "bitflect-schema", "version": 1, "name": "Pick", "dialect": "unity::ngo",
        "value": {"type": "Pick"}, "types": {"Pick": {"flag_bits": 8, "members": [
          {"name": "hovered", "presence": "always", "value": {"kind": "integer", "bits": 32, "signed": true}},
          {"name": "slot", "presence": "predicate", "flag": 0, "same_as": 0, "default": -1, "value": )" +
                       range + "}]}}}"),
      "");
  CHECK(code.find("new Pick { Slot = -1 }") != std::string::npos);
  CHECK(code.find("Slot <= 7", code.find("if (!hasSlot)")) != std::string::npos);
}

TEST_CASE("a change that neither the wire nor a name shows is identical") {
  check_diff({}, verdict::identical, "");
  check_diff({{R"("default": 1)", R"("default": 5)"}}, verdict::identical, "");
  check_diff({{R"("bits": 8)", R"("bits": 8, "clamp": true, "signed": false)"}}, verdict::identical, "");
}

TEST_CASE("renaming, and appending where there is room, is compatible") {
  check_diff({{R"("x")", R"("\u001b")"}}, verdict::compatible, "Move.\\u001b: it was renamed from x");
  check_diff({{"Move", "Walk"}}, verdict::compatible, "Walk: it was renamed from Move");
  check_diff({{"0}]}}}", std::string("0}") + new_member + "}]}}}"}}, verdict::compatible, "Save.z: it was appended");
  check_diff({{R"("Save"}}])", R"("Save"}}, {"name": "Ping", "value": {"kind": "half"}}])"}}, verdict::compatible,
             "Ping: it was appended to the set");
  check_diff({{R"("version")", R"("hash": "1", "version")"}}, verdict::compatible, "Set: the schema hash differs");
}

TEST_CASE("any other change to the wire is breaking") {
  const auto breaks = [](edits changes, const char* start) { check_diff(changes, verdict::breaking, start); };
  breaks({{"native", "unreal"}}, "Set: the dialect changed");
  breaks({{R"("bits": 8)", R"("bits": 7)"}}, "Move.x: its encoding changed from uint8 to uint7");
  breaks({{R"("bits": 8)", R"("bits": 8, "tick_den": 9)"}}, "Move.x: its \"tick_den\" changed from none to 9");
  breaks({{R"("limit": 9)", R"("limit": 8)"}}, "Move.next: its encoding changed");
  breaks({{R"("default": 2)", R"("default": 3)"}}, "Move.y: its default changed from 2 to 3");
  breaks({{"omit_default", "optional"}}, "Move.y: its presence rule changed from omit_default to optional");
  breaks({{R"("flag": 0,)", R"("flag": 1,)"}, {R"("flag": 1})", R"("flag": 0})"}}, "Move.y: its flag changed");
  breaks({{R"("flag_bits": 2)", R"("flag_bits": 9)"}}, "Move: its flag word changed");
  breaks({{R"("name": "Move")", R"("name": "Move", "bit_packed": true)"}}, "Move: it changed from byte-aligned");
  breaks({{R"("x")", "?"}, {R"("y")", R"("x")"}, {"?", R"("y")"}}, "Move.x: it moved from place 1 to 2");
  breaks({{"}}}]},", std::string("}}}") + new_member + "}]},"}}, "Move.z: it was appended to a struct that is not");
  breaks({{"0}]}}}", std::string("0}") + new_member + R"(, "before_flags": true}]}}})"}},
         "Save.z: it was appended with before_flags");
  breaks({{R"(, {"name": "Save", "value": {"type": "Save"}})", ""}}, "Save: it was removed");
}

TEST_CASE("the C# generator names what it cannot express") {
  const auto refuses = [](edits changes, const char* name_space, const char* part) {
    CHECK_THROWS_WITH_AS(bitflect::tool::generate_csharp(*edited(changes), name_space), doctest::Contains(part),
                         std::runtime_error);
  };
  const std::pair<std::string, std::string> unity{"native", "unity::ngo"};
  const std::pair<std::string, std::string> plain{R"("extensible": true)", R"("flag_bits": 8)"};
  refuses({{"native", "unreal"}}, "", "this one is in unreal");
  refuses({unity, plain, {R"("integer", "bits": 8)", R"("half")"}}, "", "Move.x: half has no counterpart");
  refuses({unity, plain, {R"({"kind": "integer", "bits": 8}, "default": 1)", R"({"type": "Move"})"}}, "",
          "Move.x: a C# struct cannot hold itself");
  // No grid has a counterpart, so the generator never meets one that is too wide for a double to round.
  refuses({unity,
           plain,
           {R"("integer", "bits": 8)",
            R"("quantize", "lo": 0, "hi": 4503599627370496, "steps_below": 0, "steps_above": 4503599627370496)"}},
          "", "Move.x: quantize(0, 4.5036e+15, 1) has no counterpart");
  refuses({unity, plain}, "A{}", "is not a C# namespace");
  CHECK(bitflect::tool::generate_csharp(*edited({unity, plain}), "").find("enum MessageId : byte") !=
        std::string::npos);
}

TEST_CASE("the report draws each range, and its texts stay text") {
  const std::string evil = "</svg><script>\"'&\x1b";
  const bitflect::bandwidth_profile profile{
      evil, 4, 10, 1, evil, {{evil, 1, 20, 20, 4, 3, evil, evil}}, {{evil, evil, 2}}};
  const bitflect::explanation sample{
      evil,
      {{0, 120, evil, evil, evil}, {120, 16, "a", "", "1"}, {136, 1U << 30U, "b", "", ""}},
      bitflect::errc::truncated,
      9,
      evil};
  const std::string page =
      bitflect::tool::html_report({profile, sample, {}, evil}, {evil, {{evil, 0, evil, evil, 0, 8}}});
  for (const char* absent : {"<script", "\x1b", "http:", "https:", "src=", "url("})
    CHECK(page.find(absent) == std::string::npos);
  // A quarter of the bits, present three times in four; and a range that is split between two rows.
  for (const char* present :
       {"&#60;/svg&#62;&#60;script&#62;&#34;&#39;&#38;", R"(width="25.0%")", R"(width="75.0%")",
        R"(x="996" y="16" width="62")", R"(x="36" y="56" width="62")", "Only the first 1536 bytes"})
    CHECK(page.find(present) != std::string::npos);
  CHECK(bitflect::tool::html_report({}, {}).find("One packet") == std::string::npos);
}
