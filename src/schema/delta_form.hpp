// The form of a delta, as a schema describes it. docs/formats/wire-format-delta.md has the bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bitflect::detail {

struct node;

enum class change_kind : std::uint8_t { whole, flip, move, checked, optional, choice, members, elements, entries };

inline constexpr std::array change_names{"whole",  "flip",    "move",     "checked", "optional",
                                         "choice", "members", "elements", "entries"};

inline constexpr const char* lacks_delta_forms =
    "the schema does not describe deltas; write it again with bitflect 0.3 or later";

/// How the change of one value travels.
struct delta_form {
  change_kind change = change_kind::whole;
  const node* type = nullptr;
  bool starts_afresh = false;  ///< It shares no history with its neighbours.
  bool has_user_code = false;
  bool always_travels = false;
  bool checks_order = false;  ///< The check of a baseline covers the order of the entries.

  // A move: `head_bits` that stay, and then the fields.
  unsigned head_bits = 0;
  unsigned field_bits = 0;
  unsigned field_count = 1;

  // How a writer looks for a shift in a sequence; see `shift_search`.
  std::size_t proof = 1;
  bool is_linked = false;
  bool weighs = false;

  const delta_form* key = nullptr;
  const delta_form* value = nullptr;
  std::vector<const delta_form*> alternatives{};
};

struct member_form {
  const delta_form* value = nullptr;  ///< Null for a bool.
  bool is_unknown = false;
  bool is_assumed = false;  ///< The reader takes the baseline's member for present.
  bool is_guess_harmless = false;
  bool resends = false;  ///< Its struct counts as changed in every delta.
  bool refuses_change = false;
};

struct struct_form {
  bool is_described = false;
  bool hook_may_write = false;
  bool is_unchecked = false;                 ///< A check does not cover its unknown members.
  bool hides_hook = false;                   ///< An unknown member holds a hook that may write.
  std::vector<std::size_t> unknown_flags{};  ///< In rising order.
  std::vector<std::size_t> masked{};         ///< The members that have a bit in the mask.
};

}  // namespace bitflect::detail
