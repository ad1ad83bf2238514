// Misuse of flag_order, usually, same_as, count_bits and bit_span.
#include <string>

#include <bitflect/bitflect.hpp>

#include "round_trip.hpp"

#if defined(CASE_order_of_a_member_without_a_flag)  // error: flag_order takes members of this list
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT((Subject, bitflect::flag_order("id")), id);
const bool used = round_trip<Subject>();

#elif defined(CASE_usually_names_a_member_without_a_flag)  // error: usually takes members that have a flag
// names: "id"
struct Subject {
  int id;
};
BITFLECT_STRUCT((Subject, bitflect::usually("id")), id);
const bool used = round_trip<Subject>();

#elif defined(CASE_order_of_an_unknown_name)  // error: flag_order takes members of this list
// names: "of"
struct Subject {
  bool on;
};
BITFLECT_STRUCT((Subject, bitflect::flag_order("of")), on);
const bool used = round_trip<Subject>();

#elif defined(CASE_order_names_one_twice)  // error: flag_order takes members of this list
// names: "on"
struct Subject {
  bool on;
};
BITFLECT_STRUCT((Subject, bitflect::flag_order("on", "on")), on);
const bool used = round_trip<Subject>();

#elif defined(CASE_source_comes_later)  // error: same_as needs an earlier member
// names: "end"
struct Subject {
  int start, end;
};
BITFLECT_STRUCT(Subject, (end, bitflect::same_as("start")), start);
const bool used = round_trip<Subject>();

#elif defined(CASE_source_of_another_type)  // error: same_as needs an earlier member
// names: "end"
struct Subject {
  int start;
  float end;
};
BITFLECT_STRUCT(Subject, start, (end, bitflect::same_as("start")));
const bool used = round_trip<Subject>();

#elif defined(CASE_source_with_a_condition)  // error: same_as needs an earlier member
// names: "end"
struct Subject {
  bool on;
  int start, end;
};
BITFLECT_STRUCT(Subject, on, (start, when("on")), (end, bitflect::same_as("start")));
const bool used = round_trip<Subject>();

#elif defined(CASE_memory_is_sent)  // error: same_as needs an earlier member
// names: "end"
struct Subject {
  int start, end;
  bool repeats;
};
BITFLECT_STRUCT(Subject, start, (end, bitflect::same_as("start", "repeats")), repeats);
const bool used = round_trip<Subject>();

#elif defined(CASE_count_of_no_bits)  // error: the bit count is out of bounds
// names: "name"
struct Subject {
  std::string name;
};
BITFLECT_STRUCT(Subject, (name, bitflect::count_bits(0)));
const bool used = round_trip<Subject>();

#elif defined(CASE_count_of_33_bits)  // error: the bit count is out of bounds
// names: "name"
struct Subject {
  std::string name;
};
BITFLECT_STRUCT(Subject, (name, bitflect::count_bits(33)));
const bool used = round_trip<Subject>();

#elif defined(CASE_bit_span_of_an_aligned_message)  // error: only a bit-packed message can be read from a bit_span
// names: Subject
struct Subject {
  int id;
};
bool read(const bitflect::bit_span& bits, Subject& value) { return static_cast<bool>(bitflect::decode(bits, value)); }
#endif
