// A hash of all that a delta's reader takes from its baseline. docs/formats/wire-format-delta.md has the arithmetic.
//
// The reader may hold the writer's own object or a decoded copy. So the writer hashes its baseline *as decoded*:
// without what a predicate hides, and after a round trip through the user's conversions. The reader hashes what it
// holds, and does as the writer did only if that does not match.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

#include <bitflect/codec/compare.hpp>
#include <bitflect/codec/parts.hpp>
#include <bitflect/codec/struct/describe_struct.hpp>
#include <bitflect/codec/struct/hook_traits.hpp>
#include <bitflect/delta/known_flags.hpp>
#include <bitflect/delta/whole.hpp>
#include <bitflect/dialect/native.hpp>

namespace bitflect::detail {

constexpr std::uint64_t mixed_in(std::uint64_t hash, std::uint64_t word) noexcept {
  const std::uint64_t product = (hash + word + 1) * 0x9e3779b97f4a7c15;
  return product ^ product >> 32U;
}

/// Mixes each 8 bytes into the hash, and then those that are left, if any.
inline std::uint64_t mixed_in(std::uint64_t hash, std::span<const std::byte> bytes) noexcept {
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) hash = mixed_in(hash, load<8>(bytes.data()));
  return bytes.empty() ? hash : mixed_in(hash, load(bytes.data(), bytes.size()));
}

/// It sets a value that is present apart from an absent one, whose hash is 0. `mixed_in` adds its arguments, so a small
/// number would not do: the hash of -1, or of another alternative, would make up for it.
inline constexpr std::uint64_t presence_mark = 0xd6e8feb86659fd93;

/// What the hash of a struct's member adds to their sum. No term waits for another, so the processor overlaps them.
constexpr std::uint64_t hash_term(std::uint64_t hash, std::size_t place) noexcept {
  return (hash ^ hash >> 32U) * (mixed_in(mixed_in(0, place), 0) | 1U);
}

