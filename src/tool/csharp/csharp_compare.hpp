// The methods that compare two values of a C# struct.
#pragma once

#include "csharp_text.hpp"
#include "csharp_types.hpp"

namespace bitflect::tool::csharp {

/// Inside the struct: those for equality and, if it is a key, for order.
void write_comparisons(const named_type& type, const type_table& types, source_text& out);

}  // namespace bitflect::tool::csharp
