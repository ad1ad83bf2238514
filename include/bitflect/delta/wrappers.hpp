// Deltas of the codecs that pass a struct on to another.
#pragma once

#include <cstddef>

#include <bitflect/codec/slicing.hpp>
#include <bitflect/codec/struct/unpacking.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

template <class T, class Inner>
struct delta<unpacking_codec<T, Inner>> : delta<Inner> {
  using codec = unpacking_codec<T, Inner>;
  using stand_in = typename codec::stand_in;

  static constexpr void describe(auto& sink) { sink.template same_as<Inner>(); }

  static bool unchanged(auto& cursor, const T& base, const T& value) {
    return delta<Inner>::unchanged(cursor, stand_in(base), stand_in(value));
  }

  static bool encode(auto& out, const T& base, const T& value, hint* hints) {
    return delta<Inner>::encode(out, stand_in(base), stand_in(value), hints);
  }

  static bool decode(auto& in, const T& base, T& to, hint* hints) {
    return codec::change(to, [&](stand_in& copy) { return delta<Inner>::decode(in, stand_in(base), copy, hints); });
  }

  static bool keep(auto& in, const T& base, T& to) {
    return codec::change(to, [&](stand_in& copy) { return delta<Inner>::keep(in, stand_in(base), copy); });
  }
};

template <class T, class Inner>
struct delta<unsliced_codec<T, Inner>> : delta<Inner> {
  static constexpr void describe(auto& sink) { sink.template same_as<Inner>(); }

  static bool unchanged(auto& cursor, const T& base, const T& value) {
    return detail::is_exactly<T>(value, true) && delta<Inner>::unchanged(cursor, base, value);
  }

  static bool encode(auto& out, const T& base, const T& value, hint* hints) {
    return detail::expect_unsliced(out, value) && delta<Inner>::encode(out, base, value, hints);
  }

  static bool decode(auto& in, const T& base, T& to, hint* hints) {
    return detail::expect_unsliced(in, to) && delta<Inner>::decode(in, base, to, hints);
  }

  static bool keep(auto& in, const T& base, T& to) {
    return detail::expect_unsliced(in, to) && detail::copy_from_baseline<Inner>(in, base, to);
  }
};

}  // namespace bitflect::detail
