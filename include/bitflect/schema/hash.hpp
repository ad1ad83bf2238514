// schema_hash: a type's description, folded into 64 bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/call/message.hpp>
#include <bitflect/codec/struct/default_digest.hpp>
#include <bitflect/plan/fact_hash.hpp>
#include <bitflect/schema/type_order.hpp>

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

/// Holds a default object that is never destroyed, as a smart pointer can be built in a constant but not destroyed.
template <class T>
union undestroyed {
  constexpr undestroyed() : object() {}
  constexpr ~undestroyed() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  char none;
  T object;
};

template <class T>
inline constexpr undestroyed<T> kept_default{};

#if defined(__clang__)
/// clang builds such an object only as a variable, and tells whether it could by whether it folds a part of it.
template <class T>
struct trial_build {
  undestroyed<T> holder;
  bool is_built = true;
};

template <class T>
inline const auto trial_default = trial_build<T>{};  // `auto` has it instantiated before the test.

template <class T>
concept can_keep_default = __builtin_constant_p(trial_default<T>.is_built) != 0;
#else
template <class T>
concept can_keep_default = is_constant<undestroyed<T>>;
#endif

template <class Field, class T>
constexpr void add_constant_default(fact_hash& hash) {
  if constexpr (is_literal_everywhere<T>()) {
    const T object = T();
    detail::add_default(hash, typename Field::access{}(object));
  } else {
    detail::add_default(hash, typename Field::access{}(kept_default<T>.object));
  }
}

template <class Field, class T>
constexpr bool can_add_constant_default() {
  fact_hash hash;
  add_constant_default<Field, T>(hash);
  return true;
}

template <class Field, class T>
concept has_visible_default = (is_literal_everywhere<T>() || can_keep_default<T>) &&
                              requires { typename std::bool_constant<can_add_constant_default<Field, T>()>; };

template <class Codec, class Open>
constexpr std::uint64_t hash_codec();

template <class Codec, class Open>
inline constexpr std::uint64_t constant_hash = hash_codec<Codec, Open>();

/// It is not a constant if it needs a default that can be seen only at run time.
template <class Codec, class Open>
constexpr std::uint64_t hash_of() {
  if constexpr (requires { typename std::integral_constant<std::uint64_t, hash_codec<Codec, Open>()>; })
    return constant_hash<Codec, Open>;
  else
    return hash_codec<Codec, Open>();
}

/// What `name_precedes` orders an alternative by. `T` may be the codec of a struct.
template <class T>
constexpr std::string_view sorting_name() {
  if constexpr (std::is_arithmetic_v<T>)
    return {};
  else if constexpr (requires {
                       T::template shape_in<false, void>;
                       T::signature();
                     })
    return T::signature();
  else
    return signature_of<T>();
}

/// As the last of `Open`, it leaves the forms of `each_as_delta` out of a hash.
struct without_forms;

/// See plan/description.hpp. `Open` lists the recursive structs that are being described, innermost first.
template <class Open = mp::mp_list<>>
class hash_sink : public fact_hash {
 public:
  static constexpr bool takes_notes = false;
  static constexpr bool takes_forms = !mp::mp_contains<Open, without_forms>::value;

  constexpr void notes(auto... /*pairs*/) {}

  template <class Codec>
  constexpr void part(const char* key) {
    facts(key, hash_of<Codec, Open>());
  }

  template <class Codec>
  constexpr void same_as() {
    inner_ = hash_of<Codec, Open>();
  }

  template <class Codec, class T>
  constexpr void opaque(static_text /*name*/) {}

  /// Zeros and empty containers count as none.
  template <class Member, bool MayBeBlocked>
  constexpr void default_of() {
    using object = typename Member::plan_type::type;
    using field = typename Member::field;
    // Peers with one hash know the same members, so `extensible` alone never makes them use a default.
    constexpr bool is_used = (Member::info.has_flag() && !Member::presence_type::empties) || MayBeBlocked;
    if constexpr (value_initialisable<object>) {
      if constexpr (!is_used && !(is_literal_everywhere<object>() && is_constant<object>)) {
        return;
      } else if constexpr (has_visible_default<field, object>) {
        detail::add_constant_default<field, object>(*this);
      } else if constexpr (!made_at_run_time<object>) {
        // This runs before `main`, so it leaves the walk's own default object unbuilt.
        const auto& first = typename field::access{}(default_object<object, 2>());
        if (detail::digest_of(first) == detail::digest_of(typename field::access{}(default_object<object, 3>())))
          detail::add_default(*this, first);
      }
    }
  }

