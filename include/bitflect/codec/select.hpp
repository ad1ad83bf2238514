// Chooses the codec for a type. The order of the cases is the order of precedence.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/codec/container/array.hpp>
#include <bitflect/codec/container/associative.hpp>
#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/container/view.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/option_targets.hpp>
#include <bitflect/codec/same_everywhere.hpp>
#include <bitflect/codec/struct/struct.hpp>
#include <bitflect/codec/struct/tuple.hpp>
#include <bitflect/codec/struct/unpacking.hpp>
#include <bitflect/codec/value/bitset.hpp>
#include <bitflect/codec/value/components.hpp>
#include <bitflect/codec/value/converted.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/codec/value/enum.hpp>
#include <bitflect/codec/value/expected.hpp>
#include <bitflect/codec/value/finite.hpp>
#include <bitflect/codec/value/fixed_width.hpp>
#include <bitflect/codec/value/flag_set.hpp>
#include <bitflect/codec/value/half.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/codec/value/optional.hpp>
#include <bitflect/codec/value/polymorphic.hpp>
#include <bitflect/codec/value/quantize.hpp>
#include <bitflect/codec/value/range.hpp>
#include <bitflect/codec/value/reserve.hpp>
#include <bitflect/codec/value/rotation.hpp>
#include <bitflect/codec/value/utf8.hpp>
#include <bitflect/codec/value/variant.hpp>
#include <bitflect/codec/value/varint.hpp>

