// A member's default as a value for its schema, also where the member's codec refuses it or would change it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/value/custom.hpp>
#include <bitflect/dialect/unity/memcpy.hpp>
#include <bitflect/plan/member_table.hpp>
#include <bitflect/schema/datum.hpp>

namespace bitflect::detail {

inline datum encoded_datum(std::span<const std::byte> bytes, std::uint64_t bits) {
  return {datum::form::encoded, bits, std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size())};
}

/// Whether its JSON can be null.
template <class Codec>
constexpr bool is_nullable() {
  if constexpr (requires { typename Codec::inner; })
    return is_nullable<typename Codec::inner>();
  else
    return codec_form::is_optional<Codec>;
}

/// Gives a value's encoding, or else its parts, with a struct as a list. The user's conversions and codecs run only
/// with `RunsUserCode`, as they may not expect a default.
template <class Dialect, class Context, bool RunsUserCode>
struct default_finder {
  /// False if the value cannot be had.
  template <class Codec, class T>
  bool find(const T& value, datum& to) const {
    if constexpr (!traits_of<Codec>.writer_decides) {
      if (!may_clamp && encode<Codec>(value, to)) return true;
    }
    return find_parts(tag<Codec>{}, value, to);
  }

  bool may_clamp;  ///< Then an encoding may stand for another value.
  const call_options<Context>* options;

 private:
  template <class Codec, class T>
  static bool encode(const T& value, datum& to) {
    call state(default_options);
    counter<mode<Dialect, true, no_context, path::compiled>> cursor(state);
    const scratch_encoding<Codec> code(cursor, value);
    if (code.is_valid()) to = detail::encoded_datum(code.bytes(), code.bits());
    return code.is_valid();
  }

  template <class T, class Conversion, class Inner>
  bool find_parts(tag<converted_codec<T, Conversion, Inner>> /*codec*/, const T& value, datum& to) const {
    if constexpr ((RunsUserCode || requires { Conversion::is_built_in; }) && requires { Conversion::to_wire(value); })
      return find<Inner, typename Conversion::type>(Conversion::to_wire(value), to);
    else
      return false;
  }

  /// It holds the encodings for a bit-packed and for an aligned message.
  template <class T, class Codec>
  bool find_parts(tag<custom_codec<T, Codec>> /*codec*/, const T& value, datum& to) const {
    if constexpr (RunsUserCode && !std::is_void_v<Context>) {
      to = datum::of(std::string("its default"));
      call state(*options);
      counter<mode<Dialect, true, Context, path::compiled>> packed(state);
      counter<mode<Dialect, false, Context, path::compiled>> aligned(state);
      const scratch_encoding<custom_codec<T, Codec>> code(packed, value);
      to.items.assign(2, detail::encoded_datum(code.bytes(), code.bits()));
      if (!code.is_valid()) return false;
      if constexpr (!traits_of<custom_codec<T, Codec>>.asks_for_bits) {
        if (!custom_codec<T, Codec>::encode(aligned, value)) return false;
        std::vector<std::byte> bytes(detail::narrow<std::size_t>(aligned.position() / 8));
        byte_writer<mode<Dialect, false, Context, path::compiled>> out(state, bytes, 0);
        if (!custom_codec<T, Codec>::encode(out, value)) return false;
        to.items[1] = detail::encoded_datum(bytes, out.position());
      }
      return true;
    } else {
      return false;
    }
  }

  template <class T, class... Fields, class Indices>
  bool find_parts(tag<memcpy_codec<T, Dialect, mp::mp_list<Fields...>, Indices>> /*codec*/,
                  [[maybe_unused]] const T& value, datum& to) const {
    to = {datum::form::list};
    return (find<typename in_memory<field_type<Fields, T>, Dialect>::codec>(typename Fields::access{}(value),
                                                                            to.push({})) &&
            ...);
  }

  template <class T, class Inner>
  bool find_parts(tag<unpacking_codec<T, Inner>> /*codec*/, const T& value, datum& to) const {
    return find<Inner>(unpacked_struct<T>(value), to);
  }

