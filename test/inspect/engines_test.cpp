// The codec that works from a schema agrees with the compiled ones in the engines' dialects.
#include <limits>

#include <bitflect/inspect.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

#include "fuzz/harness/types.hpp"
#include "support/schema.hpp"

namespace {

namespace unity = bitflect::unity;
namespace unreal = bitflect::unreal;
using support::hex_of;

// clang-format off

struct block {
  std::uint8_t kind = 0;
  std::int64_t stamp = 0;
  bool lit = false;
};
BITFLECT_STRUCT((block, unity::by_memcpy), kind, stamp, lit);

struct for_unity {
  std::int16_t step = 0;
  std::uint64_t owner = 0;
  bool urgent = false;
  float amount = 0;
  std::optional<block> copied;
  std::uint8_t level = 0;
  bitflect::flag_set<fuzz::state> states;
  std::vector<bool> bools;
  std::map<std::uint8_t, fuzz::colour> tints;
  std::string plain, latin, fixed;
  std::u16string units;
};
BITFLECT_STRUCT(for_unity,
    (step, unity::packed), (owner, unity::packed), (urgent, inline_flag), (amount, omit_if(unity::is_zero)), copied,
    (level, range(0, 100)), states, bools, tints, (plain, max_size(9)), (latin, unity::one_byte),
    (fixed, unity::fixed_string(32)), (units, omit_empty));

struct for_unreal {
  std::uint32_t below = 0;
  std::uint64_t wide = 0;
  unreal::net_guid object{};
  unreal::replay_tag tag;
  std::uint32_t index = 0;
  std::optional<fuzz::vec3> plain;
  unreal::vector location{};
  std::array<double, 4> rotation{0, 0, 0, 1};
  double fixed = 0;
  float yaw = 0;
  std::string text;
  std::optional<std::u16string> units;
  std::vector<bool> bools;
  bool echoed = false;
};
BITFLECT_STRUCT(for_unreal,
    (below, unreal::serialize_int(11)), (wide, unreal::packed), object, tag, (index, unreal::tag_index(12, 5)),
    (plain, unreal::plain_vector), (location, unreal::net_quantize10), (rotation, unreal::net_quat),
    (fixed, unreal::fixed_point(3, 10)), (yaw, unreal::compressed_rotator(16)), (text, max_size(20)), units,
    (bools, omit_empty), (echoed, echo));

// clang-format on

}  // namespace

TEST_CASE("a schema agrees with the compiled codec in Unity's dialect") {
  for_unity value;
  auto both = support::agreement_of<for_unity, unity::ngo>();
  both.check_around(hex_of<unity::ngo>(value), 150);
  value = {-32768,
           std::numeric_limits<std::uint64_t>::max(),
           true,
           2.5F,
           block{1, -2, true},
           100,
           {fuzz::state::lit},
           {true, false},
           {{3, fuzz::colour::green}},
           "\xf0\x9f\x99\x82",
           "ab",
           "\xc3\xa9",
           {0xdc00, u'a'}};
  both.check_around(hex_of<unity::ngo>(value), 150);
  CHECK(both.json.decode(hex_of<unity::ngo>(value)) ==
        R"({"step": -32768, "owner": 18446744073709551615, "urgent": true, "amount": 2.5, )"
        R"("copied": {"kind": 1, "stamp": -2, "lit": true}, "level": 100, "states": ["lit"], )"
        R"("bools": [true, false], "tints": [[3, "green"]], )"
        "\"plain\": \"\xf0\x9f\x99\x82\", \"latin\": \"ab\", \"fixed\": \"\xc3\xa9\", \"units\": [56320, 97]}");
}

TEST_CASE_TEMPLATE("a schema agrees with the compiled codec in Unreal's dialect", Dialect, unreal::ue4, unreal::ue5,
                   unreal::version<36>) {
  for_unreal value;
  auto both = support::agreement_of<for_unreal, Dialect>();
  both.check_around(hex_of<Dialect>(value), 60);
  value = {10,
           std::numeric_limits<std::uint64_t>::max(),
           {77},
           {},
           4000,
           fuzz::vec3{-0.0F, 1e-40F, 3},
           {-1000.5, 0, 12},
           {0.6, 0, 0, 0.8},
           -3,
           90,
           "caf\xc3\xa9",
           std::u16string{0xd800},
           {true},
           true};
  value.tag.dynamic.emplace().token = unreal::net_token{9, true};
  both.check_around(hex_of<Dialect>(value), 60);
  const support::datum got = support::parsed(both.json.decode(hex_of<Dialect>(value)));
  CHECK(to_json_line(*got.find("location")) == R"({"x": -1000.5, "y": 0.0, "z": 12.0})");
  CHECK(to_json_line(*got.find("yaw")) == "90.0");
}
