// The fields of each construct of a delta, worked out from docs/formats/wire-format-delta.md.
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "support/delta.hpp"

namespace {

using namespace support;
using bitflect::errc;
using u8 = std::uint8_t;

struct field {
  std::uint64_t value;
  unsigned width;
};

constexpr field no{0, 1};
constexpr field yes{1, 1};
constexpr field count_0{1, 1};
constexpr field count_1{0b010, 3};
constexpr field count_2{0b110, 3};
constexpr field as_gaps{0, 1};
constexpr field as_mask{1, 2};
constexpr field as_run{3, 2};

bytes packed(std::initializer_list<field> fields) {
  bytes data;
  std::size_t at = 0;
  for (const field& next : fields)
    for (unsigned bit = 0; bit < next.width; ++bit, ++at) {
      data.resize(at / 8 + 1);
      data.back() |= static_cast<std::byte>(next.value >> bit & 1U) << at % 8;
    }
  return data;
}

template <class T>
void check_fields(const T& baseline, const T& value, std::initializer_list<field> fields) {
  std::uint64_t bits = 0;
  for (const field& next : fields) bits += next.width;
  CHECK(hex(delta_of(baseline, value)) == hex(packed(fields)));
  CHECK(checked_delta(baseline, value).bits() == bits);
}

template <class T>
errc refusal(const T& baseline, std::initializer_list<field> fields) {
  T value = T();
  return bitflect::decode_delta(packed(fields), baseline, value).error().code;
}

struct sample {
  bool on = false;
  u8 plain = 0;
  std::optional<u8> maybe{};
  std::variant<u8, bool> choice{};
};

struct rotation {
  float x = 0, y = 0, z = 0, w = 1;
};

struct moving {
  int level = 100;
  int wide = 0;
  rotation facing{};
  std::array<int, 2> pair{};
};
BITFLECT_STRUCT(moving, (level, range(0, 200)), (wide, bits(16)), (facing, quaternion(9)), (pair, range(0, 255)));

struct warm {
  u8 heat = 0;
};
BITFLECT_STRUCT(warm, (heat, omit_if([](u8 value) { return value < 5; })));

using switches = std::array<bool, 100>;

switches set_at(std::initializer_list<std::size_t> places) {
  switches result{};
  for (const std::size_t place : places) result.at(place) = true;
  return result;
}

}  // namespace

TEST_CASE("a struct's delta is a mask, the flags of members that were present, and the changes") {
  check_fields(sample{}, {}, {no});
  check_fields(sample{}, {.on = true}, {yes, {1, 4}});
  check_fields(sample{}, {.maybe = 5}, {yes, {4, 4}, {5, 8}});
  check_fields(sample{.maybe = 5}, {}, {yes, {4, 4}, no});
  check_fields(sample{.maybe = 5}, {.plain = 9, .maybe = 6}, {yes, {6, 4}, yes, {9, 8}, {6, 8}});
}

TEST_CASE("a flag with a predicate travels as it is, and its member says whether it has a baseline") {
  check_fields(warm{0}, {9}, {yes, yes, yes, {1, 1}, no, {9, 8}});
  check_fields(warm{9}, {10}, {yes, yes, yes, {1, 1}, yes, {10, 8}});
  check_fields(warm{9}, {0}, {yes, no, no});
  check_fields(warm{3}, {3}, {yes, no, no});
}

TEST_CASE("an optional says whether it still has a value, and a variant whether its type is another") {
  using maybe = std::optional<u8>;
  check_fields(maybe(), maybe(5), {yes, {5, 8}});
  check_fields(maybe(5), maybe(6), {yes, yes, {6, 8}});
  check_fields(maybe(5), maybe(), {yes, no});
  check_fields(sample{}, {.choice = u8{7}}, {yes, {8, 4}, no, {7, 8}});
  check_fields(sample{}, {.choice = true}, {yes, {8, 4}, yes, {1, 1}, yes});
}

TEST_CASE("a move takes the first row that holds it") {
  // 8 bits start with k = 2, and 16 bits with k = 5.
  check_fields(moving{}, {.level = 99}, {yes, {1, 4}, {1, 1}, {0, 2}});
  check_fields(moving{}, {.level = 105}, {yes, {1, 4}, {0b10, 2}, {9 - 4, 3}});
  check_fields(moving{}, {.level = 200}, {yes, {1, 4}, {0, 3}, {200, 8}});
  check_fields(moving{}, {.wide = 100}, {yes, {2, 4}, {0b100, 3}, {199 - 96, 7}});
  check_fields(moving{.wide = 32767}, {.wide = -32768}, {yes, {2, 4}, {1, 1}, {1, 5}});
}

