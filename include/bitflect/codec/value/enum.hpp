// A described enum: its place among the enumerators, and the check that it is one of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/checked.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/reflect/enumerators.hpp>

namespace bitflect::detail {

template <class E>
constexpr void describe_enumerators(auto& sink) {
  sink.notes("name", name_of_type<E>());
  for (std::size_t i = 0; i < enumerators<E>::count; ++i) {
    sink.begin("enumerators");
    sink.facts("name", enumerators<E>::sorted.entries[i].name, "value", enumerators<E>::sorted.entries[i].value);
    sink.end();
  }
}

template <class E>
struct enumerator_check {
  static constexpr void describe(auto& sink) {
    sink.facts("kind", "enumerator");
    detail::describe_enumerators<E>(sink);
  }

  BITFLECT_DETAIL_INLINE static bool expect(auto& cursor, const E& value) {
    return cursor.expect(enumerators<E>::index_of(detail::widen(value)) < enumerators<E>::count, errc::invalid_value,
                         "{} is not an enumerator of {} ({})", detail::widen(value), name_of_type<E>(),
                         static_text{enumerators<E>::listing.data()});
  }

  /// After decoding. An enum without a fixed type must not be left with a value that it cannot hold.
  BITFLECT_DETAIL_INLINE static bool expect(auto& in, E& value)
    requires unfixed_enum<E>
  {
    const bool ok = expect(in, std::as_const(value));
    if (enumerators<E>::index_of(detail::widen(value)) >= enumerators<E>::count) detail::set_bits(value, 0);
    return ok;
  }
};

/// `Codec`, which for a described enum also refuses any value that has no name.
template <class T, class Codec>
using only_enumerators = std::conditional_t<described_enum<T>, checked_codec<Codec, enumerator_check<T>>, Codec>;

/// The code is the value's place among the enumerators, in order of value. `Reserved` is from `reserve_bits`, or 0.
template <class E, unsigned Reserved = 0>
struct enum_codec : bitwise {
  using known = enumerators<E>;
  static constexpr unsigned bits =
      detail::greater(Reserved, known::count == 0 ? 0 : detail::bits_for(known::count - 1));

  template <unsigned Bits>
  using reserved = codec_or_error<bits <= Bits && Bits <= 32, problem::bad_reserve, enum_codec<E, Bits>>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape::fixed(field_bits(bits, Packed));
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "enum");
    if constexpr (Reserved != 0) sink.facts("bits", Reserved);
    detail::describe_enumerators<E>(sink);
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const E& value) {
    return enumerator_check<E>::expect(out, value) && out.template put<bits>(known::index_of(detail::widen(value)));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, E& value) {
    std::uint64_t code = 0;
    if (!in.template take<detail::field_bits(bits, In::packed)>(code) ||
        !in.expect(code < known::count, errc::invalid_value, "code {} is not an enumerator of {} ({})", code,
                   name_of_type<E>(), static_text{known::listing.data()}))
      return false;
    const std::uint64_t index = detail::lesser<std::uint64_t>(code, known::count - 1);
    if constexpr (known::is_dense)
      detail::set_bits(value, known::first + index);
    else if constexpr (known::count != 0)
      detail::set_bits(value, static_cast<std::uint64_t>(known::sorted.entries[narrow<std::size_t>(index)].value));
    return true;
  }
};

/// A dialect of an engine keeps an enum at its full width.
template <class E, class Dialect>
using enum_for = std::conditional_t<format_of<Dialect>.shrinks_enums, enum_codec<E>,
                                    checked_codec<number_codec<E>, enumerator_check<E>>>;

}  // namespace bitflect::detail
