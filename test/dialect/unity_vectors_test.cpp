// Every kind of value in unity::ngo, against bytes that Unity's own code wrote and read.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <bitflect/unity.hpp>

#include "support/unity.hpp"
#include "support/wire.hpp"

namespace {

using namespace support;
using namespace support::unity_data;
using bitflect::errc;
namespace unity = bitflect::unity;

template <class Underlying>
struct enum_holder {
  enum class type : Underlying {};
};

template <class Underlying>
using enum_of = typename enum_holder<Underlying>::type;

struct item {
  std::uint8_t a;
  std::int32_t b;
  std::int16_t c;
};

struct raw_item {
  item fields;
};
BITFLECT_STRUCT((raw_item, unity::by_memcpy), fields);

/// Holds one value at a time, which follows an 8-byte flag word. One message compiles faster than fifty.
struct any_value {
  std::optional<bool> boolean;
  std::optional<std::uint8_t> u8;
  std::optional<std::int8_t> i8;
  std::optional<std::uint16_t> u16;
  std::optional<std::int16_t> i16;
  std::optional<std::uint32_t> u32;
  std::optional<std::int32_t> i32;
  std::optional<std::uint64_t> u64;
  std::optional<std::int64_t> i64;
  std::optional<char16_t> unit;
  std::optional<float> f32;
  std::optional<double> f64;
  std::optional<enum_of<std::uint8_t>> enum_u8;
  std::optional<enum_of<std::int8_t>> enum_i8;
  std::optional<enum_of<std::uint16_t>> enum_u16;
  std::optional<enum_of<std::int16_t>> enum_i16;
  std::optional<enum_of<std::uint32_t>> enum_u32;
  std::optional<enum_of<std::int32_t>> enum_i32;
  std::optional<enum_of<std::uint64_t>> enum_u64;
  std::optional<enum_of<std::int64_t>> enum_i64;
  std::optional<std::u16string> string16;
  std::optional<std::string> text16;
  std::optional<std::u16string> string8;
  std::optional<std::string> text8;
  std::optional<std::string> fixed;
  std::optional<std::array<float, 2>> floats2;
  std::optional<vector3> floats3;
  std::optional<std::array<float, 4>> floats4;
  std::optional<std::array<std::uint8_t, 4>> color32;
  std::optional<std::array<std::int32_t, 2>> ints2;
  std::optional<std::array<std::int32_t, 3>> ints3;
  std::optional<item> fields;
  std::optional<raw_item> memory;
  std::optional<std::vector<std::uint8_t>> u8s;
  std::optional<std::vector<std::int16_t>> i16s;
  std::optional<std::vector<std::int32_t>> i32s;
  std::optional<std::vector<std::uint64_t>> u64s;
  std::optional<std::vector<bool>> bools;
  std::optional<std::vector<float>> f32s;
  std::optional<std::vector<enum_of<std::uint8_t>>> enums;
  std::optional<std::vector<vector3>> vectors;
  std::optional<std::vector<item>> items;
  std::optional<std::vector<std::u16string>> strings;
  std::optional<std::vector<request>> requests;
  std::optional<std::vector<std::string>> fixeds;
  std::optional<std::uint16_t> packed_u16;
  std::optional<std::int16_t> packed_i16;
  std::optional<std::uint32_t> packed_u32;
  std::optional<std::int32_t> packed_i32;
  std::optional<std::uint64_t> packed_u64;
  std::optional<std::int64_t> packed_i64;
};
BITFLECT_STRUCT(any_value, boolean, u8, i8, u16, i16, u32, i32, u64, i64, unit, f32, f64, enum_u8, enum_i8, enum_u16,
                enum_i16, enum_u32, enum_i32, enum_u64, enum_i64, string16, text16, (string8, unity::one_byte),
                (text8, unity::one_byte), (fixed, unity::fixed_string(64)), floats2, floats3, floats4, color32, ints2,
                ints3, fields, memory, u8s, i16s, i32s, u64s, bools, f32s, enums, vectors, items, strings, requests,
                (fixeds, unity::fixed_string(64)), (packed_u16, unity::packed), (packed_i16, unity::packed),
                (packed_u32, unity::packed), (packed_i32, unity::packed), (packed_u64, unity::packed),
                (packed_i64, unity::packed));

template <class T>
T parse(const json& node) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
    return node.get<T>();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    // This also reads a negative number, modulo 2^64.
    const std::uint64_t bits = std::stoull(node.is_string() ? text_of(node) : node.dump());
    if constexpr (std::is_enum_v<T>)
      return T{static_cast<std::underlying_type_t<T>>(bits)};
    else
      return static_cast<T>(bits);
  } else if constexpr (std::is_same_v<T, float>) {
    return float_from(node);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(std::stoull(text_of(node), nullptr, 16));
  } else if constexpr (std::is_same_v<T, vector3>) {
    return vector_from(node);
  } else if constexpr (std::is_same_v<T, request>) {
    return request_from(node);
  } else if constexpr (std::is_same_v<T, item>) {
    return {parse<std::uint8_t>(node["A"]), parse<std::int32_t>(node["B"]), parse<std::int16_t>(node["C"])};
  } else if constexpr (std::is_same_v<T, raw_item>) {
    return {parse<item>(node)};
  } else {
    T list{};
    if constexpr (requires { list.resize(0); }) list.resize(node.size());
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = parse<typename T::value_type>(node.at(i));
    return list;
  }
}

