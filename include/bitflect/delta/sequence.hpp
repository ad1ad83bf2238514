// Deltas of arrays, strings and other sequences.
#pragma once

#include <cstddef>
#include <cstring>
#include <iterator>
#include <memory>
#include <type_traits>

#include <bitflect/codec/container/array.hpp>
#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/codec/container/view.hpp>
#include <bitflect/delta/edits.hpp>
#include <bitflect/delta/match.hpp>
#include <bitflect/dialect/native.hpp>

namespace bitflect::detail {

/// `Count` is void for an array.
template <class T, class Element, class Count>
struct elements_delta {
  static constexpr bool is_resizable = !std::is_void_v<Count>;

  static constexpr std::size_t hint_count() { return 0; }

  static constexpr void describe(auto& sink) {
    sink.facts("change", "elements");
    if constexpr (is_resizable) shift_search<Element, decltype(std::begin(std::declval<const T&>()))>::describe(sink);
    sink.template part<Element>("value");
  }

  template <class Cursor>
  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool unchanged(Cursor& cursor, const T& base,
                                                                         const T& value) {
    const std::size_t size = length_of(value);
    if (size != length_of(base)) return false;
    if constexpr (is_resizable) {
      if (size > Count::largest) return false;
    }
    if constexpr (contiguous<T> && traits_of<Element>.hints.copyable_as_bytes) {
      if (size == 0 || detail::is_laid_out<Element>(*std::data(value)))
        return size == 0 || std::memcmp(detail::address_of(*std::data(base)), detail::address_of(*std::data(value)),
                                        size * sizeof *std::data(value)) == 0;
    }
    auto old = std::begin(base);
    for (const auto& element : value) {
      if (!delta<Element>::unchanged(cursor, *old, element)) return false;
      ++old;
    }
    return true;
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool encode(Out& out, const T& base, const T& value,
                                                                      hint* /*hints*/) {
    if constexpr (is_resizable) {
      if (!Count::expect_within(out, length_of(value))) return false;
    }
    edit_list edits(length_of(base), length_of(value));
    matcher<Element, Out, decltype(std::begin(base))>(out, edits, std::begin(base), std::begin(value))
        .match(is_resizable);
    if (!edits.encode_positions(out, is_resizable)) return false;
    hints_for<Element> hints;
    Out local = out;  // It stays in registers.
    const bool ok = edits.encode_elements(
        std::begin(base), std::begin(value),
        [&](const auto& old, const auto& next, std::size_t index) BITFLECT_DETAIL_INLINE_LAMBDA {
          if constexpr (has_bounded_change && requires { local.head(); }) {
            if (encode_unchecked(local, *old, *next, hints.items.data())) [[likely]]
              return true;
            out = local;
            const bool is_written = encode_checked(out, *old, *next, hints.items.data());
            local = out;
            return is_written || out.blame_element(index);
          } else {
            return delta<Element>::encode(local, *old, *next, hints.items.data()) || local.blame_element(index);
          }
        },
        [&](const auto& next, std::size_t index) BITFLECT_DETAIL_INLINE_LAMBDA {
          out = local;
          const bool is_written = Element::encode(out, *next);
          local = out;
          return is_written || out.blame_element(index);
        });
    out = local;
    return ok;
  }

 protected:
  using item = std::remove_cvref_t<decltype(*std::begin(std::declval<const T&>()))>;
  static constexpr bool may_copy_in_bulk = contiguous<T> && is_plain_data<Element, item> &&
                                           traits_of<Element>.memory == 0 && std::is_copy_assignable_v<item> &&
                                           (is_kept_as_it_is<Element, item>() || may_be_trusted<Element>);

  static std::size_t length_of([[maybe_unused]] const T& list) {
    if constexpr (is_resizable)
      return detail::size_of(list);
    else
      return array_traits<T>::size;
  }

  static constexpr bool has_bounded_change =
      dense_bytes<Element, item>() != 0 && traits_of<Element>.no_user_code && BITFLECT_INLINE_PATH;

  /// Checks the room once. It fails, with the cursor where it was, near the end of the buffer and for a bad value.
  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode_unchecked(Out& out, const item& base, const item& value, hint* hints) {
    // No number's change is 16 bits longer than the number, and each struct around it adds at most 2 bits.
    constexpr std::uint64_t most_bits =
        shape_of<Element, true>.max_bits + sizeof(item) * (16 + 2 * traits_of<Element>.depth);
    if (!out.has_room(most_bits + 128) || !out.has_depth(traits_of<Element>.depth)) return false;
    bit_writer<mode<native, true, typename Out::context_type, path::inlined, tracking::nothing>> run(out.state(), {},
                                                                                                     0);
    run.head() = out.head();
    if (!delta<Element>::encode(run, base, value, hints)) return false;
    out.head() = run.head();
    return true;
  }

  BITFLECT_DETAIL_NOINLINE static bool encode_checked(auto& out, const item& base, const item& value, hint* hints) {
    return delta<Element>::encode(out, base, value, hints);
  }

  /// Whether `copy_and_change` applies.
  static bool copies_in_bulk(const auto& in, const auto& edits) {
    return !edits.is_resized() && in.has_depth(traits_of<Element>.depth);
  }

  /// Copies the whole baseline to `to`, which has its size, and then visits only the elements that have changed.
  template <class In>
  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool copy_and_change(In& in, const edit_reader<In>& edits,
                                                                               const item* base, item* to) {
    if (to != base && edits.size() != 0) std::memcpy(static_cast<void*>(to), base, edits.size() * sizeof(item));
    hints_for<Element> hints;
    In local = in;  // It stays in registers.
    const bool rounds = !is_kept_as_it_is<Element, item>() && !in.state().options.trusts_baseline;
    std::size_t done = 0;
    const bool ok = edits.for_each_changed([&](std::size_t index) BITFLECT_DETAIL_INLINE_LAMBDA {
      if (rounds && index != done && !round_again(in, to, done, index)) return false;
      done = index + 1;
      item& element = to[index];
      return delta<Element>::decode(local, element, element, hints.items.data()) || local.blame_element(index);
    }) && (!rounds || round_again(in, to, done, edits.size()));
    in = local;
    return ok;
  }

  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool round_again(auto& in, item* items, std::size_t first,
                                                                           std::size_t end) {
    for (item* at = items + first; at != items + end; ++at)
      if (!delta<Element>::keep(in, *at, *at)) return in.blame_element(detail::narrow<std::size_t>(at - items));
    return true;
  }

  /// Gives `element`, the one at `index`, its value. A std::vector<bool> hands out no references.
  template <class In, class Item>
  BITFLECT_DETAIL_INLINE static bool apply(In& in, edit_reader<In>& edits, std::size_t index, auto& old, Item&& element,
                                           hint* hints) {
    if constexpr (elements<Element>::template is_proxy<Item>) {
      bool value = false;
      if (!apply(in, edits, index, old, value, hints)) return false;
      element = value;
      return true;
    } else {
      const edit what = edits.next(index, old);
      if (what == edit::kept) return detail::copy_from_baseline<Element>(in, *old, element) || in.blame_element(index);
      if (what == edit::changed) return delta<Element>::decode(in, *old, element, hints) || in.blame_element(index);
      In copy = in;  // Only the copy has its address taken, so `in` can stay in registers.
      const bool ok = Element::decode(copy, element);
      in = copy;
      return ok || in.blame_element(index);
    }
  }
};

template <class T, class Element>
struct delta<array_codec<T, Element>> : elements_delta<T, Element, void> {
  template <class In>
  static bool decode(In& in, const T& base, T& to, hint* /*hints*/) {
    edit_reader edits(in, array_traits<T>::size);
    return edits.open(in, false, 0) && rebuild(in, edits, base, to);
  }

