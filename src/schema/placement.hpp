// The options that give a member its place on the wire: loading them, making steps of them, and showing them.
#pragma once

#include <cstddef>
#include <string>

#include "json_fields.hpp"
#include "schema.hpp"

namespace bitflect::detail {

rule load_presence(const json_fields& from);

/// `to` has its presence rule. `count` is the number of members in the struct.
void load_placement(const json_fields& from, std::size_t count, member_placement& to);

/// Checks that the members are as sound as `step_builder` needs them, and then fills in the flags and the steps.
void build_steps(const json_fields& from, node& to, bool highest_first);

/// Such as "omit_default, when alive". row_text.hpp has the same for a struct with rows.
std::string presence_text(const node& parent, const member_node& member);

}  // namespace bitflect::detail
