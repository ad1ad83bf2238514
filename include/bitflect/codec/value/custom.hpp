// The user's own codecs, for a type or for one member.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/verdict.hpp>
#include <bitflect/codec/whole_lists.hpp>
#include <bitflect/core/reader.hpp>
#include <bitflect/reflect/value_options.hpp>

namespace bitflect {

/// Specialise it to send a type your own way:
///
///     static bool encode(auto& out, const T&);
///     static bool decode(auto& in, T&);
///     static constexpr std::uint64_t min_bits = 0, max_bits = unbounded;  // optional
///     static constexpr bool bit_packed = false;                           // optional
template <class T>
struct codec {
  using bitflect_unspecialised = void;  // It is defined so that a specialisation after its first use is an error.
};

namespace detail {

template <class Codec>
struct declared_shape {
  static constexpr shape value = [] {
    shape result = shape::varying(0, unbounded);
    if constexpr (requires { Codec::min_bits; }) result.min_bits = Codec::min_bits;
    if constexpr (requires { Codec::max_bits; }) result.max_bits = Codec::max_bits;
    if constexpr (requires { Codec::bit_packed; }) result.asks_for_bits = Codec::bit_packed;
    result.no_user_code = result.exact = false;
    result.writer_decides = result.needs_error_state = true;
    return result;
  }();
};

/// A codec that asks for the context does not compile without one. So if the program has code that decodes with it
/// and has no context, the codec does not ask. That is noted once, before `main`, for the sake of deltas.
template <class T, class Codec>
struct context_use {
  static inline bool is_ruled_out = false;
  static inline const bool note = (is_ruled_out = true);
};

/// Holds a user's codec to what it declares, and gives it the operations that it need not write.
template <class T, class Codec>
struct custom_codec : by_encoding<custom_codec<T, Codec>> {
  static constexpr shape declared = declared_shape<Codec>::value;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = declared;
    if (!Packed && result.max_bits != unbounded) result.max_bits = 8 * bytes_for(result.max_bits);
    // A codec that was written for aligned messages may count on each write being rounded up.
    if (Packed && !result.asks_for_bits) result.min_bits /= 8;
    result.copyable = std::is_copy_constructible_v<T>;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "opaque", "min_bits", declared.min_bits, "max_bits", declared.max_bits);
    sink.template opaque<custom_codec, T>(
        name_of_type<std::conditional_t<std::is_same_v<Codec, codec<T>>, T, Codec>>());
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static bool encode(Out& out, [[maybe_unused]] const T& value) {
    if constexpr (blanks_user_code<Out>)
      return detail::write_logged(out, [] { return true; });
    else
      return detail::write_logged(out, [&] { return write(out, value); });
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode(In& in, T& value) {
    if constexpr (std::is_same_v<typename In::context_type, no_context>) static_cast<void>(context_use<T, Codec>::note);
    in.point_at(in.position());
    return in.enter() && settle(in, detail::is_success(Codec::decode(in, value)));
  }

  static bool assign(auto& in, T& to, const T& from) { return detail::assign_opaque(in, to, from); }

 private:
  template <class Out>
  static bool write(Out& out, const T& value) {
    const std::uint64_t start = out.position();
    if (!out.enter() || !settle(out, detail::is_success(Codec::encode(out, value)))) return false;
    constexpr shape bounds = shape_of<custom_codec, Out::packed>;
    const std::uint64_t bits = out.position() - start;
    return out.expect(bits >= bounds.min_bits && bits <= bounds.max_bits, errc::invalid_value,
                      "the codec wrote {} bits, which is outside its min_bits and max_bits", bits);
  }

  /// A codec may return false without a cause, or overlook a failure.
  static bool settle(auto& cursor, bool ok) {
    cursor.leave();
    if (cursor.state().failure.failed()) return false;
    if constexpr (requires { cursor.archive(); }) {
      if (!cursor.expect_no_error()) return false;
    }
    return ok || cursor.fail(errc::invalid_value, "the codec refused the value");
  }
};

template <class T>
concept has_custom_codec = !requires { typename codec<T>::bitflect_unspecialised; };

struct any_dialect;

template <class Codec>
struct option_traits<with_option<Codec>> {
  template <class T>
  static constexpr bool fits = requires(byte_reader<mode<any_dialect, false, no_context, path::compiled>>& in,
                                        T& value) { Codec::decode(in, value); };

  template <class T, auto Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, custom_codec<T, Codec>>;
};

/// Converts to any context, to see whether a conversion takes a type.
struct any_context {
  template <class Context>
  operator Context&() const;  // NOLINT(google-explicit-constructor)
};

template <is_conversion Conversion>
struct option_traits<with_option<Conversion>> {
  using wire_type = typename Conversion::type;

  template <class T>
  static constexpr bool fits = requires(wire_type&& wire, T& value) {
    Conversion::from_wire(std::move(wire), value);
  } || requires(wire_type&& wire, T& value, any_context& context) {
    Conversion::from_wire(std::move(wire), value, context);
  };

  static constexpr bool wraps = true;

  template <class T, auto Option, class Dialect, class Others>
  using codec = converted_for<T, Conversion, Dialect, Others>;
};

}  // namespace detail

/// For a codec: writes any value that bitflect can send, in the call's dialect.
template <class Out, class T>
[[nodiscard]] bool encode_value(Out& out, const T& value) {
  using value_codec = detail::sound_codec<T, typename Out::dialect>;
  return detail::expect_whole_lists<value_codec>(out) && value_codec::encode(out, value);
}

/// For a codec: reads what `encode_value` wrote.
template <class In, class T>
[[nodiscard]] bool decode_value(In& in, T& value) {
  using value_codec = detail::sound_codec<T, typename In::dialect>;
  return detail::expect_whole_lists<value_codec>(in) && value_codec::decode(in, value);
}

}  // namespace bitflect
