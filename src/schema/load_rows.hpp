// Loads what <bitflect/wire.hpp> adds to a schema: a declared format, and the rows of a struct.
#pragma once

#include "json_fields.hpp"
#include "schema.hpp"

namespace bitflect::detail {

void load_format(const json_fields& root, schema& to);

/// `to` has its members and its `row_nodes`. It checks the rows as the compiler does, and lists their steps.
void load_rows(const json_fields& from, const wire_format& format, node& to);

}  // namespace bitflect::detail
