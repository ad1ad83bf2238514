// The kinds of node in a schema, each with its name and its family.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace bitflect::detail {

// clang-format off
enum class kind : std::uint8_t {
  boolean, integer, range, varint, enumeration, flags, unity_packed, serialize_int, tag_index, net_guid,
  floating, half, quantize, angle, fixed_point, rotator_angle, unit_vector, quaternion, packed_vector, net_quat,
  finite, utf8, enumerator, net_token, unity_string, fstring, opaque, ending, scaled, placed, padded, forms,
  optional, array, list, set, map, choice, memcpy, structure,
};
// clang-format on

enum class family : std::uint8_t {
  whole,
  real,
  vector,
  check,         ///< It limits the value inside it, and adds no bits.
  engine_value,  ///< An engine's string or token.
  user_code,
  form,  ///< A way to send a count or a value, from <bitflect/wire.hpp>.
  optional,
  container,
  choice,
  record,
};

struct kind_facts {
  kind type;
  const char* name;  ///< In a schema's JSON.
  family group;
  bool is_engine_only = false;
};

inline constexpr auto kinds = std::to_array<kind_facts>({
    {kind::boolean, "bool", family::whole},
    {kind::integer, "integer", family::whole},
    {kind::range, "range", family::whole},
    {kind::varint, "varint", family::whole},
    {kind::enumeration, "enum", family::whole},
    {kind::flags, "flags", family::whole},
    {kind::unity_packed, "unity_packed", family::whole, true},
    {kind::serialize_int, "serialize_int", family::whole, true},
    {kind::tag_index, "tag_index", family::whole, true},
    {kind::net_guid, "net_guid", family::whole, true},
    {kind::floating, "float", family::real},
    {kind::half, "half", family::real},
    {kind::quantize, "quantize", family::real},
    {kind::angle, "angle", family::real},
    {kind::fixed_point, "fixed_point", family::real, true},
    {kind::rotator_angle, "rotator_angle", family::real, true},
    {kind::unit_vector, "unit_vector", family::vector},
    {kind::quaternion, "quaternion", family::vector},
    {kind::packed_vector, "packed_vector", family::vector, true},
    {kind::net_quat, "net_quat", family::vector, true},
    {kind::finite, "finite", family::check},
    {kind::utf8, "utf8", family::check},
    {kind::enumerator, "enumerator", family::check},
    {kind::net_token, "net_token", family::engine_value, true},
    {kind::unity_string, "unity_string", family::engine_value, true},
    {kind::fstring, "fstring", family::engine_value, true},
    {kind::opaque, "opaque", family::user_code},
    {kind::ending, "ending", family::form},
    {kind::scaled, "scaled", family::form},
    {kind::placed, "placed", family::form},
    {kind::padded, "padded", family::form},
    {kind::forms, "forms", family::form},
    {kind::optional, "optional", family::optional},
    {kind::array, "array", family::container},
    {kind::list, "list", family::container},
    {kind::set, "set", family::container},
    {kind::map, "map", family::container},
    {kind::choice, "choice", family::choice},
    {kind::memcpy, "memcpy", family::record},
    {kind::structure, "struct", family::record},
});

/// The names, in the order of `kind`.
inline constexpr auto kind_names = [] {
  std::array<const char*, kinds.size()> names{};
  for (const kind_facts& next : kinds) names[static_cast<std::size_t>(next.type)] = next.name;
  return names;
}();

static_assert([] {
  for (std::size_t i = 0; i < kinds.size(); ++i)
    if (static_cast<std::size_t>(kinds[i].type) != i) return false;
  return true;
}());

constexpr const kind_facts& kind_row(kind type) noexcept { return kinds[static_cast<std::size_t>(type)]; }

}  // namespace bitflect::detail
