// Encodings with impossible arguments, or that clash.
#include <array>
#include <system_error>
#include <variant>

#include <bitflect/bitflect.hpp>

#include "round_trip.hpp"

#if defined(CASE_no_bits)  // error: the bit count is out of bounds
// names: "amount"
struct Subject {
  int amount;
};
BITFLECT_STRUCT(Subject, (amount, bits(0)));
const bool used = round_trip<Subject>();

#elif defined(CASE_bits_beyond_the_type)  // error: the bit count is out of bounds
// names: "amount"
struct Subject {
  unsigned char amount;
};
BITFLECT_STRUCT(Subject, (amount, bits(9)));
const bool used = round_trip<Subject>();

#elif defined(CASE_angle_too_fine)  // error: the bit count is out of bounds
// names: "amount"
struct Subject {
  float amount;
};
BITFLECT_STRUCT(Subject, (amount, angle(23)));
const bool used = round_trip<Subject>();

#elif defined(CASE_quaternion_too_coarse)  // error: the bit count is out of bounds
// names: "amount"
struct Subject {
  std::array<float, 4> amount;
};
BITFLECT_STRUCT(Subject, (amount, quaternion(3)));
const bool used = round_trip<Subject>();

#elif defined(CASE_grid_backwards)  // error: a quantiser needs lo < hi
// names: "amount"
struct Subject {
  float amount;
};
BITFLECT_STRUCT(Subject, (amount, quantize(1, -1, 0.1)));
const bool used = round_trip<Subject>();

#elif defined(CASE_step_too_fine)  // error: a quantiser needs lo < hi
// names: "amount"
struct Subject {
  float amount;
};
BITFLECT_STRUCT(Subject, (amount, quantize(-1000, 1000, 1e-6)));
const bool used = round_trip<Subject>();

#elif defined(CASE_one_bit_across_zero)  // error: a quantiser needs lo < hi
// names: "amount"
struct Subject {
  double amount;
};
BITFLECT_STRUCT(Subject, (amount, quantize_bits(-1, 1, 1)));
const bool used = round_trip<Subject>();

#elif defined(CASE_two_integer_encodings)  // error: clashes with another
// names: "amount"
struct Subject {
  int amount;
};
BITFLECT_STRUCT(Subject, (amount, varint, bits(4)));
const bool used = round_trip<Subject>();

#elif defined(CASE_two_float_encodings)  // error: clashes with another
// names: "amount"
struct Subject {
  float amount;
};
BITFLECT_STRUCT(Subject, (amount, half, quantize(0, 1, 0.1)));
const bool used = round_trip<Subject>();

#elif defined(CASE_clamp_without_ends)  // error: clashes with another
// names: "amount"
struct Subject {
  float amount;
};
BITFLECT_STRUCT(Subject, (amount, angle(8), clamp));
const bool used = round_trip<Subject>();

#elif defined(CASE_enum_of_unknown_range)  // error: the values that this enum can hold are unknown
// names: "amount"
enum Magic { magic = 0x46464952 };
struct Subject {
  Magic amount;
};
BITFLECT_STRUCT(Subject, amount);
const bool used = round_trip<Subject>();

#elif defined(CASE_too_few_bits_reserved)  // error: reserve_bits needs at least
// names: "amount"
struct Subject {
  std::variant<int, float, bool> amount;
};
BITFLECT_STRUCT(Subject, (amount, bitflect::reserve_bits(1)));
const bool used = round_trip<Subject>();

#elif defined(CASE_hook_returns_a_number)  // error: could mean success or failure
struct Subject {
  int amount;
};
BITFLECT_STRUCT((Subject, after_decode([](const Subject& self) { return self.amount > 9 ? 22 : 0; })), amount);
const bool used = round_trip<Subject>();

#elif defined(CASE_predicate_returns_an_error_code)  // error: a predicate must answer yes or no
struct Subject {
  int amount;
};
BITFLECT_STRUCT(Subject, (amount, omit_if([](int) { return std::error_code(); })));
const bool used = round_trip<Subject>();
#endif
