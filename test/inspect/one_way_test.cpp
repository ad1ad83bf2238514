// The verdicts of `diff --one-way`, against real decodes of random values.
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/values.hpp>

#include "inspect/diff.hpp"
#include "support/schema.hpp"

namespace {

using namespace support;
using namespace bitflect::option;
using bitflect::detail::diff_direction;
using verdict = bitflect::detail::schema_diff::verdict;

/// One version of a type. The last member shows a reader that has lost its place.
template <class T, auto... Options>
struct holding {
  T value{};
  std::uint8_t last = 0;
  BITFLECT_CLASS(holding, (value, Options...), last);
};

// clang-format off
BOOST_DEFINE_FIXED_ENUM_CLASS(three, std::uint8_t, a, b, c)
BOOST_DEFINE_FIXED_ENUM_CLASS(four, std::uint8_t, a, b, c, d)
BOOST_DEFINE_FIXED_ENUM_CLASS(five, std::uint8_t, a, b, c, d, e)
struct plain { bool a = false; std::uint8_t b = 0; };
struct plain_and_optional { bool a = false; std::uint8_t b = 0; std::optional<int> c; };
struct plain_and_number { bool a = false; std::uint8_t b = 0; std::uint8_t c = 0; };
struct plain_and_inverted { bool a = false; std::uint8_t b = 0; std::optional<int> c; };
struct grows { bool a = false; std::uint8_t b = 0; };
struct has_grown { bool a = false; std::uint8_t b = 9; std::string c; };
struct usual_one { std::uint8_t b = 1; };
struct usual_two { std::uint8_t b = 2; };
struct three_bits { unsigned b : 3 = 0; };
struct two_bits { unsigned b : 2 = 0; };
BITFLECT_STRUCT(plain, a, b);
BITFLECT_STRUCT(plain_and_optional, a, b, c);
BITFLECT_STRUCT(plain_and_number, a, b, c);
BITFLECT_STRUCT(plain_and_inverted, a, b, (c, inverted_flag));
BITFLECT_STRUCT((grows, extensible), a, b);
BITFLECT_STRUCT((has_grown, extensible), a, b, c);
BITFLECT_STRUCT(usual_one, (b, omit_default));
BITFLECT_STRUCT(usual_two, (b, omit_default));
BITFLECT_STRUCT(three_bits, (b, bits(3)));
BITFLECT_STRUCT(two_bits, (b, bits(3)));
// clang-format on

/// All that a test needs of a version, so that each is compiled once.
struct version {
  std::shared_ptr<const bitflect::detail::schema> schema;
  std::string (*random_packet)(std::mt19937& generator);
  std::optional<datum> (*read)(const std::string& digits);
};

/// Absent members are given as their defaults, so that a changed default shows.
template <class T>
datum value_of(const T& value) {
  if constexpr (std::is_same_v<T, usual_one> || std::is_same_v<T, usual_two>)
    return datum::of(value.b);
  else
    return parsed(bitflect::to_json(value));
}

template <class T>
version version_of() {
  return {loaded(bitflect::schema_json<T>()),
          [](std::mt19937& generator) { return hex_of(bitflect::random_value<T>(generator)); },
          [](const std::string& digits) -> std::optional<datum> {
            const auto got = bitflect::decode<T>(from_hex(digits));
            return got ? std::optional(value_of(*got)) : std::nullopt;
          }};
}

/// Whether the members that both have are equal.
bool agree(const datum& old, const datum& now) {
  if (old.type != datum::form::object || now.type != old.type) return old == now;
  return std::ranges::all_of(
      old.items, [&](const datum& item) { return now.find(item.key) == nullptr || agree(item, *now.find(item.key)); });
}

bool reads_all(const version& old, const version& now) {
  std::mt19937 generator(5);
  for (int i = 0; i < 300; ++i) {
    const std::string digits = old.random_packet(generator);
    const std::optional<datum> got = now.read(digits);
    if (!got || !agree(old.read(digits).value_or(datum{}), *got)) return false;
  }
  return true;
}

/// Checks every ordered pair, and gives how many of those that differ are compatible.
template <class... Versions>
int check_pairs() {
  const std::vector<version> versions{version_of<Versions>()...};
  int compatible = 0;
  for (std::size_t i = 0; i < versions.size(); ++i) {
    for (std::size_t j = 0; j < versions.size(); ++j) {
      const auto change = diff_schemas(*versions[i].schema, *versions[j].schema, diff_direction::old_to_new);
      INFO("from version ", i, " to ", j, ": ", change.reasons.empty() ? "" : change.reasons[0]);
      CHECK((change.result != verdict::breaking) == reads_all(versions[i], versions[j]));
      compatible += static_cast<int>(i != j && change.result != verdict::breaking);
    }
  }
  return compatible;
}

TEST_CASE("a wider range, limit or varint is compatible one way, if no bit moves") {
  CHECK(check_pairs<holding<int, range(0, 5)>, holding<int, range(0, 7)>, holding<int, range(1, 7)>,
                    holding<int, range(0, 8)>>() == 1);
  CHECK(check_pairs<holding<std::string, max_size(5)>, holding<std::string, max_size(200)>,
                    holding<std::string, max_size(300)>>() == 1);
  CHECK(check_pairs<holding<std::int32_t, varint>, holding<std::int64_t, varint>, holding<std::uint64_t, varint>>() ==
        1);
  CHECK(check_pairs<three_bits, two_bits>() == 1);
}

TEST_CASE("so is a new enumerator or alternative") {
  CHECK(check_pairs<holding<three>, holding<four>, holding<five>>() == 3);
  CHECK(check_pairs<holding<std::variant<bool, float>>, holding<std::variant<bool, float, std::string>>,
                    holding<std::variant<float, bool>>>() == 1);
}

TEST_CASE("a member can be appended in a spare flag, and removed from the end of an extensible struct") {
  CHECK(check_pairs<holding<plain>, holding<plain_and_optional>, holding<plain_and_number>, holding<plain_and_inverted>,
                    holding<grows>, holding<has_grown>>() == 3);
}

TEST_CASE("another default of a member that can be absent is breaking") {
  CHECK(check_pairs<usual_one, usual_two>() == 0);
}

TEST_CASE("a check can be removed, and not added") {
  const auto checked = loaded(bitflect::schema_json<holding<float, bitflect::finite>>());
  const auto unchecked = loaded(bitflect::schema_json<holding<float>>());
  CHECK(diff_schemas(*checked, *unchecked, diff_direction::old_to_new).result == verdict::compatible);
  CHECK(diff_schemas(*unchecked, *checked, diff_direction::old_to_new).result == verdict::breaking);
  CHECK(diff_schemas(*checked, *unchecked).result == verdict::breaking);
}

}  // namespace
