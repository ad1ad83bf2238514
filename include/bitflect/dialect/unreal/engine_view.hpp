// How a layout, a hash or a flag word sees a struct with the engine's types, where there is no archive to hand them to.
#pragma once

#include <type_traits>

#include <bitflect/dialect/unreal/engine_calls.hpp>
#include <bitflect/reflect/net_serialize_name.hpp>

namespace bitflect::detail {

/// A value that the engine encodes. It can be described and compared, and not sent.
template <class T>
struct engine_value_codec : handed_codec<T, engine_call::shift> {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<handed_codec<T, engine_call::shift>, Packed>;
    result.has_engine_value = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "opaque", "engine", true);
    sink.template opaque<engine_value_codec, T>(name_of_type<T>());
  }

  static bool encode(auto& out, const T& /*value*/) { return fail(out); }
  static bool decode(auto& in, T& /*value*/) { return fail(in); }

 private:
  static bool fail(auto& cursor) {
    return cursor.fail(errc::unknown_type, "only the engine can send a {}", name_of_type<T>());
  }
};

/// It finds the values that bitflect cannot send. With `AsInEngine`, all that `net_serialize` hands over are opaque.
template <unsigned Number, bool AsInEngine>
struct engine_view : unreal::version<Number> {};

template <class T, class Dialect>
constexpr bool cannot_be_sent() {
  using by_kind = typename decltype(choose_by_kind<T, Dialect, mp::mp_list<>>())::type;
  if constexpr (std::is_same_v<by_kind, struct_codec<T, Dialect>>)
    return !declared<T> && route_of<T>::value.what != problem::none;
  else
    return std::is_same_v<by_kind, refused_codec<problem::unsupported_type>>;
}

template <class T>
concept has_own_net_serialize = std::is_class_v<T> && !std::is_final_v<T> && !declared<T> && names_net_serialize<T>;

/// With these members, the `via_` options take effect.
template <class Dialect>
struct takes_routes {
  using self = Dialect;
  template <class T, engine_call Call>
  using handed = engine_value_codec<T>;
};

template <unsigned Number, bool AsInEngine>
struct policy<engine_view<Number, AsInEngine>>
    : unreal_policy<engine_view<Number, AsInEngine>, Number>,
      std::conditional_t<AsInEngine, takes_routes<engine_view<Number, AsInEngine>>, tag<void>> {
  using view = engine_view<Number, AsInEngine>;

  template <class T, class Options>
  static constexpr auto choose() {
    constexpr bool is_bare = mp::mp_empty<Options>::value;
    using usual = decltype(policy::unreal_policy::template choose<T, Options>());
    if constexpr (!std::is_void_v<usual>) {
      return usual{};
    } else if constexpr (engine_reference<T> || (is_bare && engine_array<T>)) {
      return tag<engine_value_codec<T>>{};
    } else if constexpr (engine_array<T>) {
      return tag<array_in_view<T, Options>>{};
    } else if constexpr (is_bare) {
      if constexpr ((AsInEngine && has_own_net_serialize<T>) || cannot_be_sent<T, view>())
        return tag<engine_value_codec<T>>{};
    }
  }

  template <class T, class Options>
  struct array_in_view : engine_array_for<T, view, Options> {
    template <bool Packed, class Seen>
    static constexpr shape shape_in() {
      return shape_of<engine_array_for<T, view, Options>, Packed, Seen>.then({.has_engine_value = true});
    }
  };
};

/// A type that can be sent without the engine is described as it is sent.
template <class T, unsigned Number>
  requires(traits_of<codec_for<T, engine_view<Number, false>>>.has_engine_value)
struct describing<T, unreal::version<Number>> : tag<engine_view<Number, true>> {};

}  // namespace bitflect::detail
