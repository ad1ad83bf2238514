// The codec that works from a schema agrees with the compiled ones in the native dialect.
#include <bit>
#include <limits>

#include <bitflect/inspect.hpp>

#include "fuzz/harness/types.hpp"
#include "support/schema.hpp"

namespace {

using fuzz::colour;
using fuzz::state;
using support::hex_of;

// clang-format off

struct entity {
  std::uint8_t id = 1;
};
BITFLECT_STRUCT(entity, id);

struct options {
  std::uint8_t volume = 7;
  bool muted = false;
  std::optional<std::optional<std::uint8_t>> limit;
  std::uint8_t fade = 2;
  std::string title;
};
BITFLECT_STRUCT((options, extensible), volume, muted, limit, (fade, omit_default, when("muted")), (title, omit_empty));

/// Nothing in it asks for bits.
struct aligned : entity {
  std::uint64_t id = 0;
  std::int64_t debt = 0;
  std::vector<float> singles;
  std::vector<double> doubles;
  std::string raw, text;
  std::u16string units;
  std::vector<bool> bools;
  std::vector<std::optional<std::optional<bool>>> votes;
  std::bitset<11> mask;
  bitflect::flag_set<state> states;
  std::map<std::int8_t, std::string, std::greater<>> names;
  std::multiset<colour> bag;
  std::unordered_set<std::string> words;
  std::unordered_multimap<std::uint8_t, std::uint8_t> links;
  std::variant<std::monostate, std::uint16_t, std::tuple<bool, colour>> choice;
  options settings;
  fuzz::kit gear;
  fuzz::tree root;
};
BITFLECT_STRUCT((aligned, base<entity>),
    id, (debt, varint), singles, doubles, raw, (text, utf8), units, bools, (votes, max_size(5)), mask, states, names,
    (bag, omit_default), (words, omit_empty), links, choice, settings, (gear, omit_default), root);

struct packed {
  fuzz::numbers numbers;
  std::vector<float> heights;
  std::map<float, std::uint8_t> marks;
  std::array<float, 4> rotation{0, 0, 0, 1};
  fuzz::vec3 aim{0, 0, 1};
  std::set<state> stances;
  colour tint = colour::red;
  std::uint8_t source = 0, copy = 0;
  fuzz::guarded inner;
  options settings;
};
BITFLECT_STRUCT(packed,
    numbers, (heights, quantize(-10, 10, 0.01), bitflect::count_bits(3)), (marks, keys(quantize(0, 15, 0.5))),
    (rotation, quaternion(9)), (aim, omit_default, unit_vector(7)), (stances, as_flags), tint,
    source, (copy, bitflect::same_as("source")),
    inner, settings);

// clang-format on

template <class T>
std::vector<T> hard_reals() {
  using limits = std::numeric_limits<T>;
  return {-T(0),
          limits::infinity(),
          -limits::infinity(),
          limits::quiet_NaN(),
          -limits::quiet_NaN(),
          limits::denorm_min(),
          limits::max(),
          limits::lowest(),
          T(0.1)};
}

aligned full_aligned() {
  aligned value;
  value.id = std::numeric_limits<std::uint64_t>::max();
  value.debt = std::numeric_limits<std::int64_t>::min();
  value.singles = hard_reals<float>();
  value.singles.push_back(std::bit_cast<float>(0x7fc12345U));
  // Its shortest text, 7.038531e-26, gives another float when it is read as a double first.
  value.singles.push_back(std::bit_cast<float>(0x15ae43fdU));
  value.doubles = hard_reals<double>();
  value.doubles.push_back(std::bit_cast<double>(std::uint64_t{0xfff8000000abcdef}));
  value.raw = "\xff\xc0";
  value.text = std::string("\"\\\x1b\0\xc3\xa9", 6);
  value.units = {u'a', 0xd800};
  value.bools = {true, false, true};
  value.votes.resize(3);
  value.votes[1].emplace();
  value.votes[2].emplace(false);
  value.mask = 0x501;
  value.states = {state::wet, state::hidden};
  value.names = {{-3, "low"}, {4, "high"}};
  value.bag = {colour::blue, colour::red, colour::blue};
  value.words = {"b", "aa", ""};
  value.links = {{1, 9}, {1, 4}, {1, 200}};
  value.choice = std::tuple(true, colour::green);
  value.settings.muted = true;
  value.settings.fade = 9;
  value.settings.limit.emplace();
  value.gear.spares = {{}, 4};
  value.root.children.resize(2);
  value.root.children[1].next = std::make_unique<fuzz::tree>();
  value.root.outline = std::make_shared<fuzz::polygon>();
  return value;
}

using messages = bitflect::message_set<entity, options>;

bitflect::error through_set(const support::bytes& packet, support::bytes& again) {
  again.resize(4096);
  bitflect::packet_writer out(again);
  const bitflect::result got =
      messages::dispatch(packet, [&](const auto& message) { return messages::write(out, message); });
  again.resize(out.bytes().size());
  return got.error();
}

}  // namespace

