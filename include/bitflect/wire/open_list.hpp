// Lists without a count: they end with the input, with a flag in their last element, or with a terminator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include <bitflect/codec/select.hpp>
#include <bitflect/wire/first_row.hpp>
#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/options.hpp>

namespace bitflect::detail {

/// In place of the code of a count.
template <list_end_option End>
struct no_count {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape::varying(0, 0);
  }

  static constexpr void describe(auto& sink) {
    constexpr const char* end = list_end_names[static_cast<std::size_t>(End.how)];
    using number = std::conditional_t<End.terminator.negative, std::int64_t, std::uint64_t>;
    constexpr auto terminator = static_cast<number>(End.terminator.bits);
    sink.facts("kind", "ending", "at", end);
    if constexpr (End.how == list_end::terminator) sink.facts("terminator", terminator);
  }

  static constexpr bool encode(auto& /*out*/, std::uint64_t /*count*/) { return true; }
};

/// For elements of one size, whose count follows from the input that is left.
template <list_end_option End, std::uint64_t Limit>
struct open_count : count_codec<no_count<End>, Limit> {
  BITFLECT_DETAIL_INLINE static bool decode(auto& in, std::size_t& count, std::uint64_t bits, std::size_t size) {
    const std::uint64_t left = detail::elements_left(in, bits);
    in.point_at(in.position());
    count = narrow<std::size_t>(left);
    return open_count::expect_within(in, left) && detail::expect_input_for(in, left, bits) &&
           detail::charge_elements(in, left, size);
  }
};

/// The shape of a list or a view that runs to the end.
constexpr shape taking_the_rest(shape list, const shape& element) {
  if (element.max_bits < 8 && element.misuse == problem::none) list.misuse = problem::bad_ending;
  list.takes_rest = list.has_rows = true;
  return list;
}

template <class T, class Element, list_end_option End, std::uint64_t Limit>
struct open_list_codec : sequence_codec<T, Element, open_count<End, Limit>> {
  using counted = sequence_codec<T, Element, open_count<End, Limit>>;
  using value_type = typename T::value_type;

  /// The list ends where the first row of an element would have the terminator's value.
  static constexpr bool ends_at_first_row = End.how == list_end::terminator && !integer_or_enum<value_type>;
  /// The list ends at an element that is the terminator.
  static constexpr bool ends_at_number = End.how >= list_end::terminator && !ends_at_first_row;
  using first = first_row<Element, End.terminator>;

