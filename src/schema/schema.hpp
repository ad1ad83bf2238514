// A schema that has been checked, as a graph of nodes. docs/formats/schema.md describes its JSON.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <bitflect/core/grid.hpp>
#include <bitflect/plan/format.hpp>
#include <bitflect/plan/step_list.hpp>
#include <bitflect/schema/runtime.hpp>
#include <bitflect/wire/rows/row.hpp>
#include <bitflect/wire/steps/details.hpp>

#include "delta_form.hpp"
#include "kinds.hpp"

namespace bitflect::detail {

inline constexpr const char* schema_format = "bitflect-schema";
inline constexpr unsigned schema_version = 1;

enum class key_order : std::uint8_t { ascending, descending, encoding, own };

struct node;

/// One value's encoding.
struct packed_value {
  /// Shorter ones come first, as `compare_encodings` has it.
  friend auto operator<=>(const packed_value& a, const packed_value& b) {
    return a.bits != b.bits ? a.bits <=> b.bits : a.bytes <=> b.bytes;
  }
  friend bool operator==(const packed_value&, const packed_value&) = default;

  std::vector<std::byte> bytes;
  std::uint64_t bits = 0;
  std::optional<std::uint64_t> head{};  ///< What travels in other rows.
};

/// A member of a struct or of a `memcpy`.
struct member_node : member_placement {
  [[nodiscard]] bool has_flag() const noexcept { return presence != rule::always; }
  [[nodiscard]] bool owns_flag() const noexcept { return has_flag() && presence != rule::gated; }
  [[nodiscard]] bool may_be_absent() const noexcept { return has_flag() || conditions.size() != 0; }
  /// Whether it has a predicate other than Unity's two tests, which are the only ones that can run without its C++.
  [[nodiscard]] bool has_users_predicate() const {
    return std::ranges::any_of(predicates,
                               [](const std::string& test) { return test != "is_zero" && test != "is_near_zero"; });
  }

  std::string name;  ///< A name that a base and a derived class share is "id", then "id#2".
  bool echo = false;
  bool is_time = false;
  bool is_retired = false;
  bool refuses_default = false;  ///< A payload that the writer would have left out is an error.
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
  member_form delta{};
};

/// A flag of a struct.
struct flag_node {
  std::size_t owner = none;  ///< The member that sets it, or `none` for the flag of a test or of `more_follows`.
  step sent_by{};            ///< The step in which it travels, or else the one that sets it.
};

/// What a `row` leaves to its C++ type.
struct row_node {
  std::string name;
  std::size_t member = none;
  const node* number = nullptr;  ///< Of a size, a count or a selector.
};

struct named_value {
  std::string name;
  std::uint64_t value;
};

/// The encoding of one value. Which members count depends on `type`; docs/formats/schema.md lists them for each kind.
struct node {  // NOLINT(clang-analyzer-optin.performance.Padding): its members are grouped by meaning
  [[nodiscard]] const char* kind_name() const noexcept { return kind_row(type).name; }
  [[nodiscard]] bool is(std::same_as<kind> auto... any) const noexcept { return ((type == any) || ...); }
  [[nodiscard]] bool is(std::same_as<family> auto... any) const noexcept {
    return ((kind_row(type).group == any) || ...);
  }

