// A packed struct, which travels as its aligned stand-in does.
#pragma once

#include <bitflect/codec/interface.hpp>
#include <bitflect/reflect/unpacked.hpp>

namespace bitflect::detail {

/// `Inner` is the codec of the stand-in.
template <class T, class Inner>
struct unpacking_codec : Inner {
  using stand_in = unpacked_struct<T>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<Inner, Packed, Seen>;
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& value) { return Inner::encode(out, stand_in(value)); }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, T& value) {
    return change(value, [&](stand_in& copy) BITFLECT_DETAIL_INLINE_LAMBDA { return Inner::decode(in, copy); });
  }

  static bool same(auto& cursor, const T& a, const T& b) { return Inner::same(cursor, stand_in(a), stand_in(b)); }

  static bool assign(auto& in, T& to, const T& from) {
    return change(to, [&](stand_in& copy) { return detail::assign_value<Inner>(in, copy, stand_in(from)); });
  }

  BITFLECT_DETAIL_INLINE static bool change(T& value, auto give) {
    stand_in copy(value);
    if (!give(copy)) return false;
    copy.store(value);
    return true;
  }
};

}  // namespace bitflect::detail
