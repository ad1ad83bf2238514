// A type that travels as another type.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/callback.hpp>
#include <bitflect/codec/interface.hpp>

namespace bitflect {

/// Specialise it to send a `T` as some other type, which the member's options then apply to:
///
///     using type = ...;
///     static type to_wire(const T&);
///     static bool from_wire(type, T&);  // false refuses the value; it may also return void
///
/// Both functions may take the call's context as a last argument.
template <class T>
struct sent_as {};  // Defined, so that a specialisation after its first use is an error.

namespace detail {

template <class Conversion>
concept is_conversion = requires { typename Conversion::type; };

/// With `Conversion::is_built_in` the functions are ours: they have no effects, and take any value.
template <class T, class Conversion, class Inner>
struct converted_codec {
  using inner = Inner;
  using wire_type = typename Conversion::type;
  static constexpr bool is_built_in = requires { Conversion::is_built_in; };

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Inner, Packed, Seen>;
    result.hints.copyable_as_bytes = result.hints.encodes_zero = false;
    result.no_skipped_members = true;
    result.has_view = false;  // `from_wire` is given the view while the input is alive.
    result.copyable = std::is_copy_constructible_v<T>;
    // The reader's context need not be able to convert back.
    if (!is_built_in) result.hints.fixed_size = result.no_user_code = result.exact = false;
    result.writer_decides = result.writer_decides || !is_built_in;
    if (!is_built_in && !requires(const T& value) { Conversion::to_wire(value); }) result.canonical = false;
    return result;
  }

  static constexpr void describe(auto& sink) {
    if constexpr (requires { Conversion::period::num; })
      sink.facts("tick_num", Conversion::period::num, "tick_den", Conversion::period::den);
    sink.template same_as<Inner>();
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& value) {
    return Inner::encode(out, to_wire(out, value));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& value) {
    const std::uint64_t start = in.position();
    wire_type wire{};
    if (!Inner::decode(in, wire)) return false;
    using verdict = decltype(from_wire(in, wire, value));
    if constexpr (std::is_void_v<verdict>) {
      from_wire(in, wire, value);
      return true;
    } else if constexpr (!std::is_same_v<verdict, bool>) {
      return refuse<problem::from_wire_verdict, Conversion>();
    } else {
      in.point_at(start);
      return in.expect(from_wire(in, wire, value), errc::invalid_value, "from_wire refused the value");
    }
  }

  BITFLECT_DETAIL_INLINE static bool same(auto& cursor, const T& a, const T& b) {
    return Inner::same(cursor, to_wire(cursor, a), to_wire(cursor, b));
  }

  static bool assign(auto& in, T& to, const T& from) { return detail::assign_opaque(in, to, from); }

  template <class Cursor>
  BITFLECT_DETAIL_INLINE static wire_type to_wire([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const T& value) {
    if constexpr (blanks_user_code<Cursor> && !is_built_in)
      return wire_type{};
    else if constexpr (requires { Conversion::to_wire(value); })
      return Conversion::to_wire(value);
    else if constexpr (has_context<Cursor>)
      return Conversion::to_wire(value, cursor.context());
    else
      return refuse_callback<Conversion>(), wire_type{};
  }

  template <class Cursor>
  BITFLECT_DETAIL_INLINE static auto from_wire([[maybe_unused]] Cursor& cursor, wire_type& wire, T& value) {
    if constexpr (requires { Conversion::from_wire(std::move(wire), value); })
      return Conversion::from_wire(std::move(wire), value);
    else if constexpr (has_context<Cursor>)
      return Conversion::from_wire(std::move(wire), value, cursor.context());
    else
      return refuse_callback<Conversion>();
  }
};

template <class T, class Conversion, class Dialect, class Options>
using converted_for = converted_codec<T, Conversion, codec_for<typename Conversion::type, Dialect, Options>>;

/// These are recognised by their members, because <chrono> is slow to compile.
template <class T>
concept duration = requires(const T& value) {
  T::period::num;
  T::zero();
  requires std::is_same_v<decltype(value.count()), typename T::rep>;
  requires sizeof(T) == sizeof(typename T::rep);
};

template <class T>
concept time_point = requires(const T& value) {
  typename T::clock;
  requires duration<decltype(value.time_since_epoch())>;
  requires sizeof(T) == sizeof(typename T::duration);
};

template <class T>
struct as_ticks {
  using type = typename T::rep;
  using period = typename T::period;
  static constexpr bool is_built_in = true;
  BITFLECT_DETAIL_INLINE static type to_wire(const T& value) { return value.count(); }
  BITFLECT_DETAIL_INLINE static void from_wire(type ticks, T& value) { value = T(ticks); }
};

template <class T>
struct as_ticks_since_epoch : as_ticks<typename T::duration> {
  using type = typename T::rep;
  BITFLECT_DETAIL_INLINE static type to_wire(const T& value) { return value.time_since_epoch().count(); }
  BITFLECT_DETAIL_INLINE static void from_wire(type ticks, T& value) { value = T(typename T::duration(ticks)); }
};

/// Unreal's `TEnumAsByte`.
template <class T>
concept enum_in_byte = !std::is_aggregate_v<T> && requires(const T& value) {
  requires std::is_enum_v<decltype(value.GetValue())>;
  requires sizeof(T) == 1;
};

/// It never becomes an enum here, as the enum may be unable to hold the byte.
template <class T>
struct as_byte {
  using type = std::uint8_t;
  static constexpr bool is_built_in = true;
  BITFLECT_DETAIL_INLINE static type to_wire(const T& value) { return reinterpret_cast<const type&>(value); }
  BITFLECT_DETAIL_INLINE static void from_wire(type byte, T& value) { reinterpret_cast<type&>(value) = byte; }
};

template <class T>
struct as_float {
  using type = float;
  static constexpr bool is_built_in = true;
  BITFLECT_DETAIL_INLINE static type to_wire(const T& value) { return static_cast<float>(value); }
  BITFLECT_DETAIL_INLINE static void from_wire(type wide, T& value) { value = static_cast<T>(wide); }
};

}  // namespace detail
}  // namespace bitflect
