// What a codec is, and the few operations that work on any codec.
#pragma once

#include <cstring>
#include <type_traits>

#include <bitflect/codec/user_code.hpp>
#include <bitflect/core/bits.hpp>
#include <bitflect/core/word_cursor.hpp>
#include <bitflect/plan/description.hpp>
#include <bitflect/plan/policy.hpp>
#include <bitflect/plan/shape.hpp>
#include <bitflect/reflect/field.hpp>

namespace bitflect::detail {

// A codec is a class without state:
//
//   encode(out, value), decode(in, value)   false after a failure, which the cursor has recorded
//   shape_in<Packed, Seen>()                its `shape`
//   same(cursor, a, b)                      whether two values have one encoding
//   describe(sink)                          its wire, for a hash or a schema; see plan/description.hpp
//   assign(in, to, from)                    copies what is sent and leaves local members alone; see `assign_value`
//   heap_behind(value)                      optional, for one that sees inside the value; see `heap_held`

/// A struct's codec, whose `steps` list its members.
template <class Codec>
concept has_members = requires { typename Codec::template steps<>; };

/// What else a codec may be made of. Each names the codec inside it, and `for_each_part` in parts.hpp visits the
/// values.
namespace codec_form {

template <class Codec>
concept is_check = requires { typename Codec::unchecked; };
template <class Codec>
concept is_padding = requires { typename Codec::padded; };
template <class Codec>
concept is_optional = requires { typename Codec::engaged; };
/// The value in an optional or behind a pointer, with its codec in `inner`.
template <class Codec>
concept is_holder = requires { typename Codec::traits; };
template <class Codec>
concept is_choice = requires { typename Codec::choice; };
template <class Codec>
concept has_elements = requires { typename Codec::element; };
/// A set or a map, with `key` and `mapped`.
template <class Codec>
concept has_entries = requires { typename Codec::mapped; };
template <class Codec>
concept is_conversion = requires { typename Codec::wire_type; };

}  // namespace codec_form

/// Defined in select.hpp, which knows every codec.
template <class T, class Dialect, class Options>
struct selection;

/// The codec for a `T` with `Options`, an mp_list of constants.
template <class T, class Dialect, class Options = mp::mp_list<>>
using codec_for = typename selection<T, Dialect, Options>::type;

/// Specialised for each value option, with:
///   fits<T>                              whether it applies to a `T`, rather than to something inside it
///   codec<T, Option, Dialect, Others>    for an option that chooses the codec, which takes the other options
///   wraps                                if it goes around the codec that the other options choose
template <class Option>
struct option_traits {
  template <class T>
  static constexpr bool fits = false;
};

template <class Constant>
using option_type = std::remove_const_t<decltype(Constant::value)>;

template <class Option>
struct is_option {
  template <class Constant>
  using fn = std::is_same<option_type<Constant>, Option>;
};

template <class Options, class Option>
inline constexpr bool has_option = mp::mp_any_of_q<Options, is_option<Option>>::value;

template <class Options, class Option>
inline constexpr bool has_twice = mp::mp_count_if_q<Options, is_option<Option>>::value > 1;

template <class Options, class Option>
using without_option = mp::mp_remove_if_q<Options, is_option<Option>>;

/// The option of type `Option` in the list, or `fallback`.
template <class Options, class Option>
constexpr Option option_or(Option fallback) {
  if constexpr (has_option<Options, Option>)
    return mp::mp_at<Options, mp::mp_find_if_q<Options, is_option<Option>>>::value;
  else
    return fallback;
}

/// Stands in for a codec that cannot be had. The struct around it raises the compile error, with the member's name.
template <problem What>
struct refused_codec {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return {.no_skipped_members = false, .misuse = What, .hints = {.fixed_size = false, .copyable_as_bytes = false}};
  }
  static constexpr void describe(auto& /*sink*/) {}
  static bool encode(auto& /*out*/, const auto& /*value*/) { return false; }
  static bool decode(auto& /*in*/, auto& /*value*/) { return false; }
  static bool same(auto& /*cursor*/, const auto& /*a*/, const auto& /*b*/) { return false; }
  static bool assign(auto& /*in*/, auto& /*to*/, const auto& /*from*/) { return false; }
};

