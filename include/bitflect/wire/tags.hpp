// A variant whose alternatives have codes of the protocol's choosing, or whose selector travels elsewhere.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <variant>

#include <bitflect/wire/head.hpp>

namespace bitflect {
namespace detail {

/// The code of each alternative or form.
template <std::size_t N>
struct code_list {
  static constexpr std::size_t size = N;

  /// `N` if none has it.
  [[nodiscard]] BITFLECT_DETAIL_INLINE constexpr std::size_t index_of(std::uint64_t code) const noexcept {
    std::size_t index = 0;
    while (index < N && codes[index] != code) ++index;
    return index;
  }

  [[nodiscard]] constexpr std::uint64_t largest() const {
    std::uint64_t result = 0;
    for (const std::uint64_t code : codes) result = greater(result, code);
    return result;
  }

  /// Whether they are distinct, and none is below `least`.
  [[nodiscard]] constexpr bool are_sound(std::uint64_t least) const {
    for (std::size_t i = 0; i < N; ++i)
      if (codes[i] < least || index_of(codes[i]) != i) return false;
    return true;
  }

  std::uint64_t codes[N];  // NOLINT(modernize-avoid-c-arrays): a template argument
};

template <std::size_t N>
struct tags_option : value_option {
  code_list<N> list;
};

template <class Constant>
using is_tags = std::bool_constant<requires { Constant::value.list.codes; }>;

/// The codes that `tags` gives, or else `Count` of them from `First` on.
template <class Options, std::size_t Count, std::uint64_t First>
constexpr auto codes_from() {
  if constexpr (mp::mp_any_of<Options, is_tags>::value) {
    return mp::mp_front<mp::mp_copy_if<Options, is_tags>>::value.list;
  } else {
    code_list<Count> list{};
    for (std::size_t i = 0; i < Count; ++i) list.codes[i] = First + i;
    return list;
  }
}

template <class T, class Selector, auto Codes, class... Codecs>
struct tagged_codec : variant_codec<T, Codecs...> {
  using plain = variant_codec<T, Codecs...>;
  using selector = Selector;

  static constexpr bool is_sent_whole() { return true; }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape any = shape_of<mp::mp_front<mp::mp_list<Codecs...>>, Packed, Seen>;
    ((any = any.or_else(shape_of<Codecs, Packed, Seen>)), ...);
    shape result = shape_of<Selector, Packed>.then(any);
    result.has_rows = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "choice");
    sink.template part<Selector>("selector");
    std::size_t index = 0;
    ((sink.begin("alternatives"), sink.facts("code", Codes.codes[index++]), sink.template part<Codecs>("value"),
      sink.end()),
     ...);
  }

  static bool find_head(auto& out, const T& value, head_bits /*given*/, std::uint64_t& head) {
    if (value.valueless_by_exception()) return out.fail(errc::invalid_value, "the variant holds no value");
    head = Codes.codes[value.index()];
    return true;
  }

  static bool encode(auto& out, const T& value) {
    std::uint64_t code = 0;
    return find_head(out, value, {}, code) && Selector::encode(out, code) && plain::encode_alternative(out, value);
  }

  static bool decode(auto& in, T& value) {
    std::uint64_t code = 0;
    if (!Selector::decode(in, code)) return false;
    const std::size_t index = Codes.index_of(code);
    return detail::expect_known_code(in, index != Codes.size, code) && plain::decode_alternative(in, value, index);
  }
};

template <class Dialect, class Options, class... T>
constexpr auto choose_tagged(tag<std::variant<T...>> /*variant*/) {
  constexpr std::uint64_t first = has_option<Options, codes_from_one_option> ? 1 : 0;
  constexpr auto codes = codes_from<Options, sizeof...(T), first>();
  using selector = selector_for<Dialect, Options, detail::bits_for(codes.largest())>;
  return tag<codec_or_error<
      codes.size == sizeof...(T) && codes.are_sound(first) && detail::selector_holds<selector>(codes.largest()),
      problem::bad_forms,
      reject_unused_options<mp::mp_remove_if<without_selector<Options>, is_tags>,
                            tagged_codec<std::variant<T...>, selector, codes, codec_for<T, Dialect>...>>>>{};
}

template <std::size_t N>
struct option_traits<tags_option<N>> {
  template <class T>
  static constexpr bool fits = is_variant<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec =
      typename decltype(detail::choose_tagged<Dialect, mp::mp_push_back<Others, constant<Option>>>(tag<T>{}))::type;
};

template <class... Options>
struct option_traits<aimed_option<aim::selector, Options...>> : option_traits<tags_option<1>> {};

}  // namespace detail

namespace option {

/// The selector's value for each alternative of a variant, or for each form of `choose`.
inline constexpr auto tags = [](auto... codes) {
  return detail::tags_option<sizeof...(codes)>{{}, {{detail::whole_number::of(codes).bits...}}};
};

}  // namespace option
}  // namespace bitflect