template <auto Member>
void set(any_value& value, const json& node) {
  value.*Member = parse<typename std::remove_reference_t<decltype(value.*Member)>::value_type>(node);
}

struct kind {
  std::string_view name;
  void (*set)(any_value&, const json&);
};

/// In the order of the flags.
constexpr std::array kinds{
    kind{"bool", set<&any_value::boolean>},
    kind{"u8", set<&any_value::u8>},
    kind{"i8", set<&any_value::i8>},
    kind{"u16", set<&any_value::u16>},
    kind{"i16", set<&any_value::i16>},
    kind{"u32", set<&any_value::u32>},
    kind{"i32", set<&any_value::i32>},
    kind{"u64", set<&any_value::u64>},
    kind{"i64", set<&any_value::i64>},
    kind{"char16", set<&any_value::unit>},
    kind{"f32", set<&any_value::f32>},
    kind{"f64", set<&any_value::f64>},
    kind{"enum<u8>", set<&any_value::enum_u8>},
    kind{"enum<i8>", set<&any_value::enum_i8>},
    kind{"enum<u16>", set<&any_value::enum_u16>},
    kind{"enum<i16>", set<&any_value::enum_i16>},
    kind{"enum<u32>", set<&any_value::enum_u32>},
    kind{"enum<i32>", set<&any_value::enum_i32>},
    kind{"enum<u64>", set<&any_value::enum_u64>},
    kind{"enum<i64>", set<&any_value::enum_i64>},
    kind{"string16", set<&any_value::string16>},
    kind{"string16 as UTF-8", set<&any_value::text16>},
    kind{"string8", set<&any_value::string8>},
    kind{"string8 as UTF-8", set<&any_value::text8>},
    kind{"fixedstring", set<&any_value::fixed>},
    kind{"vector2", set<&any_value::floats2>},
    kind{"vector3", set<&any_value::floats3>},
    kind{"vector4", set<&any_value::floats4>},
    kind{"color32", set<&any_value::color32>},
    kind{"vector2int", set<&any_value::ints2>},
    kind{"vector3int", set<&any_value::ints3>},
    kind{"Item", set<&any_value::fields>},
    kind{"MemcpyItem", set<&any_value::memory>},
    kind{"array<u8>", set<&any_value::u8s>},
    kind{"array<i16>", set<&any_value::i16s>},
    kind{"array<i32>", set<&any_value::i32s>},
    kind{"array<u64>", set<&any_value::u64s>},
    kind{"array<bool>", set<&any_value::bools>},
    kind{"array<f32>", set<&any_value::f32s>},
    kind{"array<enum<u8>>", set<&any_value::enums>},
    kind{"array<vector3>", set<&any_value::vectors>},
    kind{"array<Item>", set<&any_value::items>},
    kind{"array<string16>", set<&any_value::strings>},
    kind{"array<ActionRequestData>", set<&any_value::requests>},
    kind{"array<fixedstring>", set<&any_value::fixeds>},
    kind{"packed<u16>", set<&any_value::packed_u16>},
    kind{"packed<i16>", set<&any_value::packed_i16>},
    kind{"packed<u32>", set<&any_value::packed_u32>},
    kind{"packed<i32>", set<&any_value::packed_i32>},
    kind{"packed<u64>", set<&any_value::packed_u64>},
    kind{"packed<i64>", set<&any_value::packed_i64>},
};