  template <class In>
  static bool keep(In& in, const T& base, T& to) {
    edit_reader edits(in, array_traits<T>::size);
    return rebuild(in, edits, base, to);
  }

 private:
  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool rebuild(In& in, edit_reader<In>& edits, const T& base, T& to) {
    if constexpr (delta::may_copy_in_bulk) {
      if (delta::copies_in_bulk(in, edits)) return delta::copy_and_change(in, edits, std::data(base), std::data(to));
    }
    hints_for<Element> hints;
    auto old = std::begin(base);
    for (std::size_t index = 0; index < edits.size(); ++index)
      if (!delta::apply(in, edits, index, old, to[index], hints.items.data())) return false;
    return true;
  }
};

template <class T, class Element, class Count>
struct delta<sequence_codec<T, Element, Count>> : elements_delta<T, Element, Count> {
  using codec = sequence_codec<T, Element, Count>;

  static bool encode(auto& out, const T& base, const T& value, hint* hints) {
    return codec::expect_one_dimension(out, value) &&
           elements_delta<T, Element, Count>::encode(out, base, value, hints);
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode(In& in, const T& base, T& to, hint* /*hints*/) {
    edit_reader edits(in, detail::size_of(base));
    if (!edits.open(in, true, shape_of<Element, true>.min_bits) || !Count::expect_within(in, edits.size()))
      return false;
    const bool would_lose_baseline =
        edits.adds_early() || (!resize_keeps_elements<T> && edits.size() != detail::size_of(base));
    if (std::addressof(to) != std::addressof(base) || !would_lose_baseline) return rebuild(in, edits, base, to);
    T copy = detail::make_like<T>(base);
    return detail::make_scratch_copy<codec>(in, base, copy) && rebuild(in, edits, copy, to);
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool keep(In& in, const T& base, T& to) {
    edit_reader edits(in, detail::size_of(base));
    return rebuild(in, edits, base, to);
  }

 private:
  /// In place, it grows before and shrinks after, so that each element is read before it is written or lost.
  template <class In>
  BITFLECT_DETAIL_NOINLINE BITFLECT_DETAIL_FLATTEN static bool rebuild(In& in, edit_reader<In> edits, const T& base,
                                                                       T& to) {
    const std::size_t size = edits.size();
    if (!detail::charge_elements(in, size, codec::element_cost(in))) return false;
    const bool shrinks_after = std::addressof(to) == std::addressof(base) && size < detail::size_of(to);
    if (!shrinks_after && !codec::make_room(in, to, size)) return false;
    if constexpr (delta::may_copy_in_bulk) {
      if (delta::copies_in_bulk(in, edits)) return delta::copy_and_change(in, edits, std::data(base), std::data(to));
    }
    const std::size_t ready = detail::lesser(size, detail::size_of(to));
    hints_for<Element> hints;
    auto old = base.begin();
    auto at = to.begin();
    In local = in;  // It stays in registers.
    for (std::size_t index = 0; index < size; ++index) {
      if constexpr (codec::grows_by_one) {
        if (index >= ready) {
          if (!codec::append(local, to, index, size)) return false;
          at = std::prev(to.end());
        }
      }
      if (!delta::apply(local, edits, index, old, *at, hints.items.data())) return false;
      ++at;
    }
    in = local;
    return !shrinks_after || codec::resize(in, to, size);
  }
};

/// A delta is bit-packed, so `decode` is the view's compile error.
template <class T, class Element, class Count>
struct delta<view_codec<T, Element, Count>> : elements_delta<T, Element, Count> {
  static bool decode(auto& in, const T& /*base*/, T& to, hint* /*hints*/) {
    return view_codec<T, Element, Count>::decode(in, to);
  }
  static bool keep(auto& in, const T& base, T& to) { return decode(in, base, to, nullptr); }
};

}  // namespace bitflect::detail