template <bool Holds, problem Otherwise, class Codec>
using codec_or_error = std::conditional_t<Holds, Codec, refused_codec<Otherwise>>;

/// `Codec`, if no option is left over.
template <class Left, class Codec>
using reject_unused_options = codec_or_error<mp::mp_empty<Left>::value, problem::option_fits_nothing, Codec>;

template <class T, class Dialect>
struct diagnosed {
  static constexpr fault value{traits_of<codec_for<T, Dialect>>.misuse};
};

/// The codec for a value that is not a member of a struct, which would otherwise raise its compile errors.
template <class T, class Dialect>
using sound_codec = codec_or_error<diagnose<T, diagnosed<T, Dialect>>(), problem::none, codec_for<T, Dialect>>;

/// A value can be encoded without a default constructor, but the reader needs one to make a new element.
template <class T>
constexpr bool is_decodable() {
  constexpr bool can_be_made = requires { T{}; } || requires { T(); };
  static_assert(can_be_made, "bitflect: decoding needs elements that have a default constructor; add one");
  return can_be_made;
}

/// A position is only a note, so that a plain aggregate's hash is the same whatever can be seen of its names.
template <class Field>
constexpr void describe_name(auto& sink) {
  if constexpr (Field::named)
    sink.facts("name", Field::name);
  else
    sink.notes("name", Field::name);
}

/// The base of a codec whose encoding is the value's bits, so that equal bits are all there is to compare.
struct bitwise {
  template <class T>
  BITFLECT_DETAIL_INLINE static bool same(auto& /*cursor*/, const T& a, const T& b) noexcept {
    return detail::bits_of(a) == detail::bits_of(b);
  }
};

/// Whether `value` is in memory as it is on the wire. The optimiser reduces this to a constant.
template <class Codec, class T>
BITFLECT_DETAIL_INLINE bool is_laid_out(const T& value) noexcept {
  if constexpr (requires { Codec::is_laid_out(value); })
    return Codec::is_laid_out(value);
  else
    return true;
}

/// Its parts depend on each other, or on how it ends, in a way that a delta does not follow. So a delta sends all of
/// it when it changes. Only the options of <bitflect/wire.hpp> give such a codec.
template <class Codec>
concept sent_whole = Codec::is_sent_whole();

/// Copying all its bytes copies what is sent, and nothing else.
template <class Codec, class T>
inline constexpr bool is_plain_data = std::is_trivially_copyable_v<T> && traits_of<Codec>.no_skipped_members;

/// For a type that only the user's code sees into. One that cannot be copied is value-initialised.
template <class In, class T>
bool assign_opaque(In& /*in*/, T& to, [[maybe_unused]] const T& from) {
  if constexpr (std::is_copy_assignable_v<T>)
    to = from;
  else if constexpr (copies_everything<In>)
    return refuse<problem::cannot_copy, T>();
  else
    to = T();
  return true;
}

/// Gives `to` what `from` would give it over the wire, but without rounding. Allocations count against the limit.
template <class Codec, class In, class T>
BITFLECT_DETAIL_INLINE bool assign_value([[maybe_unused]] In& in, T& to, const T& from) {
  if constexpr (is_plain_data<Codec, T> && !std::is_empty_v<T> && !std::is_copy_assignable_v<T>) {
    std::memmove(static_cast<void*>(&to), &from, sizeof to);
    return true;
  } else if constexpr (is_plain_data<Codec, T> || !requires { Codec::assign(in, to, from); }) {
    to = from;
    return true;
  } else {
    return Codec::assign(in, to, from);
  }
}

}  // namespace bitflect::detail
