// A value that travels in the first of several forms that can hold it, with a selector that says which.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/dialect/native.hpp>
#include <bitflect/wire/head.hpp>
#include <bitflect/wire/tags.hpp>

namespace bitflect {
namespace detail {

/// With `direct` above 0, a number below it is its own selector, and the forms have the codes from there on.
template <class... Forms>
struct choose_option : width_option {
  pack<Forms...> options;
  std::uint64_t direct = 0;
};

/// With `Shortest`, the reader refuses a value that an earlier form can hold.
template <class T, class Selector, auto Codes, std::uint64_t Direct, bool Shortest, class... Forms>
struct forms_codec {
  using selector = Selector;
  using indices = std::index_sequence_for<Forms...>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape any = Direct != 0 ? shape::varying(0, 0) : shape_of<mp::mp_front<mp::mp_list<Forms...>>, Packed, Seen>;
    ((any = any.or_else(shape_of<Forms, Packed, Seen>)), ...);
    shape result = shape_of<Selector, Packed>.then(any);
    result.canonical = result.canonical && Shortest;
    if (!result.no_user_code) result.misuse = problem::bad_forms;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "forms", "direct", Direct, "shortest", Shortest);
    sink.template part<Selector>("selector");
    std::size_t index = 0;
    ((sink.begin("alternatives"), sink.facts("code", Codes.codes[index++]), sink.template part<Forms>("value"),
      sink.end()),
     ...);
  }

  /// If no form holds the value, it gives the last that agrees, whose own error then says why.
  BITFLECT_DETAIL_INLINE static bool find_head(auto& cursor, const T& value, head_bits given, std::uint64_t& head) {
    if constexpr (Direct != 0) {
      head = static_cast<std::uint64_t>(detail::widen(value));
      if (head < Direct) return true;
    }
    return detail::expect_known_code(cursor, pick(value, given, head, indices{}), given.value);
  }

  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const T& value) {
    std::uint64_t code = 0;
    if constexpr (placed<Selector>)
      code = out.state().rows.head;
    else if (!find_head(out, value, {}, code) || !Selector::encode(out, code))
      return false;
    return code < Direct ||
           in_form(
               out, code, indices{},
               [&]<class Form>(tag<Form>) BITFLECT_DETAIL_INLINE_LAMBDA { return Form::encode(out, value); });
  }

  BITFLECT_DETAIL_INLINE static bool decode(auto& in, T& value) {
    const std::uint64_t start = in.position();
    std::uint64_t code = 0;
    if (!Selector::decode(in, code)) return false;
    if constexpr (Direct != 0) {
      if (code < Direct) {
        detail::set_bits(value, code);
        return true;
      }
    }
    if (!in_form(in, code, indices{},
                 [&]<class Form>(tag<Form>) BITFLECT_DETAIL_INLINE_LAMBDA { return Form::decode(in, value); }))
      return false;
    if constexpr (Shortest) {
      std::uint64_t first = 0;
      in.point_at(start);
      return find_head(in, value, {}, first) && detail::expect_first_form(in, first == code);
    } else {
      return true;
    }
  }

  /// Values are the same if the same form holds them, and holds them alike.
  static bool same(auto& cursor, const T& a, const T& b) {
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    pick(a, {}, first, indices{});
    pick(b, {}, second, indices{});
    return first == second &&
           in_form(cursor, first, indices{}, [&]<class Form>(tag<Form>) { return Form::same(cursor, a, b); });
  }

 private:
  template <class Form>
  BITFLECT_DETAIL_INLINE static bool can_hold(const T& value) {
    call state(default_options);
    run_counter<mode<native, true, no_context, path::inlined, tracking::limits>> trial(state);
    return Form::encode(trial, value);
  }

  template <std::size_t... I>
  BITFLECT_DETAIL_INLINE static bool pick(const T& value, head_bits given, std::uint64_t& code,
                                          std::index_sequence<I...> /*forms*/) {
    bool any_agrees = false;
    const auto take = [&](std::uint64_t next) BITFLECT_DETAIL_INLINE_LAMBDA {
      code = next;
      return any_agrees = true;
    };
    static_cast<void>(((given.agree_with(Codes.codes[I]) && take(Codes.codes[I]) &&
                        (I + 1 == sizeof...(I) || can_hold<Forms>(value))) ||
                       ...));
    return any_agrees;
  }

  template <std::size_t... I>
  BITFLECT_DETAIL_INLINE static bool in_form([[maybe_unused]] auto& cursor, std::uint64_t code,
                                             std::index_sequence<I...> /*forms*/, auto move) {
    bool ok = false;
    const bool is_known = ((code == Codes.codes[I] && (ok = move(tag<Forms>{}), true)) || ...);
    return is_known ? ok : detail::expect_known_code(cursor, false, code);
  }
};

template <class T, auto Option, class Dialect, class Others, class... Forms>
constexpr auto choose_forms(mp::mp_list<Forms...> /*forms*/) {
  constexpr std::uint64_t first =
      detail::greater<std::uint64_t>(Option.direct, has_option<Others, codes_from_one_option> ? 1 : 0);
  constexpr auto codes = codes_from<Others, sizeof...(Forms), first>();
  using selector = selector_for<Dialect, Others, detail::bits_for(codes.largest())>;
  using shared = mp::mp_remove_if<without_selector<Others>, is_tags>;
  constexpr bool holds_direct = [] {
    if constexpr (integer<T>)
      return Option.direct == 0 || (Option.direct - 1 <= detail::low_bits(value_bits<T> - (has_sign<T> ? 1 : 0)) &&
                                    !has_option<Others, codes_from_one_option> && mp::mp_empty<shared>::value);
    else
      return Option.direct == 0;
  }();
  if constexpr (codes.size == sizeof...(Forms) && codes.are_sound(first) &&
                detail::selector_holds<selector>(codes.largest()) && holds_direct)
    // A selector that is partly another member's value does not leave the writer the choice.
    return tag<forms_codec<T, selector, codes, Option.direct,
                           format_of<Dialect>.canonical && !has_option<Others, given_selector_option>,
                           codec_for<T, Dialect, mp::mp_push_back<shared, Forms>>...>>{};
  else
    return tag<refused_codec<problem::bad_forms>>{};
}

template <class... Forms>
struct option_traits<choose_option<Forms...>> {
  static constexpr bool wraps = true;  // It must be chosen before the options that its forms share.

  template <class T>
  static constexpr bool fits = integer_or_enum<T> || real<T> || fixed_array<T> || vector_like<T>;

  template <class T, auto Option, class Dialect, class Others>
  using codec = typename decltype(detail::choose_forms<T, Option, Dialect, Others>(unpacked<constant<Option>>{}))::type;
};

}  // namespace detail

namespace option {

/// The value travels in the first of these forms that can hold it. Each is one value option, such as `bits(16)`.
inline constexpr auto choose = []<class... Forms>(Forms... forms) {
  static_assert(sizeof...(Forms) != 0 && (std::is_base_of_v<detail::value_option, Forms> && ...),
                "bitflect: choose and escape take one value option for each form");
  return detail::choose_option<Forms...>{{}, detail::make_pack(forms...)};
};

/// An integer below `first_code` is its own selector. The codes from there on say which of the forms follows.
inline constexpr auto escape = [](std::uint64_t first_code, auto... forms) {
  auto option = choose(forms...);
  option.direct = first_code;
  return option;
};

}  // namespace option
}  // namespace bitflect