  [[nodiscard]] bool is_whole() const noexcept { return is(family::whole); }
  [[nodiscard]] bool is_real() const noexcept { return is(family::real); }
  [[nodiscard]] bool is_scalar() const noexcept { return is(family::whole, family::real); }
  [[nodiscard]] bool is_numeric() const noexcept { return is(family::whole, family::real, family::vector); }
  /// A whole number that stands for itself, unlike a bool, an enum or an engine's id.
  [[nodiscard]] bool is_integer() const noexcept { return is(kind::integer, kind::range, kind::varint); }
  [[nodiscard]] bool is_check() const noexcept { return is(family::check); }
  [[nodiscard]] bool is_container() const noexcept { return is(family::container); }
  [[nodiscard]] bool is_record() const noexcept { return is(family::record); }
  [[nodiscard]] bool has_parts() const noexcept {
    return is(family::optional, family::container, family::choice, family::record);
  }
  [[nodiscard]] bool is_engine_only() const noexcept { return kind_row(type).is_engine_only; }
  /// Whether a step of flags comes right before a member and counts as a part of it, as an inline flag does.
  [[nodiscard]] bool is_part_of_member(const step& next) const noexcept {
    return next.is_flags() && !next.is_word() && (extensible || !members[next.member].is_leading);
  }
  /// For a step that has them.
  [[nodiscard]] const step_details& details_of(const step& next) const noexcept { return details[next.details]; }
  /// For a step that was made from a row.
  [[nodiscard]] const row_node& row_of(const step& next) const noexcept { return row_nodes[next.row]; }
  /// The name of the member or the row that a flag belongs to.
  [[nodiscard]] const std::string& name_of_flag(std::size_t flag) const noexcept {
    return flags[flag].owner != none ? members[flags[flag].owner].name : row_of(flags[flag].sent_by).name;
  }
  /// Whether it is a list that ends where the first row of an element would have the terminator's value.
  [[nodiscard]] bool ends_at_first_row() const noexcept {
    return count != nullptr && count->type == kind::ending && count->ends_at == list_end::terminator &&
           value->type == kind::structure;
  }
  /// The node whose JSON value this one passes on, or null.
  [[nodiscard]] const node* wrapped() const noexcept {
    if (element_form != nullptr) return list;
    if (type == kind::forms) return alternatives.back();
    return type == kind::placed || type == kind::padded ? value : nullptr;
  }
  [[nodiscard]] const node& unchecked() const noexcept {
    const node* const inner = is_check() ? value : wrapped();
    return inner != nullptr ? inner->unchecked() : *this;
  }

  kind type = kind::boolean;
  const datum* json =
      nullptr;              ///< Its description, which also has facts that no reader needs, such as a tick's length.
  std::string name{};       ///< Of a struct, an enum or an opaque codec.
  unsigned bits = 0;        ///< Also the unit of the padding before a value.
  unsigned first_bits = 0;  ///< Of a tag index.
  unsigned component_bits = 0;  ///< The `max_bits` of a packed vector.
  unsigned unit_bits = 0;       ///< The unit in which an engine's string counts against its limit.
  unsigned padding_after = 0;   ///< Bits after a `memcpy`, or the unit of the padding after a value.
  bool is_signed = false;
  bool is_single = false;  ///< The C++ type is float.
  bool clamps = false;
  bool full_width = false;
  bool marks_low = false;
  bool in_degrees = false;
  bool is_text = false;
  bool repeats = false;
  bool values_in_order = false;  ///< Those of one key travel in the order of their encodings.
  bool keeps_order = false;      ///< Its own order is that of insertion, and so any order can be read.
  bool signed_char = false;      ///< Keys from 128 on come before the others.
  bool is_derived = false;       ///< A choice is a `one_of`, and not a variant.
  bool extensible = false;
  bool twos_complement = false;  ///< A signed varint has no zigzag.
  bool shortest = false;         ///< Only the first form that holds a value is accepted.
  bool ignores_reserved = false;
  key_order order = key_order::own;
  std::uint64_t lo = 0;  ///< Of a range.
  std::uint64_t hi = 0;
  std::uint64_t mask = 0;    ///< Of flags.
  std::uint64_t bound = 0;   ///< The `max` of a `serialize_int` or a fixed-point number.
  std::uint64_t scale = 0;   ///< Of a packed vector.
  std::uint64_t direct = 0;  ///< Of forms: a selector below this is the value itself.
  std::uint64_t terminator = 0;
  std::uint64_t min_bits = 0;  ///< Of an opaque codec.
  std::uint64_t max_bits = 0;
  std::uint64_t limit = unbounded;  ///< Also an array's size.
  std::uint64_t memory = 0;         ///< What an element, or a value that is present, counts against the limit.
  bool has_bounds = false;          ///< The number is an enum that holds only `least` to `most`.
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  grid points{};
  double factor = 1;
  list_end ends_at = list_end::input;
  /// If it `ends_at_first_row`: that row in an aligned and in a bit-packed message, unless it cannot have the value.
  std::array<std::optional<packed_value>, 2> terminator_code{};
  unsigned fixed_bytes = 0;     ///< The size of the field around a padded value, or 0.
  const node* value = nullptr;  ///< Also a container's element.
  const node* key = nullptr;
  const node* count = nullptr;
  const node* selector = nullptr;  ///< Of forms, a choice with codes or an array with a mask.
  std::vector<const node*> alternatives{};
  std::vector<std::uint64_t> codes{};  ///< With a selector: that of each alternative.
  std::vector<named_value> enumerators{};
  std::vector<std::string> components{};  ///< Empty for an array.
  opaque_reader reader = nullptr;
  const node* list = nullptr;                ///< With `each_as_delta`: the plain sequence.
  const delta_form* element_form = nullptr;  ///< With `each_as_delta`, unless the schema is of version 0.2.

