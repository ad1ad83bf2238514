// Writes generated C#, and the packets that UnityChecks.cs holds it to, into the current folder.
#include <array>
#include <bit>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>

#include "support/unity.hpp"
#include "support/wire.hpp"
#include "tool/csharp/csharp.hpp"

namespace {

using namespace support;
using namespace support::unity_data;
namespace unity = bitflect::unity;

enum class Class : std::int16_t { none = -1, mage = 4, TANK_HERO = 5 };
BOOST_DESCRIBE_ENUM(Class, none, mage, TANK_HERO);
enum class Perk : std::uint8_t { fast = 1, strong = 4 };
BOOST_DESCRIBE_ENUM(Perk, fast, strong);

struct Link {
  std::uint8_t weight = 0;
  std::unique_ptr<Link> next;
};
BITFLECT_STRUCT((Link, flag_bits(8)), weight, next);

struct Cell {
  std::uint8_t a = 0;
  std::int32_t b = -2;
};
BITFLECT_STRUCT((Cell, unity::by_memcpy), a, b);

/// It shares a type with `Rich`.
struct Shelf {
  std::optional<Cell> held;
};
BITFLECT_STRUCT(Shelf, held);

bool is_even(std::uint8_t value) { return value % 2 == 0; }

struct Rich {
  std::uint32_t id = 0;
  Class class_ = Class::none;
  std::uint8_t health = 100;
  std::string name = "a\"\\\n";
  std::u16string tag;
  std::string title;
  std::vector<std::int64_t> scores;
  bool alive = false;
  float speed = 1.5F;
  std::int16_t ghost = 7;
  bool shielded = false;
  std::optional<std::uint16_t> shield = 3;
  bool armed = true;
  std::int8_t ammo = -4;
  std::uint8_t odd = 0;
  std::int32_t first = 0;
  std::int32_t second = 0;
  bitflect::flag_set<Perk> perks{Perk::strong};
  std::array<Cell, 2> cells{};
  std::vector<std::optional<bool>> votes{true, std::nullopt};
  vector3 home{0, 1, 0};
  Link link;
};
BITFLECT_STRUCT((Rich, flag_bits(16)), (id, before_flags, unity::packed), (class_, unity::packed),
                (health, range(1, 200), clamp), (name, omit_default, max_size(9)), (tag, unity::one_byte, omit_empty),
                (title, unity::fixed_string(32)), (scores, max_size(4), unity::packed), (alive, echo),
                (speed, when("alive"), omit_default, finite), (ghost, unless("alive")),
                (shielded, inline_flag, when("alive")), (shield, bitflect::inverted_flag), armed,
                (ammo, gated_by("armed")), (odd, omit_if(is_even)), first, (second, bitflect::same_as("first")),
                (perks, omit_default), (cells, omit_default), (votes, omit_default), (home, omit_default), link);

Rich sample() {
  Rich rich;
  rich.id = 70000;
  rich.class_ = Class::mage;
  rich.health = 250;
  rich.name = "Zo\xc3\xab\xf0\x9f\x98\x80";
  rich.tag = u"\u00e9";
  rich.title = "\xed\x95\x9c";
  rich.scores = {-1, INT64_MIN, 8};
  rich.alive = true;
  rich.speed = 2;
  rich.shield = 9;
  rich.odd = 3;
  rich.link.next = std::make_unique<Link>();
  rich.link.next->weight = 5;
  return rich;
}

bytes encoded(const Rich& value) {
  bytes packet;
  REQUIRE(static_cast<bool>(bitflect::encode<ngo>(value, packet)));
  return packet;
}

std::string fields_of(const request& value) {
  std::string text = std::to_string(value.id);
  for (const float next : {value.position.x, value.position.y, value.position.z, value.direction.x, value.direction.y,
                           value.direction.z, value.amount})
    text += ',' + std::to_string(std::bit_cast<std::uint32_t>(next));
  for (const bool next : {value.should_queue, value.should_close, value.cancel_movement, value.targets.has_value()})
    text += next ? ",1" : ",0";
  for (const std::uint64_t next : value.targets.value_or(std::vector<std::uint64_t>{}))
    text += ',' + std::to_string(next);
  return text;
}

/// A seeded walk away from a packet, with what the C++ codec makes of each step.
void write_walk(std::ostream& out, bytes packet) {
  random_bits random(8);
  for (int step = 0; step < 1500; ++step) {
    bytes changed = packet;
    changed[random.below(step % 3 == 0 ? 5 : changed.size())] ^= static_cast<std::byte>(1U << random.below(8));
    if (step % 2 == 0) changed.resize(changed.size() + 24);
    Rich value;
    bitflect::result got = bitflect::decode<ngo>(changed, value);
    if (got.error().code == bitflect::errc::trailing_data) {
      changed.resize(static_cast<std::size_t>(got.error().bit_offset / 8));
      got = bitflect::decode<ngo>(changed, value);
    }
    out << (got ? "good " : "bad ") << hex(changed) << ' ' << (got ? hex(encoded(value)) : "") << '\n';
    if (got) packet = changed;
  }
}

/// The schema of a struct whose names are all that C# would choke on.
std::shared_ptr<const bitflect::detail::schema> odd_schema() {
  using bitflect::detail::datum;
  datum type;
  type.add("flag_bits", datum::of(32));
  datum& members = type.add("members", {});
  for (const char* name : {"default", "Default", "0", "", "a_b", "aB", "wire", "t", "network_serialize",
                           "\"*/\n}\\u000a", "\xe2\x80\xa8", "a\"\r\n#error"}) {
    datum member;
    member.add("name", datum::of(name));
    member.add("presence", datum::of("bool"));
    member.add("flag", datum::of(members.items.size()));
    member.add("default", datum::of(members.items.empty()));
    if (members.items.size() < 11) member.add("conditions", {}).push({}).add("flag", datum::of(11));
    if (members.items.empty()) member.items.pop_back();
    members.push(member);
  }
  const std::string name = "wire#\n}";
  datum root;
  for (const auto& [key, text] :
       {std::pair{"format", "bitflect-schema"}, {"dialect", "unity::ngo"}, {"name", name.c_str()}})
    root.add(key, datum::of(text));
  root.add("version", datum::of(1));
  root.add("value", {}).add("type", datum::of(name));
  root.add("types", {}).add(name, type);
  std::string problem;
  auto schema = bitflect::detail::load_schema({root, {}}, problem);
  REQUIRE(problem == "");
  return schema;
}

}  // namespace

TEST_CASE("the C# for Unity and its cases are written") {
  using bitflect::detail::schema_of;
  using bitflect::tool::generate_csharp;
  std::ofstream("Request.cs") << generate_csharp(*schema_of<request, ngo>(), "");
  const std::array loaded{schema_of<Rich, ngo>(), schema_of<Shelf, ngo>()};
  std::ofstream("Rich.cs") << generate_csharp(std::array{loaded[0].get(), loaded[1].get()}, "Game.internal");
  std::ofstream("Odd.cs") << generate_csharp(*odd_schema(), "Odd");

  std::ofstream out("unity.txt");
  for (const json& file : {load(BITFLECT_TEST_DATA "/unity/action_request.json"), load_shared("action_request.json")})
    for (const json& entry : file.is_null() ? file : file["vectors"])
      out << "request " << text_of(entry["hex"]) << ' ' << fields_of(request_from(entry["value"])) << ' '
          << fields_of(request_from(entry[entry.contains("decoded") ? "decoded" : "value"])) << '\n';
  out << "sample " << hex(encoded(sample())) << "\ndefault " << hex(encoded({})) << '\n';
  write_walk(out, encoded(sample()));
  write_walk(out, encoded({}));
  CHECK(out.flush().good());
}