namespace bitflect::detail {

template <class T>
struct fits_type {
  template <class Constant>
  using fn = std::bool_constant<option_traits<option_type<Constant>>::template fits<T>>;
};

template <class Constant>
using wraps = std::bool_constant<requires { option_traits<option_type<Constant>>::wraps; }>;

/// The option that chooses the codec of a `T`, with those that wrap another first; or void.
template <class T, class Options, class Fitting = mp::mp_copy_if_q<Options, fits_type<T>>>
using choosing_option = mp::mp_front<mp::mp_append<mp::mp_copy_if<Fitting, wraps>, Fitting, mp::mp_list<void>>>;

template <class T>
concept passes_options_on =
    vector_like<T> || (fixed_array<T> && has_built_in_route<T>) || requires { built_in_route<T>::passes_options_on; };

template <class T, class Dialect, class Options>
constexpr auto choose_struct() {
  if constexpr (needs_unpacking<T>) {
    return tag<unpacking_codec<T, codec_for<unpacked_struct<T>, Dialect, Options>>>{};
  } else if constexpr (mp::mp_empty<Options>::value) {
    return tag<struct_codec<T, Dialect>>{};
  } else if constexpr (passes_options_on<T>) {
    constexpr bool has_axes = by_axis<Options>::are_below(mp::mp_size<typename members_of<T>::fields>::value,
                                                          typename by_axis<Options>::axes{});
    return tag<codec_or_error<has_axes, problem::option_fits_nothing, struct_codec<T, Dialect, by_axis<Options>>>>{};
  } else {
    return tag<refused_codec<problem::option_fits_nothing>>{};
  }
}

template <class T, class Dialect, class Options>
constexpr auto choose_array() {
  using element = typename array_traits<T>::element;
  if constexpr (std::is_arithmetic_v<element> && mp::mp_any_of_q<Options, aims_at<aim::axis>>::value)
    return choose_struct<T, Dialect, Options>();
  else
    return tag<array_codec<T, codec_for<element, Dialect, element_options<Options>>>>{};
}

/// The codec of a value that no option reaches into, or void.
template <class T, class Dialect>
constexpr auto choose_leaf() {
  if constexpr (std::is_same_v<T, bool>)
    return tag<bool_codec<format_of<Dialect>.bool_bits>>{};
  else if constexpr (described_enum<T>)
    return tag<enum_for<T, Dialect>>{};
  else if constexpr (integer_or_enum<T> || real<T>)
    return tag<number_codec<T>>{};
  else if constexpr (std::is_same_v<T, long double>)
    return tag<long_double_codec>{};
  else if constexpr (is_flag_set<T>)
    return tag<flag_set_codec<T, typename T::value_type, format_of<Dialect>.shrinks_enums>>{};
  else if constexpr (is_bitset<T>)
    return tag<bitset_codec<T>>{};
  else if constexpr (is_variant<T>)
    return tag<decltype(detail::variant_for<Dialect>(tag<T>{}))>{};
  else if constexpr (expected_like<T>)
    return tag<expected_codec<T, Dialect>>{};
  else
    return tag<void>{};
}

/// A `_Float16` is a float with `half`, unless an option gives it another encoding.
template <class Options>
using half_by_default =
    std::conditional_t<mp::mp_empty<mp::mp_remove_if<mp::mp_copy_if_q<Options, fits_type<float>>, wraps>>::value,
                       mp::mp_push_back<Options, constant<half_option{}>>, Options>;

/// The codec that every dialect uses for a kind of value, unless it has its own.
template <class T, class Dialect, class Options>
constexpr auto choose_by_kind() {
  using leaf = typename decltype(choose_leaf<T, Dialect>())::type;
  if constexpr (!std::is_void_v<leaf>)
    return tag<reject_unused_options<Options, leaf>>{};
  else if constexpr (optional_like<T>)
    return tag<optional_for<T, Dialect, Options>>{};
  else if constexpr (fixed_array<T>)
    return choose_array<T, Dialect, Options>();
  else if constexpr (declared<T> || derived_aggregate<T>)
    return choose_struct<T, Dialect, Options>();
  else if constexpr (duration<T>)
    return tag<converted_for<T, as_ticks<T>, Dialect, Options>>{};
  else if constexpr (time_point<T>)
    return tag<converted_for<T, as_ticks_since_epoch<T>, Dialect, Options>>{};
  else if constexpr (is_float16<T>)
    return tag<converted_for<T, as_float<T>, Dialect, half_by_default<Options>>>{};
  else if constexpr (is_view<T>)
    return tag<view_for<T, Dialect, Options>>{};
  else if constexpr (associative<T>)
    return choose_associative<T, Dialect, Options>();
  else if constexpr (sequence<T>)
    return tag<sequence_for<T, Dialect, Options>>{};
  else if constexpr (reflected<T>)
    return choose_struct<T, Dialect, Options>();
  else if constexpr (enum_in_byte<T>)
    return tag<converted_for<T, as_byte<T>, Dialect, Options>>{};
  else
    return tag<refused_codec<problem::unsupported_type>>{};
}

template <class Codec>
void is_with(with_option<Codec>);

/// An option or a dialect could take such a class for its container, unless the user's code sends it.
template <class T, class Chosen>
concept is_more_than_a_container = extends_container<T> && !has_custom_codec<T> && !is_conversion<sent_as<T>> &&
                                   !requires { detail::is_with(Chosen::value); };

template <class Codec, class T>
concept takes_packed_vector = needs_unpacking<T> && requires { typename Codec::numbers; };

template <class T, class Dialect, class Options>
constexpr auto choose_codec() {
  tell_the_linker<T>();
  using chosen = choosing_option<T, Options>;
  if constexpr (std::is_const_v<T>) {
    return tag<refused_codec<problem::const_member>>{};
  } else if constexpr (described_elsewhere<T>) {
    return tag<refused_codec<problem::misplaced_enum_description>>{};
  } else if constexpr (is_more_than_a_container<T, chosen>) {
    if constexpr (declared<T> || standard_reflected<T>)
      return choose_struct<T, Dialect, Options>();
    else
      return tag<refused_codec<problem::unannotated_derived>>{};
  } else if constexpr (!std::is_void_v<chosen>) {
    using traits = option_traits<option_type<chosen>>;
    using its_codec = typename traits::template codec<T, chosen::value, Dialect, mp::mp_remove<Options, chosen>>;
    if constexpr (takes_packed_vector<its_codec, T>)
      return choose_struct<T, Dialect, Options>();
    else
      return tag<its_codec>{};
  } else if constexpr (has_custom_codec<T>) {
    return tag<reject_unused_options<Options, custom_codec<T, codec<T>>>>{};
  } else if constexpr (is_conversion<sent_as<T>>) {
    return tag<converted_for<T, sent_as<T>, Dialect, Options>>{};
  } else if constexpr (!std::is_void_v<decltype(policy<Dialect>::template choose<T, Options>())>) {
    return policy<Dialect>::template choose<T, Options>();
  } else {
    return choose_by_kind<T, Dialect, Options>();
  }
}

template <class T, class Dialect, class Options>
struct selection : decltype(choose_codec<T, Dialect, Options>()) {};

}  // namespace bitflect::detail
