// Values whose head travels in another row: a count, a selector, or all of a small number.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/codec/select.hpp>
#include <bitflect/wire/selectors.hpp>
#include <bitflect/wire/steps/state.hpp>

namespace bitflect::detail {

/// The value in an optional, or else the type itself.
template <class T>
struct value_in : tag<T> {};
template <optional_like T>
struct value_in<T> : tag<held_type<T>> {};

/// Whether another row can depend on the value of a `T`.
template <class T, class Value = typename value_in<T>::type>
concept plain_number =
    (integer_or_enum<Value> || std::is_same_v<Value, bool> || enum_in_byte<Value> || is_flag_set<Value>) &&
    !has_custom_codec<Value> && !is_conversion<sent_as<Value>>;

/// A count or a selector that takes no bits where its member is. The struct has put it in the call's `rows.head`.
template <unsigned Bits>
struct placed_head {
  static constexpr bool is_placed = true;
  static constexpr std::uint64_t largest = low_bits(Bits);

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::varying(0, 0);
    result.writer_decides = true;  // Its bits alone do not say what the value is.
    return result;
  }

  static constexpr void describe(auto& sink) { sink.facts("kind", "placed", "bits", Bits); }

  static constexpr bool encode(auto& /*out*/, std::uint64_t /*head*/) { return true; }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, std::uint64_t& head) {
    in.point_at(in.state().rows.head_start);
    head = in.state().rows.head;
    return true;
  }
};

template <class Codec>
concept placed = Codec::is_placed;

/// A cursor that keeps what one number writes.
template <class Mode>
struct head_writer : output_cursor<head_writer<Mode>, Mode> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool put(std::uint64_t value) noexcept {
    head = value;
    return true;
  }
  [[nodiscard]] std::uint64_t position() const noexcept { return place; }

  std::uint64_t place;
  std::uint64_t head = 0;
};

/// A cursor from which one number reads its head.
template <class Mode>
struct head_reader : input_cursor<head_reader<Mode>, Mode> {
  template <unsigned Bits>
  BITFLECT_DETAIL_INLINE bool take(std::uint64_t& value) {
    value = this->state().rows.head;
    this->point_at(position());
    return this->expect(value <= low_bits(Bits), errc::stray_bits, "{} does not fit in {} bits", value, Bits);
  }
  [[nodiscard]] std::uint64_t position() const noexcept { return this->state().rows.head_start; }
};

/// A number that is all head.
template <class Inner, unsigned Bits>
struct placed_value {
  static constexpr bool is_placed = true;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Inner, true, Seen>;
    if (result.misuse == problem::none &&
        (result.min_bits != result.max_bits || result.max_bits > Bits || !result.no_user_code))
      result.misuse = problem::range_wider_than_bits;
    result.min_bits = result.max_bits = 0;
    result.asks_for_bits = false;
    return result.then(shape_of<placed_head<Bits>, Packed>);
  }

  static constexpr void describe(auto& sink) {
    placed_head<Bits>::describe(sink);
    sink.template part<Inner>("value");
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool find_head(Out& out, const auto& value, head_bits /*given*/, std::uint64_t& head) {
    using writer = head_writer<typename Out::mode_type::in_bits>;
    writer bits{typename writer::output_cursor(out.state()), out.position()};
    const bool ok = Inner::encode(bits, value);
    head = bits.head;
    return ok;
  }

  static constexpr bool encode(auto& /*out*/, const auto& /*value*/) { return true; }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, auto& value) {
    using reader = head_reader<typename In::mode_type::in_bits>;
    reader bits{typename reader::input_cursor(in.state())};
    return Inner::decode(bits, value);
  }

  static bool same(auto& cursor, const auto& a, const auto& b) { return Inner::same(cursor, a, b); }
};

