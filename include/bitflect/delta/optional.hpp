// Deltas of values that hold one other value: optionals, pointers and variants.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <bitflect/codec/value/expected.hpp>
#include <bitflect/codec/value/optional.hpp>
#include <bitflect/codec/value/polymorphic.hpp>
#include <bitflect/codec/value/reserve.hpp>
#include <bitflect/codec/value/variant.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

/// Calls `update(base)`. Where `to` is `base` and is about to get a new object, the old one is kept alive till then.
template <class T, class Update>
BITFLECT_DETAIL_INLINE bool keeping_pointee(const T& base, [[maybe_unused]] T& to, Update update) {
  if constexpr (pointer_like<T>) {
    if (std::addressof(to) == std::addressof(base) &&
        (optional_traits<T>::is_const || !optional_traits<T>::may_reuse(to))) {
      const T old = std::move(to);
      optional_traits<T>::reset(to);
      return update(old);
    }
  }
  return update(base);
}

/// For an optional that holds a value, as its baseline does.
template <class T, class Inner>
struct delta<engaged_codec<T, Inner>> {
  using codec = engaged_codec<T, Inner>;
  using traits = optional_traits<T>;

  /// A type that holds itself would need hints without end.
  static constexpr bool shares_hints = traits_of<Inner>.depth != unbounded;

  static constexpr std::size_t hint_count() {
    if constexpr (shares_hints)
      return delta<Inner>::hint_count();
    else
      return 0;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("afresh", !shares_hints);
    sink.template same_as<Inner>();
  }

  static bool unchanged(auto& cursor, const T& base, const T& value) {
    return is_unsliced(value) && delta<Inner>::unchanged(cursor, traits::value(base), traits::value(value));
  }

  static bool encode(auto& out, const T& base, const T& value, [[maybe_unused]] hint* hints) {
    if (!is_unsliced(value)) return codec::encode(out, value);
    if constexpr (shares_hints)
      return delta<Inner>::encode(out, traits::value(base), traits::value(value), hints);
    else
      return detail::encode_change<Inner>(out, traits::value(base), traits::value(value));
  }

  static bool decode(auto& in, const T& base, T& to, [[maybe_unused]] hint* hints) {
    return update(in, base, to, [&](const auto& from, auto& value) {
      if constexpr (shares_hints)
        return delta<Inner>::decode(in, from, value, hints);
      else
        return detail::decode_change<Inner>(in, from, value);
    });
  }

  static bool keep(auto& in, const T& base, T& to) {
    return update(in, base, to,
                  [&](const auto& from, auto& value) { return detail::copy_from_baseline<Inner>(in, from, value); });
  }

 private:
  static bool is_unsliced([[maybe_unused]] const T& value) {
    if constexpr (codec::may_be_derived)
      return detail::is_exactly<held_type<T>>(traits::value(value), true);
    else
      return true;
  }

  static bool update(auto& in, const T& base, T& to, auto give) {
    if constexpr (codec::may_be_derived) {
      // An object whose type is not known to be right is replaced.
      if (std::addressof(to) == std::addressof(base) && !detail::is_exactly<held_type<T>>(traits::value(base), false)) {
        const T old = std::exchange(to, T());
        return update(in, old, to, give);
      }
    }
    return codec::charge(in) && detail::keeping_pointee(base, to, [&](const T& from) {
             return give(traits::value(from), codec::emplace(to));
           });
  }
};

/// An empty one can only have gained a value. Any other says whether it still has one.
template <class T, class Engaged>
struct delta<optional_codec<T, Engaged>> {
  using traits = optional_traits<T>;