TEST_CASE("a schema agrees with the compiled codec on every presence rule") {
  fuzz::presence value;
  auto both = support::agreement_of<fuzz::presence>();
  both.arrays = {"presence.tint"};
  both.check_around(hex_of(value), 150);
  value.place = {1, 2, 3};
  value.moving = value.has_tint = value.loud = true;
  value.targets = {1, 2};
  value.late = colour::blue;
  value.weight = -0.0;
  both.check_around(hex_of(value), 150);
  CHECK(bitflect::layout<fuzz::presence>().rows[0].most_bits == 8 * bitflect::max_bytes<fuzz::presence>);
}

TEST_CASE("a schema agrees with the compiled codec on aligned, extensible and recursive types") {
  auto both = support::agreement_of<aligned>();
  both.arrays = {"aligned.mask"};
  both.check_around(hex_of(aligned{}), 100);
  both.check_around(hex_of(full_aligned()));
}

TEST_CASE("each kind of value has its documented JSON") {
  CHECK(support::json_codec(bitflect::schema_json<aligned>()).decode(hex_of(full_aligned())) ==
        R"({"id": 1, "id#2": 18446744073709551615, "debt": -9223372036854775808, )"
        R"("singles": [-0.0, "Infinity", "-Infinity", "NaN", "NaN:ffc00000", 1e-45, 3.4028235e+38, -3.4028235e+38, )"
        R"(0.1, "NaN:7fc12345", 7.038530691851209e-26], )"
        R"("doubles": [-0.0, "Infinity", "-Infinity", "NaN", "NaN:fff8000000000000", 5e-324, )"
        R"(1.7976931348623157e+308, -1.7976931348623157e+308, 0.1, "NaN:fff8000000abcdef"], )"
        R"("raw": [255, 192], "text": "\"\\\u001b\u0000)"
        "\xc3\xa9"
        R"(", "units": [97, 55296], )"
        R"("bools": [true, false, true], "votes": [null, [null], [false]], )"
        R"("mask": [true, false, false, false, false, false, false, false, true, false, true], )"
        R"("states": ["wet", "hidden"], "names": [[4, "high"], [-3, "low"]], "bag": ["red", "blue", "blue"], )"
        R"("words": ["", "aa", "b"], "links": [[1, 4], [1, 9], [1, 200]], )"
        R"("choice": {"type": 2, "value": {"0": true, "1": "green"}}, )"
        R"("settings": {"volume": 7, "muted": true, "limit": [null], "fade": 9, "title": null}, )"
        R"("gear": {"0": [[1, true]], "1": [null, 4]}, )"
        R"("root": {"next": null, "children": [{"next": null, "children": null, "outline": null}, )"
        R"({"next": {"next": null, "children": null, "outline": null}, "children": null, "outline": null}], )"
        R"("outline": {"type": 1, "value": {"size": 0, "sides": 3}}}})");
}

TEST_CASE("a schema holds the values of one key of an unordered multimap to their order") {
  using links = decltype(aligned::links);
  const support::json_codec json(bitflect::schema_json<links>());
  CHECK(json.encode("[[1, 9], [1, 4]]") == "0201040109");
  CHECK(json.decode("02 0109 0104").ends_with("the values of one key are out of order (at bit 24)"));
}

TEST_CASE("a schema agrees with the compiled codec on a bit-packed type") {
  packed value;
  auto both = support::agreement_of<packed>();
  both.check_around(hex_of(value), 150);
  value.numbers.heat = 99;
  value.numbers.wide = -(std::int64_t{1} << 60U);
  value.numbers.small = -0.0F;
  value.numbers.position = {-99.99F, 6, 6e-8F};
  value.numbers.heading = 359;
  value.numbers.states = state::lit;
  value.heights = {-10, 0, 3.14F};
  value.marks = {{0.5F, 1}, {15.0F, 2}};
  value.stances = {state::wet, state{5}, state::hidden};
  value.rotation = {0.5F, -0.5F, 0.5F, 0.5F};
  value.aim = {0.6F, -0.8F, 0};
  value.copy = value.inner.charge = 5;
  value.settings.title = "odd";
  both.check_around(hex_of(value), 150);
  CHECK((bitflect::layout<fuzz::numbers>().rows[0].most_bits + 7) / 8 == bitflect::max_bytes<fuzz::numbers>);
}

TEST_CASE("a schema agrees with the compiled codec on a message set") {
  support::agreement both(bitflect::schema_json<messages>(), &through_set);
  const std::string packet =
      "0005"
      "01" +
      hex_of(options{}) + "0006";
  CHECK(both.json.decode(packet) ==
        R"([{"type": "entity", "value": {"id": 5}}, {"type": "options", "value": {"volume": 7, "muted": false, )"
        R"("limit": null, "fade": null, "title": null}}, {"type": "entity", "value": {"id": 6}}])");
  both.check_around(packet, 200);
}
