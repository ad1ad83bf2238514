// schema_hash: a type's description, folded into 64 bits at compile time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/call/message.hpp>
#include <bitflect/plan/description.hpp>

namespace bitflect {
namespace detail {

/// Whether a `T` that can be built in a constant expression can be so in every version of the language. The hash must
/// not see more of the defaults in one version than in another.
template <class T>
constexpr bool is_literal_everywhere() {
  if constexpr (std::is_trivially_destructible_v<T> || mp::mp_similar<T, std::vector<int>>::value ||
                mp::mp_similar<T, std::string>::value)
    return true;
  else if constexpr (mp::mp_similar<T, std::optional<int>>::value)
    return is_literal_everywhere<typename T::value_type>();
  else if constexpr (fixed_array<T>)
    return is_literal_everywhere<typename array_traits<T>::element>();
  else if constexpr (annotated<T> || described<T> || standard_annotated<T> || std::is_aggregate_v<T>)
    return []<class... Fields>(mp::mp_list<Fields...>) {
      return (is_literal_everywhere<std::remove_cv_t<field_type<Fields, T>>>() && ...);
    }(typename members_of<T>::fields{});
  else
    return false;
}

template <class Codec, class Open>
constexpr std::uint64_t hash_codec();

template <class Codec, class Open>
inline constexpr std::uint64_t hash_of = hash_codec<Codec, Open>();

/// See plan/description.hpp. `Open` lists the recursive structs that are being described, innermost first.
template <class Open = mp::mp_list<>>
class hash_sink {
 public:
  static constexpr bool takes_notes = false;

  constexpr void facts(auto... pairs) {
    for_each_pair([this](const char* key, auto value) { this->fact(key, value); }, pairs...);
  }
  constexpr void notes(auto... /*pairs*/) {}

  template <class Codec>
  constexpr void part(const char* key) {
    fact(key, hash_of<Codec, Open>);
  }

  template <class Codec>
  constexpr void same_as() {
    inner_ = hash_of<Codec, Open>;
  }

  constexpr void begin(const char* key) { fact(key, true); }
  constexpr void end() { mix(0); }

  template <class Codec, class T>
  constexpr void opaque(static_text /*name*/) {}

  /// Only a default that is a constant number, or a vector of them, can be seen. Zeros count as none.
  template <class Member>
  constexpr void default_of() {
    using object = typename Member::plan_type::type;
    using type = typename Member::type;
    if constexpr ((std::is_scalar_v<type> || has_components<type>) && is_literal_everywhere<object>()) {
      if constexpr (has_constant_default<typename Member::field, object>)
        default_value(default_constant<typename Member::field, object>, 0);
    }
  }

  /// A codec that only passes its value on has the hash of the one that it wraps.
  [[nodiscard]] constexpr std::uint64_t value() const { return state_ ^ start ^ inner_; }

 private:
  static constexpr std::uint64_t start = 0x6269'7466'6c65'6374;

  template <class T>
  constexpr void default_value(const T& value, std::size_t place) {
    if constexpr (real<T>) {
      if (std::bit_cast<unsigned_of<sizeof(T)>>(value) != 0) facts("default", static_cast<double>(value), "at", place);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      using number = std::conditional_t<is_signed_number<T>, underlying<T>, unsigned_of<sizeof(T)>>;
      if (static_cast<number>(value) != 0) facts("default", static_cast<number>(value), "at", place);
    } else if constexpr (fixed_array<T>) {
      for (std::size_t i = 0; i < array_traits<T>::size; ++i) default_value(value[i], i);
    } else if constexpr (vector_like<T>) {
      mp::mp_for_each<typename components<T>::fields>(
          [&]<class Field>(Field) { default_value(typename Field::access{}(value), place++); });
    }
  }

  template <class Value>
  constexpr void fact(const char* key, Value value) {
    if constexpr (std::is_same_v<Value, bool>) {
      if (value) text(key);
    } else {
      text(key);
      if constexpr (std::is_pointer_v<Value>)
        text(value);
      else if constexpr (std::is_floating_point_v<Value>)
        mix(std::bit_cast<std::uint64_t>(value));
      else
        mix(static_cast<std::uint64_t>(+value));
    }
  }

  constexpr void text(const char* characters) {
    std::uint64_t word = 0;
    for (; *characters != '\0'; ++characters) {
      word = word << 8U | static_cast<unsigned char>(*characters);
      if (word >> 56U != 0) mix(std::exchange(word, 0));
    }
    mix(word);
  }

  /// The finaliser of SplitMix64.
  constexpr void mix(std::uint64_t word) {
    std::uint64_t mixed = (state_ ^ word) + 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111eb;
    state_ = mixed ^ mixed >> 31U;
  }

  std::uint64_t state_ = start;
  std::uint64_t inner_ = 0;
};

template <class Codec>
concept is_struct_codec = requires { Codec::signature(); };

template <class Codec, class Open>
constexpr std::uint64_t hash_codec() {
  if constexpr (mp::mp_contains<Open, Codec>::value) {
    hash_sink<> sink;
    sink.facts("again", mp::mp_find<Open, Codec>::value);
    return sink.value();
  } else {
    hash_sink<std::conditional_t<is_struct_codec<Codec> && traits_of<Codec>.depth == unbounded,
                                 mp::mp_push_front<Open, Codec>, Open>>
        sink;
    Codec::describe(sink);
    return sink.value();
  }
}

template <class T, class Dialect>
constexpr void describe_message(auto& sink) {
  sink.facts("bit_packed", message<T, Dialect>::packed);
  sink.template part<typename message<T, Dialect>::codec>("value");
}

/// What a schema is of: one type, or the types of a message set.
template <class T>
struct schema_subject {
  template <class Dialect>
  static constexpr void describe(auto& sink) {
    describe_message<T, Dialect>(sink);
  }
};

template <class T, class Dialect>
constexpr void describe_schema(auto& sink) {
  sink.facts("dialect", policy<Dialect>::name);
  if constexpr (version_of<Dialect> != none) sink.notes("network_version", version_of<Dialect>);
  schema_subject<T>::template describe<Dialect>(sink);
}

}  // namespace detail

/// The same on every compiler, and different when the wire is. `T` is a message's type or a `message_set`.
template <class T, detail::dialect Dialect = native>
inline constexpr std::uint64_t schema_hash = [] {
  detail::hash_sink<> sink;
  detail::describe_schema<T, Dialect>(sink);
  return sink.value();
}();

}  // namespace bitflect
