// Counts the bits of a plain delta from a schema, by the rules of docs/wire-format-delta.md.
#pragma once

#include "member_bits.hpp"

namespace bitflect::tool {

/// Adds to each member's `plain`. The values are as `decode_packet` gives them. The count is an estimate where the
/// compiled writer knows more: for a sequence whose elements shift, for wide strings, nested optionals and `bits` of 8,
/// 16 or 32, and for a predicate, a hook or a conversion.
void count_plain_delta(const detail::schema& source, const detail::datum& baseline, const detail::datum& value,
                       member_bits& root);

}  // namespace bitflect::tool
