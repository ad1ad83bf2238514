// An `INetworkSerializeByMemcpy` struct: its memory as C# lays it out, padding included.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/callback.hpp>
#include <bitflect/codec/container/array.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/struct/unpacking.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/codec/value/flag_set.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/reflect/members.hpp>

namespace bitflect {
namespace detail {

struct by_memcpy_option {
  constexpr void apply(type_rules& /*rules*/) const {}
};

template <class T>
constexpr bool is_by_memcpy() {
  if constexpr (declared<T>)
    return route_of<T>::options.apply(
        []<class... Options>(const Options&...) { return (std::is_same_v<Options, by_memcpy_option> || ...); });
  else
    return false;
}

template <class T, class Dialect, class Fields = typename members_of<T>::fields,
          class = std::make_index_sequence<mp::mp_size<Fields>::value>>
struct memcpy_codec;

/// A part of such a struct. Its alignment is worked out here, as the C++ compiler's differs between platforms.
template <class T, class Dialect>
struct in_memory {
  using codec = codec_or_error<std::is_arithmetic_v<T> || std::is_enum_v<T> || is_flag_set<T>,
                               problem::unsupported_type, codec_for<T, Dialect>>;
  static constexpr std::size_t alignment = sizeof(T);
};

template <fixed_array T, class Dialect>
struct in_memory<T, Dialect> : in_memory<typename array_traits<T>::element, Dialect> {
  using codec = array_codec<T, typename in_memory<typename array_traits<T>::element, Dialect>::codec>;
};

template <class T, class Dialect>
  requires(reflected<T> && !fixed_array<T> && !is_flag_set<T> && !needs_unpacking<T>)
struct in_memory<T, Dialect> {
  /// Its memory would pass by the user's codec or conversion, and their checks.
  using codec = codec_or_error<!has_custom_codec<T> && !is_conversion<sent_as<T>>, problem::option_fits_nothing,
                               memcpy_codec<T, Dialect>>;
  static constexpr std::size_t alignment = memcpy_codec<T, Dialect>::alignment;
};

template <class T, class Dialect>
  requires(reflected<T> && !fixed_array<T> && !is_flag_set<T> && needs_unpacking<T>)
struct in_memory<T, Dialect> : in_memory<unpacked_struct<T>, Dialect> {
  using codec = unpacking_codec<T, typename in_memory<unpacked_struct<T>, Dialect>::codec>;
};

/// Padding is written as zeros. Unity's holds whatever was in memory, so the reader ignores it.
template <class T, class Dialect, class... Fields, std::size_t... I>
struct memcpy_codec<T, Dialect, mp::mp_list<Fields...>, std::index_sequence<I...>> {
  template <class Field>
  using part = in_memory<field_type<Field, T>, Dialect>;

  using classes = typename members_of<T>::parts;
  static constexpr bool has_hook = []<class... Parts>(mp::mp_list<Parts...>) {
    return (Parts::rules.has_hook || ...);
  }(classes{});

  static constexpr std::size_t alignment = [] {
    std::size_t largest = 1;
    ((largest = detail::greater(largest, part<Fields>::alignment)), ...);
    return largest;
  }();

  /// The bits before each member, and after the last. An empty struct takes a byte.
  static constexpr auto padding = [] {
    std::array<unsigned, sizeof...(I) + 1> gaps{};
    std::uint64_t bits = 0;
    ((gaps[I] = detail::narrow<unsigned>((0 - bits) % (8 * part<Fields>::alignment)),
      bits += gaps[I] + traits_of<typename part<Fields>::codec>.max_bits),
     ...);
    gaps.back() = bits == 0 ? 8 : narrow<unsigned>((0 - bits) % (8 * alignment));
    return gaps;
  }();

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::varying(padding.back(), padding.back());
    ((result = result.then(shape::fixed(padding[I])).then(shape_of<typename part<Fields>::codec, Packed, Seen>)), ...);
    result.canonical = false;
    result.no_user_code = result.no_user_code && !has_hook;
    result.has_hook = result.has_hook || has_hook;
    result.has_unproved_list = result.has_unproved_list || has_unproved_list<typename original<T>::type>();
    if (!members_of<T>::is_sound()) result.no_skipped_members = false;
    if (((std::remove_cvref_t<decltype(Fields::options)>::size != std::size_t{retired_field<Fields>}) || ...))
      result.misuse = problem::option_fits_nothing;
    return result;
  }

  static constexpr void describe(auto& sink) {
    detail::describe_list_of<typename original<T>::type>(sink);
    sink.facts("kind", "memcpy", "padding", padding.back());
    sink.notes("name", name_of_type<typename original<T>::type>(), "hook", has_hook);
    ((sink.begin("members"), detail::describe_name<Fields>(sink), sink.facts("padding", padding[I]),
      sink.template part<typename part<Fields>::codec>("value"), sink.end()),
     ...);
  }

  static bool encode(auto& out, const T& value) {
    return ((out.append(0, padding[I]) &&
             (part<Fields>::codec::encode(out, typename Fields::access{}(value)) || out.blame_member(Fields::name))) &&
            ...) &&
           out.append(0, padding.back());
  }

  static bool decode(auto& in, T& value) {
    const std::uint64_t start = in.position();
    std::uint64_t ignored = 0;
    return ((in.read(ignored, padding[I]) && (decode_part<Fields>(in, value) || in.blame_member(Fields::name))) &&
            ...) &&
           in.read(ignored, padding.back()) && run_hooks(in, value, start);
  }

  static bool same([[maybe_unused]] auto& cursor, [[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
    return (part<Fields>::codec::same(cursor, typename Fields::access{}(a), typename Fields::access{}(b)) && ...);
  }

 private:
  template <class Field>
  static bool decode_part(auto& in, T& value) {
    if constexpr (retired_field<Field>) {
      typename Field::retired_type dropped{};
      return part<Field>::codec::decode(in, dropped);
    } else {
      return part<Field>::codec::decode(in, typename Field::access{}(value));
    }
  }

  static bool run_hooks(auto& in, T& value, std::uint64_t start) {
    in.point_at(start);
    return in.expect(!has_hook || detail::hooks_accept(classes{}, in, value), errc::rejected,
                     "the after_decode hook rejected the value");
  }
};

}  // namespace detail

namespace unity {

/// On a type of numbers, bools, enums, arrays and such structs: in this dialect it is an `INetworkSerializeByMemcpy`.
inline constexpr detail::by_memcpy_option by_memcpy;

}  // namespace unity
}  // namespace bitflect
