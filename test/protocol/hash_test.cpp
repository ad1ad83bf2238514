// What schema_hash sees, and what it does not.
#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <variant>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <doctest/doctest.h>

#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

#include "reflect/many_names.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): these make declarations
#define SCHEMA(name, members, ...) \
  struct name {                    \
    members;                       \
  };                               \
  BITFLECT_STRUCT(name, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

// Not anonymous, because clang warns of what is used only at compile time.
namespace hash_test {

using bitflect::message_set;
using bitflect::native;
using bitflect::schema_hash;
namespace unity = bitflect::unity;
namespace unreal = bitflect::unreal;
using u8 = std::uint8_t;
using bytes = std::vector<u8>;
using maybe = std::optional<int>;
using triple = std::array<float, 3>;
using quad = std::array<float, 4>;

template <class Dialect, class... Types>
constexpr bool all_differ() {
  const std::array hashes{schema_hash<Types, Dialect>...};
  for (std::size_t i = 0; i < hashes.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (hashes[i] == hashes[j]) return false;
  return true;
}

template <class A, class B>
constexpr bool same = schema_hash<A> == schema_hash<B>;

// Widths, signs and kinds.
static_assert(all_differ<native, bool, u8, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t,
                         std::int64_t, float, double, long double, maybe, bytes, std::vector<int>, std::array<int, 2>,
                         std::array<int, 3>, std::bitset<3>, std::bitset<4>, std::set<int>, std::multiset<int>,
                         std::map<int, u8>, std::map<u8, int>, std::variant<int, u8>, std::variant<u8, int>,
                         std::tuple<int, u8>, std::chrono::milliseconds, std::chrono::seconds>());
static_assert(same<long, std::conditional_t<sizeof(long) == 8, std::int64_t, std::int32_t>>);
static_assert(same<long long, std::int64_t>);
static_assert(same<wchar_t, std::conditional_t<sizeof(wchar_t) == 4, char32_t, char16_t>>);
static_assert(same<char, u8> && !same<char16_t, char32_t>);

// Containers with one wire.
static_assert(same<bytes, std::list<u8>>);
static_assert(same<std::string, std::string_view>);
static_assert(same<maybe, std::unique_ptr<int>>);
static_assert(same<std::map<int, u8>, std::unordered_map<int, u8>>);

// Value options.
SCHEMA(Int, int a, a);
SCHEMA(To6, int a, (a, range(0, 6)));
SCHEMA(To7, int a, (a, range(0, 7)));
SCHEMA(From1, int a, (a, range(1, 8)));
SCHEMA(Bits, int a, (a, bits(3)));
SCHEMA(Varint, int a, (a, varint));
SCHEMA(Half, float a, (a, half));
SCHEMA(Finite, float a, (a, finite));
SCHEMA(Fine, float a, (a, quantize(0, 1, 0.01)));
SCHEMA(Finer, float a, (a, quantize(0, 1, 0.009)));
SCHEMA(Wider, float a, (a, quantize(0, 2, 0.02)));
SCHEMA(Radians, float a, (a, angle(8)));
SCHEMA(Degrees, float a, (a, angle_degrees(8)));
SCHEMA(Normal, triple a, (a, unit_vector(9)));
SCHEMA(Turn9, quad a, (a, quaternion(9)));
SCHEMA(Turn10, quad a, (a, quaternion(10)));
SCHEMA(List, bytes a, a);
SCHEMA(Most30, bytes a, (a, max_size(30)));
SCHEMA(Most31, bytes a, (a, max_size(31)));
SCHEMA(Counted, bytes a, (a, bitflect::count_bits(16)));
SCHEMA(Text, std::string a, (a, utf8));
SCHEMA(Clamped, int a, (a, range(0, 7), clamp));
static_assert(all_differ<native, Int, To6, To7, From1, Bits, Varint, Half, Finite, Fine, Finer, Wider, Radians, Degrees,
                         Normal, Turn9, Turn10, List, Most30, Most31, Counted, Text>());
static_assert(same<To7, Clamped>);

// Presence, defaults and options on the type.
SCHEMA(Omit0, int a = 0, (a, omit_default));
SCHEMA(Omit1, int a = 1, (a, omit_default));
SCHEMA(OmitZero, float a = 0.0F, (a, omit_default));
SCHEMA(OmitMinusZero, float a = -0.0F, (a, omit_default));
SCHEMA(OmitLong, long double a = 1, (a, omit_default));
SCHEMA(OmitEmpty, bytes a, (a, omit_empty));
SCHEMA(Flag, int a, (a, flag));
SCHEMA(Maybe, maybe a, a);
SCHEMA(Inverted, maybe a, (a, bitflect::inverted_flag));
SCHEMA(Always, bool a; int b, a, b);
SCHEMA(Gated, bool a; int b, a, (b, gated_by("a")));
SCHEMA(When, bool a; int b, a, (b, when("a")));
SCHEMA(Unless, bool a; int b, a, (b, unless("a")));
SCHEMA(Echo, bool a; int b, (a, echo), b);
SCHEMA(Inline, bool a; int b, (a, inline_flag), b);
SCHEMA(Before, bool a; int b, a, (b, before_flags));
SCHEMA(Two, bool a; bool b, a, b);
SCHEMA(Copy, int a; int b, a, (b, bitflect::same_as("a")));
struct Reordered : Two {};
BITFLECT_STRUCT((Reordered, bitflect::flag_order("b", "a")), a, b);
struct Wide : Two {};
BITFLECT_STRUCT((Wide, base<Two>, flag_bits(16)));
struct Packed : Two {};
BITFLECT_STRUCT((Packed, base<Two>, bit_packed));
struct Growing : Two {};
BITFLECT_STRUCT((Growing, base<Two>, extensible));
static_assert(
    all_differ<native, Int, Omit0, Omit1, OmitZero, OmitMinusZero, OmitLong, List, OmitEmpty, Flag, Maybe, Inverted,
               Always, Gated, When, Unless, Echo, Inline, Before, Two, Copy, Reordered, Wide, Packed, Growing>());
static_assert(schema_hash<Two, unity::ngo> == schema_hash<Growing, unity::ngo>);

// A default that no reader falls back on is not part of the wire.
SCHEMA(Preset, int a = 9, a);
SCHEMA(PresetBool, bool a = true; bool b, a, b);
static_assert(same<Int, Preset> && same<Two, PresetBool>);

// Names and order.
SCHEMA(Pair, int a; int b, a, b);
SCHEMA(Swapped, int a; int b, b, a);
SCHEMA(Redeclared, int b; int a, a, b);
SCHEMA(Skipping, int a; double cache; int b, a, (cache, skip), b);
struct Derived : Int {
  int b;
};
BITFLECT_STRUCT((Derived, base<Int>), b);
struct Described {
  int a, b;
};
BOOST_DESCRIBE_STRUCT(Described, (), (a, b))
static_assert(!same<Pair, Swapped>);
static_assert(same<Pair, Redeclared> && same<Pair, Skipping> && same<Pair, Derived> && same<Pair, Described>);

struct Plain {
  int a;
  float b;
};
struct PlainRenamed {
  int b;
  float a;
};
struct PlainSwapped {
  float b;
  int a;
};
static_assert(same<Plain, PlainRenamed> && !same<Plain, PlainSwapped>);

// Enumerators.
BOOST_DEFINE_ENUM_CLASS(Colour, red, green, blue)
BOOST_DEFINE_ENUM_CLASS(Paint, red, green, blue)
BOOST_DEFINE_ENUM_CLASS(Shuffled, green, red, blue)
BOOST_DEFINE_ENUM_CLASS(Longer, red, green, blue, black)
enum class Bit : u8 { low = 1, high = 4 };
BOOST_DESCRIBE_ENUM(Bit, low, high)
static_assert(same<Colour, Paint> && all_differ<native, Colour, Shuffled, Longer, Bit, bitflect::flag_set<Bit>>());

// Sets and dialects.
static_assert(all_differ<native, Int, message_set<Int>, message_set<Int, Pair>, message_set<Pair, Int>,
                         message_set<Int, Swapped>, message_set<Int, Pair, Two>>());
static_assert(same<message_set<Int, Pair>, message_set<Preset, Described>>);
static_assert(schema_hash<Int> != schema_hash<Int, unity::ngo> && schema_hash<Int> != schema_hash<Int, unreal::ue4> &&
              schema_hash<Int, unity::ngo> != schema_hash<Int, unreal::ue4>);
static_assert(schema_hash<unreal::hit_result, unreal::ue4> != schema_hash<unreal::hit_result, unreal::ue5>);

// Recursion.
template <class T>
struct Tree {
  T value;
  std::vector<Tree> children;
};
BITFLECT_STRUCT(Tree, value, children);
SCHEMA(IntTree, int value; std::vector<IntTree> children, value, children);
static_assert(same<Tree<int>, IntTree> && !same<Tree<int>, Tree<u8>>);

struct Room;
SCHEMA(Door, std::unique_ptr<Room> next, next);
SCHEMA(Room, std::vector<Door> doors, doors);
SCHEMA(Gate, std::unique_ptr<Gate> next, next);
SCHEMA(Hall, std::vector<Gate> doors, doors);
static_assert(all_differ<native, Door, Room, Gate, Hall>());

// The late members of a long list count.
struct Big {
  u8 BITFLECT_TEST_128(m);
};
BITFLECT_STRUCT(Big, BITFLECT_TEST_128(m));
struct OtherBig {
  u8 BITFLECT_TEST_64(m0), BITFLECT_TEST_32(m10), BITFLECT_TEST_16(m110), BITFLECT_TEST_16(other);
};
BITFLECT_STRUCT(OtherBig, BITFLECT_TEST_64(m0), BITFLECT_TEST_32(m10), BITFLECT_TEST_16(m110), BITFLECT_TEST_16(other));
static_assert(!same<Big, OtherBig>);

// Your own code.
template <unsigned Width>
struct Fixed {
  static constexpr std::size_t max_bits = Width;
  static bool encode(auto& out, const std::uint64_t& value) { return out.write(value, Width); }
  static bool decode(auto& in, std::uint64_t& value) { return in.read(value, Width); }
};
struct AsInt {
  using type = int;
  static int to_wire(const u8& value) { return value; }
  static void from_wire(int wire, u8& value) { value = static_cast<u8>(wire); }
};
SCHEMA(Coded8, std::uint64_t a, (a, with<Fixed<8>>));
SCHEMA(Coded16, std::uint64_t a, (a, with<Fixed<16>>));
SCHEMA(Converted, u8 a, (a, with<AsInt>));
static_assert(!same<Coded8, Coded16> && same<Converted, Int>);

struct Shape {
  virtual ~Shape() = default;
};
struct Disc : Shape {
  int radius = 0;
  BITFLECT_CLASS(Disc, radius);
};
struct Square : Shape {
  int side = 0;
  BITFLECT_CLASS(Square, side);
};
SCHEMA(DiscFirst, std::unique_ptr<Shape> a, (a, one_of<Disc, Square>));
SCHEMA(SquareFirst, std::unique_ptr<Shape> a, (a, one_of<Square, Disc>));
static_assert(!same<DiscFirst, SquareFirst>);

// The engines' codecs.
SCHEMA(String, std::string a, a);
SCHEMA(UnityPacked, int a, (a, unity::packed));
SCHEMA(OneByte, std::string a, (a, unity::one_byte));
SCHEMA(Fixed32, std::string a, (a, unity::fixed_string(32)));
SCHEMA(Fixed64, std::string a, (a, unity::fixed_string(64)));
struct Copied {
  u8 a;
  int b;
};
BITFLECT_STRUCT((Copied, unity::by_memcpy), a, b);
SCHEMA(Uncopied, u8 a; int b, a, b);
static_assert(all_differ<unity::ngo, Int, To7, UnityPacked, String, OneByte, Fixed32, Fixed64, Copied, Uncopied, List,
                         Most31, Colour, bitflect::flag_set<Bit>, std::array<bool, 2>>());

SCHEMA(Below5, unsigned a, (a, unreal::serialize_int(5)));
SCHEMA(Below6, unsigned a, (a, unreal::serialize_int(6)));
SCHEMA(UnrealPacked, unsigned a, (a, unreal::packed));
SCHEMA(Tag, unsigned a, (a, unreal::tag_index(12, 8)));
SCHEMA(Vector, triple a, (a, unreal::plain_vector));
SCHEMA(Vector10, triple a, (a, unreal::packed_vector(10, 24)));
SCHEMA(Vector100, triple a, (a, unreal::packed_vector(100, 24)));
SCHEMA(FixedPoint, triple a, (a, unreal::fixed_point(1, 16)));
SCHEMA(Rotator8, triple a, (a, unreal::compressed_rotator(8)));
SCHEMA(Rotator16, triple a, (a, unreal::compressed_rotator(16)));
SCHEMA(Quat, quad a, (a, unreal::net_quat));
template <class Dialect>
constexpr bool unreal_differs =
    all_differ<Dialect, Below5, Below6, UnrealPacked, Tag, Vector, Vector10, Vector100, FixedPoint, Rotator8, Rotator16,
               Quat, String, List, Most31, Echo, unreal::net_guid, unreal::net_token, unreal::name,
               unreal::rep_movement<>, unreal::cue_parameters<>>();
static_assert(unreal_differs<unreal::ue4> && unreal_differs<unreal::ue5>);

// Its default must be seen on every compiler, although the struct holds a vector.
SCHEMA(Stocked, int a = 5; bytes b, (a, omit_default), b);

// The values come from a separate implementation of the hash.
TEST_CASE("hashes are pinned, because peers of different builds compare them") {
  CHECK(schema_hash<u8> == 0x2dedf996a38353b0U);
  CHECK(schema_hash<Pair> == 0xaffd6dc1a08bbfeaU);
  CHECK(schema_hash<Stocked> == 0xae5f42a8ec7091e5U);
  CHECK(schema_hash<message_set<u8, Pair>> == 0x16064f8d668af9b8U);
}

}  // namespace hash_test
