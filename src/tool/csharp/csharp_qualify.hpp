// Spells out the names that generated C# takes from libraries, since a game's own `Math` or `System` would hide them.
#pragma once

#include <string>
#include <string_view>

namespace bitflect::tool::csharp {

/// `code` with `Math` as `global::System.Math` and so on, and with `Wire` as `helper_name`. Literals and comments stay.
/// A `scope` hands out none of these names, so they always mean the library's.
std::string with_full_names(std::string_view code, bool is_native, const std::string& helper_name);

}  // namespace bitflect::tool::csharp
