// The presence rules.
#pragma once

#include <array>
#include <cstdint>

namespace bitflect::detail {

/// What sets a member's flag. Predicates narrow any of them further.
enum class rule : std::uint8_t {
  always,     ///< No flag.
  skipped,    ///< Local.
  missing,    ///< Not in this version of the dialect: the reader stores the default.
  truth,      ///< A bool, or an integer with `flag`.
  engaged,    ///< An optional-like member that holds a value.
  differs,    ///< `omit_default`
  non_empty,  ///< `omit_empty`
  predicate,  ///< Only `omit_if`, `present_if` or `same_as`.
  gated,      ///< Another member's truth.
};

inline constexpr std::array rule_names{"always",       "skipped",    "missing",   "bool", "optional",
                                       "omit_default", "omit_empty", "predicate", "gated"};

}  // namespace bitflect::detail
