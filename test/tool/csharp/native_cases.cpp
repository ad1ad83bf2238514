// Writes generated C#, and the packets that NativeChecks.cs holds it to, into the current folder.
#include <array>
#include <bitset>
#include <cmath>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/inspect.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/values.hpp>

#include "random_schema.hpp"
#include "support/codes.hpp"
#include "support/combinations.hpp"
#include "support/schema.hpp"
#include "tool/csharp/csharp.hpp"

namespace {

using namespace support;
using bitflect::errc;

enum class Role : std::int16_t { none = -1, scout = 4, tank = 9 };
BOOST_DESCRIBE_ENUM(Role, none, scout, tank);
enum class Skill : std::uint8_t { fast = 1, strong = 8, wise = 64 };
BOOST_DESCRIBE_ENUM(Skill, fast, strong, wise);

struct Turn {
  float w = 1, x = 0, y = 0, z = 0;
};
BITFLECT_STRUCT(Turn, w, x, y, z);

template <bool IsRounded>
struct Numbers {
  float height = 0, small = 0, heading = 0;
  double fine = 1, tiny = 0, bearing = 0;
  std::array<float, 3> aim{1, 0, 0};
  Turn turn;
};
struct Exact : Numbers<false> {};
struct Rounded : Numbers<true> {};
BITFLECT_STRUCT(Exact, height, small, heading, fine, tiny, bearing, aim, turn);
BITFLECT_STRUCT(Rounded, (height, quantize(-3.3, 70, 0.013), clamp), (small, half), (heading, angle_degrees(11)),
                (fine, quantize_bits(0.1, 99, 40)), (tiny, half, clamp), (bearing, angle(17)), (aim, unit_vector(10)),
                (turn, quaternion(6)));

Exact exact_of(const Rounded& v) { return {{v.height, v.small, v.heading, v.fine, v.tiny, v.bearing, v.aim, v.turn}}; }

struct Save {
  std::uint8_t level = 1;
  bool hard = true;
  std::optional<std::string> name;
  std::int32_t gold = 7;
  std::vector<bool> seen;
  float luck = 0.3F;
};
BITFLECT_STRUCT((Save, extensible), level, (hard, bitflect::inverted_flag), (name, utf8, max_size(7)),
                (gold, varint, when("hard")), seen, (luck, omit_default, quantize(0, 1, 0.25)));

struct Tree {
  std::vector<Tree> children;
  std::unique_ptr<Tree> next;
  std::variant<std::monostate, Role, std::vector<Tree>> fruit;
};
BITFLECT_STRUCT(Tree, (children, omit_empty, max_size(3)), next, fruit);

struct Pilot {
  std::uint8_t id = 0;
  Role role = Role::scout;
  Role rank = Role::tank;
  bitflect::flag_set<Skill> skills{Skill::wise};
  std::int8_t lean = -2;
  std::uint8_t fuel = 5;
  std::uint8_t spare = 5;
  std::uint8_t gear : 3 = 0;
  bool flies = false;
  std::array<float, 3> facing{0, 0, 1};
  std::map<std::string, std::int16_t> scores{{"a", 1}};
  std::set<std::pair<std::int8_t, std::string>, std::greater<>> visits;
  std::unordered_multimap<std::uint8_t, std::uint8_t> links;
  std::set<float> stops;
  std::u16string title;
  std::bitset<5> lamps;
  Save save;
  Tree tree;
};
BITFLECT_STRUCT(Pilot, (id, before_flags), (role, omit_default), (rank, varint), (skills, omit_default),
                (lean, range(-4, 3), clamp, inline_flag, omit_default), fuel,
                (spare, range(0, 99), bitflect::same_as("fuel")), (gear, range(0, 7)), (flies, echo),
                (facing, when("flies"), unit_vector(5)), (scores, omit_default, max_size(3)), (visits, max_size(3)),
                (links, max_size(3)), (stops, max_size(3), quantize(-4, 4, 0.5)), (title, omit_empty), lamps, save,
                tree);

struct Chat {
  std::string text;
  std::array<bool, 3> votes{};
  Save save;
};
BITFLECT_STRUCT(Chat, text, votes, save);

struct Input {
  float yaw = 0;
  Turn turn;
  std::int32_t wide = 0;
  std::uint32_t count = 0;
  Role role = Role::scout;
  bool runs = false;
  std::int8_t pace = 0;
  std::optional<std::optional<bool>> vote;
  std::variant<std::uint8_t, Turn> aim;
  std::uint8_t from = 0, to = 0;
  std::uint16_t gear = 3;
};
BITFLECT_STRUCT(Input, (yaw, angle_degrees(11)), (turn, quaternion(6)), (wide, bits(32)), (count, varint), role,
                (runs, echo, bitflect::inverted_flag), (pace, range(-9, 9), when("runs")), vote, aim, from,
                (to, bitflect::same_as("from")), (gear, omit_default, inline_flag));

struct Commands {
  std::vector<Input> inputs;
  std::vector<std::uint8_t> keys;
};
BITFLECT_STRUCT(Commands, (inputs, bitflect::each_as_delta, max_size(7)),
                (keys, bitflect::each_as_delta, omit_empty, max_size(7)));

struct Declared {
  combinations::together<combinations::for_csharp> plain;
  combinations::extensible_by_value by_value;
  combinations::extensible_by_mask by_mask;
};
BITFLECT_STRUCT(Declared, plain, by_value, by_mask);

using Game = bitflect::message_set<Chat, Save, Tree>;

/// Gives the error of decoding a packet, or else what its value encodes to.
using judge = std::function<bitflect::detail::failure(const bytes& packet, bytes& again)>;

template <class T>
bitflect::detail::failure judge_as(const bytes& packet, bytes& again) {
  const bitflect::error fault = through_compiled<T, bitflect::native>(packet, again);
  return {fault.code, fault.bit_offset};
}

/// A seeded walk through good and damaged packets. Each damaged one is mended where its error is, to reach other
/// values.
std::size_t write_walk(std::ostream& out, const std::string& type, bytes packet, int steps, const judge& read) {
  random_bits random{packet.size()};
  std::size_t good = 0;
  for (bytes changed = packet, again; steps != 0; --steps) {
    const bitflect::detail::failure fault = read(changed, again);
    out << type << (fault ? " bad " : " good ") << hex(changed) << ' ' << (fault ? "" : hex(again)) << '\n';
    const auto place = static_cast<std::size_t>(fault.bit / 8);
    if (!fault) packet = changed, ++good;
    if (fault.code == errc::trailing_data) {
      changed.resize(place);
    } else if (fault.code == errc::truncated && changed.size() < place + 16) {
      while (changed.size() < place + 16)
        changed.push_back(static_cast<std::byte>(good != 0 && random.coin() ? random() : 0));
    } else if (fault && random.below(4) != 0 && place < changed.size()) {
      changed[place] &= static_cast<std::byte>(random.below(4));
      std::fill(changed.begin() + static_cast<std::ptrdiff_t>(place) + 1, changed.end(), std::byte{});
    } else if (changed = packet; !changed.empty()) {
      changed[random.below(changed.size())] ^= static_cast<std::byte>(1U << random.below(8));
    }
  }
  return good;
}

template <class T>
void write_type(std::ostream& out, const char* name) {
  out << "Game." << name << " default  " << hex_of(T()) << '\n';
  CHECK(write_walk(out, std::string("Game.") + name, from_hex(hex_of(T())), 4000, judge_as<T>) > 400);
}

/// Each walk starts from a random value, since damage seldom gets past a constant.
void write_declared(std::ostream& out) {
  std::mt19937 generator;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values in each run
  for (int round = 0; round < 200; ++round) {
    const bytes packet = from_hex(hex_of(bitflect::random_value<Declared>(generator)));
    CHECK(write_walk(out, "Game.Declared", packet, 20, judge_as<Declared>) != 0);
  }
}

/// Each input differs from the one before in a few members. A packet that is cut short is bad.
void write_commands(std::ostream& out) {
  std::mt19937 generator;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values in each run
  for (int round = 0; round < 1000; ++round) {
    auto value = bitflect::random_value<Commands>(generator);
    for (std::size_t i = 1; i < value.inputs.size(); ++i) {
      Input& next = value.inputs[i];
      const Input fresh = std::exchange(next, value.inputs[i - 1]);
      const auto take = [&](auto... members) {
        ((generator() % 6 == 0 ? void(next.*members = fresh.*members) : void()), ...);
      };
      take(&Input::yaw, &Input::turn, &Input::wide, &Input::count, &Input::role, &Input::runs, &Input::pace,
           &Input::vote, &Input::aim, &Input::from, &Input::to, &Input::gear);
      next.yaw += static_cast<float>(generator() % 4);
    }
    const std::string digits = hex_of(*bitflect::decode<Commands>(from_hex(hex_of(value))));
    out << "Game.Commands good " << digits << ' ' << digits << '\n';
    out << "Game.Commands bad " << digits.substr(0, digits.size() - 2) << " \n";
  }
}

/// Each line has some numbers, their codes, and the numbers that those stand for.
void write_roundings(std::ostream& out) {
  random_bits random{5};
  for (int i = 0; i < 3000; ++i) {
    // A third of the rotations are near a tie.
    const auto part = [&] {
      return static_cast<float>(between(random, i % 3 == 0 ? 0.98 : 0, 1)) * (random.coin() ? 1.0F : -1.0F);
    };
    const std::array p{part(), part(), part(), part()};
    const float three = std::hypot(p[0], p[1], p[2]) * (i % 5 == 0 ? 1.003F : 1);
    const float four = std::hypot(three, p[3]);
    const Rounded value{{static_cast<float>(between(random, -9, 80)),
                         std::ldexp(part(), i % 42 - 27),
                         3000 * part(),
                         between(random, 0.1, 99),
                         std::ldexp(between(random, -1, 1), i % 50 - 27),
                         between(random, -9, 9),
                         {p[0] / three, p[1] / three, p[2] / three},
                         {p[0] / four, p[1] / four, p[2] / four, p[3] / four}}};
    out << "rounding " << hex_of(exact_of(value)) << ' ' << hex_of(value) << ' '
        << hex_of(exact_of(*bitflect::decode<Rounded>(from_hex(hex_of(value))))) << '\n';
  }
}

}  // namespace

