// The first row of a struct, which a list with `ended_by` sends alone, with the terminator as its value.
#pragma once

#include <cstddef>
#include <cstdint>

#include <bitflect/codec/value/range.hpp>
#include <bitflect/wire/list_ends.hpp>
#include <bitflect/wire/rows/plan.hpp>

namespace bitflect::detail {

template <class T, widened<T> Lo, widened<T> Hi, bool Clamps>
constexpr bool is_inside(tag<integer_bounds<T, Lo, Hi, Clamps>> /*bounds*/, whole_number number) {
  return whole_number::of(Lo) <= number && number <= whole_number::of(Hi);
}

/// Whether a number of type `T` that travels by `Codec` can have the value of a list's terminator.
template <class Codec, class T>
constexpr bool can_be_terminator(whole_number terminator) {
  if constexpr (requires { detail::is_inside(tag<typename Codec::bounds>{}, terminator); })
    return detail::is_inside(tag<typename Codec::bounds>{}, terminator);
  else
    return can_hold<T>(terminator, terminator);
}

/// It is given what a writer would write, and succeeds only if the input of `ahead` has just that.
template <class In, class Mode = mode<typename In::dialect, In::packed, no_context, path::inlined, tracking::limits>>
struct input_matcher : output_cursor<input_matcher<In>, Mode> {
  explicit input_matcher(const In& in) noexcept : output_cursor<input_matcher, Mode>(in.state()), ahead(in) {}

  template <unsigned Bits>
  bool put(std::uint64_t value) {
    return append(value, Bits);
  }

  bool append(std::uint64_t value, unsigned bits) {
    const unsigned size = detail::field_bits(bits, In::packed);
    std::uint64_t found = 0;
    return size <= ahead.remaining_bits() && ahead.read(found, size) && found == value;
  }

  [[nodiscard]] std::uint64_t position() const noexcept { return ahead.position(); }

  In ahead;
};

/// `Codec` is that of a struct.
template <class Codec, whole_number Terminator>
struct first_row {
  using walk = typename Codec::template steps<>;
  using plan_type = typename walk::plan_type;
  using object = typename walk::object;

  static constexpr std::size_t index = detail::first_travelling_step({walk::list, plan_type::steps.size});
  static constexpr const step& info = walk::list[index];
  using first = typename walk::template step_at<index>;

  /// Whether it is a number or a word that always travels and can have the terminator's value.
  static constexpr bool can_end_a_list() {
    if constexpr (index == plan_type::steps.size || plan_type::is_extensible || !detail::may_be_a_terminator(info))
      return false;
    else if constexpr (info.is_payload())
      return can_member_end_a_list();
    else if constexpr (info.type == step::kind::number)
      return !Terminator.negative && holds_number();
    else
      return !Terminator.negative && Terminator.bits <= low_bits(info.bits) && (Terminator.bits & continued()) == 0;
  }

  /// It does not look at the other steps, which may hold the list itself.
  template <bool Packed>
  static constexpr shape shape_in() {
    return detail::step_shape(walk::table, info, shape_of<typename first::payload, Packed>, Packed);
  }

  static bool write_terminator(auto& out) {
    if constexpr (info.is_payload()) {
      typename first::type number{};
      detail::set_bits(number, Terminator.bits);
      return first::payload::encode(out, number);
    } else if constexpr (info.type == step::kind::number) {
      return first::template number<>::encode(out, Terminator.bits);
    } else if constexpr (info.type == step::kind::word) {
      return detail::write_word_parts(out, info, first::details.word, Terminator.bits);
    } else {
      return out.template put<info.bits>(Terminator.bits);
    }
  }

  /// Moves past the terminator, if that comes next.
  template <class In>
  static bool take_terminator(In& in) {
    input_matcher<In> matcher(in);
    if (!write_terminator(matcher)) return false;
    in = matcher.ahead;
    return true;
  }

  static bool is_terminator([[maybe_unused]] auto& out, const object& element) {
    if constexpr (info.is_payload()) {
      return detail::number_in(typename first::field::access{}(element)) == Terminator.bits;
    } else {
      typename walk::flags set = walk::flags_of(out, element);
      if constexpr (info.type == step::kind::number)
        return set.words[first::details.cell + cell_word::value] == Terminator.bits;
      else if constexpr (info.type == step::kind::word)
        return plan_type::template word_under<index>(set) == Terminator.bits;
      else
        return detail::flag_code(info, set) == Terminator.bits;
    }
  }

 private:
  static constexpr bool can_member_end_a_list() {
    using type = typename first::type;
    if constexpr (integer_or_enum<type> && !first::info.rules.is_retired) {
      constexpr shape form = traits_of<typename first::payload>;
      return detail::can_be_terminator<typename first::payload, type>(Terminator) && form.min_bits != 0 &&
             form.no_user_code && form.exact && !form.writer_decides && !form.has_padding &&
             !sent_whole<typename first::payload>;
    } else {
      return false;
    }
  }

  static constexpr bool holds_number() {
    return Terminator.bits <= count_codec<typename first::template number<>, unbounded>::largest;
  }

  static constexpr std::uint64_t continued() {
    if constexpr (info.type == step::kind::word)
      return first::details.word.continued;
    else
      return 0;
  }
};

}  // namespace bitflect::detail
