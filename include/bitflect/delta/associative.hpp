// Deltas of sets and maps, whose entries are paired by key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <bitflect/codec/associative.hpp>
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
  using entry = typename T::value_type;
  using ordered = typename codec::ordered;

  static constexpr std::size_t hint_count() { return 0; }

  template <class Cursor>
  BITFLECT_DETAIL_NOINLINE static bool unchanged(Cursor& cursor, const T& base, const T& value) {
    if (base.size() != value.size() || value.size() > Count::largest) return false;
    const ordered olds(cursor, base);
    auto old = olds.begin();
    for (const entry& item : ordered(cursor, value)) {
      if (!same_key(cursor, *old, item) || !same_mapped(cursor, *old, item)) return false;
      ++old;
    }
    return true;
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static bool encode(Out& out, const T& base, const T& value, hint* /*hints*/) {
    if (!Count::expect_within(out, value.size())) return false;
    const ordered olds(out, base);
    const ordered items(out, value);
    edit_list edits(base.size(), value.size());
    auto old = olds.begin();
    const entry* previous = nullptr;
    for (const entry& item : items) {
      if (!codec::stays_apart(out, previous, item)) return out.blame_element(value.size() - edits.new_left());
      previous = std::addressof(item);
      for (; edits.old_left() != 0 && !same_key(out, *old, item) &&
             key_precedes<T, Key>(out, base, kind::key_of(*old), kind::key_of(item));
           ++old)
        edits.remove();
      if (edits.old_left() == 0 || !same_key(out, *old, item)) {
        edits.add();
      } else {
        edits.keep(!same_mapped(out, *old, item));
        ++old;
      }
    }
    while (edits.old_left() != 0) edits.remove();

    hints_for<Mapped> hints;
    return edits.encode_positions(out, true) &&
           edits.encode_elements(
               out, olds.begin(), items.begin(),
               [&](const auto& from, const auto& to) {
                 return delta<Mapped>::encode(out, codec::mapped_of(*from), codec::mapped_of(*to), hints.items.data());
               },
               [&](const auto& to) {
                 return Key::encode(out, kind::key_of(*to)) && Mapped::encode(out, codec::mapped_of(*to));
               });
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode(In& in, const T& base, T& to, hint* /*hints*/) {
    edit_reader edits(in, base.size());
    return edits.open(in, true, shape_of<Key, true>.min_bits + shape_of<Mapped, true>.min_bits) &&
           Count::expect_within(in, edits.size()) && update(in, edits, base, to);
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool carry(In& in, const T& base, T& to) {
    edit_reader edits(in, base.size());
    return update(in, edits, base, to);
  }

 private:
  static bool same_key(auto& cursor, const entry& a, const entry& b) {
    return delta<Key>::unchanged(cursor, kind::key_of(a), kind::key_of(b));
  }

  static bool same_mapped(auto& cursor, const entry& a, const entry& b) {
    return delta<Mapped>::unchanged(cursor, codec::mapped_of(a), codec::mapped_of(b));
  }

  template <class In>
  static bool update(In& in, edit_reader<In>& edits, const T& base, T& to) {
    if (!charge_elements(in, edits.size(), codec::entry_cost(in))) return false;
    if (std::addressof(to) != std::addressof(base)) return rebuild(in, edits, base, to);
    if (!edits.is_resized() && traits_of<Key>.exact) return update_values(in, edits, to);
    T copy = empty_like(base);
    return carry(in, base, copy) && rebuild(in, edits, copy, to);
  }

  /// With its comparison or hash function, which may have a state.
  static T empty_like(const T& base) {
    if constexpr (kind::is_ordered)
      return T(base.key_comp());
    else
      return T(0, base.hash_function(), base.key_eq());
  }

  template <class In>
  static bool update_mapped([[maybe_unused]] In& in, edit what, [[maybe_unused]] const entry& from,
                            [[maybe_unused]] auto& to, [[maybe_unused]] hint* hints) {
    if constexpr (kind::is_map)
      return what == edit::kept ? carry_value<Mapped>(in, from.second, to.second)
                                : delta<Mapped>::decode(in, from.second, to.second, hints);
    else
      return expect_baseline(in, what == edit::kept);
  }

  template <class In>
  static bool update_values(In& in, edit_reader<In>& edits, T& container) {
    hints_for<Mapped> hints;
    const ordered items(in, container);
    auto old = items.begin();
    for (std::size_t index = 0; index < edits.size(); ++index) {
      const edit what = edits.next(index, old);
      if (!update_mapped(in, what, *old, const_cast<entry&>(*old), hints.items.data())) return in.blame_element(index);
    }
    return true;
  }

  template <class In>
  static bool rebuild(In& in, edit_reader<In>& edits, const T& base, T& to) {
    hints_for<Mapped> hints;
    const ordered olds(in, base);
    auto old = olds.begin();
    refill<T, Key> target(to, edits.size());
    const entry* previous = nullptr;
    for (std::size_t index = 0; index < edits.size(); ++index) {
      const edit what = edits.next(index, old);
      auto key = target.new_key();
      typename T::iterator placed;
      if (!(what == edit::added ? Key::decode(in, key) : carry_value<Key>(in, kind::key_of(*old), key)) ||
          !codec::expect_in_order(in, to, previous, key) || !target.place(in, key, placed) ||
          !(what == edit::added ? Mapped::decode(in, codec::mapped_of(*placed))
                                : update_mapped(in, what, *old, *placed, hints.items.data())))
        return in.blame_element(index);
      previous = std::addressof(*placed);
    }
    target.finish();
    return true;
  }
};

}  // namespace bitflect::detail