  std::vector<member_node> members{};  ///< In list order.
  std::vector<step> steps{};
  std::vector<flag_node> flags{};
  std::vector<std::size_t> flag_order{};  ///< Each flag comes after those that its conditions name.
  std::size_t word_flags = 0;
  std::size_t flag_bits = 0;
  struct_form delta{};

  std::vector<step_details> details{};
  std::size_t state_words = 1;  ///< The size of its flag array.

  // A struct may be described by rows. Its steps are then made from them, and only reports look at them again.
  bool has_rows = false;
  bool has_tied_rows = false;  ///< `ties_rows` holds for one of its steps.
  std::vector<row> rows{};
  std::vector<row_node> row_nodes{};
  std::size_t outer_rows = 0;  ///< How many rows the struct around it must have.
};

/// Its elements are a bit each, and only the run as a whole rounds up to a byte.
inline bool is_bit_run(const node& list) {
  return list.value != nullptr && list.key == nullptr && list.value->type == kind::boolean && list.value->bits == 1;
}

/// Whether a member of a world is a map whose entries travel in slots. An optional map travels with the other members.
inline bool is_entity_map(const member_node& member) {
  return member.value != nullptr && member.value->type == kind::map && member.presence != rule::engaged;
}

/// Moves the bits of `value` that are in `mask` together, or with `spreads` apart again.
inline std::uint64_t move_bits(std::uint64_t value, std::uint64_t mask, bool spreads) {
  std::uint64_t moved = 0;
  for (int packed = 0; mask != 0; mask &= mask - 1, ++packed) {
    const int place = std::countr_zero(mask);
    moved |= (value >> (spreads ? packed : place) & 1U) << (spreads ? place : packed);
  }
  return moved;
}

struct message_node {
  std::string name;
  bool packed = false;
  const node* value = nullptr;
};

struct schema {
  /// Such as "Move in native".
  [[nodiscard]] std::string title() const { return name + " in " + std::string(format != nullptr ? format->name : ""); }

  datum document;
  std::string name;
  const wire_format* format = nullptr;  ///< Null only if there is no message.
  wire_format declared_format;          ///< What `format` points to unless it is built in.
  bool is_set = false;
  std::vector<message_node> messages;
  std::deque<node> nodes;
  const delta_form* delta = nullptr;  ///< Of the one message. Null if the schema does not describe its deltas.
  std::uint64_t delta_hash = 0;
  std::deque<delta_form> forms;
};

/// Gives null and a `problem` that names the place, for a document that is not a sound schema.
std::shared_ptr<const schema> load_schema(description source, std::string& problem);

/// Gives a member its default, from a C++ type or from a file, and turns `given` into what the reader would make of it.
/// Returns the cause if it is not a value of the member's type.
std::string load_default(const schema& source, member_node& member, datum& given);

/// One of the hashes at the top of the document, if it has that one.
std::optional<std::uint64_t> find_hash(const schema& source, const char* key);

/// Loads the forms of deltas that the document describes. They may all be left out, as version 0.2 did.
void load_delta_forms(schema& target, std::string& problem);

/// The first codec that only compiled code can read, or null.
const node* find_opaque(const schema& source);

}  // namespace bitflect::detail
