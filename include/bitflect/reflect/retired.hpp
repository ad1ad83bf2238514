// A member that has left its struct, and keeps its place in the list.
#pragma once

#include <type_traits>

#include <bitflect/reflect/annotation.hpp>
#include <bitflect/reflect/position.hpp>

namespace bitflect {
namespace detail {

template <class Value>
struct default_option {
  constexpr void apply(member_rules& rules) const { rules.has_given_default = true; }
  Value value;
};

template <class Option>
inline constexpr bool is_default_option = false;
template <class Value>
inline constexpr bool is_default_option<default_option<Value>> = true;

/// The default of a retired member of type `M`, from its options.
template <class M>
constexpr M retired_value() {
  return M();
}

template <class M, class Option, class... Others>
constexpr M retired_value([[maybe_unused]] const Option& option, [[maybe_unused]] const Others&... others) {
  if constexpr (is_default_option<Option>)
    return static_cast<M>(option.value);
  else
    return detail::retired_value<M>(others...);
}

struct retired_locator {
  constexpr location<> operator()(auto /*type*/) const { return {{position::retired}}; }
};

template <class M, class Options>
struct retired_member {
  const char* name;
  Options options;
};

template <class Option, class... Options>
inline constexpr bool is_among = (std::is_same_v<Option, Options> || ...);

/// A number that always travels must be inside its range. If the user gives none, the nearest to zero is sent.
template <class M, class... Options>
inline constexpr bool needs_clamp =
    std::is_arithmetic_v<M> && (is_among<range_option, Options...> || is_among<quantize_option, Options...>) &&
    !is_among<clamp_option, Options...> && !is_among<member_switch<&member_rules::omit_default>, Options...> &&
    !(is_default_option<Options> || ...);

/// `outer` holds the options of the form `(retired<M>("name"), options...)`.
template <class M, class Options>
constexpr auto retired_entry(retired_member<M, Options> member, auto... outer) {
  const auto make = [&]<class... All>(All... all) {
    constexpr member_switch<&member_rules::is_retired> mark;
    if constexpr (needs_clamp<M, All...>)
      return entry{member.name, tag<M>{}, retired_locator{}, detail::make_pack(mark, clamp_option{}, all...)};
    else
      return entry{member.name, tag<M>{}, retired_locator{}, detail::make_pack(mark, all...)};
  };
  return member.options.apply([&](auto... inner) { return make(inner..., outer...); });
}

}  // namespace detail

/// In a list, keeps the place of a member of type `M` that has left the struct. Give it the options that it had. The
/// reader skips it, and the writer sends its default. A macro recognises it by the `bitflect::` before it.
template <class M, class... Options>
constexpr detail::retired_member<M, detail::pack<Options...>> retired(const char* name, Options... options) {
  static_assert(!std::is_array_v<M>, "bitflect: retire a C array as a std::array, which has the same bytes");
  return {name, detail::make_pack(options...)};
}

/// For `retired`: the initialiser that the member had, which is a part of the hash.
template <class Value>
constexpr detail::default_option<Value> with_default(Value value) {
  return {value};
}

}  // namespace bitflect
