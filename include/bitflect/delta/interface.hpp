// What a delta of a codec is, and the one for a value that travels whole when it changes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/container/refill.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/bitset.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/delta/bulk.hpp>
#include <bitflect/delta/kept_memory.hpp>

namespace bitflect::detail {

// `delta<Codec>` has:
//
//   unchanged(cursor, base, value)   whether `value` can be encoded, and `keep` would give what its encoding gives
//   encode(out, base, value, hints)  for a value that is not unchanged
//   decode(in, base, to, hints)
//   keep(in, base, to)              gives `to` what encoding and decoding `base` would; see `copy_from_baseline`
//   hint_count()                     how many `hints` it keeps
//   describe(sink)                   its form; see form.hpp
//
// `to` may be `base`. The reader's `base` may be the writer's own or a decoded copy, which has been rounded and has
// lost its local members, so nothing may depend on the difference. Nor may it depend on a member that does not travel.

/// What the last few values of one member of a container's elements were like. It starts at zero.
using hint = std::uint64_t;

template <class Codec>
struct delta;

template <class Codec>
struct hints_for {
  std::array<hint, delta<Codec>::hint_count() + 1> items{};
};

template <class Codec, class In, class T>
BITFLECT_DETAIL_INLINE bool copy_from_baseline(In& in, const T& base, T& to) {
  const auto copy = [&]() BITFLECT_DETAIL_INLINE_LAMBDA {
    return std::addressof(to) == std::addressof(base) ? detail::charge_kept<Codec>(in, base, true)
                                                      : detail::assign_value<Codec>(in, to, base);
  };
  if constexpr (traits_of<Codec>.exact && traits_of<Codec>.is_simple() && !requires { Codec::checks_type; })
    return copy();
  else if constexpr (may_be_trusted<Codec> && has_members<Codec> && traits_of<Codec>.memory == 0 &&
                     traits_of<Codec>.hints.leaves > 4)
    return in.state().options.trusts_baseline ? copy() : delta<Codec>::keep(in, base, to);
  else
    return delta<Codec>::keep(in, base, to);
}

/// Copies a container that is about to be rebuilt in place. The copy is not part of the result, so it does not count
/// against the limit, and no hook sees it.
template <class Codec, class T>
bool make_scratch_copy(auto& in, const T& base, T& copy) {
  const bool ran_hooks = std::exchange(in.state().deltas.runs_hooks, false);
  const bool ok = detail::without_charge(in, [&] { return detail::copy_from_baseline<Codec>(in, base, copy); });
  in.state().deltas.runs_hooks = ran_hooks;
  return ok;
}

/// A change that shares no hints with its neighbours.
template <class Codec, class T>
bool encode_change(auto& out, const T& base, const T& value) {
  return delta<Codec>::encode(out, base, value, hints_for<Codec>{}.items.data());
}

template <class Codec, class T>
bool decode_change(auto& in, const T& base, T& to) {
  return delta<Codec>::decode(in, base, to, hints_for<Codec>{}.items.data());
}

BITFLECT_DETAIL_INLINE bool expect_baseline(auto& in, bool fits) {
  return in.expect(fits, errc::invalid_value, "the delta is of another baseline");
}

template <class Codec, class Cursor, class T>
BITFLECT_DETAIL_INLINE bool is_encodable([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const T& value) {
  if constexpr (traits_of<Codec>.hints.copyable_as_bytes || std::is_base_of_v<by_encoding<Codec>, Codec>) {
    return true;  // It has no checks, or `same` has made them.
  } else if constexpr (fits_a_word<Codec>) {
    std::uint64_t code = 0;
    return detail::encode_word<Codec>(value, code);
  } else {
    auto state = cursor.state().fork();
    counter<packed_mode_of<Cursor>> trial(state);
    return Codec::encode(trial, value);
  }
}

/// Gives `to` the value of a code.
template <class Codec, class T>
BITFLECT_DETAIL_INLINE bool decode_word(std::uint64_t code, T& to) {
  word_reader in{{.is_strict = true}, code};
  return Codec::decode(in, to);
}

/// Its schema is that of an array of bools.
template <class Codec>
inline constexpr bool is_bitset_codec = false;
template <class T>
inline constexpr bool is_bitset_codec<bitset_codec<T>> = true;

template <class Codec>
struct whole_delta {
  static constexpr std::size_t hint_count() { return 0; }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "whole");
    sink.departs(is_bitset_codec<Codec>);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool unchanged(auto& cursor, const T& base, const T& value) {
    return Codec::same(cursor, base, value) && detail::is_encodable<Codec>(cursor, value);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& /*base*/, const T& value, hint* /*hints*/) {
    return Codec::encode(out, value);
  }

  template <class T>
  BITFLECT_DETAIL_INLINE static bool decode(auto& in, const T& /*base*/, T& to, hint* /*hints*/) {
    return Codec::decode(in, to);
  }

  /// Our own roundings give the same value a second time. A user's need not, and may need the writer's context, so
  /// such a value is copied.
  template <class In, class T>
  BITFLECT_DETAIL_INLINE static bool keep(In& in, const T& base, T& to) {
    if constexpr (fits_a_word<Codec>) {
      if (std::uint64_t code = 0; detail::encode_word<Codec>(base, code)) [[likely]]
        return detail::decode_word<Codec>(code, to);
    } else if constexpr (!traits_of<Codec>.exact && traits_of<Codec>.no_user_code && std::is_arithmetic_v<T>) {
      if (scratch_encoding<Codec>(in, base).is_valid()) return copy_by_way_of_wire(in, base, to);
    }
    if constexpr (traits_of<Codec>.no_user_code || std::is_copy_assignable_v<T>)
      return std::addressof(to) == std::addressof(base) || detail::assign_value<Codec>(in, to, base);
    else
      return std::addressof(to) == std::addressof(base) || copy_by_way_of_wire(in, base, to);
  }

 private:
  template <class In, class T>
  static bool copy_by_way_of_wire(In& in, const T& base, T& to) {
    const scratch_encoding<Codec> bits(in, base);
    if (!detail::expect_baseline(in, bits.is_valid())) return false;
    word_padding padding;
    In scratch_input(in.state(), padding.pad(bits.bytes()), 0, bits.bits());
    return Codec::decode(scratch_input, to);
  }
};

template <class Codec>
struct delta : whole_delta<Codec> {};

/// A bool that has changed is the other one.
template <>
struct delta<bool_codec<1>> : whole_delta<bool_codec<1>> {
  static constexpr void describe(auto& sink) { sink.facts("change", "flip"); }

  static bool encode(auto& /*out*/, bool /*base*/, bool /*value*/, hint* /*hints*/) { return true; }
  static bool decode(auto& /*in*/, bool base, bool& to, hint* /*hints*/) {
    to = !base;
    return true;
  }
};

}  // namespace bitflect::detail
