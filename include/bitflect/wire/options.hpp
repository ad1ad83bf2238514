// The options that lay a struct out as a protocol's table does. docs/existing-protocols.md has an example of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/wire/conditions.hpp>
#include <bitflect/wire/rows/rules.hpp>

namespace bitflect {
namespace detail {

/// The base of an option whose entry in the list needs no member.
struct row_maker : row_option {
  static constexpr bool makes_row = true;
};

struct word_option : row_maker {
  constexpr void declare(row_rules& rules) const {
    rules.set_kind(row::kind::word);
    rules.bits = bits;
  }
  unsigned bits;
};

struct continued_option : row_option {
  constexpr void declare(row_rules& rules) const { rules.continued = bits; }
  std::uint64_t bits;
};

struct constant_option : row_maker {
  constexpr void declare(row_rules& rules) const {
    rules.set_kind(row::kind::constant);
    rules.value = value;
    rules.bits = bits;
    rules.text_size = text_size;
    rules.text = text;
  }
  whole_number value{};
  unsigned bits = 0;
  std::size_t text_size = 0;
  std::uint8_t text[row::most_text]{};  // NOLINT(modernize-avoid-c-arrays): as in `row`
};

struct number_row_option : row_maker {
  constexpr void declare(row_rules& rules) const {
    rules.set_kind(row::kind::number);
    rules.role = role;
    rules.first = member.text;
  }
  head_role role;
  row_name member;
};

struct size_option : row_maker {
  constexpr void declare(row_rules& rules) const {
    rules.set_kind(row::kind::size);
    rules.covers = covers;
    rules.first = first.text;
    rules.last = is_given(last.text) ? last.text : first.text;
  }
  row_rules::extent covers;
  row_name first{};
  row_name last{};
};

struct unit_option : row_option {
  constexpr void declare(row_rules& rules) const { rules.unit = bytes; }
  unsigned bytes;
};

struct more_option : row_maker {
  static constexpr void declare(row_rules& rules) { rules.set_kind(row::kind::more); }
};

struct bit_option : row_option {
  constexpr void declare(row_rules& rules) const {
    rules.is_misused = rules.is_misused || rules.has_bit;
    rules.has_bit = true;
    rules.flag = &place;
  }
  named_bits place;
};

/// A member's value, count or selector travels in other rows.
struct head_option : row_option {
  constexpr void apply(member_rules& rules) const { rules.has_width = rules.has_width || role == head_role::value; }
  constexpr void declare(row_rules& rules) const {
    for (std::size_t k = 0; k < count; ++k) rules.add_head(role, parts[k]);
  }
  head_role role;
  std::size_t count;
  named_bits parts[row::most_head_parts]{};  // NOLINT(modernize-avoid-c-arrays): as in `row`
};

/// A value option that also gives its struct rows.
struct row_value_option : value_option {
  static constexpr bool needs_rows = true;
};

struct ignore_reserved_option : row_value_option {
  static constexpr void declare(row_rules& rules) { rules.ignores_reserved = true; }
};

struct align_option : row_value_option {
  static constexpr bool makes_row = true;
  constexpr void declare(row_rules& rules) const { rules.alignment = unit; }
  unsigned unit = 0;
};

struct pad_to_option : row_value_option {
  unsigned unit = 0;
};

struct list_end_option : row_value_option {
  list_end how;
  whole_number terminator{};
};

constexpr named_bits head_part(const bit_option& bit) { return bit.place; }
constexpr named_bits head_part(const head_option& bits) { return bits.parts[0]; }
constexpr named_bits head_part(const row_name& member) { return {member}; }

template <class T>
concept is_head_part = requires(const T& argument) { detail::head_part(argument); };

/// `count` and `selector` take either the places where the number travels, or value options that give it a form.
template <head_role Role, aim Aim>
struct head_maker {
  template <class... Arguments>
  constexpr auto operator()(const Arguments&... arguments) const {
    if constexpr ((std::is_base_of_v<value_option, Arguments> && ...)) {
      return aimed_option<Aim, Arguments...>{{}, detail::make_pack(arguments...)};
    } else {
      static_assert((is_head_part<Arguments> && ...) && sizeof...(arguments) <= row::most_head_parts,
                    "bitflect: count and selector take either value options, or up to four of bit, bits_at and names");
      return head_option{{}, Role, sizeof...(arguments), {detail::head_part(arguments)...}};
    }
  }

