// A member's default as a number: for the hash, and to tell whether both ends can count on having the same one.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <bitflect/codec/container/key_order.hpp>
#include <bitflect/codec/struct/tuple.hpp>
#include <bitflect/codec/value/bitset.hpp>
#include <bitflect/codec/value/components.hpp>
#include <bitflect/codec/value/variant.hpp>
#include <bitflect/plan/defaults.hpp>
#include <bitflect/plan/fact_hash.hpp>

namespace bitflect::detail {

template <class T>
constexpr void add_default(fact_hash& hash, const T& value, std::size_t place = 0);

/// 0 if the value is all zeros and empty containers. It is the same at compile time and at run time.
template <class T>
constexpr std::uint64_t digest_of(const T& value) {
  fact_hash hash;
  detail::add_default(hash, value);
  return hash.value();
}

/// A part adds nothing if it is zero or empty.
constexpr void add_part(fact_hash& hash, std::uint64_t digest, std::size_t place) {
  if (digest != 0) hash.facts("default", digest, "at", place);
}

/// A pair of references gets the digest of the entry that a `std::map` would have.
template <class Container>
constexpr std::uint64_t digest_of_element(const auto& element) {
  if constexpr (gives_proxies<Container>) {
    fact_hash members;
    detail::add_part(members, detail::digest_of(element.first), 0);
    detail::add_part(members, detail::digest_of(element.second), 1);
    fact_hash entry;
    detail::add_part(entry, members.value(), 0);
    return entry.value();
  } else {
    return detail::digest_of(element);
  }
}

template <class T>
constexpr std::uint64_t digest_of_elements(const T& container) {
  fact_hash hash;
  std::uint64_t count = 0;
  std::uint64_t sum = 0;
  for (const auto& element : container) {
    // The order of a hash table differs between libraries.
    if constexpr (requires { container.hash_function(); })
      sum += detail::digest_of_element<T>(element);
    else
      hash.facts("element", detail::digest_of_element<T>(element));
    ++count;
  }
  if (count != 0) hash.facts("count", count, "sum", sum);
  return hash.value();
}

template <class T, class... Fields>
constexpr std::uint64_t digest_of_members([[maybe_unused]] const T& value, mp::mp_list<Fields...> /*fields*/) {
  fact_hash hash;
  std::size_t place = 0;
  [[maybe_unused]] const auto add = [&]<class Field>(tag<Field>) {
    if constexpr (!Field::options.apply(collect<member_rules>{}).skip)
      detail::add_part(hash, detail::digest_of(typename Field::access{}(value)), place++);
  };
  (add(tag<Fields>{}), ...);
  return hash.value();
}

/// For a value that is not a number or a vector of them. One that only the user's codec sees into gives 0.
template <class T>
constexpr std::uint64_t digest_of_compound([[maybe_unused]] const T& value) {
  fact_hash hash;
  if constexpr (optional_like<T>) {
    // A smart pointer cannot be asked in a constant expression, but one that is built there is null.
    if (pointer_like<T> && std::is_constant_evaluated()) return 0;
    if (!optional_traits<T>::has_value(value)) return 0;
    if constexpr (requires { sizeof(held_type<T>); })
      hash.facts("held", detail::digest_of(optional_traits<T>::value(value)));
  } else if constexpr (is_variant<T>) {
    detail::add_part(hash, value.index(), 0);
    detail::add_part(hash, std::visit([](const auto& held) { return detail::digest_of(held); }, value), 1);
  } else if constexpr (is_bitset<T>) {
    for (std::size_t i = 0; i < value.size(); ++i) detail::add_part(hash, value[i], i);
  } else if constexpr (is_flag_set<T>) {
    return value.bits();
  } else if constexpr (duration<T>) {
    return detail::digest_of(value.count());
  } else if constexpr (requires { value.time_since_epoch(); }) {
    return detail::digest_of(value.time_since_epoch());
  } else if constexpr (!declared<T> && requires {
                         value.begin() != value.end();
                         typename T::value_type;
                       }) {
    return detail::digest_of_elements(value);
  } else if constexpr (reflected<T> && !is_closed<T>) {
    return detail::digest_of_members(value, typename members_of<T>::fields{});
  } else if constexpr (requires { sent_as<T>::to_wire(value); }) {
    return detail::digest_of(sent_as<T>::to_wire(value));
  }
  return hash.value();
}

template <class T>
constexpr void add_default(fact_hash& hash, const T& value, std::size_t place) {
  if constexpr (real<T>) {
    if (std::bit_cast<unsigned_of<sizeof(T)>>(value) != 0)
      hash.facts("default", static_cast<double>(value), "at", place);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    using number = std::conditional_t<is_signed_number<T>, underlying<T>, unsigned_of<sizeof(T)>>;
    if (static_cast<number>(value) != 0) hash.facts("default", static_cast<number>(value), "at", place);
  } else if constexpr (!std::is_class_v<T> && !fixed_array<T>) {
    if constexpr (requires { static_cast<double>(value); })
      detail::add_default(hash, static_cast<double>(value), place);
  } else if constexpr (fixed_array<T>) {
    for (std::size_t i = 0; i < array_traits<T>::size; ++i) detail::add_default(hash, value[i], i);
  } else if constexpr (vector_like<T>) {
    mp::mp_for_each<typename components<T>::fields>(
        [&]<class Field>(Field) { detail::add_default(hash, typename Field::access{}(value), place++); });
  } else {
    detail::add_part(hash, detail::digest_of_compound(value), place);
  }
}

/// Whether no constructor of the user's runs when a `T` is built, so that only a member's initialiser can keep it from
/// being a constant. The answer is the same in every version of the language.
template <class T>
constexpr bool has_only_initialisers() {
  if constexpr (std::is_scalar_v<T> || duration<T> || is_flag_set<T> || requires { typename T::clock; })
    return true;
  else if constexpr (mp::mp_similar<T, std::vector<int>>::value || mp::mp_similar<T, std::string>::value)
    return is_constant<T>;
  else if constexpr (mp::mp_similar<T, std::optional<int>>::value)
    return has_only_initialisers<typename T::value_type>();
  else if constexpr (fixed_array<T>)
    return has_only_initialisers<typename array_traits<T>::element>();
  else if constexpr (std::is_aggregate_v<T> && reflected<T>)
    return []<class... Fields>(mp::mp_list<Fields...>) {
      return members_of<T>::finding::value.what == problem::none &&
             (has_only_initialisers<std::remove_cv_t<field_type<Fields, T>>>() && ...);
    }(typename members_of<T>::fields{});
  else
    return false;
}

/// One of its initialisers reads a clock, a counter or some other variable.
template <class T>
concept made_at_run_time = value_initialisable<T> && !is_constant<T> && has_only_initialisers<T>();

/// Whether the other end can be trusted to have this default too. It cannot if a second object has another, as with a
/// counter, or if it is not zero in a type that is known to compute one of its defaults.
template <class Field, class T>
bool is_default_shared() {
  if constexpr (!value_initialisable<T> || is_constant<T>) {
    return true;
  } else {
    static const bool is_shared = [] {
      const std::uint64_t digest = detail::digest_of(default_of<Field, T>());
      return digest == detail::digest_of(typename Field::access{}(default_object<T, 1>())) &&
             (digest == 0 || !(made_at_run_time<T> || made_at_run_time<field_type<Field, T>>));
    }();
    return is_shared;
  }
}

}  // namespace bitflect::detail
