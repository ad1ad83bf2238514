// The conditions that `when`, `unless`, `needs` and `present_with` take.
#pragma once

#include <cstddef>

#include <bitflect/reflect/flag_set.hpp>
#include <bitflect/wire/rows/rules.hpp>

namespace bitflect {
namespace detail {

struct test_option : row_option {
  constexpr void declare(row_rules& rules) const { rules.add_test({test.use, "", &test}); }
  named_test test;
};

struct row_condition {
  constexpr row_condition(const named_test& given) : test(given) {}  // NOLINT(google-explicit-constructor)
  template <std::size_t N>
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays): a name is a condition
  constexpr row_condition(const char (&name)[N]) : test{.name_count = 1, .names = {name}} {}

  [[nodiscard]] constexpr test_option used_as(row_test::kind use) const {
    test_option option{{}, test};
    option.test.use = use;
    return option;
  }

  /// For `when` and `unless`.
  [[nodiscard]] constexpr test_option as_condition(bool wanted) const {
    return used_as(wanted ? row_test::kind::when : row_test::kind::unless);
  }

  named_test test;
};

/// It is both a condition and a name.
struct parent_name : row_condition {
  constexpr explicit parent_name(const row_name& name) : row_condition(named_test{.name_count = 1, .names = {name}}) {
    test.names[0].is_outer = true;
  }
  constexpr operator row_name() const { return test.names[0]; }  // NOLINT(google-explicit-constructor)
};

}  // namespace detail

namespace option {

/// Names a member of the struct around this one, in a condition, a `count` or a `selector`.
inline constexpr auto parent = [](const detail::row_name& name) { return detail::parent_name(name); };

/// A condition: the flag of at least one of these members is set.
inline constexpr auto any_of = [](const auto&... names) {
  static_assert(sizeof...(names) - 1 < detail::row_test::capacity, "bitflect: any_of takes one to four names");
  return detail::row_condition({.name_count = sizeof...(names), .names = {names...}});
};

/// A condition: an earlier member has one of these values.
inline constexpr auto equals = [](const detail::row_name& name, auto... values) {
  static_assert(sizeof...(values) - 1 < detail::row_test::capacity, "bitflect: equals takes one to four values");
  return detail::row_condition({.name_count = 1,
                                .names = {name},
                                .value_count = sizeof...(values),
                                .values = {detail::whole_number::of(values).bits...}});
};

/// A condition: an earlier member, which is a number or a `flag_set`, has all the bits of `mask`.
inline constexpr auto has_bits = []<class Mask>(const detail::row_name& name, Mask mask) {
  detail::named_test test{.is_mask = true, .name_count = 1, .names = {name}, .value_count = 1};
  if constexpr (detail::is_flag_set<Mask>)
    test.values[0] = mask.bits();
  else
    test.values[0] = detail::whole_number::of(mask).bits;
  return detail::row_condition(test);
};

/// It is an error, in the writer and in the reader, for the member to be set unless the condition holds.
inline constexpr auto needs = [](const detail::row_condition& condition) {
  return condition.used_as(detail::row_test::kind::needs);
};

/// An optional or a bool has no flag of its own, and is present exactly when the condition holds.
inline constexpr auto present_with = [](const detail::row_condition& condition) {
  return condition.used_as(detail::row_test::kind::present_with);
};

}  // namespace option
}  // namespace bitflect
