// How a codec describes its wire. One description gives both the schema's hash and its JSON.
#pragma once

namespace bitflect::detail {

// A codec's `describe(sink)` fills in one object, through these members of the sink:
//
//   facts(key, value, ...)     what the wire depends on: bools, numbers and texts. False counts as left out.
//   notes(key, value, ...)     what only a tool needs, and the hash does not see
//   part<Codec>(key)           the object that another codec describes
//   same_as<Codec>()           this object is that codec's
//   begin(key) ... end()       one more object in the list called `key`
//   opaque<Codec, T>(name)     only compiled code can read the value
//   default_of<Member, Blocked>() what an absent member is given; `Blocked` if it has a condition
//   order_of<Codecs...>(types) only the hash has it: the order of those alternatives that have the same wire
//
// A sink with `takes_defaults` also gets the notes that only a default object can tell.
//
// The hash is public and pinned, so a fact that is added later must be one that existing types leave out.

/// Calls `take(key, value)` for each pair of arguments.
template <class Take, class Value, class... Rest>
constexpr void for_each_pair(Take take, const char* key, Value value, Rest... rest) {
  take(key, value);
  if constexpr (sizeof...(Rest) != 0) detail::for_each_pair(take, rest...);
}

}  // namespace bitflect::detail
