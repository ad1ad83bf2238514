// Deltas of values with a codec or conversion of the user's. They travel whole, and where decoding one again could give
// another value than the baseline has, they travel in every delta.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/delta/difference.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

/// `AlwaysTravels` leaves the baseline alone, as the object that it refers to may be gone.
template <class Codec, bool AlwaysTravels>
struct user_code_delta : whole_delta<Codec> {
  static constexpr bool always_travels = AlwaysTravels;

  static constexpr void describe(auto& sink) {
    sink.facts("change", "whole", "user_code", true, "always", AlwaysTravels);
  }

  template <class T>
  static bool unchanged(auto& cursor, [[maybe_unused]] const T& base, [[maybe_unused]] const T& value) {
    if constexpr (AlwaysTravels) {
      return cursor.state().deltas.finds_shifts;
    } else {
      // A hook may have changed such a value, and a baseline's check leaves it out.
      if (cursor.state().deltas.open_hooks != 0 && !cursor.state().deltas.finds_shifts) return false;
      return whole_delta<Codec>::unchanged(cursor, base, value);
    }
  }
};

template <class Codec>
concept declares_no_context = requires { requires !Codec::uses_context; };

template <class T, class Codec>
struct delta<custom_codec<T, Codec>> : user_code_delta<custom_codec<T, Codec>, !declares_no_context<Codec>> {
  BITFLECT_DETAIL_INLINE static bool unchanged(auto& cursor, const T& base, const T& value) {
    // Any other value may refer to an object, which the codec may look up without a context.
    if constexpr (is_only_numbers<T>() && (declares_no_context<Codec> || !requires { Codec::uses_context; })) {
      // The other end may not rule the context out, so a check cannot cover such a value.
      const bool is_ruled_out = context_use<T, Codec>::is_ruled_out && !cursor.state().deltas.checks_baseline;
      if ((declares_no_context<Codec> || is_ruled_out) && cursor.state().deltas.open_hooks == 0)
        return detail::same_bytes<sizeof(T)>(detail::address_of(base), detail::address_of(value))
                   ? is_accepted(cursor, value)
                   : same_code(cursor, base, value);
    }
    return user_code_delta<custom_codec<T, Codec>, !declares_no_context<Codec>>::unchanged(cursor, base, value);
  }

 private:
  /// The codec is inlined here, so only its checks are left.
  template <class Cursor>
  BITFLECT_DETAIL_INLINE static bool is_accepted(Cursor& cursor, const T& value) {
    call trial = cursor.state().fork();
    counter<packed_mode_of<Cursor>> size(trial);
    return detail::is_success(Codec::encode(size, value)) && !trial.failure.failed();
  }

  template <class Cursor>
  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool same_code(Cursor& cursor, const T& base,
                                                                         const T& value) {
    call trial = cursor.state().fork();
    std::array<std::array<std::byte, 2 * sizeof(T) + 24>, 2> bytes;
    bit_writer<packed_mode_of<Cursor>> first(trial, bytes[0], 0);
    bit_writer<packed_mode_of<Cursor>> second(trial, bytes[1], 0);
    if (!detail::is_success(Codec::encode(first, base)) || !detail::is_success(Codec::encode(second, value)) ||
        trial.failure.failed())
      return custom_codec<T, Codec>::same(cursor, base, value);
    return first.position() == second.position() && first.head().pending == second.head().pending &&
           std::memcmp(bytes[0].data(), bytes[1].data(), detail::narrow<std::size_t>(first.position() / 8)) == 0;
  }
};

/// A value of this type refers to an object that is kept elsewhere, so its conversion must look that up.
template <class T>
concept reference_like = std::is_pointer_v<T> || pointer_like<T> || requires(const T& weak) { weak.lock(); };

template <class T, class Conversion>
concept ignores_context = requires(T& value, typename Conversion::type wire) {
  Conversion::to_wire(std::as_const(value));
  Conversion::from_wire(std::move(wire), value);
};

template <class Codec>
constexpr bool travels_whole() {
  return std::is_base_of_v<whole_delta<Codec>, delta<Codec>> && !has_difference_code<Codec> &&
         !std::is_same_v<Codec, bool_codec<1>> && !is_bitset_codec<Codec>;
}

template <class T, class Conversion, class Inner>
  requires(!traits_of<converted_codec<T, Conversion, Inner>>.no_user_code)
struct delta<converted_codec<T, Conversion, Inner>>
    : user_code_delta<converted_codec<T, Conversion, Inner>, !ignores_context<T, Conversion> || reference_like<T> ||
                                                                 traits_of<Inner>.writer_decides ||
                                                                 traits_of<Inner>.has_hook> {
  static constexpr void describe(auto& sink) {
    delta::user_code_delta::describe(sink);
    // The schema is that of the type that it is sent as.
    sink.departs(!travels_whole<Inner>());
  }
};

}  // namespace bitflect::detail
