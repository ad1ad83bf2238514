// Containers, views and derived types that cannot work as they are declared.
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "round_trip.hpp"

template <class T>
struct Subject {
  T member;
};

struct Base {
  virtual ~Base() = default;
  int id = 0;
};
BITFLECT_STRUCT(Base, id);

struct Plain {
  int id;
};

#if defined(CASE_one_of_unrelated_type)  // error: one_of needs a base with a virtual destructor
BITFLECT_STRUCT(Subject, (member, one_of<Base, Plain>));
const bool used = round_trip<Subject<std::unique_ptr<Base>>>();

#elif defined(CASE_codec_after_first_use)  // error: after instantiation
const bool used = round_trip<Plain>();
static_assert(bitflect::max_bytes<Plain> == sizeof(int));
template <>
struct bitflect::codec<Plain> {};

#elif defined(CASE_one_of_repeated_type)  // error: one_of needs a base with a virtual destructor
BITFLECT_STRUCT(Subject, (member, one_of<Base, Base>));
const bool used = round_trip<Subject<std::shared_ptr<Base>>>();

#elif defined(CASE_one_of_without_virtual_destructor)  // error: one_of needs a base with a virtual destructor
BITFLECT_STRUCT(Subject, (member, one_of<Plain>));
const bool used = round_trip<Subject<std::unique_ptr<Plain>>>();

#elif defined(CASE_view_in_packed_message)  // error: only a view of const bytes in a byte-aligned message
BITFLECT_STRUCT((Subject, bit_packed), member);
const bool used = round_trip<Subject<std::string_view>>();

#elif defined(CASE_view_of_wide_elements)  // error: only a view of const bytes in a byte-aligned message
const bool used = round_trip<Subject<std::span<const std::uint32_t>>>();

#elif defined(CASE_utf8_on_wide_string)  // error: fits nothing
BITFLECT_STRUCT(Subject, (member, utf8));
const bool used = round_trip<Subject<std::u16string>>();

#elif defined(CASE_keys_on_vector)  // error: fits nothing
BITFLECT_STRUCT(Subject, (member, keys(varint)));
const bool used = round_trip<Subject<std::vector<int>>>();

#elif defined(CASE_option_into_variant)  // error: fits nothing
BITFLECT_STRUCT(Subject, (member, varint));
const bool used = round_trip<Subject<std::variant<int, long>>>();

#elif defined(CASE_from_wire_returns_a_code)  // error: from_wire must return void, or a bool
struct checked_id {
  using type = int;
  static int to_wire(const Plain& plain) { return plain.id; }
  static int from_wire(int id, Plain& /*plain*/) { return id < 0 ? 22 : 0; }
};
BITFLECT_STRUCT(Subject, (member, with<checked_id>));
const bool used = round_trip<Subject<Plain>>();
#endif
