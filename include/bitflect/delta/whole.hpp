// The delta of a value that the options of <bitflect/wire.hpp> tie together: all of it, if it has changed.
#pragma once

#include <memory>

#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

template <sent_whole Codec>
struct delta<Codec> : whole_delta<Codec> {
  /// The reader could not work out again what such a value was sent as, so no check covers it and every delta has it.
  static constexpr bool is_always_sent =
      !traits_of<Codec>.no_user_code || traits_of<Codec>.has_predicate || traits_of<Codec>.has_retired;

  static constexpr void describe(auto& sink) {
    sink.facts("change", "whole", "user_code", is_always_sent, "always", is_always_sent);
  }

  template <class T>
  static bool unchanged(auto& cursor, [[maybe_unused]] const T& base, [[maybe_unused]] const T& value) {
    if constexpr (is_always_sent)
      return cursor.state().deltas.finds_shifts;
    else
      return detail::same_encoding<Codec>(cursor, base, value);
  }

  /// Only its wire says which of its members travel, and how they are rounded.
  template <class In, class T>
  static bool keep(In& in, const T& base, T& to) {
    if constexpr (!is_always_sent) {
      if (const scratch_encoding<Codec> bits(in, base); bits.is_valid()) {
        word_padding padding;
        In scratch_input(in.state(), padding.pad(bits.bytes()), 0, bits.bits());
        return Codec::decode(scratch_input, to);
      }
    }
    return std::addressof(to) == std::addressof(base) || detail::assign_value<Codec>(in, to, base);
  }
};

}  // namespace bitflect::detail
