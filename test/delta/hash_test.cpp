// delta_hash tells apart the types whose messages are alike and whose deltas are not.
#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/delta.hpp>

namespace {

struct ticket {
  std::int16_t number = 0;
};

}  // namespace

template <>
struct bitflect::sent_as<ticket> {
  using type = std::int16_t;
  static type to_wire(const ticket& value) { return value.number; }
  static void from_wire(type number, ticket& value) { value.number = number; }
};

namespace {

using bitflect::delta_hash;
using bitflect::schema_hash;

template <class T, int Version = 0>
struct holder {
  T x{};
  bool y = false;
};

using plain = holder<std::int16_t>;
BITFLECT_STRUCT((plain, bit_packed), x, y);

struct renamed {
  std::int16_t x = 0;
  bool y = false;
};
BITFLECT_STRUCT((renamed, bit_packed), x, y);

using moving = holder<int>;
BITFLECT_STRUCT(moving, (x, bits(16)), y);

using converted = holder<ticket>;
BITFLECT_STRUCT((converted, bit_packed), x, y);

using writing = holder<std::int16_t, 1>;
BITFLECT_STRUCT((writing, bit_packed, after_decode([](writing& value) { value.y = false; })), x, y);

using checking = holder<std::int16_t, 2>;
BITFLECT_STRUCT((checking, bit_packed, after_decode([](const checking& value) { return value.x >= 0; })), x, y);

struct shrunk {
  bool y = false;
};
BITFLECT_STRUCT((shrunk, bit_packed), bitflect::retired<std::int16_t>("x"), y);

using maybe = holder<std::optional<int>>;
BITFLECT_STRUCT(maybe, x, y);

using hidden = holder<std::optional<int>, 1>;
BITFLECT_STRUCT(hidden, (x, present_if([](const hidden& value) { return value.y; })), y);

struct tree {
  std::vector<tree> children;
  std::unique_ptr<tree> next;
  std::variant<int, std::string> label;
  std::map<int, float> weights;
  int kind = 3;
};
BITFLECT_STRUCT(tree, children, next, label, weights, (kind, omit_default));

const std::uint64_t hash_before_main = bitflect::detail::delta_hash_now<tree>();

template <class A, class B>
constexpr bool only_deltas_differ = schema_hash<A> == schema_hash<B> && delta_hash<A> != delta_hash<B>;

}  // namespace

TEST_CASE("delta_hash differs where only the deltas do") {
  static_assert(only_deltas_differ<plain, moving>);
  static_assert(only_deltas_differ<plain, converted>);
  static_assert(only_deltas_differ<plain, writing>);
  static_assert(only_deltas_differ<plain, shrunk>);
  static_assert(only_deltas_differ<maybe, hidden>);
  static_assert(only_deltas_differ<std::bitset<9>, std::array<bool, 9>>);
  CHECK(delta_hash<std::vector<plain>> != delta_hash<std::vector<moving>>);
}

TEST_CASE("delta_hash differs where the messages do") { CHECK(delta_hash<std::int16_t> != delta_hash<std::int32_t>); }

TEST_CASE("delta_hash sees neither the name of a type nor a hook that only checks") {
  CHECK(delta_hash<plain> == delta_hash<renamed>);
  CHECK(delta_hash<plain> == delta_hash<checking>);
}

TEST_CASE("the library has delta_hash before main") {
  CHECK(hash_before_main == delta_hash<tree>);
  CHECK(bitflect::detail::delta_hash_now<plain>() == delta_hash<plain>);
}

TEST_CASE("delta_hash is the same on every compiler") { CHECK(delta_hash<tree> == 0x7d0baf50f209ede2U); }