  static constexpr std::size_t hint_count() { return delta<Engaged>::hint_count(); }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "optional");
    sink.template part<Engaged>("value");
  }

  static bool unchanged(auto& cursor, const T& base, const T& value) {
    const bool present = traits::has_value(value);
    return present == traits::has_value(base) && (!present || delta<Engaged>::unchanged(cursor, base, value));
  }

  static bool encode(auto& out, const T& base, const T& value, hint* hints) {
    if (!traits::has_value(base)) return Engaged::encode(out, value);
    const bool present = traits::has_value(value);
    return bool_codec<1>::encode(out, present) && (!present || delta<Engaged>::encode(out, base, value, hints));
  }

  static bool decode(auto& in, const T& base, T& to, hint* hints) {
    if (!traits::has_value(base)) return Engaged::decode(in, to);
    bool present = false;
    if (!bool_codec<1>::decode(in, present)) return false;
    if (present) return delta<Engaged>::decode(in, base, to, hints);
    traits::reset(to);
    return true;
  }

  static bool keep(auto& in, const T& base, T& to) {
    if (traits::has_value(base)) return detail::copy_from_baseline<Engaged>(in, base, to);
    traits::reset(to);
    return true;
  }
};

/// One bit says whether the type is another. Then comes the whole value, or else its change.
template <class Codec, class T>
struct choice_delta {
  using choice = typename Codec::choice;
  template <class I>
  using alternative = typename Codec::template alternative<I::value>;

  static constexpr std::size_t hint_count() { return 0; }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "choice");
    mp::mp_for_each<mp::mp_iota_c<choice::count>>([&]<class I>(I) {
      sink.begin("alternatives");
      sink.template part<alternative<I>>("value");
      sink.end();
    });
  }

  static bool unchanged(auto& cursor, const T& base, const T& value) {
    return is_same_type(base, value) && choice::visit(Codec::index_of(base), [&]<class I>(I) {
             return delta<alternative<I>>::unchanged(cursor, held<I>(base), held<I>(value));
           });
  }

  static bool encode(auto& out, const T& base, const T& value, hint* /*hints*/) {
    if (!is_same_type(base, value)) return bool_codec<1>::encode(out, true) && Codec::encode(out, value);
    return bool_codec<1>::encode(out, false) && choice::visit(Codec::index_of(base), [&]<class I>(I) {
             return detail::encode_change<alternative<I>>(out, held<I>(base), held<I>(value)) || blame(out, I::value);
           });
  }

  static bool decode(auto& in, const T& base, T& to, hint* /*hints*/) {
    bool is_other = false;
    if (!bool_codec<1>::decode(in, is_other)) return false;
    if (is_other) return Codec::decode(in, to);
    return update(in, base, to, [&]<class I>(I, const auto& from, auto& value) {
      return detail::decode_change<alternative<I>>(in, from, value);
    });
  }

  static bool keep(auto& in, const T& base, T& to) {
    return update(in, base, to, [&]<class I>(I, const auto& from, auto& value) {
      return detail::copy_from_baseline<alternative<I>>(in, from, value);
    });
  }

 private:
  template <class I>
  static const auto& held(const T& value) {
    return Codec::template held<I::value>(value);
  }

  static bool blame([[maybe_unused]] auto& cursor, [[maybe_unused]] std::size_t index) {
    return is_variant<T> && cursor.blame_element(index);
  }

  static bool is_same_type(const T& base, const T& value) {
    return Codec::index_of(base) != none && Codec::index_of(base) == Codec::index_of(value);
  }

  static bool update(auto& in, const T& base, T& to, auto give) {
    const std::size_t index = Codec::index_of(base);
    return detail::expect_baseline(in, index != none) && detail::keeping_pointee(base, to, [&](const T& from) {
             return choice::visit(index, [&]<class I>(I which) {
               return Codec::template charge<I::value>(in) &&
                      (give(which, held<I>(from), Codec::template emplace<I::value>(to)) || blame(in, I::value));
             });
           });
  }
};

template <class T, class... Codecs>
struct delta<variant_codec<T, Codecs...>> : choice_delta<variant_codec<T, Codecs...>, T> {};

template <class T, class Dialect>
struct delta<expected_codec<T, Dialect>> : choice_delta<expected_codec<T, Dialect>, T> {};

template <class Codec, class T, unsigned Bits>
struct delta<reserved_choice<Codec, T, Bits>> : choice_delta<reserved_choice<Codec, T, Bits>, T> {};

template <class T, class Dialect, class... Types>
struct delta<polymorphic_codec<T, Dialect, Types...>> : choice_delta<polymorphic_codec<T, Dialect, Types...>, T> {};

}  // namespace bitflect::detail
