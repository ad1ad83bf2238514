// The C++26 route, against bytes from the specification and against the macros.
#ifdef __cpp_impl_reflection
// clang-format off
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>

#include "../reflect/many_names.hpp"
#include "pin.hpp"

namespace matrix {
namespace {

using bitflect::schema_hash;
using u8 = std::uint8_t;

class Entity {
 public:
  explicit Entity(std::uint16_t number = 0) : id(number) {}
  virtual ~Entity() = default;
  bool operator==(const Entity&) const = default;

 private:
  std::uint16_t id;
};

struct Cache {
  void* handle = nullptr;
};

class [[=bitflect::flag_bits(4)]] Player : public Entity, [[=bitflect::skip]] Cache {
 public:
  Player() = default;
  Player(std::uint16_t number, int points) : Entity(number), health(points), ammo(300), crouching(1), lean(-2) {}

 private:
  [[=bitflect::range(0, 100)]] int health = 100;
  [[=bitflect::omit_default, =bitflect::varint]] int ammo = 0;
  u8 crouching : 1 = 0;
  int lean : 3 = 0;
};

namespace with_macros {

class Entity {
  std::uint16_t id = 0;
  BITFLECT_CLASS(Entity, id);
};

class Player : public Entity, [[=bitflect::skip]] Cache {
  int health = 100;
  int ammo = 0;
  u8 crouching : 1 = 0;
  int lean : 3 = 0;
  BITFLECT_CLASS((Player, base<Entity>, flag_bits(4)), (health, range(0, 100)), (ammo, omit_default, varint),
                 (crouching, flag), (lean, range(-4, 3)));
};

}  // namespace with_macros

static_assert(bitflect::flag_index<Player, "crouching"> == 1);

void a_class_needs_no_macro() {
  expect_number("the hash of a class", schema_hash<Player>, schema_hash<with_macros::Player>);
  const bytes pinned = packed("4:3 16:0x0201 7:77 d8 04 3:2");
  pin("a class", Player(0x0201, 77), pinned);
  with_macros::Player twin;
  bytes data;
  expect(read(pinned, twin) && write(twin, data) && data == pinned, "the macros have the same bytes");
  pin<bitflect::unity::ngo>("a class for Unity", Entity(0x0201), aligned("16:0x0201"));
  expect(write(Player(0, 101), data).error().path().ends_with("Player.health"), "an error names the private member");

  Player got;
  expect(bitflect::encode_delta(Player(), Player(1, 2), data) && bitflect::decode_delta(data, Player(), got) &&
             write(got, data) && data == packed("4:3 16:1 7:2 d8 04 3:2"), "a delta of a class");
}

enum class stance : u8 { standing, prone = 3 };

struct bit_fields {
  bool awake : 1 = false;
  unsigned level : 5 = 0;
  unsigned : 2;
  stance pose : 2 = stance::standing;
  [[=bitflect::range(1, 4)]] unsigned lives : 7 = 1;
  std::uint64_t wide : 40 = 0;
  bool operator==(const bit_fields&) const = default;
};

struct bare_bit_field {
  u8 first = 0;
  u8 rest : 3 = 0;
  bool operator==(const bare_bit_field&) const = default;
};

void a_bit_field_takes_its_width() {
  pin("bit-fields", bit_fields{true, 31, stance::prone, 4, 0xffffffffff}, packed("1:1 5:31 2:3 2:3 40:0xffffffffff"));
  pin("an aggregate with a bit-field", bare_bit_field{1, 5}, packed("8:1 3:5"));
}

struct c_arrays {
  std::uint16_t grid[2][2]{};
  bool operator==(const c_arrays&) const = default;
};

template <class T, int Most>
struct bounded {
  [[=bitflect::range(0, Most)]] T value{};
  bool operator==(const bounded&) const = default;
};

struct first_base { u8 a = 0; };
struct second_base { u8 b = 0; };
struct derived : first_base, second_base { u8 c = 0; };

struct crowded {
  u8 BITFLECT_TEST_100(m), last;
};

void it_takes_what_pfr_cannot() {
  pin("C arrays", c_arrays{{{1, 2}, {3, 4}}}, aligned("16:1 16:2 16:3 16:4"));
  pin("a class template", bounded<int, 7>{5}, packed("3:5"));
  pin("another of its instances", bounded<std::array<u8, 2>, 31>{{1, 31}}, packed("5:1 5:31"));
  pin("two bases", derived{{1}, {2}, 3}, aligned("01 02 03"));
  crowded many{};
  many.last = 9;
  bytes pinned(101);
  pinned.back() = 9;
  pin("101 members", many, pinned);
}

struct [[=bitflect::flag_order("ready", "armour")]] optioned {
  std::optional<u8> armour{};
  bool ready = false;
  [[=bitflect::when("armour")]] u8 bonus = 0;
  [[=bitflect::omit_if([](u8 value) { return value == 0; })]] u8 lean = 0;
  [[=bitflect::max_size(3)]] [[=bitflect::each(bitflect::bits(4))]] std::vector<u8> ammo{};
  [[=bitflect::skip]] int local = 0;
};

struct [[=bitflect::extensible]] save {
  u8 level = 1;
  bool hardcore = false;
  [[=bitflect::range(0, 7)]] int lives = 3;
  bool operator==(const save&) const = default;
};

void options_are_annotations() {
  pin("options", optioned{7, false, 8, 0, {1, 2}, 5}, packed("3:2 07 08 2:2 4:1 4:2"));
  pin("an option on the type", save{5, true, 6}, aligned("0c 05 0d"));
}

struct tooltip { int id; };

struct [[=tooltip{1}]] plain {
  [[=tooltip{2}]] u8 a = 0;
  [[=3.5]] u8 b = 0;
};

struct renamed_plain {
  u8 x = 0, y = 0;
};

struct mixed {
  [[=tooltip{2}, =bitflect::bits(3)]] u8 a = 0;
};

struct described {
  u8 a = 0, b = 0;
};
BOOST_DESCRIBE_STRUCT(described, (), (b, a))

struct listed {
  [[=bitflect::bits(3)]] u8 a = 0;
  u8 b = 0;
};
BITFLECT_STRUCT(listed, b, a);

/// It looks like a vector to reflection, but its conversion has another order.
class direction {
 public:
  explicit direction(std::array<float, 3> xyz = {0, 0, 1}) : z_(xyz[2]), y_(xyz[1]), x_(xyz[0]) {}
  [[nodiscard]] std::array<float, 3> xyz() const { return {x_, y_, z_}; }

