// Deltas of sets and maps, whose entries are paired by key.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <type_traits>

#include <bitflect/codec/container/associative.hpp>
#include <bitflect/delta/baseline_hash.hpp>
#include <bitflect/delta/edits.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

/// The value of a set's entry.
template <>
struct delta<no_payload> {
  static constexpr std::size_t hint_count() { return 0; }
  static constexpr bool unchanged(auto& /*cursor*/, const auto& /*base*/, const auto& /*value*/) { return true; }
  static constexpr bool encode(auto& /*out*/, const auto& /*base*/, const auto& /*value*/, hint* /*hints*/) {
    return true;
  }
};

template <class T, class Key, class Mapped, class Count>
struct delta<associative_codec<T, Key, Mapped, Count>> {
  using codec = associative_codec<T, Key, Mapped, Count>;
  using kind = keyed<T>;
  using entry_pointer = typename kind::entry_pointer;
  using ordered = typename codec::ordered;

  static constexpr std::size_t hint_count() { return 0; }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "entries");
    sink.notes("checks_order", checks_order<T, Key>);
    sink.template part<Key>("key");
    if constexpr (kind::is_map) sink.template part<Mapped>("value");
  }

  template <class Cursor>
  BITFLECT_DETAIL_NOINLINE static bool unchanged(Cursor& cursor, const T& base, const T& value) {
    if (base.size() != value.size() || value.size() > Count::largest || !can_pair(cursor, base, value)) return false;
    const ordered olds(cursor, base);
    auto old = olds.begin();
    for (const auto& item : ordered(cursor, value)) {
      if (!same_key(cursor, *old, item) || !same_mapped(cursor, *old, item)) return false;
      ++old;
    }
    return true;
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static bool encode(Out& out, const T& base, const T& value, hint* /*hints*/) {
    if (!Count::expect_within(out, value.size()) || !detail::expect_readable_table(out, value)) return false;
    const bool pairs = can_pair(out, base, value);
    const ordered olds(out, base, pairs);
    const ordered items(out, value);
    edit_list edits(base.size(), value.size());
    while (!pairs && edits.old_left() != 0) edits.remove();
    auto old = olds.begin();
    for (auto at = items.begin(), previous = at; at != items.end(); previous = at, ++at) {
      if (at != previous && !codec::expect_distinct(out, previous, at))
        return detail::blame_position(out, value.size() - edits.new_left());
      for (; edits.old_left() != 0 && !same_key(out, *old, *at) && is_passed(out, base, value, *old, *at); ++old)
        edits.remove();
      if (edits.old_left() == 0 || !same_key(out, *old, *at)) {
        edits.add();
      } else {
        edits.keep(!same_mapped(out, *old, *at));
        ++old;
      }
    }
    while (edits.old_left() != 0) edits.remove();
    hints_for<Mapped> hints;
    return edits.encode_positions(out, true) &&
           edits.encode_elements(
               olds.begin(), items.begin(),
               [&](const auto& from, const auto& to, std::size_t index) {
                 return delta<Mapped>::encode(out, kind::mapped_of(*from), kind::mapped_of(*to), hints.items.data()) ||
                        detail::blame_entry(out, kind::key_of(*to), index);
               },
               [&](const auto& to, std::size_t index) {
                 if (!ordered::encode_key(out, to)) return detail::blame_position(out, index);
                 return ordered::encode_value(out, to) || detail::blame_entry(out, kind::key_of(*to), index);
               });
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode(In& in, const T& base, T& to, hint* /*hints*/) {
    edit_reader edits(in, base.size());
    return edits.open(in, true, shape_of<Key, true>.min_bits + shape_of<Mapped, true>.min_bits) &&
           Count::expect_within(in, edits.size()) && update(in, edits, base, to);
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool keep(In& in, const T& base, T& to) {
    edit_reader edits(in, base.size());
    return update(in, edits, base, to);
  }

 private:
  /// Its entries stay where they are while others come and go, and its keys need no rounding.
  static constexpr bool edits_in_place =
      refill<T, Key>::keeps_entries && kind::is_unique && traits_of<Key>.exact && !traits_of<Key>.has_hook;

  static bool same_key(auto& cursor, const auto& a, const auto& b) {
    return delta<Key>::unchanged(cursor, kind::key_of(a), kind::key_of(b));
  }

  static bool same_mapped(auto& cursor, const auto& a, const auto& b) {
    return delta<Mapped>::unchanged(cursor, kind::mapped_of(a), kind::mapped_of(b));
  }

  /// An entry that travels in every delta differs even from itself. The reader could put it in another place, so a
  /// container that is ordered by such parts is replaced whole.
  static bool can_pair([[maybe_unused]] auto& cursor, [[maybe_unused]] const T& base, [[maybe_unused]] const T& value) {
    if constexpr (traits_of<Key>.writer_decides || (kind::sorts_values && traits_of<Mapped>.writer_decides)) {
      if (cursor.state().deltas.finds_shifts) return value.empty();
      for (const T* container : {&base, &value})
        for (const auto& item : *container)
          if (!same_key(cursor, item, item) || (kind::sorts_values && !same_mapped(cursor, item, item))) return false;
      return true;
    } else {
      return true;
    }
  }

  /// Whether the entry `old` of the baseline cannot be kept, now that `next` is the next entry of the value.
  static bool is_passed([[maybe_unused]] auto& cursor, const T& base, [[maybe_unused]] const T& value, const auto& old,
                        const auto& next) {
    if constexpr (kind::keeps_order)
      return value.count(kind::key_of(old)) == 0 || base.count(kind::key_of(next)) != 0;
    else
      return detail::key_precedes<T, Key>(cursor, base, kind::key_of(old), kind::key_of(next));
  }

  /// A part that is too deep to be encoded would be sorted into another place than the writer gave it.
  template <class Part, bool IsSorted>
  static bool can_sort([[maybe_unused]] auto& in, [[maybe_unused]] const T& base, [[maybe_unused]] auto part_of) {
    if constexpr (IsSorted)
      return base.size() < 2 || in.has_depth(traits_of<Part>.depth) ||
             std::all_of(
                 base.begin(), base.end(),
                 [&](const auto& item) { return detail::packed_size<Part>(in, part_of(item)) != unbounded; }) ||
             in.fail(errc::too_deep, "an entry of the baseline is too deep to be put in order");
    else
      return true;
  }

  template <class In>
  static bool update(In& in, edit_reader<In>& edits, const T& base, T& to) {
    if (!detail::charge_elements(in, edits.size(), codec::entry_cost(in))) return false;
    if (edits.keeps_any() && !(can_sort<Key, kind::sorts_by_encoding>(
                                   in, base, [](const auto& item) -> const auto& { return kind::key_of(item); }) &&
                               can_sort<Mapped, kind::sorts_values>(
                                   in, base, [](const auto& item) -> const auto& { return kind::mapped_of(item); })))
      return false;
    if (std::addressof(to) != std::addressof(base)) return rebuild(in, edits, base, to);
    if (!edits.is_resized() && traits_of<Key>.exact && !traits_of<Key>.has_hook)
      return update_in_place<false>(in, edits, to);
    if constexpr (edits_in_place) {
      if (!detail::expect_size_taken(in, detail::can_have_size(to, edits.size()), edits.size())) return false;
      erase_removed(in, edits, to);
      return update_in_place<true>(in, edits, to);
    } else {
      T copy = empty_like(base);
      return (!edits.keeps_any() || detail::make_scratch_copy<codec>(in, base, copy)) && rebuild(in, edits, copy, to);
    }
  }

  /// With its allocator, and its comparison or hash function, which may have a state.
  static T empty_like(const T& base) {
    if constexpr (gives_proxies<T> && requires { T(base.key_comp()); })
      return T(base.key_comp());
    else if constexpr (!requires { base.get_allocator(); })
      return T();
    else if constexpr (kind::is_ordered)
      return detail::make_like<T>(base, base.key_comp());
    else
      return detail::make_like<T>(base, std::size_t{0}, base.hash_function(), base.key_eq());
  }

  template <class In>
  static bool update_mapped([[maybe_unused]] In& in, edit what, [[maybe_unused]] const auto& from,
                            [[maybe_unused]] auto& to, [[maybe_unused]] hint* hints) {
    if constexpr (kind::is_map)
      return what == edit::kept ? detail::copy_from_baseline<Mapped>(in, from, to)
                                : delta<Mapped>::decode(in, from, to, hints);
    else
      return detail::expect_baseline(in, what == edit::kept);
  }

  template <class In>
  static void erase_removed(In& in, edit_reader<In> edits, T& container) {
    const std::size_t old_size = container.size();
    const ordered olds(in, container);
    auto old = olds.begin();
    std::size_t passed = 0;
    const auto erase_up_to = [&](std::size_t end) {
      for (; passed < end; ++passed) {
        const auto& key = kind::key_of(*old);
        ++old;
        container.erase(container.find(key));
      }
    };
    for (std::size_t index = 0, kept = 0; index < edits.size(); ++index) {
      if (edits.next(index, kept) == edit::added) continue;
      erase_up_to(kept);
      ++old;
      ++passed;
    }
    erase_up_to(old_size);
  }

  /// The container holds just the entries that are kept.
  template <bool Adds, class In>
  static bool update_in_place(In& in, edit_reader<In>& edits, T& container) {
    hints_for<Mapped> hints;
    const ordered kept(in, container);
    auto old = kept.begin();
    [[maybe_unused]] collision_budget budget(edits.size());
    [[maybe_unused]] entry_pointer previous = nullptr;
    for (std::size_t index = 0, old_index = 0; index < edits.size(); ++index) {
      const edit what = edits.next(index, old_index);
      if constexpr (Adds) {
        if (what == edit::added) {
          if (!add_in_place(in, container, budget, previous, index)) return false;
          continue;
        }
        if (!codec::expect_in_order(in, container, previous, kind::key_of(*old)))
          return detail::blame_position(in, index);
        previous = kind::pointer_to(*old);
      }
      const auto& item = *old;
      using mapped_type = std::remove_cvref_t<decltype(kind::mapped_of(item))>;
      auto& value = const_cast<mapped_type&>(kind::mapped_of(item));
      if (!detail::charge_kept<Key>(in, kind::key_of(*old), false) ||
          !update_mapped(in, what, value, value, hints.items.data()))
        return detail::blame_entry(in, kind::key_of(*old), index);
      ++old;
    }
    if constexpr (Adds) detail::limit_spare(in, container);
    return true;
  }

  static bool add_in_place(auto& in, T& container, collision_budget& budget, entry_pointer& previous,
                           std::size_t index) {
    auto key = detail::make_like<typename T::key_type>(container);
    if (!Key::decode(in, key) || !codec::expect_in_order(in, container, previous, key) ||
        !budget.pay_for(in, container, key) ||
        !in.expect(container.find(key) == container.end(), errc::not_canonical,
                   "the key is a duplicate or out of order"))
      return detail::blame_position(in, index);
    const auto placed = detail::add_entry(container, container.end(), key);
    previous = kind::pointer_to(*placed);
    return Mapped::decode(in, codec::value_at(placed)) || detail::blame_entry(in, kind::key_of(*placed), index);
  }

  template <class In>
  static bool rebuild(In& in, edit_reader<In>& edits, const T& base, T& to) {
    hints_for<Mapped> hints;
    const ordered olds(in, base, edits.keeps_any());
    auto old = olds.begin();
    entry_pointer previous = nullptr;
    return codec::fill(in, to, edits.size(), [&](auto& target, std::size_t index) {
      const edit what = edits.next(index, old);
      auto key = target.new_key();
      typename T::iterator placed;
      if (!(what == edit::added ? Key::decode(in, key)
                                : detail::copy_from_baseline<Key>(in, kind::key_of(*old), key)) ||
          !codec::expect_in_order(in, to, previous, key) || !target.place(in, key, placed))
        return detail::blame_position(in, index);
      previous = kind::pointer_to(*placed);
      return (what == edit::added
                  ? Mapped::decode(in, codec::value_at(placed))
                  : update_mapped(in, what, kind::mapped_of(*old), codec::value_at(placed), hints.items.data())) ||
             detail::blame_entry(in, kind::key_of(*placed), index);
    });
  }
};

}  // namespace bitflect::detail
