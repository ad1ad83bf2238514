// Members that are forgotten in padding. Only clang finds them at compile time.
#include "round_trip.hpp"
#include "support/forgetful.hpp"

#if defined(CASE_bool_between_members)  // error: the list lacks a member or a base
const bool used = round_trip<forgetful::Player>();

#elif defined(CASE_class_with_a_string_and_a_virtual_function)  // error: the list lacks a member or a base
const bool used = round_trip<forgetful::Effect>();

#elif defined(CASE_bit_field)  // error: the list lacks a member or a base
const bool used = round_trip<forgetful::Flags>();

#elif defined(CASE_struct_at_the_end)  // error: the list lacks a member or a base
const bool used = round_trip<forgetful::Last>();

#elif defined(CASE_abstract_base)  // error: the list lacks a member or a base
const bool used = round_trip<forgetful::Circle>();

#elif defined(CASE_larger_member_of_a_union)  // error: the list lacks a member or a base
const bool used = round_trip<forgetful::Overlay>();
#endif
