// Counts an aggregate's members by how many initialisers it takes.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include <boost/mp11/algorithm.hpp>

#include <bitflect/core/compiler.hpp>
#include <bitflect/reflect/pack.hpp>

BITFLECT_DETAIL_ALLOW_PROBES

namespace bitflect::detail {

/// Converts to each type that `Filter` accepts. It is never evaluated. Being const, it loses against a constructor
/// template such as std::optional's, where a tie would make the initialisation ambiguous.
template <class Filter>
struct probe {
  template <class U>
    requires(Filter::template accepts<U>)
  operator U() const&& noexcept {  // NOLINT(google-explicit-constructor)
    std::abort();  // Clang instantiates constexpr constructors even here, and warns if this has no body.
  }
};

/// The same, for an aggregate that has a reference member.
template <class Filter>
struct reference_probe {
  template <class U>
    requires(Filter::template accepts<std::remove_cv_t<U>>)
  operator U&() const&& noexcept;  // NOLINT(google-explicit-constructor)
};

struct any_type {
  template <class U>
  static constexpr bool accepts = true;
};

struct no_type {
  template <class U>
  static constexpr bool accepts = false;
};

template <class U, class T>
concept proper_base_of = std::is_class_v<U> && !std::is_same_v<U, T> && std::is_base_of_v<U, T>;

template <class T>
struct any_base {
  template <class U>
  static constexpr bool accepts = proper_base_of<U, T>;
};

template <class T>
struct empty_base {
  template <class U>
  static constexpr bool accepts = proper_base_of<U, T> && std::is_empty_v<U>;
};

/// Refuses the aggregate bases that are not in `Listed`, so that brace elision spreads them into their members.
template <class T, class Listed>
struct member_or_listed_base {
  template <class U>
  static constexpr bool spreads() {
    if constexpr (proper_base_of<U, T>)
      return std::is_aggregate_v<U> && !std::is_empty_v<U> && !boost::mp11::mp_contains<Listed, U>::value;
    else
      return false;
  }
  template <class U>
  static constexpr bool accepts = !spreads<U>();
};

template <class T, std::size_t>
using repeated = T;

template <class T, class Probe, class... Last, std::size_t... I>
constexpr bool braces_take(std::index_sequence<I...> /*count*/) {
  return requires { T{repeated<Probe, I>{}..., Last{}...}; };
}

/// Whether `T{Probe{}, ...}` compiles with `Count` initialisers.
template <class T, class Probe, std::size_t Count>
inline constexpr bool takes = detail::braces_take<T, Probe>(std::make_index_sequence<Count>{});

/// The number of direct bases, which take the first initialisers. The count stops at a member that takes anything,
/// such as std::any.
template <class T, std::size_t Count = 0>
constexpr std::size_t count_bases() {
  if constexpr (takes<T, probe<any_base<T>>, Count + 1> &&
                !detail::braces_take<T, probe<any_base<T>>, probe<no_type>>(std::make_index_sequence<Count>{}))
    return count_bases<T, Count + 1>();
  else
    return Count;
}

template <class T>
concept derived_aggregate = std::is_aggregate_v<T> && !std::is_array_v<T> && count_bases<T>() != 0;

template <class T, std::size_t... I>
constexpr std::size_t count_empty_bases(std::index_sequence<I...> /*bases*/) {
  return (std::size_t{0} + ... +
          std::size_t{detail::braces_take<T, probe<any_base<T>>, probe<empty_base<T>>>(std::make_index_sequence<I>{})});
}

template <class T>
inline constexpr std::size_t empty_base_count =
    detail::count_empty_bases<T>(std::make_index_sequence<count_bases<T>()>{});

/// Whether the aggregate takes more than `Count` initialisers. A C array takes one for each element.
template <class T, class Filter, std::size_t Count>
constexpr bool has_more_than() {
  if constexpr (takes<T, probe<Filter>, Count + 1>)
    return true;
  else if constexpr (takes<T, probe<Filter>, Count>)
    return false;
  else
    return takes<T, reference_probe<Filter>, Count + 1>;
}

struct no_pointer {
  template <class U>
  static constexpr bool accepts = !std::is_pointer_v<U> && !std::is_null_pointer_v<U>;
};

template <class T, class Filter, std::size_t... I>
constexpr bool takes_braced(std::index_sequence<I...> /*count*/) {
  return requires { T{{repeated<probe<Filter>, I>{}}...}; };
}

/// The longest list of initialisers that is tried, as g++ takes quadratic time over one.
inline constexpr std::size_t most_initialisers = 4096;

/// Whether it has more than `Count` members and non-empty bases, where a C array counts as one. Braces make some
/// constructors ambiguous, so it may miss a member.
template <class T, std::size_t Count>
constexpr bool has_more_braced_than() {
  using more = std::make_index_sequence<Count + empty_base_count<T> + 1>;
  return detail::takes_braced<T, any_type>(more{}) || detail::takes_braced<T, no_pointer>(more{});
}

/// The number of initialisers that `T` takes, or `Limit + 1` if it takes more or cannot be counted.
template <class T, std::size_t Limit, std::size_t Taken = 0, std::size_t Step = 1, bool Growing = true>
constexpr std::size_t count_initialisers() {
  if constexpr (Taken > Limit) {
    return Limit + 1;
  } else if constexpr (Taken == 0 && !takes<T, probe<any_type>, 0> && !takes<T, probe<any_type>, Step>) {
    // A member has no default, so short lists are refused too: look for the first that is long enough.
    if constexpr (Step > Limit)
      return Limit + 1;
    else
      return count_initialisers<T, Limit, 0, Step + 1>();
  } else if constexpr (Step == 0) {
    return Taken;
  } else if constexpr (takes<T, probe<any_type>, Taken + Step>) {
    return count_initialisers<T, Limit, Taken + Step, Growing ? Step * 2 : Step, Growing>();
  } else {
    return count_initialisers<T, Limit, Taken, Step / 2, false>();
  }
}

/// Whether some of the `sizeof...(I)` initialisers went to the elements of a C array. Parentheses elide no braces.
template <class T, std::size_t... I>
constexpr bool spreads_an_array(std::index_sequence<I...> /*count*/) {
#if defined(__cpp_aggregate_paren_init)
  return sizeof...(I) > 1 && !requires { T(repeated<probe<any_type>, I>{}...); };
#else
  return false;
#endif
}

}  // namespace bitflect::detail

BITFLECT_DETAIL_END_ALLOW_PROBES
