// Standard bases, templates of any form, time points, half floats, and components that are found by name.
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>
#if __has_include(<expected>)
#include <expected>
#endif

#include <boost/container/small_vector.hpp>
#include <doctest/doctest.h>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>
#include <bitflect/unreal.hpp>

#include "support/wire.hpp"

namespace {

using support::from_hex;
using support::hex_of;
using u8 = std::uint8_t;

/// Decodes `text` and encodes the result.
template <class T>
std::string echo_of(const char* text) {
  const auto got = bitflect::decode<T>(from_hex(text));
  return got ? hex_of(got.value()) : got.error().message();
}

struct Inventory : std::vector<u8> {
  u8 gold = 0;
};
BITFLECT_STRUCT((Inventory, base<std::vector<u8>>), gold);

struct Key : std::variant<u8, std::string> {
  using variant::variant;
};
BITFLECT_STRUCT((Key, base<std::variant<u8, std::string>>));

TEST_CASE("a container or a variant that is a base travels as the first member") {
  CHECK(echo_of<Inventory>("02 0102 32") == "02010232");
  CHECK(echo_of<Key>("01 01 61") == "010161");
  CHECK(support::decode_error<Inventory>("02 01").path() == "Inventory.base");
}

struct Title : std::string {
  u8 rank = 0;
};
BITFLECT_STRUCT((Title, base<std::string>), rank);

TEST_CASE("an engine's dialect does not take a subclass of a string for the string alone") {
  CHECK(hex_of<bitflect::unreal::ue4>(Title{{}, 5}) == "0000000005");
}

struct Route : boost::container::small_vector<u8, 4> {
  using small_vector::small_vector;
};

TEST_CASE("a subclass of a container that adds no member is that container") { CHECK(hex_of(Route{1, 2}) == "020102"); }

template <std::size_t N, class T>
struct ValueFirst {
  T parts[N];
};
BITFLECT_STRUCT(ValueFirst, (parts, varint));

template <int N, class T, bool Fast = false>
struct LikeGlm {
  T part;
};
BITFLECT_STRUCT(LikeGlm, (part, varint));

template <class T, int N = 1, class Policy = void, class Other = void>
struct Alternating {
  T part;
};
BITFLECT_STRUCT(Alternating, (part, varint));

TEST_CASE("a class template may mix types and values in any order") {
  CHECK(hex_of(ValueFirst<2, unsigned>{{1, 2}}) == "0102");
  CHECK(hex_of(LikeGlm<2, unsigned>{1}) + hex_of(LikeGlm<2, unsigned, true>{2}) == "0102");
  CHECK(hex_of(Alternating<unsigned>{1}) + hex_of(Alternating<unsigned, 2, int, int>{2}) == "0102");
}

TEST_CASE("a time point travels as the duration since its epoch") {
  using ticks = std::chrono::duration<std::int16_t, std::milli>;
  using moment = std::chrono::time_point<std::chrono::system_clock, ticks>;
  CHECK(hex_of(moment(ticks(258))) == "0201");
  CHECK(echo_of<moment>("0201") == "0201");
  CHECK(bitflect::schema_hash<moment> == bitflect::schema_hash<ticks>);
}

#if defined(__FLT16_MAX__) && defined(__x86_64__)
TEST_CASE("a _Float16 travels as its own 16 bits") {
  CHECK(hex_of(static_cast<_Float16>(1.5F)) == "003e");
  for (const char* text : {"0100", "ff7b", "00fc", "007e"}) CHECK(echo_of<_Float16>(text) == text);
}
#endif

#if defined(__cpp_lib_expected)
TEST_CASE("an expected travels as a variant of its value and its error") {
  using outcome = std::expected<std::string, u8>;
  CHECK(hex_of(outcome(std::unexpected(u8{3}))) == "0103");
  for (const char* text : {"000161", "0103"}) CHECK(echo_of<outcome>(text) == text);
  for (const char* text : {"00", "0103"}) CHECK(echo_of<std::expected<void, u8>>(text) == text);
  outcome held("a");
  support::bytes change;
  REQUIRE(bitflect::encode_delta(held, outcome("b"), change));
  REQUIRE(bitflect::decode_delta(change, held, held));
  CHECK(held == "b");
  CHECK(bitflect::schema_hash<outcome> == bitflect::schema_hash<std::variant<std::string, u8>>);
}
#endif

struct LastW {
  float x, y, z, w;
};
struct FirstW {
  float w, x, y, z;
};
struct ListedW {
  float W, X, Y, Z;
};
BITFLECT_STRUCT(ListedW, W, X, Y, Z);

template <class Q>
struct Pose {
  Q turn;
};
BITFLECT_STRUCT(Pose, (turn, bitflect::unreal::net_quat));

TEST_CASE("Unreal gets a quaternion's components by their names") {
  using bitflect::unreal::ue4;
  const std::string wire = hex_of<ue4>(Pose<LastW>{{0.6F, 0, 0, 0.8F}});
  CHECK(hex_of<ue4>(Pose<FirstW>{{0.8F, 0.6F, 0, 0}}) == wire);
  CHECK(hex_of<ue4>(Pose<ListedW>{{0.8F, 0.6F, 0, 0}}) == wire);
  CHECK(bitflect::decode<Pose<FirstW>, ue4>(from_hex(wire))->turn.w == doctest::Approx(0.8));
}

}  // namespace
