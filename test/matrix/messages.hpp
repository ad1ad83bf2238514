// The types whose bytes pinned.cpp holds. Between them they use every codec.
#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

namespace matrix {

namespace unity = bitflect::unity;
namespace unreal = bitflect::unreal;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;

enum class opaque_id : u16 {};
enum class team : u8 { red = 2, blue = 5, green = 9 };
BOOST_DESCRIBE_ENUM(team, red, blue, green)
enum class gait : u8 { walk = 1, swim = 4, fly = 16 };
BOOST_DESCRIBE_ENUM(gait, walk, swim, fly)

struct item {
  u16 kind = 0;
  bool equipped = false;
  bool operator==(const item&) const = default;
};

struct described {
  u16 first = 0, second = 0;
  bool operator==(const described&) const = default;
};
BOOST_DESCRIBE_STRUCT(described, (), (second, first))

struct negated {
  using type = std::int16_t;
  static type to_wire(int number) { return static_cast<type>(-number); }
  static void from_wire(type sent, int& number) { number = -sent; }
};

struct twelve_bits {
  static bool encode(auto& out, const std::uint64_t& number) { return out.write(number, 12); }
  static bool decode(auto& in, std::uint64_t& number) { return in.read(number, 12); }
};

// clang-format off

struct numbers {
  std::int8_t tiny = -2;
  std::int32_t negative = -0x01020304;
  std::uint64_t wide = 0x0807060504030201;
  float single = 1.5F;
  double twice = -2.5;
  opaque_id id{0x0403};
  team side = team::green;
  bitflect::flag_set<gait> gaits{gait::walk, gait::fly};
  gait mixed{20};
  std::bitset<70> seen = std::bitset<70>(0x0201).set(69);
  std::chrono::duration<std::int32_t, std::milli> delay{1000};
  std::uint64_t long_varint = 0xffffffffff;
  int signed_varint = -3;
  float short_float = 1.5F, checked = 0.25F;
  int converted = 2;
  std::uint64_t custom = 0xabc;
  bool operator==(const numbers&) const = default;
};
BITFLECT_STRUCT(numbers, tiny, negative, wide, single, twice, id, side, gaits, (mixed, as_flags), seen, delay,
                (long_varint, varint), (signed_varint, varint), (short_float, half), (checked, finite),
                (converted, with<negated>), (custom, with<twelve_bits>));

struct containers {
  std::string name{};
  std::u16string title{};
  std::vector<u16> few{};
  std::vector<u32> many{};
  std::list<item> items{};
  std::vector<bool> rounds{};
  std::array<float, 2> pair{};
  std::map<u16, u8> sorted{};
  std::unordered_multimap<u16, u16> hashed{};
  std::tuple<u8, bool, std::optional<u8>> triple{};
  std::variant<u8, float, described> choice{};
  bool operator==(const containers&) const = default;
};
BITFLECT_STRUCT(containers, (name, utf8), title, (few, max_size(7)), many, items, rounds, pair, sorted, hashed, triple,
                choice);

/// Makes the message bit-packed, and moves it off the bytes' boundaries.
template <class T>
struct shifted {
  int lead = 0;
  T value{};
  bool operator==(const shifted&) const = default;
};
BITFLECT_STRUCT(shifted, (lead, range(0, 7)), value);

struct presence {
  u8 version = 0;
  bool ready = false;
  std::optional<u16> armour{};
  std::optional<float> weight{};
  u8 lives = 3;
  std::string note{};
  bool aiming = false;
  u8 target = 0, bonus = 0, bare = 0, copy = 0;
  std::int8_t lean = 0;
  std::optional<u8> late{};
  u8 dirty : 1 = 0;
  int local = 0;
  bool operator==(const presence&) const = default;
};
BITFLECT_STRUCT(presence, (version, before_flags), (ready, echo), armour, weight, (lives, omit_default),
                (note, omit_empty, bitflect::inverted_flag), aiming, (target, gated_by("aiming")),
                (bonus, when("armour")), (bare, unless("armour")), (copy, bitflect::same_as("version")),
                (lean, omit_if([](int value) { return value == 0; })), (late, inline_flag), (dirty, flag),
                (local, skip));

struct effect {
  virtual ~effect() = default;
  u8 level = 1;
};
BITFLECT_STRUCT(effect, level);

struct burn : effect {
  u16 seconds = 0x0302;
};
BITFLECT_STRUCT((burn, base<effect>), seconds);

struct indirect {
  std::unique_ptr<effect> owned;
  std::shared_ptr<u16> shared;
  std::string_view viewed;
};
BITFLECT_STRUCT(indirect, (owned, one_of<effect, burn>), shared, viewed);

struct narrowed {
  int lean = 0;
  std::int64_t offset = 0;
  double level = 0;
  float radians = 0;
  std::array<float, 3> aim{1, 0, 0};
  std::array<double, 4> turn{0, 0, 0, 1};
  std::vector<float> heights{};
  bool operator==(const narrowed&) const = default;
};
BITFLECT_STRUCT(narrowed, (lean, range(-4, 3)), (offset, bits(40)), (level, quantize_bits(0, 255, 8), clamp),
                (radians, angle(8)), (aim, unit_vector(10)), (turn, quaternion(9)),
                (heights, quantize(-8, 8, 0.0625)));

struct soldier {
  int health = 0;
  bool crouching = false;
  std::optional<u8> armour{};
  std::vector<u8> items{};
  bool operator==(const soldier&) const = default;
};
BITFLECT_STRUCT(soldier, (health, range(0, 100)), crouching, armour, (items, max_size(9)));

struct body {
  std::array<float, 3> aim{};
  std::array<float, 4> turn{};
  float heading = 0, speed = 0;
  bool operator==(const body&) const = default;
};
BITFLECT_STRUCT(body, (aim, unit_vector(11)), (turn, quaternion(10)), (heading, angle_degrees(12)), (speed, half));

struct world {
  std::map<u8, body> bodies{};
  std::vector<float> heights{};
  bool operator==(const world&) const = default;
};
BITFLECT_STRUCT(world, bodies, (heights, quantize(-10, 30, 0.01), clamp));

struct save {
  u8 level = 1;
  bool hardcore = false;
  int lives = 3;
  bool operator==(const save&) const = default;
};
BITFLECT_STRUCT((save, extensible), level, hardcore, (lives, range(0, 7)));

struct copied {
  bool on = false;
  std::int16_t brief = 0;
  std::int64_t wide = 0;
  u8 tail = 0;
  bool operator==(const copied&) const = default;
};
BITFLECT_STRUCT((copied, unity::by_memcpy), on, brief, wide, tail);

struct for_unity {
  std::int32_t id = 0;
  std::uint64_t owner = 0;
  std::optional<std::string> text{};
  std::wstring wide{};
  std::string latin{}, fixed{};
  std::vector<u16> targets{};
  team side = team::red;
  float amount = 0;
  copied raw{};
  bool operator==(const for_unity&) const = default;
};
BITFLECT_STRUCT(for_unity, (id, unity::packed), (owner, unity::packed), text, wide, (latin, unity::one_byte),
                (fixed, unity::fixed_string(32)), targets, side, (amount, omit_if(unity::is_zero)), raw);

struct for_unreal {
  bool active = false;
  u32 kind = 0, count = 0;
  unreal::net_guid object{};
  std::string narrow{}, wide{};
  std::vector<u8> few{};
  unreal::vector normal{};
  unreal::rotator facing{};
  unreal::live_tag<10, 4> tag{};
  unreal::vector plain{}, position{};
  std::array<double, 4> turn{};
  unreal::net_token token{};
  bool operator==(const for_unreal&) const = default;
};
BITFLECT_STRUCT(for_unreal, (active, echo), (kind, unreal::serialize_int(20)), (count, unreal::packed), object, narrow,
                wide, (few, max_size(31)), (normal, unreal::net_quantize_normal),
                (facing, unreal::compressed_rotator(8)), tag, token, plain, (position, unreal::net_quantize10),
                (turn, unreal::net_quat));

// clang-format on

}  // namespace matrix
