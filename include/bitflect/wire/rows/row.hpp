// A row of a protocol's table: a member, or something on the wire that has no member, such as a word or a constant.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <bitflect/core/bits.hpp>
#include <bitflect/plan/step_list.hpp>

namespace bitflect::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays): indexed without a call at compile time

/// Some bits that another row holds.
struct row_bits {
  enum class kind : std::uint8_t {
    word,      ///< They are part of a word or of a separate count. The writer puts them there.
    value,     ///< They are a member's value, or 0 if it is absent.
    presence,  ///< The bit says whether a member is present, or a bool true.
  };

  friend constexpr bool operator==(const row_bits&, const row_bits&) = default;

  step_index row = 0;
  kind from = kind::word;
  bool is_outer = false;  ///< The row is one of the struct around this one.
  bool is_inverted = false;
  std::uint8_t shift = 0;  ///< From the least significant bit, however the protocol numbers them.
  std::uint8_t width = 0;
};

/// It holds if any operand has one of the values or, where there are none, is not zero.
struct row_test {
  static constexpr std::size_t capacity = 4;
  enum class kind : std::uint8_t { when, unless, needs, present_with };

  friend constexpr bool operator==(const row_test&, const row_test&) = default;

  kind use = kind::when;
  bool is_mask = false;  ///< The operand must instead have all the bits of the one value.
  std::uint8_t operand_count = 0;
  std::uint8_t value_count = 0;
  row_bits operands[capacity]{};
  std::uint64_t values[capacity]{};
  const char* name = "";  ///< Of the first operand, for errors.
};

struct row {
  static constexpr std::size_t most_tests = 8;
  static constexpr std::size_t most_head_parts = 4;
  static constexpr std::size_t most_text = 32;

  enum class kind : std::uint8_t {
    member,
    word,
    constant,
    padding,
    number,  ///< A count or a selector that travels apart from its member.
    size,
    more,  ///< The flag that says that another element of the list follows.
  };

  /// Where the reader learns whether the row is present.
  enum class flag_kind : std::uint8_t {
    no_flag,
    in_word,
    inlined,   ///< A bit of its own, right before the payload.
    selector,  ///< Its selector is not zero.
    shared,    ///< Its `present_with` holds.
  };

  /// A row's *head* is the part of it that travels in other rows: its value, its count or its selector.
  [[nodiscard]] constexpr bool has_head() const { return head_count != 0; }

  [[nodiscard]] constexpr unsigned head_bits() const {
    unsigned total = 0;
    for (std::size_t i = 0; i < head_count; ++i) total += head[i].width;
    return total;
  }

  /// Whether a part of its head is another member's value, which the writer cannot choose.
  [[nodiscard]] constexpr bool has_given_head() const {
    for (std::size_t i = 0; i < head_count; ++i)
      if (head[i].from != row_bits::kind::word) return true;
    return false;
  }

  [[nodiscard]] constexpr bool has_test(row_test::kind use) const {
    for (std::size_t i = 0; i < test_count; ++i)
      if (tests[i].use == use) return true;
    return false;
  }

  /// Whether a condition can leave it out.
  [[nodiscard]] constexpr bool has_conditions() const {
    for (std::size_t i = 0; i < test_count; ++i)
      if (tests[i].use != row_test::kind::needs) return true;
    return false;
  }

  /// The number that the protocol gives to the bit of a word that is `shift` from the least significant, and back.
  [[nodiscard]] constexpr unsigned bit_number(unsigned shift) const { return highest_first ? bits - 1 - shift : shift; }

  friend constexpr bool operator==(const row&, const row&) = default;

  const char* name = "";
  kind type = kind::member;
  rule presence = rule::always;
  flag_kind flag_at = flag_kind::no_flag;
  bool has_child = false;  ///< Its value holds a struct that names a row of this one with `parent`.
  row_bits flag{};
  std::uint8_t head_count = 0;
  row_bits head[most_head_parts]{};  ///< The least significant part first.
  std::uint8_t test_count = 0;
  row_test tests[most_tests]{};

  unsigned bits = 0;              ///< Of a word or a constant.
  bool highest_first = false;     ///< Of a word.
  bool ignores_reserved = false;  ///< Of a word, a constant or padding.
  std::uint64_t continued = 0;    ///< The bits of a word that say that another part of it follows.
  std::uint64_t used = 0;         ///< The bits of a word that are not reserved. `row_checker` works them out.
  std::uint64_t value = 0;        ///< Of a constant that is a number.
  std::uint8_t text_size = 0;
  std::uint8_t text[most_text]{};  ///< Of a constant that is bytes.
  unsigned unit = 1;               ///< In bytes, of a size or of padding.
  step_index first = 0;            ///< The rows that a size covers.
  step_index last = 0;
};

// NOLINTEND(modernize-avoid-c-arrays)

/// How a list without a count ends.
enum class list_end : std::uint8_t {
  input,
  last_element,
  terminator,
  zero,  ///< At a zero or at the end of its `fixed_bytes`, whose padding supplies the zero.
};

// A schema's words for the enumerators.
inline constexpr std::array list_end_names{"input", "last_element", "terminator", "zero"};
inline constexpr std::array row_kind_names{"member", "word", "constant", "padding", "number", "size", "more"};
inline constexpr std::array flag_kind_names{"none", "word", "inline", "selector", "shared"};
inline constexpr std::array row_bits_names{"word", "value", "presence"};
inline constexpr std::array row_test_names{"when", "unless", "needs", "present_with"};

}  // namespace bitflect::detail