TEST_CASE("the native C# and its cases are written") {
  using bitflect::detail::schema_of;
  using bitflect::tool::generate_csharp;
  const std::array all{schema_of<Pilot, bitflect::native>(),    schema_of<Exact, bitflect::native>(),
                       schema_of<Rounded, bitflect::native>(),  loaded(bitflect::schema_json<Game>()),
                       schema_of<Commands, bitflect::native>(), schema_of<Declared, bitflect::native>()};
  std::ofstream("Native.cs") << generate_csharp(
      std::array{all[0].get(), all[1].get(), all[2].get(), all[3].get(), all[4].get(), all[5].get()}, "Game");
  std::ofstream out("native.txt");
  write_type<Pilot>(out, "Pilot");
  write_type<Save>(out, "Save");
  write_type<Tree>(out, "Tree");
  write_type<Chat>(out, "Chat");
  write_declared(out);
  write_commands(out);
  write_roundings(out);

  std::array<std::byte, 99> buffer{};
  bitflect::packet_writer packet(buffer);
  REQUIRE((Game::write(packet, Save{}) && Game::write(packet, Chat{"hi", {}, {}}) && Game::write(packet, Tree{})));
  out << "set " << hex(packet.bytes()) << ' ' << bitflect::schema_hash<Game> << ' '
      << bitflect::schema_hash<Pilot> << '\n';

  // The schema's own reader stands for C++ here. test/inspect holds it to the compiled codecs.
  std::size_t good = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const auto schema = loaded(schema_dice(seed).schema());
    const std::string name_space = "Random" + std::to_string(seed);
    std::ofstream(name_space + ".cs") << generate_csharp(*schema, name_space);
    good += write_walk(out, name_space + '.' + schema->name, {}, 500, [&](const bytes& given, bytes& again) {
      bitflect::detail::datum value;
      const bitflect::detail::failure fault = decode_packet(*schema, given, value);
      return fault ? fault : encode_packet(*schema, value, again);
    });
  }
  CHECK(good > 4000);
  CHECK(out.flush().good());
}
