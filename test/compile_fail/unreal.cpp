// Unreal's options with impossible arguments, or on the wrong type.
#include <bitflect/unreal.hpp>

using namespace bitflect::unreal;

template <class T, auto Option>
struct Subject {
  T amount;
  BITFLECT_CLASS(Subject, (amount, Option));
};

#if defined(CASE_packed_zigzag_unsigned)  // error: an option fits nothing in this member
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<unsigned, packed_zigzag>{});

#elif defined(CASE_serialize_int_of_one)  // error: range(lo, hi) needs whole numbers
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<unsigned, serialize_int(1)>{});

#elif defined(CASE_serialize_int_beyond_the_type)  // error: range(lo, hi) needs whole numbers
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<unsigned char, serialize_int(257)>{});

#elif defined(CASE_tag_index_beyond_the_type)  // error: the bit count is out of bounds
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<unsigned char, tag_index(9)>{});

#elif defined(CASE_packed_vector_too_wide)  // error: the bit count is out of bounds
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<vector, packed_vector(1, 31)>{});

#elif defined(CASE_packed_vector_of_one_float)  // error: an option fits nothing in this member
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<float, net_quantize>{});

#elif defined(CASE_fixed_point_too_fine)  // error: the bit count is out of bounds
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<float, fixed_point(1, 25)>{});

#elif defined(CASE_rotator_of_twelve_bits)  // error: the bit count is out of bounds
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<float, compressed_rotator(12)>{});

#elif defined(CASE_net_quat_of_three)  // error: an option fits nothing in this member
// names: "amount"
const auto used = bitflect::measure<ue4>(Subject<vector, net_quat>{});
#endif