 private:
  float z_, y_, x_;
};

}  // namespace
}  // namespace matrix

template <>
struct bitflect::sent_as<matrix::direction> {
  using type = std::array<float, 3>;
  static type to_wire(const matrix::direction& value) { return value.xyz(); }
  static void from_wire(type sent, matrix::direction& value) { value = matrix::direction(sent); }
};

namespace matrix {
namespace {

struct aiming {
  direction aim;
};
BITFLECT_STRUCT(aiming, (aim, unit_vector(10)));

enum class gait : u8 { walk = 1, swim = 2 };
BOOST_DESCRIBE_ENUM(gait, walk, swim)

template <gait Default>
struct moving {
  [[=bitflect::omit_default]] bitflect::flag_set<gait> gaits{Default};
};

// The hash sees this default, as it does in C++20.
static_assert(schema_hash<moving<gait::walk>> != schema_hash<moving<gait::swim>>);

// Only the route of plain aggregates hashes by position.
static_assert(schema_hash<plain> == schema_hash<renamed_plain>);

void other_routes_keep_their_types() {
  pin("foreign annotations", plain{1, 2}, aligned("01 02"));
  pin("a foreign annotation beside an option", mixed{5}, packed("3:5"));
  pin("Describe", described{1, 2}, aligned("02 01"));
  pin("a macro, which wins over annotations", listed{200, 2}, aligned("02 c8"));
  pin("a conversion", aiming{direction({1, 0, 0})}, packed("10:1022 10:511"));
}

}  // namespace
}  // namespace matrix

int main() {
  using namespace matrix;
  for (const auto group : {a_class_needs_no_macro, a_bit_field_takes_its_width, it_takes_what_pfr_cannot,
                           options_are_annotations, other_routes_keep_their_types})
    group();
  return exit_code();
}
// clang-format on
#endif
