// The C# receiver of a world.
#pragma once

#include "csharp_payload.hpp"

namespace bitflect::tool::csharp {

/// It names the member, or is empty if the world can have one.
std::string why_no_receiver(const detail::schema& world);

void write_receiver(const detail::schema& world, type_table& types, payload_writer& payloads, source_text& out);

}  // namespace bitflect::tool::csharp
