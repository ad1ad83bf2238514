// Writes one C# struct: its fields, and the method that follows its steps.
#pragma once

#include "csharp_payload.hpp"
#include "csharp_types.hpp"

namespace bitflect::tool::csharp {

/// It leaves the struct open, for the methods that only a message has.
void open_struct(const named_type& type, type_table& types, payload_writer& payloads, source_text& out);

/// For a world, inside its struct: the method `readGlobals`, which leaves the maps alone.
void write_globals_reader(const named_type& type, type_table& types, payload_writer& payloads, source_text& out);

}  // namespace bitflect::tool::csharp