std::size_t flag_for(std::string_view type) {
  if (type == "quaternion" || type == "color") type = "vector4";
  std::size_t flag = 0;
  while (kinds.at(flag).name != type) ++flag;
  return flag;
}

any_value value_of(std::string_view type, const json& node) {
  any_value value;
  kinds.at(flag_for(type)).set(value, node);
  return value;
}

std::string message_of(std::string_view type, const json& entry) {
  bytes word(8);
  word[flag_for(type) / 8] = std::byte{1} << flag_for(type) % 8;
  return hex(word) + text_of(entry["hex"]);
}

/// Different values have different bytes, so writing the decoded value again compares it, NaNs included.
void check_both_ways(std::string_view type, const json& node, const json& entry, any_value& used) {
  const std::string expected = message_of(type, entry);
  CHECK(hex_of<ngo>(value_of(type, node)) == expected);
  REQUIRE(bitflect::decode<ngo>(from_hex(expected), used));
  CHECK(hex_of<ngo>(used) == expected);
}

}  // namespace

TEST_CASE("all of Unity's plain values and packed integers match in both directions") {
  const json all = load_shared("primitives.json");
  if (all.is_null()) return;
  any_value used;
  int matched = 0;
  int corrupted = 0;
  int nulls = 0;
  for (const char* group : {"vectors", "bitpacked"}) {
    for (const json& entry : all[group]) {
      INFO(text_of(entry["name"]));
      const std::string type = text_of(entry["type"]);
      if (entry.contains("write_error")) {
        CHECK(entry["value"].is_null());
        ++nulls;
      } else if (type == "string8" && entry.contains("decoded")) {
        CHECK(encode_error<ngo>(value_of(type, entry["value"])).code == errc::out_of_range);
        check_both_ways(type, entry["decoded"], entry, used);
        ++corrupted;
      } else {
        check_both_ways(type, entry["value"], entry, used);
        if (entry.contains("text")) check_both_ways(type + " as UTF-8", entry["text"], entry, used);
        ++matched;
      }
    }
  }
  MESSAGE(matched, " vectors ran both ways; ", corrupted, " that Unity corrupts are read but not written; ", nulls,
          " are a C# null, which has no bytes");
  CHECK(matched + corrupted + nulls == 169 + 154);
}

TEST_CASE("Unity's reader cases for plain values are errors, but for an enum value with no name") {
  const json all = load_shared("primitives.json");
  if (all.is_null()) return;
  const std::map<errc, std::vector<std::string>> verdicts{
      {errc::none, {"enum_unnamed_value"}},
      {errc::truncated,
       {"string16_short_prefix", "string16_short_body", "string16_count_7fff0000", "string16_count_00100000",
        "packed_u32_", "packed_u32_0b00", "packed_u16_02", "packed_u64_09ff"}},
      {errc::over_limit, {"string16_count_ffffffff"}},
      {errc::invalid_value,
       {"bool_2", "packed_u32_00", "packed_u32_06ffffffffff", "packed_u32_07ffffffffffff", "packed_u16_00",
        "packed_u64_00", "packed_u64_0affffffffffffffffff"}},
      {errc::not_canonical,
       {"packed_u32_0a00", "packed_u32_0501000000", "packed_u16_0600", "packed_u16_030100", "packed_u64_1200"}}};
  std::map<std::string, errc> expected;
  for (const auto& [code, names] : verdicts)
    for (const std::string& name : names) expected[name] = code;

  CHECK(all["reader_cases"].size() == expected.size());
  for (const json& entry : all["reader_cases"]) {
    const std::string name = text_of(entry["name"]);
    const std::string type = text_of(entry["type"]);
    INFO(name);
    any_value value;
    const bitflect::result got = bitflect::decode<ngo>(from_hex(message_of(type, entry)), value);
    CHECK(got.error().code == expected.at(name));
    if (got) CHECK(hex_of<ngo>(value) == hex_of<ngo>(value_of(type, entry["decoded"])));
  }
  MESSAGE(expected.size(), " reader cases ran");
}
