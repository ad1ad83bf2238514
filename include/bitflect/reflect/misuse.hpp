// The compile error for each misuse. The compiler prints the member and the type just above the text.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bitflect::detail {

constexpr std::size_t length_of(const char* text) noexcept {
  std::size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

/// A name that is not given is empty, not null: under -fsanitize=undefined, g++ cannot test for null in a constant.
constexpr bool is_given(const char* name) noexcept { return *name != '\0'; }

constexpr bool same_text(const char* a, const char* b) noexcept {
  for (; *a == *b; ++a, ++b)
    if (*a == '\0') return true;
  return false;
}

/// A member's name as a template argument.
template <std::size_t Size>
struct member_name {
  // NOLINTBEGIN(modernize-avoid-c-arrays, google-explicit-constructor): made from a literal, and printed as one
  constexpr member_name(const char (&name)[Size]) : member_name(name, Size - 1) {}
  constexpr member_name(const char* name, std::size_t length) {
    for (std::size_t i = 0; i < length; ++i) text[i] = name[i];
  }
  char text[Size]{};
  // NOLINTEND(modernize-avoid-c-arrays, google-explicit-constructor)
};

enum class problem : std::uint8_t {
  none,
  unsupported_type,
  unannotated_derived,
  unannotated_array,
  too_many_members,
  forgotten_member,
  unlisted_bytes,
  no_such_member,
  overlapping_members,
  unbindable_members,
  misplaced_enum_description,
  duplicate_member,
  not_a_base,
  size_changed,
  misplaced_option,
  bare_bit_field,
  const_member,
  two_rules,
  flag_on_non_integer,
  omit_empty_on_non_container,
  no_default_object,
  skip_with_options,
  unknown_name,
  gate_not_bool,
  condition_without_flag,
  names_retired,
  flag_not_seen,
  circular_conditions,
  too_many_conditions,
  inline_without_flag,
  before_flags_with_flag,
  echo_on_non_bool,
  too_few_flag_bits,
  bad_flag_order,
  bad_usually,
  bad_source,
  option_fits_nothing,
  bad_range,
  bad_width,
  bad_grid,
  bad_type_list,
  from_wire_verdict,
  cannot_view,
  no_such_engine_call,
  needs_engine,
  needs_buffer,
  needs_equality,
  needs_bit_stream,
  not_in_set,
  bad_message_set,
  no_handler,
  unbounded_member,
  member_has_no_flag,
  enum_without_range,
  bad_reserve,
  range_wider_than_bits,
  bad_scale,
  no_word,
  bit_taken,
  bit_outside_word,
  bad_word,
  named_too_late,
  not_a_number,
  no_parent,
  bad_row,
  bad_constant,
  bad_size,
  bad_forms,
  after_rest,
  bad_ending,
  rows_conflict,
  rows_in_extensible,
  rows_in_delta,
  rows_in_world,
  hidden_codec,
  constant_without_width,
  bad_fixed_bytes,
  cannot_copy,
  bad_world,
  bad_entity_map,
  not_an_entity_map,
  cannot_hide,
  bad_visible,
  visible_after_interest,
  bad_key,
  bad_listener,
  entity_reference,
  live_pointer,
  no_snapshot_time,
  delta_elements,
  extensible_delta_elements,
  cannot_make,
};

/// A problem, and the member that has it.
struct fault {
  problem what = problem::none;
  const char* member = "";
};

/// A function, because clang gives up on a class whose assertion fails and then reports every use of it. The deduced
/// return type makes the compiler look inside at once, while it can still say who asked.
template <problem P, member_name Member, class Type>
auto misuse() {
  using enum problem;
  // clang-format off
  static_assert(P != unsupported_type, "bitflect: this type cannot be sent; annotate it with BITFLECT_STRUCT or BITFLECT_CLASS, give it a bitflect::codec, or list the member with skip");
  static_assert(P != unannotated_derived, "bitflect: a derived class needs an annotation of its own that names it and has base<B>; otherwise it would be sliced");
  static_assert(P != unannotated_array, "bitflect: a struct with a C array, a reference or a union member needs BITFLECT_STRUCT");
  static_assert(P != too_many_members, "bitflect: a struct of more than 100 members needs BITFLECT_STRUCT");
  static_assert(P != forgotten_member, "bitflect: the list lacks a member or a base; add it, with skip if it stays local");
  static_assert(P != unlisted_bytes, "bitflect: the list lacks a member or a base, which lies in memory before the place that is named above; add it, with skip if it stays local, or give the type bitflect::partial");
  static_assert(P != no_such_member, "bitflect: the type has no member of this name that the macro can reach; check the spelling, and use BITFLECT_CLASS for a private one");
  static_assert(P != overlapping_members, "bitflect: this member shares its memory with another that is sent, as in a union; use std::variant, or give the type a bitflect::codec");
  static_assert(P != unbindable_members, "bitflect: this struct is packed or has its own get, and its members cannot be found; list them with BITFLECT_STRUCT");
  static_assert(P != misplaced_enum_description, "bitflect: BOOST_DESCRIBE_ENUM has no effect outside the enum's namespace; move it there");
  static_assert(P != duplicate_member, "bitflect: a member is listed twice; remove one");
  static_assert(P != not_a_base, "bitflect: base<B> names a type that is not a base class; name a base");
  static_assert(P != size_changed, "bitflect: the type's size differs from expect_sizeof; list any new member, then update the size");
  static_assert(P != misplaced_option, "bitflect: this is not an option for this place; member options go on members, and type options on the type");
  static_assert(P != bare_bit_field, "bitflect: a bit-field's width cannot be seen; give it flag or range(lo, hi)");
  static_assert(P != const_member, "bitflect: a const member cannot be decoded; drop the const, or list it with skip");
  static_assert(P != two_rules, "bitflect: a member has two presence rules; keep one");
  static_assert(P != flag_on_non_integer, "bitflect: flag is for an integer or a bool; use omit_default or std::optional");
  static_assert(P != omit_empty_on_non_container, "bitflect: omit_empty is for a string or a container that can be cleared; use omit_default");
  static_assert(P != no_default_object, "bitflect: omit_default needs a type that can be value-initialised; add a default constructor, or use omit_if");
  static_assert(P != skip_with_options, "bitflect: a skipped member takes no other option; remove them");
  static_assert(P != unknown_name, "bitflect: no member that is sent has this name; check the spelling");
  static_assert(P != gate_not_bool, "bitflect: gated_by must name a bool, or an integer with flag");
  static_assert(P != names_retired, "bitflect: this member depends on a retired one, whose value is gone, and so could be lost; keep that member in the struct, or retire this one too");
  static_assert(P != condition_without_flag, "bitflect: when and unless must name a member that has a flag");
  static_assert(P != flag_not_seen, "bitflect: the reader has not yet seen the flag that this member depends on; list the member after it");
  static_assert(P != circular_conditions, "bitflect: members depend on each other through when or unless; break the circle");
  static_assert(P != too_many_conditions, "bitflect: a member takes at most 8 of when and unless; nest a struct");
  static_assert(P != inline_without_flag, "bitflect: this option needs a member with a flag of its own; add a presence rule");
  static_assert(P != before_flags_with_flag, "bitflect: before_flags is for a member without a flag; remove it or the presence rule");
  static_assert(P != echo_on_non_bool, "bitflect: echo is for a bool, or an integer with flag");
  static_assert(P != too_few_flag_bits, "bitflect: flag_bits is too small for the type's flags; raise it");
  static_assert(P != bad_flag_order, "bitflect: flag_order takes members of this list that have a flag, each once");
  static_assert(P != bad_usually, "bitflect: usually takes members that have a flag; remove one that always travels");
  static_assert(P != bad_source, "bitflect: same_as needs an earlier member of the same type with no predicate or condition, and then, if anything, a bool that is listed with skip");
  static_assert(P != option_fits_nothing, "bitflect: an option fits nothing in this member, or clashes with another; remove it");
  static_assert(P != bad_range, "bitflect: range(lo, hi) needs whole numbers that the member can hold, with lo <= hi");
  static_assert(P != bad_width, "bitflect: the bit count is out of bounds: bits takes 1 to the type's width, angle 1 to 22 (32 for a double), unit_vector and quaternion 4 to 20, count_bits 1 to 32; for an engine's option, see its page");
  static_assert(P != bad_grid, "bitflect: a quantiser needs lo < hi and a step that is positive and no finer than the member's type can hold; widen the step, or use double");
  static_assert(P != bad_type_list, "bitflect: one_of needs a base with a virtual destructor, and distinct types derived from it that have a default constructor");
  static_assert(P != from_wire_verdict, "bitflect: from_wire must return void, or a bool that is true for a good value; compare an error code with its value for success");
  static_assert(P != cannot_view, "bitflect: only a view of const bytes in a byte-aligned message can be decoded; receive into a string or a vector");
  static_assert(P != no_such_engine_call, "bitflect: the member's type does not have the NetSerialize or operator<< that its option asks for; choose the other route");
  static_assert(P != needs_engine, "bitflect: only the engine's operator<< can send a soft pointer's path; use it in net_serialize, or send the path as a string");
  static_assert(P != needs_buffer, "bitflect: net_serialize cannot send a size, padding or a list that runs to the end, as an archive does not tell its position; send a count instead");
  static_assert(P != needs_equality, "bitflect: omit_default on a type that the engine encodes needs its operator==; add one, or use omit_if");
  static_assert(P != needs_bit_stream, "bitflect: only a bit-packed message can be read from a bit_span; pass its bytes, or add bit_packed");
  static_assert(P != not_in_set, "bitflect: this type is not in the message set; add it to the list");
  static_assert(P != bad_message_set, "bitflect: a message set takes one or more types, each once");
  static_assert(P != no_handler, "bitflect: the handlers cannot be called with this message of the set; add an overload that takes it");
  static_assert(P != unbounded_member, "bitflect: max_bytes needs a bounded type; give this member max_size(n), or use measure");
  static_assert(P != member_has_no_flag, "bitflect: this member has no flag in the flag word");
  static_assert(P != enum_without_range, "bitflect: the values that this enum can hold are unknown; give it an underlying type, BOOST_DESCRIBE_ENUM or range(lo, hi)");
  static_assert(P != bad_reserve, "bitflect: reserve_bits needs at least the bits that the alternatives take today, and at most 32 (for flags, the enum's width)");
  static_assert(P != range_wider_than_bits, "bitflect: the range does not fit the width that bits, bits_at or as gives it; widen one or narrow the other");
  static_assert(P != bad_scale, "bitflect: scale needs a positive factor, and a form for the whole number such as as<std::int16_t>");
  static_assert(P != no_word, "bitflect: bit and bits_at need a word earlier in the list; add a row such as (flags, word(8)), and check the name of the word if you give one");
  static_assert(P != bit_taken, "bitflect: this row uses a bit that another has; give it a free bit, or share a flag with present_with");
  static_assert(P != bit_outside_word, "bitflect: this row has a bit outside its word; check its number, or widen the word");
  static_assert(P != bad_word, "bitflect: a word has 1 to 64 bits, and continued names one bit in each of its equal parts but the last");
  static_assert(P != named_too_late, "bitflect: this row depends on one that the reader has not yet seen; list it after that one");
  static_assert(P != not_a_number, "bitflect: equals, has_bits, count and selector must name an integer, an enum or a bool that has no clamp and no codec");
  static_assert(P != no_parent, "bitflect: parent needs a struct around this one that has a word or a constant, and an earlier member of that name");
  static_assert(P != bad_row, "bitflect: these options do not go together on this row, as with a size in bits_at; docs/existing-protocols.md lists what each takes");
  static_assert(P != bad_constant, "bitflect: the constant does not fit its bits; widen them");
  static_assert(P != bad_size, "bitflect: a size needs a form such as as<std::uint16_t>, and must end at or after its own row and inside any size around it; one of varying width, or with when or unless, must be right before its rows, which may have no padding");
  static_assert(P != bad_forms, "bitflect: choose, escape and tags need a distinct code for each form or alternative that fits the selector, and forms without code of your own");
  static_assert(P != after_rest, "bitflect: nothing can follow a list that runs to the end, as the reader would take it for elements; move the list last, or bound it with size_of");
  static_assert(P != bad_ending, "bitflect: to_end needs elements of a byte or more; ended_by needs integers whose range holds that value, or a struct whose first row is a number or a word that always travels and can hold that value; while_more needs a struct with a more_follows row, which no other place can hold");
  static_assert(P != rows_conflict, "bitflect: a struct with a word cannot have flag_bits or before_flags, and one with the options of wire.hpp cannot have flag_order; place each flag with bit");
  static_assert(P != rows_in_extensible, "bitflect: in an extensible struct each member travels with its own flag and count, so it cannot have a word, a size, padding, more_follows, a count or selector in another row, or a list that runs to the end; move that part into a struct of its own, or remove extensible");
  static_assert(P != rows_in_world, "bitflect: the members of a world travel apart, so its own list can have words, constants, when and unless, but no other option that ties rows together; move these members into a struct of their own");
  static_assert(P != hidden_codec, "bitflect: a model or a snapshot finds the end of this value by its schema, which cannot see inside a codec of yours or each_as_delta; use sent_as, or give the value around it a plain count and selector");
  static_assert(P != constant_without_width, "bitflect: a constant number needs its width; add bits(n), or bit or bits_at if it is in a word");
  static_assert(P != bad_fixed_bytes, "bitflect: fixed_bytes takes 1 to 65536 bytes, and a value that can fit them and does not run to the end; widen the field, or remove count(to_end)");
  static_assert(P != rows_in_delta, "bitflect: a delta or a snapshot cannot hold a size, padding or a list that runs to the end, as those count the bytes of a whole message; give the list a count, use fixed_bytes for padding, or send full messages");
  static_assert(P != cannot_copy, "bitflect: an interest, a predicate or a hook sees a copy of this member, which would lack a part that cannot be copied; make that part copyable, as with shared_ptr in place of unique_ptr, or choose the entities with bitflect::visible");
  static_assert(P != bad_world, "bitflect: the world of a snapshot must be a struct that is not packed and holds no view; make its entities a map in that struct");
  static_assert(P != bad_entity_map, "bitflect: a map of entities cannot be retired, and needs unique keys, no order of insertion, and a flag that no other member uses; to send this map in every packet, put it in a struct");
  static_assert(P != not_an_entity_map, "bitflect: this is not a map of entities; name a map that is a direct member of the world, as in &World::tanks, and that has no for_everyone");
  static_assert(P != cannot_hide, "bitflect: an interest or visible cannot hide what this member holds; make it a map that is a direct member of the world, or give it bitflect::for_everyone");
  static_assert(P != bad_visible, "bitflect: visible takes each map of entities once, as &World::tanks, and after it a range of keys or bitflect::all");
  static_assert(P != visible_after_interest, "bitflect: give write its visible lists before its interest");
  static_assert(P != bad_key, "bitflect: this is not a key of that map; pass a value that converts to its key_type without rounding");
  static_assert(P != bad_listener, "bitflect: a listener needs added(key, entity), changed(key, before, after) and removed(key, entity) for the entities of each map; each may take a map_id first");
  static_assert(P != entity_reference, "bitflect: this member refers to an entity, which a client may not have yet or may lose; send a plain id and look it up where it is used, or declare refers_to_constants = true in the conversion if its table never changes");
  static_assert(P != live_pointer, "bitflect: with a context this member is encoded in write, when what its conversion or codec points to may have changed; hold the value itself, point to const, or declare refers_to_constants = true in that conversion or codec");
  static_assert(P != no_snapshot_time, "bitflect: time_of needs a member of the world that has bitflect::snapshot_time, and that is always sent, with no code that takes the context");
  static_assert(P != delta_elements, "bitflect: each_as_delta needs the native dialect, a list with a count of its own, and elements without a view, a retired member, a size, padding, or a hook that can change them; remove the option");
  static_assert(P != extensible_delta_elements, "bitflect: an element of each_as_delta travels without a length, so it cannot hold an extensible struct; remove extensible there, or remove each_as_delta");
  static_assert(P != cannot_make, "bitflect: random_value cannot make the type that is named above, as a schema cannot see inside its codec; send it with sent_as, or make that value yourself");
  // clang-format on
  return P;
}

/// Raises the compile error for `Source::value`, a `fault` in `Type`, if there is one.
template <class Type, class Source>
constexpr bool diagnose() {
  constexpr fault found = Source::value;
  if constexpr (found.what != problem::none) {
    constexpr std::size_t length = length_of(found.member);
    static_cast<void>(sizeof(misuse<found.what, member_name<length + 1>(found.member, length), Type>()));
  }
  return found.what == problem::none;
}

template <problem What>
struct plain_fault {
  static constexpr fault value{What};
};

/// Raises the compile error where a function that cannot work is instantiated.
template <problem What, class Type>
constexpr bool refuse() {
  return diagnose<Type, plain_fault<What>>();
}

}  // namespace bitflect::detail