  static constexpr bool is_sent_whole() { return true; }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    constexpr shape element = held_shape<counted, Element, Packed, Seen>();
    shape result = counted::template shape_in<Packed, Seen>();
    result.has_rows = true;
    if constexpr (End.how == list_end::input) {
      return detail::taking_the_rest(result, counted::items::are_bits ? shape::fixed(1) : element);
    } else if constexpr (ends_at_first_row) {
      if constexpr (can_end_at_first_row()) return result.then(first::template shape_in<Packed>());
      if (result.misuse == problem::none) result.misuse = problem::bad_ending;
      return result;
    } else if constexpr (End.how == list_end::terminator) {
      return result.then(element);
    } else if constexpr (End.how == list_end::zero) {
      if (element.min_bits != 8 * sizeof(value_type) || element.max_bits != element.min_bits)
        result.misuse = problem::bad_fixed_bytes;
      return result;
    } else {
      constexpr bool has_flag = requires { requires Element::template steps<>::plan_type::has_more_row; };
      result.misuse = !has_flag ? problem::bad_ending : (element.takes_rest ? problem::after_rest : problem::none);
      result.min_bits = element.min_bits;
      return result;
    }
  }

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, const T& list) {
    if constexpr (has_one_size<Out>) {
      return counted::encode(out, list);
    } else if constexpr (ends_at_first_row && !can_end_at_first_row()) {
      return false;
    } else {
      const std::size_t size = detail::size_of(list);
      if (!counted::count::expect_within(out, size) || !detail::expect_last_element(out, End.how, size)) return false;
      std::size_t index = 0;
      for (const value_type& element : list) {
        if (!encode_element(out, element, index + 1 != size)) return out.blame_element(index);
        ++index;
      }
      if constexpr (ends_at_first_row)
        return first::write_terminator(out);
      else if constexpr (End.how == list_end::terminator)
        return Element::encode(out, terminator());
      else
        return true;
    }
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, T& list) {
    if constexpr (has_one_size<In>) {
      return counted::decode(in, list);
    } else if constexpr (ends_at_first_row && !can_end_at_first_row()) {
      return false;
    } else {
      // What the old elements beyond the new ones hold has not been counted, so they go after a failure too.
      std::size_t size = 0;
      const bool ok = decode_elements(in, list, size);
      return counted::resize(in, list, detail::lesser(size, detail::size_of(list))) && ok;
    }
  }

 private:
  template <class Cursor>
  static constexpr bool has_one_size =
      End.how == list_end::input &&
      shape_of<Element, Cursor::packed>.min_bits == shape_of<Element, Cursor::packed>.max_bits &&
      shape_of<Element, Cursor::packed>.max_bits >= 8;

  static constexpr bool can_end_at_first_row() {
    if constexpr (ends_at_first_row && requires { requires Element::template is_for<value_type>; })
      return first::can_end_a_list();
    else
      return false;
  }

  static value_type terminator() noexcept {
    value_type number{};
    detail::set_bits(number, End.terminator.bits);
    return number;
  }

  static bool encode_element(auto& out, const value_type& element, [[maybe_unused]] bool has_more) {
    if constexpr (ends_at_first_row) {
      return detail::expect_no_terminator(out, first::is_terminator(out, element)) && Element::encode(out, element);
    } else if constexpr (ends_at_number) {
      return detail::expect_no_terminator(out, detail::bits_of(element) == detail::bits_of(terminator())) &&
             Element::encode(out, element);
    } else if constexpr (End.how == list_end::last_element) {
      out.state().rows.has_more = has_more;
      return Element::encode(out, element);
    } else {
      const std::uint64_t start = out.position();
      return Element::encode(out, element) && detail::expect_a_byte(out, out.position() - start);
    }
  }

  /// Counts one more element, and points `at` to it. The list had `kept` elements before the decode.
  static bool add_element(auto& in, T& list, auto& at, std::size_t& size, std::size_t kept) {
    ++size;
    if (!counted::count::expect_within(in, size) ||
        !in.charge(1, counted::element_cost(in) + (size == 1 ? least_allocation : 0)))
      return false;
    if (size <= kept) return true;
    if (!detail::expect_size_taken(
            in, detail::can_have_size(list, size) && (list.push_back(value_type()), detail::size_of(list) == size),
            size))
      return false;
    at = std::prev(list.end());
    return true;
  }

  static bool decode_elements(auto& in, T& list, std::size_t& size)
    requires(ends_at_number)
  {
    const std::size_t kept = detail::size_of(list);
    for (auto at = list.begin();; ++at) {
      const std::uint64_t start = in.position();
      if (End.how == list_end::zero && in.remaining_bits() < 8 * sizeof(value_type)) return true;
      value_type number{};
      if (!Element::decode(in, number)) return in.blame_element(size);
      if (detail::bits_of(number) == detail::bits_of(terminator())) return true;
      in.point_at(start);
      if (!add_element(in, list, at, size, kept)) return false;
      *at = number;
    }
  }

  static bool decode_elements(auto& in, T& list, std::size_t& size) {
    const std::size_t kept = detail::size_of(list);
    auto at = list.begin();
    for (bool has_more = true; has_more && (End.how != list_end::input || in.remaining_bits() >= 8); ++at) {
      if constexpr (ends_at_first_row) {
        if (first::take_terminator(in)) return true;
      }
      const std::uint64_t start = in.position();
      in.point_at(start);
      if (!add_element(in, list, at, size, kept)) return false;
      if (!Element::decode(in, *at)) return in.blame_element(size - 1);
      in.point_at(start);
      if (End.how == list_end::input && !detail::expect_a_byte(in, in.position() - start))
        return in.blame_element(size - 1);
      has_more = End.how != list_end::last_element || in.state().rows.has_more;
    }
    return true;
  }
};

template <class T, class Element, list_end_option End, std::uint64_t Limit>
struct open_view_codec : view_codec<T, Element, open_count<End, Limit>> {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return detail::taking_the_rest(open_view_codec::view_codec::template shape_in<Packed, Seen>(),
                                   shape_of<Element, Packed, Seen>);
  }
};

template <class T, list_end_option End, class Dialect, class Others>
constexpr auto choose_open_list() {
  using element = element_for<T, Dialect, Others>;
  using value_type = typename T::value_type;
  constexpr bool holds_terminator = [] {
    if constexpr (integer_or_enum<value_type>)
      return detail::can_be_terminator<element, value_type>(End.terminator);
    else
      return true;  // The list's shape checks the first row of a struct.
  }();
  if constexpr (has_option<Others, count_bits_option> || mp::mp_any_of_q<Others, aims_at<aim::count>>::value)
    return tag<refused_codec<problem::option_fits_nothing>>{};
  else if constexpr (is_view<T>)
    return tag<codec_or_error<End.how == list_end::input, problem::bad_ending,
                              open_view_codec<T, element, End, size_limit<Others>>>>{};
  else
    return tag<
        codec_or_error<End.how != list_end::terminator || holds_terminator, problem::bad_ending,
                       open_list_codec<T, element, End, detail::lesser(size_limit<Others>, fixed_capacity<T>())>>>{};
}

template <>
struct option_traits<list_end_option> {
  template <class T>
  static constexpr bool fits =
      is_view<T> || (sequence<T> && requires(T& list) { list.push_back(std::declval<typename T::value_type>()); });

  template <class T, list_end_option End, class Dialect, class Others>
  using codec = typename decltype(choose_open_list<T, End, Dialect, Others>())::type;
};

}  // namespace bitflect::detail
