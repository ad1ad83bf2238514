// Sets and maps: a count, then the entries in key order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>

#include <bitflect/codec/container/blame_entry.hpp>
#include <bitflect/codec/container/count.hpp>
#include <bitflect/codec/container/key_order.hpp>
#include <bitflect/codec/container/refill.hpp>
#include <bitflect/codec/struct/presence_codec.hpp>

namespace bitflect::detail {

/// `Mapped` is `no_payload` for a set.
template <class T, class Key, class Mapped, class Count>
struct associative_codec {
  using key = Key;
  using mapped = Mapped;
  using count = Count;
  using kind = keyed<T>;
  using entry = typename T::value_type;
  using entry_pointer = typename kind::entry_pointer;
  using ordered = in_wire_order<T, Key, Mapped>;
  static constexpr std::size_t entry_size = sizeof(entry) + node_overhead;

  /// What an entry counts against the limit on decoded data.
  template <class In>
  static std::size_t entry_cost(const In& in) {
    constexpr std::size_t fixed_cost =
        entry_size + detail::zero_bit_cost(shape_of<Key, In::packed>.then(shape_of<Mapped, In::packed>));
    const std::size_t with_key = fixed_cost + detail::initial_heap<Key, typename T::key_type>(in);
    if constexpr (kind::is_map)
      return with_key + detail::initial_heap<Mapped, typename T::mapped_type>(in);
    else
      return with_key;
  }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = Count::template shape_with<Packed>(
        held_shape<associative_codec, Key, Packed, Seen>().then(held_shape<associative_codec, Mapped, Packed, Seen>()),
        entry_size);
    result.has_set_or_map = true;
    return result;
  }