  /// Adds the places of two alternatives with one wire if they are not in the order of their names.
  template <class... Codecs, class... Types>
  constexpr void order_of(mp::mp_list<Types...> /*types*/) {
    const std::array<std::uint64_t, sizeof...(Codecs)> hashes{hash_of<Codecs, Open>()...};
    const std::array<std::string_view, sizeof...(Types)> names{sorting_name<Types>()...};
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      std::size_t overtaken = 0;
      for (std::size_t j = 0; j < i; ++j)
        overtaken += std::size_t{hashes[i] == hashes[j] && detail::name_precedes(names[i], names[j])};
      if (overtaken != 0) facts("alternative", i, "overtaken", overtaken);
    }
  }

  /// A codec that only passes its value on has the hash of the one that it wraps.
  [[nodiscard]] constexpr std::uint64_t value() const { return fact_hash::value() ^ inner_; }

 private:
  std::uint64_t inner_ = 0;
};

template <class Codec>
concept is_struct_codec = requires { Codec::signature(); };

/// The recursive structs that are open while the parts of `Codec` are described.
template <class Codec, class Open>
using open_inside = std::conditional_t<is_struct_codec<Codec> && traits_of<Codec>.depth == unbounded,
                                       mp::mp_push_front<Open, Codec>, Open>;

template <class Codec, class Open>
constexpr std::uint64_t hash_codec() {
  if constexpr (mp::mp_contains<Open, Codec>::value) {
    hash_sink<> sink;
    sink.facts("again", mp::mp_find<Open, Codec>::value);
    return sink.value();
  } else {
    hash_sink<open_inside<Codec, Open>> sink;
    Codec::describe(sink);
    return sink.value();
  }
}

template <class T, class Dialect>
constexpr void describe_message(auto& sink) {
  sink.facts("bit_packed", message<T, described_in<T, Dialect>>::packed);
  sink.template part<sound_codec<T, described_in<T, Dialect>>>("value");
}

/// What a schema is of: one type, or the types of a message set.
template <class T>
struct schema_subject {
  using type = T;

  /// `each_as_delta` counts as the user's code.
  template <class Dialect>
  static constexpr bool has_no_delta_list = traits_of<sound_codec<T, described_in<T, Dialect>>>.no_user_code;

  template <class Dialect>
  static constexpr void describe(auto& sink) {
    detail::describe_message<T, Dialect>(sink);
  }
};

template <class T, class Dialect>
constexpr void describe_schema(auto& sink) {
  detail::describe_format(sink, format_of<Dialect>);
  if constexpr (version_of<Dialect> != none) sink.notes("network_version", version_of<Dialect>);
  schema_subject<T>::template describe<Dialect>(sink);
}

template <class T, class Dialect, class Open = mp::mp_list<>>
constexpr std::uint64_t hash_schema() {
  hash_sink<Open> sink;
  detail::describe_schema<T, Dialect>(sink);
  return sink.value();
}

}  // namespace detail

/// The same on every compiler, and different when the wire is. `T` is a message's type or a `message_set`.
/// It is a constant unless it needs a default that only the running program can build, such as one beside a map.
template <class T, detail::dialect Dialect = native>
inline const std::uint64_t schema_hash = detail::hash_schema<T, Dialect>();

namespace detail {

/// The hash that the model files and the recordings of version 0.2 have: `schema_hash` without the forms of
/// `each_as_delta`. The constructor of a global may run before that variable is initialised, so this computes it anew.
template <class T, class Dialect>
std::uint64_t former_schema_hash() {
  // Naming the variable has the defaults that it needs built before `main`, where the program may change what they
  // read.
  static_cast<void>(&schema_hash<T, Dialect>);
  if constexpr (!std::is_same_v<Dialect, native> ||
                requires { requires schema_subject<T>::template has_no_delta_list<Dialect>; })
    return hash_schema<T, Dialect>();
  else
    return hash_schema<T, Dialect, mp::mp_list<without_forms>>();
}

}  // namespace detail
}  // namespace bitflect
