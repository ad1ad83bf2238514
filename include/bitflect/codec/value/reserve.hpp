// reserve_bits: room in an index or a set of flags for the alternatives of a later version.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/codec/value/enum.hpp>
#include <bitflect/codec/value/flag_set.hpp>
#include <bitflect/codec/value/optional.hpp>
#include <bitflect/codec/value/variant.hpp>

namespace bitflect::detail {

/// `Codec`, of a variant or a `one_of`, with an index of `Bits` bits.
template <class Codec, class T, unsigned Bits>
struct reserved_choice : Codec {
  using choice = choice_codec<Codec::choice::count, Bits>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    constexpr unsigned more = field_bits(Bits, Packed) - detail::field_bits(Codec::choice::bits, Packed);
    return shape_of<Codec, Packed, Seen>.then({.min_bits = more, .max_bits = more});
  }

  static constexpr void describe(auto& sink) {
    Codec::describe(sink);
    sink.facts("bits", Bits);
  }

  static bool encode(auto& out, const T& value) {
    const std::size_t index = Codec::index_of(value);
    if (index == none) return Codec::encode(out, value);  // It names the cause.
    return choice::encode(out, index) && choice::visit(index, [&]<class I>(I) {
             return Codec::template alternative<I::value>::encode(out, Codec::template held<I::value>(value)) ||
                    blame(out, index);
           });
  }

  static bool decode(auto& in, T& value) {
    std::size_t index = 0;
    return choice::decode(in, index) && choice::visit(index, [&]<class I>(I) {
             return (Codec::template charge<I::value>(in) &&
                     Codec::template alternative<I::value>::decode(in, Codec::template emplace<I::value>(value))) ||
                    blame(in, index);
           });
  }

 private:
  static bool blame(auto& cursor, std::size_t index) { return is_variant<T> && cursor.blame_element(index); }
};

template <>
struct option_traits<reserve_option> {
  static constexpr bool wraps = true;

  /// A pointer without `one_of` passes the option on to what it holds.
  template <class T>
  static constexpr bool fits = is_variant<T> || described_enum<T> || is_flag_set<T> || pointer_like<T>;

  template <class T, unsigned Bits, class Codec>
  static constexpr auto widen() {
    if constexpr (requires { Codec::choice::count; })
      return tag<codec_or_error<Codec::choice::bits <= Bits && Bits <= 32, problem::bad_reserve,
                                reserved_choice<Codec, T, Bits>>>{};
    else if constexpr (requires { Codec::engaged::choice::count; })
      return tag<optional_codec<T, typename decltype(widen<T, Bits, typename Codec::engaged>())::type>>{};
    else if constexpr (requires { typename Codec::template reserved<Bits>; })
      return tag<typename Codec::template reserved<Bits>>{};
    else if constexpr (requires { requires std::is_same_v<typename Codec::unchecked, number_codec<T>>; })
      return tag<Codec>{};  // In an engine's dialect an enum has its full width already.
    else
      return tag<refused_codec<traits_of<Codec>.misuse != problem::none ? traits_of<Codec>.misuse
                                                                        : problem::option_fits_nothing>>{};
  }

  template <class T, reserve_option Option, class Dialect, class Others, class Codec = codec_for<T, Dialect, Others>>
  static constexpr auto choose() {
    if constexpr (pointer_like<T> && requires { typename Codec::engaged::inner; })
      return tag<optional_for<T, Dialect, mp::mp_push_back<Others, constant<Option>>>>{};
    else
      return widen<T, Option.count, Codec>();
  }

  template <class T, reserve_option Option, class Dialect, class Others>
  using codec = typename decltype(choose<T, Option, Dialect, Others>())::type;
};

}  // namespace bitflect::detail
