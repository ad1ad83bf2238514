// each_as_delta: a sequence whose elements each travel against the one before.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include <bitflect/codec/container/sequence.hpp>
#include <bitflect/delta/form.hpp>

namespace bitflect {
namespace detail {

struct each_as_delta_option : value_option {};

/// After the first element, a 0 is the same element again, 1 and 0 come before a delta, and 1 and 1 before a whole one.
template <class T, class Plain>
struct delta_elements_codec : by_encoding<delta_elements_codec<T, Plain>> {
  using unchecked = Plain;
  using counts = typename Plain::count;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape_of<Plain, true, Seen>;
    result.max_bits = detail::saturating_add(result.max_bits, detail::saturating_multiply(counts::limit, 2));
    result.asks_for_bits = result.needs_error_state = true;
    // Like a codec of the user's, it has a size that the schema cannot tell.
    result.no_user_code = result.canonical = result.hints.fixed_size = result.hints.copyable_as_bytes = false;
    if (result.has_extensible) result.misuse = problem::extensible_delta_elements;
    if (result.hook_may_write || result.has_view || result.needs_whole_message() || result.has_retired ||
        requires { counts::code::is_placed; })
      result.misuse = problem::delta_elements;
    return result;
  }

  template <class Sink>
  static constexpr void describe(Sink& sink) {
    sink.facts("kind", "opaque", "each_as_delta", true);
    sink.template part<Plain>("list");
    sink.notes("name", "each_as_delta");
    if constexpr (requires { sink.template note_delta<item>(); }) sink.template note_delta<item>();
    // The hash is pinned, so it sees only a form that the facts above do not imply.
    if constexpr (requires { requires Sink::takes_forms; }) {
      if (form_of<item>.departs) sink.facts("form", form_of<item>.hash);
    }
  }

  template <class Out>
  BITFLECT_DETAIL_NOINLINE static bool encode(Out& out, const T& list) {
    return detail::write_logged(out, [&] {
      if constexpr (blanks_user_code<Out>)
        return true;  // How an element travels depends on what is rounded away, which the reader does not have.
      else if constexpr (!Out::packed)
        return out.fail(errc::invalid_value, "each_as_delta needs a bit-packed message");
      else
        return nested(out, [&] { return write(out, list); });
    });
  }

  template <class In>
  BITFLECT_DETAIL_NOINLINE static bool decode([[maybe_unused]] In& in, [[maybe_unused]] T& list) {
    if constexpr (!In::packed)
      return in.fail(errc::invalid_value, "each_as_delta needs a bit-packed message");
    else
      return nested(in, [&] { return read(in, list); });
  }

  static bool assign(auto& in, T& to, const T& from) { return Plain::assign(in, to, from); }

 private:
  using item = typename Plain::element;
  using value_type = typename T::value_type;

  /// The reader counts too, since it encodes some values again to compare them.
  static bool nested(auto& cursor, auto work) {
    ++cursor.state().deltas.open_delta_lists;
    const bool ok = work();
    --cursor.state().deltas.open_delta_lists;
    return ok;
  }

  static bool write(auto& out, const T& list) {
    if (!Plain::expect_one_dimension(out, list) || !counts::encode(out, detail::size_of(list))) return false;
    std::size_t index = 0;
    for (auto at = list.begin(), previous = at; at != list.end(); previous = at++, ++index)
      if (!(index == 0 ? item::encode(out, *at) : write_next(out, *previous, *at))) return out.blame_element(index);
    return true;
  }

  template <class Out>
  static bool write_next(Out& out, const value_type& previous, const value_type& next) {
    if (delta<item>::unchanged(out, previous, next)) return out.template put<1>(0);
    if (out.state().deltas.open_delta_lists <= most_delta_list_trials && is_change_shorter(out, previous, next))
      return out.template put<2>(1) && detail::encode_change<item>(out, previous, next);
    return out.template put<2>(3) && item::encode(out, next);
  }

  template <class Out>
  static bool is_change_shorter(Out& out, const value_type& previous, const value_type& next) {
    call trial = out.state().fork();
    counter<packed_mode_of<Out>> as_delta(trial);
    counter<packed_mode_of<Out>> whole(trial);
    return detail::encode_change<item>(as_delta, previous, next) && item::encode(whole, next) &&
           as_delta.position() < whole.position();
  }

  static bool read(auto& in, T& list) {
    std::size_t size = 0;
    if (!counts::decode(in, size, detail::lesser<std::uint64_t>(shape_of<item, true>.min_bits, 1),
                        Plain::element_cost(in)) ||
        !Plain::resize(in, list, size))
      return false;
    auto at = list.begin();
    auto previous = at;
    for (std::size_t index = 0; index < size; previous = at++, ++index) {
      if (index == 0 ? item::decode(in, *at) : read_next(in, *previous, *at)) continue;
      // What the later elements hold has not been counted, and would add up over many bad packets.
      if (traits_of<item>.memory == unbounded) Plain::resize(in, list, index + 1);
      return in.blame_element(index);
    }
    return true;
  }

  static bool read_next(auto& in, const value_type& previous, value_type& next) {
    bool is_changed = false;
    bool is_whole = false;
    if (!bool_codec<1>::decode(in, is_changed)) return false;
    if (!is_changed) return detail::copy_from_baseline<item>(in, previous, next);
    return bool_codec<1>::decode(in, is_whole) &&
           (is_whole ? item::decode(in, next) : detail::decode_change<item>(in, previous, next));
  }
};

/// Against a baseline it is a sequence like any other.
template <class T, class Plain>
struct delta<delta_elements_codec<T, Plain>> : delta<Plain> {};

template <class Plain, class Dialect>
struct delta_elements_for : tag<refused_codec<problem::delta_elements>> {};
template <problem What, class Dialect>
struct delta_elements_for<refused_codec<What>, Dialect> : tag<refused_codec<What>> {};
template <class T, class Element, class Count>
struct delta_elements_for<sequence_codec<T, Element, Count>, native>
    : tag<delta_elements_codec<T, sequence_codec<T, Element, Count>>> {};

template <>
struct option_traits<each_as_delta_option> {
  static constexpr bool wraps = true;

  template <class T>
  static constexpr bool fits =
      requires(T& list) { requires sequence<T> && !text<T> && std::is_lvalue_reference_v<decltype(*list.begin())>; };

  template <class T, auto Option, class Dialect, class Others>
  using codec = typename delta_elements_for<codec_for<T, Dialect, Others>, Dialect>::type;
};

}  // namespace detail

/// Each element of a sequence travels as a delta against the one before it. One that is the same takes one bit.
inline constexpr detail::each_as_delta_option each_as_delta;

}  // namespace bitflect