  template <class Codec, class T>
  bool find_parts(tag<Codec> /*codec*/, const T& value, datum& to) const {
    to = {datum::form::list};
    if constexpr (requires { requires std::is_same_v<typename Codec::template steps<>::plan_type::type, T>; }) {
      using steps = typename Codec::template steps<>;
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return (this->template add_member<typename steps::members::template at<I>>(value, to) && ...);
      }(std::make_index_sequence<steps::plan_type::member_count>{});
    } else if constexpr (codec_form::is_padding<Codec>) {
      return find<typename Codec::padded>(value, to);
    } else if constexpr (codec_form::is_optional<Codec>) {
      to = {};
      return !Codec::traits::has_value(value) || find_present<typename Codec::engaged>(value, to);
    } else if constexpr (requires {
                           typename Codec::inner;
                           Codec::traits::value(value);
                         }) {
      return find<typename Codec::inner>(Codec::traits::value(value), to);
    } else if constexpr (requires { Codec::index_of(value); }) {
      return find_alternative<Codec>(value, to);
    } else {
      return find_contents<Codec>(value, to);
    }
  }

  /// A container's elements, a vector's components, or a number.
  template <class Codec, class T>
  bool find_contents(const T& value, datum& to) const {
    if constexpr (text<T>) {
      for (const auto unit : value) to.push(datum::of(detail::bits_of(unit)));
      return true;
    } else if constexpr (requires {
                           typename Codec::items;
                           std::begin(value);
                         }) {
      for (const auto& element : value)
        if (!find<mp::mp_front<typename Codec::items>>(element, to.push({}))) return false;
      return true;
    } else if constexpr (codec_form::has_entries<Codec>) {
      for (const auto& entry : value)
        if (!find_entry<Codec, T>(entry, to.push({}))) return false;
      return true;
    } else if constexpr (requires {
                           typename Codec::numbers;
                           Codec::load(value);
                         }) {
      for (const double component : Codec::load(value)) to.push(datum::of(component));
      return true;
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
      to = datum::of(value);
      return true;
    } else if constexpr (integer_or_enum<T> && !std::is_same_v<T, char>) {
      to = datum::of(detail::widen(value));
      return true;
    } else if constexpr (!traits_of<Codec>.writer_decides) {
      return encode<Codec>(value, to);
    } else {
      return false;
    }
  }

  template <class Codec, class T>
  bool find_present(const T& value, datum& to) const {
    return find<Codec>(value, is_nullable<Codec>() ? to.push({}) : to);
  }

  template <class Codec, class T>
  bool find_alternative(const T& value, datum& to) const {
    const std::size_t index = Codec::index_of(value);
    datum held;
    const auto find_held = [&]<class I>(I) {
      using alternative = typename Codec::template alternative<I::value>;
      return this->template find<alternative>(Codec::template held<I::value>(value), held);
    };
    if (index == none || !Codec::choice::visit(index, find_held)) return false;
    to.add("type", datum::of(index));
    to.add("value", std::move(held));
    return true;
  }

  template <class Codec, class T, class Entry>
  bool find_entry(const Entry& entry, datum& to) const {
    if constexpr (requires { typename T::mapped_type; })
      return find<typename Codec::key>(entry.first, to.push({})) &&
             find<typename Codec::mapped>(entry.second, to.push({}));
    else
      return find<typename Codec::key>(entry, to);
  }

  template <class Member, class T>
  bool add_member([[maybe_unused]] const T& object, [[maybe_unused]] datum& members) const {
    if constexpr (Member::info.exists()) {
      using payload = typename Member::payload;
      const auto& value = typename Member::field::access{}(object);
      const bool is_present = Member::presence_type::is_present(value);
      datum& to = members.push({});
      if constexpr (Member::info.presence == rule::truth)
        to = datum::of(is_present);
      else if constexpr (Member::info.has_flag())
        return !is_present || find_present<payload>(value, to);
      else
        return find<payload>(value, to);
    }
    return true;
  }
};

}  // namespace bitflect::detail
