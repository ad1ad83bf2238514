// A struct's steps as Lua tables, for dissector.lua.
#pragma once

#include <string>

#include "lua_table.hpp"
#include "schema/schema.hpp"

namespace bitflect::tool {

/// All but the node of a number or a size. Members, flags and rows are numbered from 1.
lua_table lua_step(const detail::node& parent, const detail::step& next);

}  // namespace bitflect::tool
