// One small struct for each option of <bitflect/wire.hpp>, so that tests can try each with each feature.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include <bitflect/wire.hpp>

namespace combinations {

using namespace bitflect::option;
using u8 = std::uint8_t;

struct item {
  u8 code = 0;
  std::optional<u8> extra;
};
BITFLECT_STRUCT(item, code, (extra, inline_flag));

struct child {
  std::optional<u8> extra;
};
BITFLECT_STRUCT(child, (extra, when(parent("on")), inline_flag));

using two_kinds = std::variant<u8, std::int16_t>;
using three_optionals = std::array<std::optional<u8>, 3>;

/// `name` has the given rows between `on` and `last`.
#define BITFLECT_TEST_OPTION(name, type, ...) \
  struct name {                               \
    u8 kind = 0;                              \
    bool on = false;                          \
    type x{};                                 \
    std::optional<u8> last;                   \
  };                                          \
  BITFLECT_STRUCT(name, __VA_ARGS__, last)

/// The same, with an extensible twin whose name has `extensible_` in front.
#define BITFLECT_TEST_EXTENSIBLE_OPTION(name, type, ...)   \
  BITFLECT_TEST_OPTION(name, type, kind, on, __VA_ARGS__); \
  struct extensible_##name {                               \
    u8 kind = 0;                                           \
    bool on = false;                                       \
    type x{};                                              \
    std::optional<u8> last;                                \
  };                                                       \
  BITFLECT_STRUCT((extensible_##name, extensible), kind, on, __VA_ARGS__, last)

// clang-format off
BITFLECT_TEST_EXTENSIBLE_OPTION(by_value, std::optional<std::int16_t>, (x, when(equals("kind", 2, 3)), unless("on")));
BITFLECT_TEST_EXTENSIBLE_OPTION(by_mask, float, (mark, constant("ok"), when(any_of("on"))), (x, when(has_bits("kind", 6)), scale(8), bits(16)));
BITFLECT_TEST_EXTENSIBLE_OPTION(number_forms, std::vector<int>, (x, count(escape(3, bits(8))), choose(bits(8), plain_varint)));
BITFLECT_TEST_EXTENSIBLE_OPTION(fixed_text, std::string, (x, fixed_bytes(5), utf8));
BITFLECT_TEST_EXTENSIBLE_OPTION(tagged, two_kinds, (x, tags(4, 9), selector(bits(8))));
BITFLECT_TEST_EXTENSIBLE_OPTION(ended_text, std::string, (x, count(ended_by(0))));
BITFLECT_TEST_EXTENSIBLE_OPTION(ended_items, std::vector<item>, (x, count(ended_by(255))));
BITFLECT_TEST_EXTENSIBLE_OPTION(shared, std::optional<u8>, (x, present_with("on")));
BITFLECT_TEST_EXTENSIBLE_OPTION(with_parent, std::vector<child>, (x, count(bits(8))));
BITFLECT_TEST_OPTION(sparse_word, std::optional<u8>, (flags, word(16)), (version, constant(2), bits_at(4, 2)), kind, (on, bit(1), inverted_flag), (x, bit(9)));
BITFLECT_TEST_OPTION(in_word, three_optionals, (flags, word(16), continued(7)), (kind, bits_at(8, 8)), (on, bit(0)), (x, flag_mask, selector(bits_at(1, 3))));
BITFLECT_TEST_OPTION(counted_apart, std::string, (n, count_of("x"), varint), kind, on, x);
BITFLECT_TEST_OPTION(sized, std::string, kind, on, (n, size_of("x"), bits(8)), (x, count(to_end), max_size(99)), (gap, align(4)));
// clang-format on

/// Generated C# sends these.
using for_csharp = boost::mp11::mp_list<by_value, by_mask, number_forms, fixed_text, tagged, ended_text, sparse_word>;
/// It refuses these by name.
using not_for_csharp = boost::mp11::mp_list<ended_items, shared, with_parent, in_word, counted_apart, sized>;
/// test/compile_fail/rows.cpp has the refusals of deltas and of extensible structs.
using for_deltas = boost::mp11::mp_remove<boost::mp11::mp_append<for_csharp, not_for_csharp>, sized>;
using extensible_twins = boost::mp11::mp_list<extensible_by_value, extensible_by_mask, extensible_number_forms,
                                              extensible_fixed_text, extensible_tagged, extensible_ended_text,
                                              extensible_ended_items, extensible_shared, extensible_with_parent>;

/// All of a list as the members of one struct, which takes less time to compile than each as a message.
template <class List>
using together = boost::mp11::mp_rename<List, std::tuple>;

}  // namespace combinations
