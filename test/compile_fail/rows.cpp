// Misuses of the options of <bitflect/wire.hpp>.
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/wire.hpp>

#include "round_trip.hpp"

using namespace bitflect::option;

struct Header {
  std::uint8_t kind;
  std::optional<int> first, second;
};

struct Lists {
  std::vector<std::uint8_t> a, b;
};

#if defined(CASE_two_flags_on_one_bit)  // error: this row uses a bit that another has
// names: "second"
BITFLECT_STRUCT(Header, (flags, word(8)), kind, (first, bit(3)), (second, bit(3)));
const bool used = round_trip<Header>();

#elif defined(CASE_number_over_a_flag)  // error: this row uses a bit that another has
// names: "first"
BITFLECT_STRUCT(Header, (flags, word(8)), (kind, bits_at(0, 4)), (first, bit(3)), second);
const bool used = round_trip<Header>();

#elif defined(CASE_bit_outside_the_word)  // error: this row has a bit outside its word
// names: "second"
BITFLECT_STRUCT(Header, (flags, word(8)), kind, (first, bit(7)), second);
const bool used = round_trip<Header>();

#elif defined(CASE_bit_without_a_word)  // error: bit and bits_at need a word earlier in the list
// names: "first"
BITFLECT_STRUCT(Header, kind, (first, bit(1)), (second, bit(2)));
const bool used = round_trip<Header>();

#elif defined(CASE_condition_on_a_later_member)  // error: this row depends on one that the reader has not yet seen
// names: "first"
BITFLECT_STRUCT(Header, (flags, word(8)), (first, when(equals("kind", 1))), kind, second);
const bool used = round_trip<Header>();

#elif defined(CASE_condition_on_a_later_word)  // error: this row depends on one that the reader has not yet seen
// names: "kind"
BITFLECT_STRUCT(Header, (kind, when("first")), (flags, word(8)), first, second);
const bool used = round_trip<Header>();

#elif defined(CASE_equals_on_a_list)  // error: must name an integer, an enum or a bool
// names: "b"
BITFLECT_STRUCT(Lists, a, (b, when(equals("a", 1))));
const bool used = round_trip<Lists>();

#elif defined(CASE_parent_at_the_top)  // error: parent needs a struct around this one
// names: "on"
BITFLECT_STRUCT(Lists, a, (b, when(parent("on"))));
const bool used = round_trip<Lists>();

#elif defined(CASE_word_on_a_member)  // error: these options do not go together on this row
// names: "kind"
BITFLECT_STRUCT(Header, (kind, word(8)), first, second);
const bool used = round_trip<Header>();

#elif defined(CASE_misspelt_member_with_a_bit)  // error: the type has no member of this name
// names: "frist"
BITFLECT_STRUCT(Header, (flags, word(8)), kind, (frist, bit(1)), second);
const bool used = round_trip<Header>();

#elif defined(CASE_constant_too_wide)  // error: the constant does not fit its bits
// names: "version"
BITFLECT_STRUCT(Lists, (version, constant(4), bits(2)), a, b);
const bool used = round_trip<Lists>();

#elif defined(CASE_continued_in_one_part)  // error: continued names one bit in each of its equal parts
BITFLECT_STRUCT(Header, (flags, word(24), continued(6, 7)), kind, first, second);
const bool used = round_trip<Header>();

#elif defined(CASE_size_without_a_form)  // error: a size needs a form
// names: "length"
BITFLECT_STRUCT(Lists, (length, size_of_rest), a, b);
const bool used = round_trip<Lists>();

#elif defined(CASE_member_after_the_rest)  // error: nothing can follow a list that runs to the end
// names: "b"
BITFLECT_STRUCT(Lists, (a, count(to_end)), b);
const bool used = round_trip<Lists>();

#elif defined(CASE_terminator_outside_the_range)  // error: ended_by needs integers whose range holds
// names: "a"
BITFLECT_STRUCT(Lists, (a, count(ended_by(0xf7)), range(0, 127)), b);
const bool used = round_trip<Lists>();

#elif defined(CASE_while_more_without_a_flag)  // error: while_more needs a struct with a more_follows row
// names: "a"
BITFLECT_STRUCT(Lists, (a, count(while_more)), b);
const bool used = round_trip<Lists>();

#elif defined(CASE_too_few_tags)  // error: need a distinct code for each form or alternative
// names: "body"
struct Tagged {
  std::variant<int, float> body;
};
BITFLECT_STRUCT(Tagged, (body, tags(1)));
const bool used = round_trip<Tagged>();

#elif defined(CASE_range_wider_than_its_bits)  // error: the range does not fit the width
// names: "kind"
BITFLECT_STRUCT(Header, (flags, word(8)), (kind, bits_at(0, 2), range(0, 4)), first, second);
const bool used = round_trip<Header>();

#elif defined(CASE_constant_without_a_width)  // error: a constant number needs its width
// names: "version"
BITFLECT_STRUCT(Lists, (version, constant(0x10)), a, b);
const bool used = round_trip<Lists>();

#elif defined(CASE_field_that_runs_to_the_end)  // error: fixed_bytes takes 1 to 65536 bytes
// names: "b"
BITFLECT_STRUCT(Lists, a, (b, count(to_end), fixed_bytes(8)));
const bool used = round_trip<Lists>();

#elif defined(CASE_terminator_in_place_of_a_list)  // error: a struct whose first row is a number or a word
// names: "all"
BITFLECT_STRUCT(Lists, a, b);
struct Table {
  std::vector<Lists> all;
};
BITFLECT_STRUCT(Table, (all, count(ended_by(0))));
const bool used = round_trip<Table>();

#elif defined(CASE_word_in_an_extensible_struct)  // error: in an extensible struct each member travels with its own
// names: "flags"
BITFLECT_STRUCT((Header, extensible), (flags, word(8)), kind, first, second);
const bool used = round_trip<Header>();

#elif defined(CASE_to_end_in_an_extensible_struct)  // error: in an extensible struct each member travels with its own
// names: "b"
BITFLECT_STRUCT((Lists, extensible), a, (b, count(to_end)));
const bool used = round_trip<Lists>();

#elif defined(CASE_size_in_a_delta)  // error: a delta or a snapshot cannot hold a size
// names: "header"
BITFLECT_STRUCT(Header, (length, size_of_rest, bits(8)), kind, first, second);
struct World {
  int tick;
  Header header;
};
BITFLECT_STRUCT(World, tick, header);
std::vector<std::byte> packet;
const auto sent = bitflect::encode_delta(World{}, World{}, packet);

#endif