/// Elements of such a size are hashed as their wire, which is often just their memory.
constexpr bool fills_whole_bytes(std::uint64_t bits) noexcept {
  return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

/// Whether the check covers the order of a set or a map. That of a hash table is by chance, unless the wire keeps it.
template <class T, class Key>
inline constexpr bool checks_order =
    keyed<T>::keeps_order || (keyed<T>::is_ordered && !keyed<T>::is_unique && traits_of<Key>.exact);

/// `AsDecoded` is as above. `InHook` says that a struct around the value has a hook that may write.
template <bool AsDecoded, bool InHook>
struct baseline_hash {
  template <class Codec, class T>
  BITFLECT_DETAIL_INLINE static std::uint64_t of([[maybe_unused]] auto& cursor, [[maybe_unused]] const T& value) {
    if constexpr (std::is_same_v<Codec, no_payload>) {
      return 0;
    } else if constexpr (sent_whole<Codec>) {
      if constexpr (delta<Codec>::is_always_sent)
        return 0;
      else
        return of_leaf<Codec>(cursor, value);
    } else if constexpr (requires { delta<Codec>::always_travels; }) {
      if constexpr (InHook || delta<Codec>::always_travels)
        return 0;
      else
        return of_user_code<Codec>(cursor, value);
    } else if constexpr (has_members<Codec>) {
      return of_struct<Codec>(cursor, value);
    } else if constexpr (codec_form::is_check<Codec>) {
      return of<typename Codec::unchecked>(cursor, value);
    } else if constexpr (codec_form::is_conversion<Codec>) {
      return of<typename Codec::inner>(cursor, Codec::to_wire(cursor, value));
    } else if constexpr (codec_form::has_entries<Codec>) {
      return of_entries<Codec>(cursor, value);
    } else if constexpr (codec_form::has_elements<Codec>) {
      return of_elements<typename Codec::element>(cursor, value);
    } else if constexpr (is_leaf<Codec>) {
      return of_leaf<Codec>(cursor, value);
    } else if constexpr (is_engaged<Codec>) {
      return of<typename Codec::inner>(cursor, Codec::traits::value(value));
    } else {
      std::uint64_t start = presence_mark;
      if constexpr (codec_form::is_choice<Codec>) start = detail::mixed_in(start, Codec::index_of(value));
      std::uint64_t hash = 0;
      detail::for_each_part<Codec>(value, [&]<class Part>(tag<Part>, const auto& part) {
        hash = detail::mixed_in(start, of<Part>(cursor, part));
        return true;
      });
      return hash;
    }
  }

 private:
  /// The value of an optional or a pointer that has one.
  template <class Codec>
  static constexpr bool is_engaged =
      codec_form::is_holder<Codec> && !codec_form::is_optional<Codec> && !codec_form::is_choice<Codec>;

  template <class Codec>
  static constexpr bool is_leaf =
      !has_members<Codec> && !codec_form::has_elements<Codec> && !codec_form::has_entries<Codec> &&
      !codec_form::is_optional<Codec> && !codec_form::is_choice<Codec> && !codec_form::is_holder<Codec>;

  template <class Codec, class T>
  BITFLECT_DETAIL_INLINE static std::uint64_t of_leaf([[maybe_unused]] auto& cursor, const T& value) {
    if constexpr (fits_a_word<Codec>) {
      std::uint64_t code = 0;
      return detail::encode_word<Codec>(value, code) ? code : 0;
    } else {
      return of_encoding<Codec>(cursor, value, shape_of<Codec, true>.max_bits <= 64);
    }
  }

  template <class Codec, class T>
  BITFLECT_DETAIL_NOINLINE static std::uint64_t of_encoding(auto& cursor, const T& value, bool is_one_word = false) {
    const scratch_encoding<Codec> encoding(cursor, value);
    if (!encoding.is_valid()) return 0;
    return is_one_word ? detail::load(encoding.bytes().data(), encoding.bytes().size())
                       : detail::mixed_in(encoding.bits(), encoding.bytes());
  }

  template <class Codec, class T>
  static std::uint64_t of_user_code(auto& cursor, const T& value) {
    const auto as_held = [&](const T& held) {
      if constexpr (codec_form::is_conversion<Codec>)
        return of<typename Codec::inner>(cursor, Codec::to_wire(cursor, held));
      else
        return of_encoding<Codec>(cursor, held);
    };
    if constexpr (AsDecoded && (std::is_copy_constructible_v<T> || std::is_default_constructible_v<T>)) {
      T decoded = [&] {
        if constexpr (std::is_copy_constructible_v<T>)
          return value;
        else
          return T();
      }();
      if (round_trip<Codec>(cursor, value, decoded)) return as_held(decoded);
    }
    return as_held(value);
  }

  template <class Codec, class Cursor, class T>
  static bool round_trip(Cursor& cursor, const T& value, T& decoded) {
    if constexpr (requires { requires fits_a_word<typename Codec::inner> && is_leaf<typename Codec::inner>; }) {
      std::uint64_t code = 0;
      typename Codec::wire_type wire{};
      if (!detail::encode_word<typename Codec::inner>(Codec::to_wire(cursor, value), code) ||
          !detail::decode_word<typename Codec::inner>(code, wire))
        return false;
      if constexpr (std::is_void_v<decltype(Codec::from_wire(cursor, wire, decoded))>) {
        Codec::from_wire(cursor, wire, decoded);
        return true;
      } else {
        return static_cast<bool>(Codec::from_wire(cursor, wire, decoded));
      }
    } else {
      const scratch_encoding<Codec> encoding(cursor, value);
      if (!encoding.is_valid()) return false;
      call trial({nullptr, {.max_decoded_bytes = none - 1}});
      word_padding padding;
      bit_reader<mode<native, true, no_context, path::compiled>> in(trial, padding.pad(encoding.bytes()), 0,
                                                                    encoding.bits());
      return Codec::decode(in, decoded);
    }
  }

  template <class Element, class T>
  static std::uint64_t of_elements([[maybe_unused]] auto& cursor, const T& elements) {
    constexpr shape form = shape_of<Element, true>;
    constexpr std::uint64_t bits = form.max_bits;
    std::uint64_t hash = 0;
    std::uint64_t count = 0;
    constexpr bool is_one_code = sent_whole<Element> ? !form.has_predicate && !form.has_retired : is_leaf<Element>;
    if constexpr (!is_one_code || !form.no_user_code || form.min_bits != bits || !fills_whole_bytes(bits)) {
      for (const auto& element : elements) {
        hash = detail::mixed_in(hash, of<Element>(cursor, element));
        ++count;
      }
    } else if constexpr (contiguous<T> && traits_of<Element>.hints.copyable_as_bytes && little_endian) {
      count = std::size(elements);
      hash = detail::mixed_in(0, std::span(reinterpret_cast<const std::byte*>(std::data(elements)),
                                           detail::narrow<std::size_t>(count * bits / 8)));
    } else {
      std::uint64_t word = 0;
      for (const auto& element : elements) {
        word |= of<Element>(cursor, element) << (count * bits % 64);
        if (++count * bits % 64 == 0) hash = detail::mixed_in(hash, std::exchange(word, 0));
      }
      if (count * bits % 64 != 0) hash = detail::mixed_in(hash, word);
    }
    return detail::mixed_in(hash, count);
  }

  template <class Codec, class T>
  static std::uint64_t of_entries(auto& cursor, const T& entries) {
    constexpr bool has_order = checks_order<T, typename Codec::key>;
    std::uint64_t hash = 0;
    for (const auto& entry : entries) {
      const std::uint64_t key = detail::mixed_in(presence_mark + (has_order ? hash : 0),
                                                 of<typename Codec::key>(cursor, keyed<T>::key_of(entry)));
      hash += detail::mixed_in(key, of<typename Codec::mapped>(cursor, keyed<T>::mapped_of(entry)));
    }
    return hash;
  }

  template <class Codec, class T>
  BITFLECT_DETAIL_INLINE static std::uint64_t of_struct(auto& cursor, const T& value) {
    using walk = typename Codec::template steps<>;
    using inside = baseline_hash<AsDecoded, InHook || detail::own_hook_may_write<T>(typename walk::plan_type::parts{})>;
    const auto members = [&]() BITFLECT_DETAIL_INLINE_LAMBDA {
      return inside::template of_members<walk>(cursor, static_cast<const typename walk::object&>(value),
                                               std::make_index_sequence<walk::plan_type::member_count>{});
    };
    if constexpr (traits_of<Codec>.depth == unbounded) {
      if (!cursor.has_depth(1) || !cursor.enter()) return 0;
      const std::uint64_t hash = out_of_line(members);
      cursor.leave();
      return hash;
    } else if constexpr (traits_of<Codec>.hints.leaves > 24) {
      return out_of_line(members);
    } else {
      return members();
    }
  }

  BITFLECT_DETAIL_NOINLINE static std::uint64_t out_of_line(auto work) { return work(); }

  template <class Walk, std::size_t... I>
  BITFLECT_DETAIL_INLINE static std::uint64_t of_members(auto& cursor, const typename Walk::object& value,
                                                         std::index_sequence<I...> /*members*/) {
    using known = known_flags<Walk>;
    constexpr bool covers_unknown = !known::knows_all && !InHook && known::can_check_unknown();
    [[maybe_unused]] const typename Walk::flags set = [&]() BITFLECT_DETAIL_INLINE_LAMBDA {
      if constexpr (covers_unknown && AsDecoded)
        return Walk::flags_of(cursor, value);
      else
        return known::guess(cursor, value);
    }();
    [[maybe_unused]] const auto of_member = [&]<std::size_t M>(constant<M>)
                                                BITFLECT_DETAIL_INLINE_LAMBDA -> std::uint64_t {
      constexpr const member_entry& info = Walk::table.members[M];
      if constexpr (!info.exists() || info.rules.is_retired) {
        return 0;
      } else {
        using code = special_step<typename Walk::members::template at<M>>;
        if constexpr (known::knows(info))
          return code::travels(set) != 0 ? of_present<code>(cursor, typename code::access{}(value)) : 0;
        else if constexpr (covers_unknown)
          return of_unknown<code>(
              cursor, value, !AsDecoded || (info.source != none ? code::is_allowed(set) : code::travels(set)) != 0);
        else
          return 0;
      }
    };
    // A member that stays local has no place, so one end may have it and the other not.
    return (std::uint64_t{0} + ... +
            detail::hash_term(of_member(constant<I>{}), constant<detail::described_place(Walk::table, I)>::value));
  }

  template <class Code>
  BITFLECT_DETAIL_INLINE static std::uint64_t of_present([[maybe_unused]] auto& cursor,
                                                         [[maybe_unused]] const typename Code::type& value) {
    if constexpr (Code::presence == rule::truth)
      return 1;
    else
      return of<typename Code::payload>(cursor, value) + (Code::is_optional ? presence_mark : 0);
  }

  /// A decoded copy does not show whether such a member has travelled. So each value that an absent one can get counts
  /// as absent.
  template <class Code>
  static std::uint64_t of_unknown(auto& cursor, const typename Code::object& object, bool travels) {
    const auto& value = typename Code::access{}(object);
    if (!travels || !Code::presence_type::is_present(value)) return 0;
    const std::uint64_t hash = of_present<Code>(cursor, value);
    if constexpr (!Code::presence_type::empties || Code::info.has_conditions()) {
      const auto& absent = detail::default_of<typename Code::field, typename Code::object>();
      if (detail::is_default_shared<typename Code::field, typename Code::object>() &&
          Code::presence_type::is_present(absent) &&
          baseline_hash<false, InHook>::template of_present<Code>(cursor, absent) == hash)
        return 0;
    }
    return hash;
  }

  template <bool, bool>
  friend struct baseline_hash;
};

}  // namespace bitflect::detail