TEST_CASE("a move widens the rows for the next element") {
  // The mean goes from 8 to 8 - 2 + 6, so k goes from 2 to 3.
  check_fields(moving{}, {.pair = {100, 1}}, {yes, {8, 4}, {0b11, 2}, {0, 3}, {100, 8}, {1, 1}, {1, 3}});
}

TEST_CASE("a quaternion moves by component, unless another one is left out") {
  // One step is 1 / (255 * sqrt(2)). All three have k = 3.
  check_fields(moving{}, {.facing = {0.00277F, 0, 0, 1}}, {yes, {4, 4}, no, yes, {2, 3}, yes, {0, 3}, yes, {0, 3}});
  check_fields(moving{}, {.facing = {1, 0, 0, 0}}, {yes, {4, 4}, yes, {0, 2}, {255, 9}, {255, 9}, {255, 9}});
}

TEST_CASE("after two elements with one mask, a bit says whether the next has it too") {
  struct lamps {
    bool red, green, blue;
  };
  const lamps red{true, false, false};
  check_fields(std::array<lamps, 5>{}, {red, red, red, {false, true, false}, red},
               {yes, {0b11111, 5}, {1, 3}, {1, 3}, yes, no, {2, 3}, {1, 3}});
}

TEST_CASE("positions are gaps, a mask or a run, whichever is the shortest") {
  check_fields(switches{}, set_at({5}), {yes, count_1, as_mask, {0b100000, 6}});
  check_fields(switches{}, set_at({6}), {yes, count_1, as_gaps, {1, 1}, {6, 6}});
  check_fields(switches{}, set_at({3, 40}), {yes, count_2, as_gaps, {1, 1}, {3, 5}, {0b10, 2}, {36 - 32, 5}});
  check_fields(switches{}, set_at({0, 2}), {yes, count_2, as_mask, {0b101, 3}});
  check_fields(switches{}, set_at({70, 71}), {yes, count_2, as_run, {70, 7}});
  switches all{};
  all.fill(true);
  check_fields(switches{}, all, {yes, {0, 6}, {1, 1}, {101 - 64, 6}});
}

TEST_CASE("a container sends what is removed, added and changed, and then the elements") {
  using list = std::vector<u8>;
  check_fields(list{1, 2, 3}, {1, 7, 3}, {yes, no, {0b010, 3}, {7, 8}});
  check_fields(list{1, 2, 3}, {1, 2, 3, 9}, {yes, yes, count_0, count_1, as_run, {3, 2}, {0, 3}, {9, 8}});
  check_fields(list{1, 2}, {}, {yes, yes, count_2, count_0});
  check_fields(std::map<u8, u8>{{1, 10}, {2, 20}}, {{2, 21}, {3, 30}},
               {yes, yes, count_1, as_run, {0, 1}, count_1, as_run, {1, 1}, {1, 1}, {21, 8}, {3, 8}, {30, 8}});
}

TEST_CASE("a delta is refused if it leaves the range, the baseline or the input") {
  using list = std::vector<u8>;
  CHECK(refusal(moving{.level = 200}, {yes, {1, 4}, {1, 1}, {1, 2}}) == errc::out_of_range);
  CHECK(refusal(list{1}, {yes, yes, count_2, count_0}) == errc::out_of_range);
  CHECK(refusal(switches{}, {yes, count_2, as_run, {99, 7}}) == errc::out_of_range);
  CHECK(refusal(switches{}, {yes, count_1, as_gaps, {0b10, 2}, {36, 6}}) == errc::out_of_range);
  CHECK(refusal(list{}, {yes, yes, count_0, {0, 30}, {1, 1}, {0, 30}}) == errc::truncated);
  CHECK(refusal(list{}, {no, {0, 15}}) == errc::trailing_data);
  CHECK(refusal(std::map<u8, u8>{{5, 0}}, {yes, yes, count_0, count_1, as_run, {1, 1}, {0, 1}, {5, 8}, {0, 8}}) ==
        errc::not_canonical);
}
