// Optionals and smart pointers. As a member, the flag says whether there is a value; anywhere else, a bit before it.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/slicing.hpp>
#include <bitflect/codec/value/number.hpp>
#include <bitflect/plan/optional.hpp>

namespace bitflect::detail {

/// The value of an optional that holds one.
template <class T, class Inner>
struct engaged_codec {
  using inner = Inner;
  using traits = optional_traits<T>;
  using value_type = held_type<T>;
  static constexpr bool may_be_derived = pointer_like<T> && may_be_a_base<value_type>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = held_shape<engaged_codec, Inner, Packed, Seen>();
    result.hints.fixed_size = result.hints.copyable_as_bytes = false;
    if (pointer_like<T>) result.memory = saturating_add(result.memory, sizeof(value_type) + least_allocation);
    result.copyable = std::is_copy_constructible_v<T> && (pointer_like<T> || result.copyable);
    return result;
  }

  static constexpr void describe(auto& sink) { sink.template same_as<Inner>(); }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& optional) {
    if constexpr (may_be_derived) {
      if (!detail::expect_unsliced(out, traits::value(optional))) return false;
    }
    return Inner::encode(out, traits::value(optional));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& optional) {
    return charge(in) && Inner::decode(in, emplace(optional));
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    if constexpr (may_be_derived) {
      if (!detail::is_exactly<value_type>(traits::value(a), true) ||
          !detail::is_exactly<value_type>(traits::value(b), true))
        return false;
    }
    return Inner::same(cursor, traits::value(a), traits::value(b));
  }

  template <class In>
  static bool assign(In& in, T& to, const T& from) {
    if constexpr (copies_everything<In> && may_be_derived) {
      if (!detail::expect_unsliced(in, traits::value(from))) return false;
    }
    // Such a copy is the library's own, so no one else can be watching its object.
    if constexpr (copies_everything<In> && requires {
                    to.use_count();
                    requires !traits::is_const;
                  }) {
      if (to.use_count() == 1) return detail::assign_value<Inner>(in, *to, traits::value(from));
    }
    return charge(in) && detail::assign_value<Inner>(in, emplace(to), traits::value(from));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool charge(In& in) {
    if constexpr (pointer_like<T>) {
      in.point_at(in.position());
      return in.charge(1, sizeof(value_type) + least_allocation + detail::initial_heap<Inner, value_type>(in));
    } else {
      return detail::charge_in_place<Inner, value_type>(in);
    }
  }

  BITFLECT_DETAIL_INLINE static value_type& emplace(T& optional) {
    if constexpr (may_be_derived) {
      if (traits::has_value(optional) && !detail::is_exactly<value_type>(traits::value(optional), false))
        traits::reset(optional);
    }
    if constexpr (!pointer_like<T> && !std::is_trivially_copyable_v<value_type>) {
      if (!traits::has_value(optional)) return construct(optional);
    }
    return traits::emplace(optional);
  }

  /// Deep inside a message's code, g++ would take it for rare and clear the value with a slow string instruction.
  BITFLECT_DETAIL_NOINLINE static value_type& construct(T& optional) { return traits::emplace(optional); }
};

template <class T, class Engaged>
struct optional_codec {
  using engaged = Engaged;
  using traits = optional_traits<T>;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<bool_codec<1>, Packed>.then(shape_of<Engaged, Packed, Seen>.repeated(0, 1));
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", "optional");
    sink.template part<Engaged>("value");
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& optional) {
    const bool present = traits::has_value(optional);
    return bool_codec<1>::encode(out, present) && (!present || Engaged::encode(out, optional));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& optional) {
    bool present = false;
    if (!bool_codec<1>::decode(in, present)) return false;
    if (present) return Engaged::decode(in, optional);
    traits::reset(optional);
    return true;
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    const bool present = traits::has_value(a);
    return present == traits::has_value(b) && (!present || Engaged::same(cursor, a, b));
  }

  static bool assign(auto& in, T& to, const T& from) {
    if (traits::has_value(from)) return Engaged::assign(in, to, from);
    traits::reset(to);
    return true;
  }

  static std::size_t heap_behind(const T& optional) {
    if (!traits::has_value(optional)) return 0;
    std::size_t bytes = pointer_like<T> ? sizeof(held_type<T>) + least_allocation : 0;
    if constexpr (requires { typename Engaged::inner; })
      bytes += detail::heap_held<typename Engaged::inner>(traits::value(optional));
    return bytes;
  }
};

template <class T, class Dialect, class Options>
using optional_for = optional_codec<T, engaged_codec<T, codec_for<held_type<T>, Dialect, Options>>>;

}  // namespace bitflect::detail
