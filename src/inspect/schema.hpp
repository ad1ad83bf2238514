// A schema that has been checked, as a graph of nodes. docs/schema.md describes its JSON.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/core/grid.hpp>
#include <bitflect/inspect/runtime.hpp>
#include <bitflect/plan/layout.hpp>

namespace bitflect::detail {

inline constexpr const char* schema_format = "bitflect-schema";
inline constexpr unsigned schema_version = 1;

// clang-format off
enum class kind : std::uint8_t {
  boolean, integer, range, varint, enumeration, flags, unity_packed, serialize_int, tag_index, net_guid,  // whole numbers
  floating, half, quantize, angle, fixed_point, rotator_angle,                                            // reals
  unit_vector, quaternion, packed_vector, net_quat,                                                       // vectors
  finite, utf8, enumerator,                                                                               // checks
  net_token, unity_string, fstring, opaque,
  optional, array, list, set, map, choice, memcpy, structure,
};

inline constexpr std::array kind_names{
  "bool", "integer", "range", "varint", "enum", "flags", "unity_packed", "serialize_int", "tag_index", "net_guid",
  "float", "half", "quantize", "angle", "fixed_point", "rotator_angle",
  "unit_vector", "quaternion", "packed_vector", "net_quat",
  "finite", "utf8", "enumerator",
  "net_token", "unity_string", "fstring", "opaque",
  "optional", "array", "list", "set", "map", "choice", "memcpy", "struct",
};
// clang-format on

enum class key_order : std::uint8_t { ascending, descending, encoding, own };

struct node;

/// Stands for the flag word among the steps.
inline constexpr std::size_t word_step = none;

/// One value's encoding.
struct packed_value {
  /// Shorter ones first, as `compare_encodings` has it.
  friend auto operator<=>(const packed_value& a, const packed_value& b) {
    return a.bits != b.bits ? a.bits <=> b.bits : a.bytes <=> b.bytes;
  }
  friend bool operator==(const packed_value&, const packed_value&) = default;

  std::vector<std::byte> bytes;
  std::uint64_t bits = 0;
};

struct flag_test {
  std::size_t flag;
  bool wanted;
};

struct member_node {
  [[nodiscard]] bool has_flag() const noexcept { return presence != rule::always; }
  [[nodiscard]] bool is_allowed(const std::vector<bool>& flags) const noexcept;
  [[nodiscard]] bool travels(const std::vector<bool>& flags) const noexcept {
    return is_allowed(flags) && (!has_flag() || flags[flag]);
  }

  std::string name;  ///< A name that a base and a derived class share is "id", then "id#2".
  rule presence = rule::always;
  std::size_t flag = none;
  bool before_flags = false;
  bool is_inline = false;
  bool is_leading = false;
  bool inverted = false;
  bool echo = false;
  bool refuses_default = false;  ///< A payload that the writer would have left out is an error.
  std::vector<flag_test> conditions;
  std::size_t same_as = none;
  std::vector<std::string> predicates;  ///< "is_zero", "is_near_zero", or empty for one of the user's.
  const node* value = nullptr;          ///< Null for a bool.
  std::optional<datum> default_value;   ///< Of the payload. None if it is empty, false or needs the user's code.
  /// In an aligned and in a bit-packed message. None if the member's encoding cannot hold the default.
  std::array<std::optional<packed_value>, 2> default_code;
  std::string default_text;  ///< From `to_json_lines`.
  bool is_copied = false;    ///< Another member checks its copy of this one.
  bool checks_copy = false;  ///< Its `same_as` is sent in another way, and so may fail this member's checks.
  std::uint64_t memory = 0;  ///< What a payload counts against the limit on decoded data.
  std::optional<std::pair<datum, datum>> field_range;  ///< What a bit-field can hold.
  unsigned padding = 0;                                ///< Bits before it, in a `memcpy`.
};

struct named_value {
  std::string name;
  std::uint64_t value;
};

struct node {
  [[nodiscard]] bool is_check() const noexcept { return type >= kind::finite && type <= kind::enumerator; }
  [[nodiscard]] const node& unchecked() const noexcept { return is_check() ? value->unchecked() : *this; }

  kind type = kind::boolean;
  std::string name{};  ///< Of a struct, an enum or an opaque codec.
  unsigned bits = 0;
  /// `first_bits` of a tag index, `max_bits` of a packed vector, `limit_unit` of an engine's string, and the padding
  /// after a `memcpy`.
  unsigned extra_bits = 0;
  bool is_signed = false;
  bool is_single = false;  ///< The C++ type is float.
  bool clamps = false;
  bool full_width = false;
  bool marks_low = false;
  bool in_degrees = false;
  bool is_text = false;
  bool repeats = false;
  bool values_in_order = false;  ///< Those of one key travel in the order of their encodings.
  bool signed_char = false;      ///< Keys from 128 on come before the others.
  bool extensible = false;
  key_order order = key_order::own;
  std::uint64_t lo = 0;             ///< Also an opaque codec's `min_bits`.
  std::uint64_t hi = 0;             ///< Also `max_bits`, `max`, `mask` and `scale`.
  std::uint64_t limit = unbounded;  ///< Also an array's size.
  std::uint64_t memory = 0;         ///< What an element, or a value that is present, counts against the limit.
  bool has_bounds = false;          ///< The number is an enum that holds only `least` to `most`.
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  grid points{};
  const node* value = nullptr;  ///< Also a container's element.
  const node* key = nullptr;
  const node* count = nullptr;
  std::vector<const node*> alternatives{};
  std::vector<named_value> enumerators{};
  std::vector<std::string> components{};  ///< Empty for an array.
  opaque_reader reader = nullptr;

  std::vector<member_node> members{};  ///< In list order.
  std::vector<std::size_t> steps{};    ///< The members in wire order, with `word_step` for the flag word.
  std::vector<std::size_t> owners{};   ///< By flag: the member that sets it.
  std::size_t word_flags = 0;
  std::size_t flag_bits = 0;
};

struct message_node {
  std::string name;
  bool packed = false;
  const node* value = nullptr;
};

struct schema {
  [[nodiscard]] bool is_native() const noexcept { return dialect == "native"; }

  datum document;
  std::string name;
  std::string dialect;  ///< "native", "unity::ngo" or "unreal".
  unsigned bool_bits = 1;
  bool is_set = false;
  std::vector<message_node> messages;
  std::deque<node> nodes;
};

/// Gives null and a `problem` that names the place, for a document that is not a sound schema.
std::shared_ptr<const schema> load_schema(description source, std::string& problem);

/// Gives a member its default, from a C++ type or from a file, and turns `given` into what the reader would make of it.
/// Returns the cause if it is not a value of the member's type.
std::string load_default(const schema& source, member_node& member, datum& given);

/// The first codec that only compiled code can read, or null.
const node* find_opaque(const schema& source);

/// Such as "range(0, 100)" or "list of uint16, at most 31".
std::string encoding_text(const node& type);
/// Such as "omit_default, when alive".
std::string presence_text(const node& parent, const member_node& member);

}  // namespace bitflect::detail
