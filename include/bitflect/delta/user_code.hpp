// Deltas of values with a codec or conversion of the user's. They travel whole, and where decoding one again could give
// another value than the baseline has, they travel in every delta.
#pragma once

#include <type_traits>
#include <utility>

#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

/// `AlwaysTravels` leaves the baseline alone, as the object that it refers to may be gone.
template <class Codec, bool AlwaysTravels>
struct user_code_delta : whole_delta<Codec> {
  template <class T>
  static bool unchanged(auto& cursor, [[maybe_unused]] const T& base, [[maybe_unused]] const T& value) {
    if constexpr (AlwaysTravels) {
      return cursor.state().finds_shifts;
    } else {
      // A baseline's fingerprint cannot see whether a hook has changed such a value.
      if (cursor.state().open_hooks != 0 && !cursor.state().finds_shifts) return false;
      return whole_delta<Codec>::unchanged(cursor, base, value);
    }
  }
};

/// Nothing shows whether a codec asks for the context, unless it says so.
template <class T, class Codec>
    struct delta<custom_codec<T, Codec>> : user_code_delta < custom_codec<T, Codec>,
    !requires {
  requires !Codec::uses_context;
}>{};

/// A value of this type refers to an object that is kept elsewhere, so its conversion must look that up.
template <class T>
concept reference_like = std::is_pointer_v<T> || pointer_like<T> || requires(const T& weak) { weak.lock(); };

template <class T, class Conversion>
concept ignores_context = requires(T& value, typename Conversion::type wire) {
  Conversion::to_wire(std::as_const(value));
  Conversion::from_wire(std::move(wire), value);
};

template <class T, class Conversion, class Inner>
  requires(!traits_of<converted_codec<T, Conversion, Inner>>.no_user_code)
struct delta<converted_codec<T, Conversion, Inner>>
    : user_code_delta<converted_codec<T, Conversion, Inner>, !ignores_context<T, Conversion> || reference_like<T> ||
                                                                 traits_of<Inner>.writer_decides ||
                                                                 traits_of<Inner>.has_hook> {};

}  // namespace bitflect::detail