  static constexpr void describe(auto& sink) {
    sink.facts("kind", kind::is_map ? "map" : "set", "repeats", !kind::is_unique, "order", key_order_of<T>());
    sink.notes("hashed", kind::is_sorted_to_send, "keeps_order", kind::keeps_order, "values_in_order", checks_values());
    Count::describe(sink);
    sink.template part<Key>("key");
    if constexpr (kind::is_map) sink.template part<Mapped>("value");
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static bool encode(Out& out, const T& container) {
    if constexpr (blanks_user_code<Out> && traits_of<Key>.writer_decides) {
      if (container.size() > 1)
        return out.fail(errc::invalid_value, "the order of the entries depends on what is blank");
    }
    if (!Count::encode(out, container.size()) || !detail::expect_readable_table(out, container)) return false;
    const bool needs_order = !out.state().only_sizes;
    const ordered items(out, container, needs_order);
    std::size_t index = 0;
    for (auto at = items.begin(), previous = at; at != items.end(); previous = at, ++at, ++index) {
      if ((index != 0 && needs_order && !expect_distinct(out, previous, at)) || !ordered::encode_key(out, at))
        return detail::blame_position(out, index);
      if (!move_mapped([&]() BITFLECT_DETAIL_INLINE_LAMBDA { return ordered::encode_value(out, at); }))
        return detail::blame_entry(out, kind::key_of(*at), index);
    }
    return true;
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode(In& in, T& container) {
    std::size_t size = 0;
    if (!Count::decode(in, size, shape_of<Key, In::packed>.min_bits + shape_of<Mapped, In::packed>.min_bits,
                       entry_cost(in)))
      return false;
    if constexpr (!is_decodable<entry>()) {
      return false;
    } else {
      entry_pointer previous = nullptr;
      return fill(in, container, size, [&](auto& target, std::size_t index) {
        return decode_entry(in, container, target, previous, index);
      });
    }
  }

  /// Calls `add(target, index)` for each of `size` entries, with a `refill` of the container.
  static bool fill(auto& in, T& container, std::size_t size, auto add) {
    if (!detail::expect_size_taken(in, detail::can_have_size(container, size), size)) return false;
    refill<T, Key> target(container, size);
    bool ok = true;
    for (std::size_t index = 0; ok && index < size; ++index) ok = add(target, index);
    target.finish(in);
    return ok;
  }

  static bool same(auto& cursor, const T& a, const T& b) {
    if (a.size() != b.size()) return false;
    const ordered others(cursor, b);
    auto other = others.begin();
    for (const auto& item : ordered(cursor, a)) {
      if (!Key::same(cursor, kind::key_of(item), kind::key_of(*other)) ||
          !Mapped::same(cursor, kind::mapped_of(item), kind::mapped_of(*other)))
        return false;
      ++other;
    }
    return true;
  }

  static bool assign(auto& in, T& to, const T& from) {
    auto item = from.begin();
    return detail::charge_elements(in, from.size(), entry_cost(in)) &&
           fill(in, to, from.size(), [&](auto& target, std::size_t index) {
             std::advance(item, index != 0 ? 1 : 0);
             auto next = target.new_key();
             typename T::iterator placed;
             if (!detail::assign_value<Key>(in, next, kind::key_of(*item)) || !target.place(in, next, placed))
               return false;
             if constexpr (kind::is_map)
               return detail::assign_value<Mapped>(in, value_at(placed), item->second);
             else
               return true;
           });
  }

  /// The value of a map's entry, which some iterators hand out only through a function; for a set, the key.
  static auto& value_at(typename T::iterator at) {  // NOLINT(performance-unnecessary-value-param): `value` is not const
    if constexpr (kind::is_map && requires { at.value(); })
      return at.value();
    else
      return kind::mapped_of(*at);
  }

  /// Whether `next` may follow the key of `previous`, which is null for the first.
  static bool expect_in_order(auto& in, const T& container, entry_pointer previous, const typename T::key_type& next) {
    if (previous == nullptr || kind::keeps_order) return true;
    if constexpr (kind::is_unique)
      return in.expect(detail::key_precedes<T, Key>(in, container, kind::key_of(*previous), next), errc::not_canonical,
                       "the key is a duplicate or out of order");
    else
      return in.expect(!detail::key_precedes<T, Key>(in, container, next, kind::key_of(*previous)), errc::not_canonical,
                       "the key is out of order");
  }

  /// Keys that an encoding rounds to one value would give a message that cannot be read.
  static bool expect_distinct([[maybe_unused]] auto& out, [[maybe_unused]] const auto& previous,
                              [[maybe_unused]] const auto& at) {
    if constexpr (kind::is_unique && (!traits_of<Key>.exact || !traits_of<Key>.no_skipped_members || !kind::is_ordered))
      return out.expect(!ordered::same_key(out, previous, at), errc::invalid_value, "two keys have the same encoding");
    else
      return true;
  }

 private:
  /// Only the values are flattened, and not the container's own code. A single number is not worth the call.
  template <class Work>
  BITFLECT_DETAIL_INLINE static bool move_mapped(Work work) {
    if constexpr (traits_of<Mapped>.depth == 0 && traits_of<Mapped>.hints.fixed_size)
      return work();
    else
      return flattened(work);
  }

  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool flattened(auto work) { return work(); }

  /// Whether the reader holds the values of one key to their order.
  static constexpr bool checks_values() {
    if constexpr (kind::sorts_values)
      return traits_of<Mapped>.canonical;
    else
      return false;
  }

  template <class In>
  static bool decode_entry(In& in, T& container, refill<T, Key>& target, entry_pointer& previous, std::size_t index) {
    const std::uint64_t start = in.position();
    auto next = target.new_key();
    typename T::iterator placed;
    if (!Key::decode(in, next)) return detail::blame_position(in, index);
    in.point_at(start);
    if (!expect_in_order(in, container, previous, next)) return detail::blame_position(in, index);
    [[maybe_unused]] const bool repeats_key =
        checks_values() && previous != nullptr &&
        !detail::key_precedes<T, Key>(in, container, kind::key_of(*previous), next);
    if (!target.place(in, next, placed)) return detail::blame_position(in, index);
    if (!move_mapped([&]() BITFLECT_DETAIL_INLINE_LAMBDA { return Mapped::decode(in, value_at(placed)); }))
      return detail::blame_entry(in, kind::key_of(*placed), index);
    if constexpr (checks_values()) {
      in.point_at(start);
      if (repeats_key && memo_for<Mapped>{}.compare(in, placed->second, {}, (*previous).second) < 0)
        return in.fail(errc::not_canonical, "the values of one key are out of order") ||
               detail::blame_entry(in, placed->first, index);
    }
    previous = kind::pointer_to(*placed);
    return true;
  }
};

/// A flat set or map has the capacity of the sequence that it is built on.
template <class T>
constexpr std::uint64_t entry_capacity() {
  if constexpr (requires { typename T::sequence_type; })
    return fixed_capacity<typename T::sequence_type>();
  else
    return unbounded;
}

template <class T, class Dialect, class Options>
constexpr auto choose_associative() {
  using count = count_for<Dialect, Options, entry_capacity<T>()>;
  using inner = without_count_options<Options>;
  using for_keys = aimed_at<aim::keys, inner>;
  using others = element_options<not_aimed_at<aim::keys, inner>>;
  if constexpr (keyed<T>::is_map)
    return tag<associative_codec<T, codec_for<typename T::key_type, Dialect, for_keys>,
                                 codec_for<typename T::mapped_type, Dialect, others>, count>>{};
  else
    return tag<associative_codec<T, codec_for<typename T::key_type, Dialect, mp::mp_append<for_keys, others>>,
                                 no_payload, count>>{};
}

}  // namespace bitflect::detail