/// Whether a codec's head is one that travels elsewhere.
template <class Codec>
constexpr bool has_placed_head() {
  if constexpr (requires { typename Codec::selector; })
    return placed<typename Codec::selector>;
  else if constexpr (requires { typename Codec::count::code; })
    return placed<typename Codec::count::code>;
  else if constexpr (codec_form::is_check<Codec>)
    return has_placed_head<typename Codec::unchecked>();
  else if constexpr (codec_form::is_padding<Codec>)
    return has_placed_head<typename Codec::padded>();
  else if constexpr (requires {
                       typename Codec::inner;
                       typename Codec::traits;
                     })
    return has_placed_head<typename Codec::inner>();
  else
    return placed<Codec>;
}

/// The head that a value needs. A selector must agree with the bits that are `given`.
template <class Codec>
BITFLECT_DETAIL_INLINE bool find_head(auto& out, const auto& value, [[maybe_unused]] head_bits given,
                                      std::uint64_t& head) {
  if constexpr (!has_placed_head<Codec>()) {
    return false;  // The struct raises the compile error.
  } else if constexpr (requires { typename Codec::count::code; }) {
    head = detail::size_of(value);
    return Codec::count::expect_within(out, head);
  } else if constexpr (codec_form::is_check<Codec>) {
    return detail::find_head<typename Codec::unchecked>(out, value, given, head);
  } else if constexpr (codec_form::is_padding<Codec>) {
    return detail::find_head<typename Codec::padded>(out, value, given, head);
  } else if constexpr (requires { typename Codec::inner; }) {
    return detail::find_head<typename Codec::inner>(out, Codec::traits::value(value), given, head);
  } else {
    return Codec::find_head(out, value, given, head);
  }
}

// The options that a struct adds to those of a member whose head it has placed.

struct placed_head_option : value_option {
  unsigned bits;
};

struct placed_value_option : value_option {
  unsigned bits;
};

/// A selector of 0 says that the member is absent, so the codes of its forms or alternatives start at 1.
struct codes_from_one_option : value_option {};

/// A part of the selector is another member's value.
struct given_selector_option : value_option {};

template <>
struct option_traits<placed_head_option> {
  template <class T>
  static constexpr bool fits = std::is_same_v<T, std::uint64_t>;

  template <class T, placed_head_option Option, class Dialect, class Others>
  using codec = reject_unused_options<Others, placed_head<Option.bits>>;
};

template <class T, unsigned Bits, class Dialect, class Options>
constexpr auto choose_placed_value() {
  if constexpr (std::is_same_v<T, bool>) {
    return tag<reject_unused_options<Options, bool_codec<1>>>{};
  } else {
    // A number that no option gives a narrower form fills the bits.
    constexpr shape own = shape_of<codec_for<T, Dialect, Options>, true>;
    constexpr bool needs_width = !has_option<Options, bits_option> &&
                                 (own.max_bits > Bits || own.misuse != problem::none ||
                                  (integer<T> && own.max_bits != Bits) || has_option<Options, range_option>);
    return tag<codec_for<
        T, Dialect,
        std::conditional_t<needs_width, mp::mp_push_back<Options, constant<bits_option{{}, Bits}>>, Options>>>{};
  }
}

template <>
struct option_traits<placed_value_option> {
  static constexpr bool wraps = true;

  template <class T>
  static constexpr bool fits = std::is_arithmetic_v<T> || std::is_enum_v<T> || is_flag_set<T>;

  template <class T, placed_value_option Option, class Dialect, class Others>
  using codec =
      placed_value<typename decltype(choose_placed_value<T, Option.bits, Dialect, Others>())::type, Option.bits>;
};

/// The codec of a selector: what `selector(...)` says, or else `Bits` bits.
template <class Dialect, class Options, unsigned Bits>
using selector_for = std::conditional_t<mp::mp_any_of_q<Options, aims_at<aim::selector>>::value,
                                        code_for<Dialect, aimed_at<aim::selector, Options>>, fixed_count<Bits>>;

template <class Options>
using without_selector =
    not_aimed_at<aim::selector, without_option<without_option<Options, codes_from_one_option>, given_selector_option>>;

template <class Selector>
constexpr bool selector_holds(std::uint64_t code) {
  return code <= count_codec<Selector, unbounded>::largest;
}

}  // namespace bitflect::detail
