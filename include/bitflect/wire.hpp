// bitflect for a wire that already exists: dialects of your own, and the options that follow a protocol's table.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/bitflect.hpp>
#include <bitflect/wire/calls.hpp>
#include <bitflect/wire/fixed_bytes.hpp>
#include <bitflect/wire/flag_mask.hpp>
#include <bitflect/wire/forms.hpp>
#include <bitflect/wire/numbers.hpp>
#include <bitflect/wire/open_list.hpp>
#include <bitflect/wire/options.hpp>
#include <bitflect/wire/padding.hpp>
#include <bitflect/wire/rows/plan.hpp>
#include <bitflect/wire/tags.hpp>
// IWYU pragma: end_exports

namespace bitflect {

/// A dialect is a type with a `static constexpr wire_format format`.
using detail::wire_format;

using detail::alignment;
using detail::bit_order;
using detail::count_form;

}  // namespace bitflect

#include <bitflect/core/restore_macros.inc>