  constexpr list_end_option operator()(const list_end_option& ending) const
    requires(Role == head_role::count)
  {
    return ending;
  }
};

struct bit_maker {
  constexpr bit_option operator()(unsigned number) const { return {{}, {{}, number, 1}}; }
  constexpr bit_option operator()(const row_name& word, unsigned number) const { return {{}, {word, number, 1}}; }
};

struct bits_at_maker {
  constexpr head_option operator()(unsigned first, unsigned width) const { return (*this)({}, first, width); }
  constexpr head_option operator()(const row_name& word, unsigned first, unsigned width) const {
    return {{}, head_role::value, 1, {{word, width != 0 ? first : 64, greater(width, 1U)}}};
  }
};

}  // namespace detail

namespace option {

// ---- Rows that have no member

/// A flag word of `width` bits. The flags of the rows after it take its bits in turn, unless they say `bit`.
inline constexpr auto word = [](unsigned width) { return detail::word_option{{}, width}; };

/// On a word: it travels in equal parts, and each of these bits says that the next part follows.
inline constexpr auto continued = [](auto... numbers) {
  const auto mask = [](unsigned number) { return number < 64 ? std::uint64_t{1} << number : unbounded; };
  return detail::continued_option{{}, (mask(static_cast<unsigned>(numbers)) | ...)};
};

/// A number, whose width `bits`, `bit` or `bits_at` gives, or the bytes of a string literal.
inline constexpr auto constant = []<class T>(const T& value) {
  detail::constant_option option;
  if constexpr (std::is_array_v<T>) {
    static_assert(sizeof(T) - 2 < detail::row::most_text, "bitflect: a constant's text has 1 to 32 bytes");
    for (; option.text_size + 1 < sizeof(T); ++option.text_size)
      option.text[option.text_size] = static_cast<std::uint8_t>(value[option.text_size]);
  } else {
    option.value = detail::whole_number::of(value);
    // A literal such as 0x10 is an int whatever width the protocol gives it. A narrower type has been chosen.
    if (sizeof(T) < sizeof(int)) option.bits = 8 * sizeof(T);
  }
  return option;
};

/// The reader accepts any value in a word's unused bits, in a constant or in padding. The writer is not affected.
inline constexpr detail::ignore_reserved_option ignore_reserved;

/// The count of a later member travels here.
inline constexpr auto count_of = [](const detail::row_name& member) {
  return detail::number_row_option{{}, detail::head_role::count, member};
};
/// The selector of a later member travels here.
inline constexpr auto selector_of = [](const detail::row_name& member) {
  return detail::number_row_option{{}, detail::head_role::selector, member};
};

/// The bytes that the rows from `first` to `last` take. It also bounds the reader.
inline constexpr auto size_of = [](const detail::row_name& first, const detail::row_name& last = {}) {
  return detail::size_option{{}, detail::row_rules::extent::named, first, last};
};
/// The same for all later rows.
inline constexpr detail::size_option size_of_rest{{}, detail::row_rules::extent::rest};
/// The same for all rows of the struct, this one included.
inline constexpr detail::size_option size_of_all{{}, detail::row_rules::extent::whole};
/// On a size: it counts groups of so many bytes.
inline constexpr auto in_units_of = [](unsigned bytes) { return detail::unit_option{{}, bytes}; };

/// In an element of a list with `count(while_more)`: the flag that says that another element follows.
inline constexpr detail::more_option more_follows;

// ---- Places

/// The member's flag is this bit of the last word, or with `bit("name", n)` of another.
inline constexpr detail::bit_maker bit;
/// The member's value travels in `width` bits of a word, from bit `first` on.
inline constexpr detail::bits_at_maker bits_at;

/// Where a container's count travels, or its form, or how a list without a count ends.
inline constexpr detail::head_maker<detail::head_role::count, detail::aim::count> count;
/// Where the number travels that says which alternative, form or elements follow, or its form.
inline constexpr detail::head_maker<detail::head_role::selector, detail::aim::selector> selector;

/// For `count`: the list runs to the end of the input, or of the size around it.
inline constexpr detail::list_end_option to_end{{}, detail::list_end::input};
/// For `count`: the list ends with the element whose `more_follows` is clear.
inline constexpr detail::list_end_option while_more{{}, detail::list_end::last_element};
/// For `count`: the list ends with this number, which is not an element. For structs it stands in for the first row.
inline constexpr auto ended_by = [](auto terminator) {
  return detail::list_end_option{{}, detail::list_end::terminator, detail::whole_number::of(terminator)};
};

/// Zeros come before the value, until the message has a multiple of `bytes` bytes. With no member, it is just those.
inline constexpr auto align = [](unsigned bytes) { return detail::align_option{{}, bytes}; };
/// The same after the value. For a field of one width at any offset, use `fixed_bytes`.
inline constexpr auto pad_to = [](unsigned bytes) { return detail::pad_to_option{{}, bytes}; };

}  // namespace option
}  // namespace bitflect
