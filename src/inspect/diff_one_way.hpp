// The changes after which a new program still reads all that an old one wrote.
#pragma once

#include "diff_facts.hpp"

namespace bitflect::detail {

/// The facts in which `now` only accepts more than `old`, with the same bits for each old value.
fact_names widened_facts(const node& old, const node& now, bool is_packed);

/// Whether enumerators that travel by their values have only gained others, in any place.
bool only_gains_values(const node& old, const node& now);

/// Whether a member that was appended to a struct with a flag word is absent wherever its old spare bits are zero.
bool is_absent_in_old(const node& old, const node& now, const member_node& appended);

}  // namespace bitflect::detail
