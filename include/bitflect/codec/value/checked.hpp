// A check around another codec, made before encoding and after decoding.
#pragma once

#include <cstdint>

#include <bitflect/codec/interface.hpp>

namespace bitflect::detail {

/// `Check::expect(cursor, value)` fails for a value that may not travel.
template <class Inner, class Check>
struct checked_codec {
  using unchecked = Inner;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Inner, Packed, Seen>;
    result.hints.copyable_as_bytes = result.hints.encodes_zero = result.hints.decodes_zeros = false;
    return result;
  }

  static constexpr void describe(auto& sink) {
    Check::describe(sink);
    sink.template part<Inner>("value");
  }

  template <class Out, class T>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    if constexpr (requires { Out::is_ahead_of_writer; })
      return Inner::encode(out, value);
    else
      return Check::expect(out, value) && Inner::encode(out, value);
  }

  template <class In, class T>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    const std::uint64_t start = in.position();
    if (!Inner::decode(in, value)) return false;
    in.point_at(start);
    return Check::expect(in, value);
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& cursor, const auto& a, const auto& b) {
    return Inner::same(cursor, a, b);
  }

  template <class In, class T>
  static bool assign(In& in, T& to, const T& from) {
    return detail::assign_value<Inner>(in, to, from);
  }
};

}  // namespace bitflect::detail
