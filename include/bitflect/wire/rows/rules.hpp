// What the options of <bitflect/wire.hpp> say about one row, with the names that they give not yet looked up.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/reflect/value_options.hpp>
#include <bitflect/wire/rows/row.hpp>

namespace bitflect::detail {

// NOLINTBEGIN(modernize-avoid-c-arrays): made from literals, and indexed without a call at compile time

/// The name of another row. An annotation cannot point to a string literal, so it is copied.
struct row_name {
  constexpr row_name() = default;
  template <std::size_t N>
  constexpr row_name(const char (&name)[N]) {  // NOLINT(google-explicit-constructor): a literal is a name
    static_assert(N <= sizeof text, "bitflect: this name is too long for an option of wire.hpp; shorten it");
    for (std::size_t i = 0; i < N; ++i) text[i] = name[i];
  }

  char text[64]{};
  bool is_outer = false;  ///< From `parent`.
};

/// Bits of a word, by the protocol's numbers. With a width of 0, it is instead the value of the member `name`.
struct named_bits {
  row_name name{};  ///< Empty for the last word before the row.
  unsigned first = 0;
  unsigned width = 0;
};

struct named_test {
  row_test::kind use = row_test::kind::when;
  bool is_mask = false;
  std::size_t name_count = 0;
  row_name names[row_test::capacity]{};
  std::size_t value_count = 0;
  std::uint64_t values[row_test::capacity]{};
};

/// A test of a row. `when("name")` and `gated_by` have only their name, and the others have `test`.
struct listed_test {
  row_test::kind use = row_test::kind::when;
  const char* name = "";
  const named_test* test = nullptr;
};

enum class head_role : std::uint8_t { no_head, value, count, selector };

/// It points into the options, which are static. Copies of their names would cost the compiler a noticeable time.
struct row_rules {  // NOLINT(clang-analyzer-optin.performance.Padding): it exists only while compiling
  enum class extent : std::uint8_t { named, rest, whole };

  constexpr void set_kind(row::kind given) {
    is_misused = is_misused || type != row::kind::member;
    type = given;
  }

  constexpr void add_head(head_role given, const named_bits& part) {
    is_misused = is_misused || (role != head_role::no_head && role != given) || head_count == row::most_head_parts;
    role = given;
    if (!is_misused) head[head_count++] = &part;
  }

  constexpr void add_test(const listed_test& test) {
    is_misused = is_misused || test_count == row::most_tests;
    if (!is_misused) tests[test_count++] = test;
  }

  [[nodiscard]] constexpr bool names_parent() const {
    bool found = false;
    for (std::size_t k = 0; k < head_count; ++k) found = found || head[k]->name.is_outer;
    for (std::size_t t = 0; t < test_count; ++t)
      for (std::size_t k = 0; !is_given(tests[t].name) && k < tests[t].test->name_count; ++k)
        found = found || tests[t].test->names[k].is_outer;
    return found;
  }

  row::kind type = row::kind::member;
  bool is_misused = false;
  bool has_bit = false;
  const named_bits* flag = nullptr;     ///< If it `has_bit`.
  head_role role = head_role::no_head;  ///< Of its own head or, for a number, of the head that it holds.
  std::size_t head_count = 0;
  const named_bits* head[row::most_head_parts]{};
  std::size_t test_count = 0;
  listed_test tests[row::most_tests]{};

  unsigned bits = 0;
  unsigned given_bits = 0;  ///< From `bits(n)`.
  bool ignores_reserved = false;
  std::uint64_t continued = 0;  ///< By the protocol's numbers.
  whole_number value{};
  std::size_t text_size = 0;
  const std::uint8_t* text = nullptr;
  unsigned unit = 0;
  unsigned alignment = 0;
  extent covers = extent::named;
  const char* first = "";  ///< The member of a number, or the first that a size covers.
  const char* last = "";
  std::size_t other_value_options = 0;  ///< Those that only a codec takes.
  bool hides_number = false;            ///< The number that arrives may not be the one that was sent.
};

// NOLINTEND(modernize-avoid-c-arrays)

/// The base of an option that gives its struct rows. It has a `declare(row_rules&)`.
struct row_option {
  static constexpr bool needs_rows = true;
  constexpr void apply(member_rules& /*rules*/) const {}
};

template <class Option>
inline constexpr bool is_with_option = false;
template <class Codec>
inline constexpr bool is_with_option<with_option<Codec>> = true;

struct collect_row_rules {
  constexpr row_rules operator()(const auto&... options) const {
    row_rules rules;
    (add(rules, options), ...);
    return rules;
  }

  template <class Option>
  static constexpr void add([[maybe_unused]] row_rules& rules, [[maybe_unused]] const Option& option) {
    if constexpr (requires { option.declare(rules); }) {
      option.declare(rules);
    } else if constexpr (requires { option.wanted; }) {
      rules.add_test({option.wanted ? row_test::kind::when : row_test::kind::unless, option.name.text});
    } else if constexpr (std::is_same_v<Option, bits_option>) {
      rules.given_bits = option.count;
    } else if constexpr (std::is_base_of_v<value_option, Option>) {
      ++rules.other_value_options;
      rules.hides_number = rules.hides_number || std::is_same_v<Option, clamp_option> || is_with_option<Option>;
    }
  }
};

}  // namespace bitflect::detail
