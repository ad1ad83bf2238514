// Options that contradict each other or their member.
#include <string>

#include <bitflect/bitflect.hpp>

#include "round_trip.hpp"

#if defined(CASE_type_option_on_a_member)  // error: not an option for this place
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, bit_packed));
const bool used = round_trip<Subject>();

#elif defined(CASE_member_option_on_the_type)  // error: not an option for this place
// names: Subject
struct Subject {
  int id;
};
BITFLECT_STRUCT((Subject, omit_default), id);
const bool used = round_trip<Subject>();

#elif defined(CASE_bare_bit_field)  // error: a bit-field's width cannot be seen
// names: "fire"
struct Subject {
  unsigned fire : 1;
};
BITFLECT_STRUCT(Subject, fire);
const bool used = round_trip<Subject>();

#elif defined(CASE_two_rules)  // error: two presence rules
// names: "name"
struct Subject {
  std::string name;
};
BITFLECT_STRUCT(Subject, (name, omit_empty, omit_default));
const bool used = round_trip<Subject>();

#elif defined(CASE_flag_on_a_float)  // error: flag is for an integer or a bool
// names: "amount"
struct Subject {
  float amount;
};
BITFLECT_STRUCT(Subject, (amount, flag));
const bool used = round_trip<Subject>();

#elif defined(CASE_omit_empty_on_a_number)  // error: omit_empty is for a string or a container
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, omit_empty));
const bool used = round_trip<Subject>();

#elif defined(CASE_no_default_object)  // error: omit_default needs a type that can be value-initialised
// names: "id"
struct Subject {
  explicit Subject(int given) : id(given) {}
  int id;
};
BITFLECT_STRUCT(Subject, (id, omit_default));
bool use(Subject& subject) { return round_trip(subject); }

#elif defined(CASE_skip_with_options)  // error: a skipped member takes no other option
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, skip, omit_default));
const bool used = round_trip<Subject>();

#elif defined(CASE_unknown_gate)  // error: no member that is sent has this name
// names: "has_idd"
struct Subject {
  bool has_id;
  int id;
};
BITFLECT_STRUCT(Subject, has_id, (id, gated_by("has_idd")));
const bool used = round_trip<Subject>();

#elif defined(CASE_condition_on_a_skipped_member)  // error: no member that is sent has this name
// names: "alive"
struct Subject {
  bool alive;
  int id;
};
BITFLECT_STRUCT(Subject, (alive, skip), (id, when("alive")));
const bool used = round_trip<Subject>();

#elif defined(CASE_gate_not_bool)  // error: gated_by must name a bool
// names: "id"
struct Subject {
  int count, id;
};
BITFLECT_STRUCT(Subject, count, (id, gated_by("count")));
const bool used = round_trip<Subject>();

#elif defined(CASE_condition_without_flag)  // error: must name a member that has a flag
// names: "id"
struct Subject {
  int count, id;
};
BITFLECT_STRUCT(Subject, count, (id, unless("count")));
const bool used = round_trip<Subject>();

#elif defined(CASE_inline_flag_not_seen)  // error: has not yet seen the flag
// names: "id"
struct Subject {
  int id;
  bool alive;
};
BITFLECT_STRUCT(Subject, (id, when("alive")), (alive, inline_flag));
const bool used = round_trip<Subject>();

#elif defined(CASE_flag_word_not_seen)  // error: has not yet seen the flag
// names: "id"
struct Subject {
  bool alive;
  int id;
};
BITFLECT_STRUCT(Subject, alive, (id, before_flags, when("alive")));
const bool used = round_trip<Subject>();

#elif defined(CASE_circular_conditions)  // error: members depend on each other
// names: "b"
struct Subject {
  bool a, b;
};
BITFLECT_STRUCT(Subject, (a, when("b")), (b, unless("a")));
const bool used = round_trip<Subject>();

#elif defined(CASE_too_many_conditions)  // error: at most 8 of when and unless
// names: "id"
struct Subject {
  bool a;
  int id;
};
BITFLECT_STRUCT(Subject, a,
                (id, when("a"), when("a"), when("a"), when("a"), when("a"), when("a"), when("a"), when("a"),
                 when("a")));
const bool used = round_trip<Subject>();

#elif defined(CASE_inline_without_flag)  // error: needs a member with a flag of its own
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, inline_flag));
const bool used = round_trip<Subject>();

#elif defined(CASE_before_flags_with_flag)  // error: before_flags is for a member without a flag
// names: "alive"
struct Subject {
  bool alive;
};
BITFLECT_STRUCT(Subject, (alive, before_flags));
const bool used = round_trip<Subject>();

#elif defined(CASE_echo_on_a_number)  // error: echo is for a bool
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, echo));
const bool used = round_trip<Subject>();

#elif defined(CASE_too_few_flag_bits)  // error: flag_bits is too small
// names: Subject
struct Subject {
  bool a, b, c;
};
BITFLECT_STRUCT((Subject, flag_bits(2)), a, b, c);
const bool used = round_trip<Subject>();

#elif defined(CASE_option_fits_nothing)  // error: an option fits nothing
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, max_size(3)));
const bool used = round_trip<Subject>();

#elif defined(CASE_range_beyond_the_type)  // error: range(lo, hi) needs whole numbers
// names: "level"
struct Subject {
  unsigned char level;
};
BITFLECT_STRUCT(Subject, (level, range(0, 256)));
const bool used = round_trip<Subject>();

#elif defined(CASE_range_backwards)  // error: range(lo, hi) needs whole numbers
// names: "level"
struct Subject {
  int level;
};
BITFLECT_STRUCT(Subject, (level, range(5, 1)));
const bool used = round_trip<Subject>();
#endif
