// The code of the steps with details, for a walk. codec/struct/steps.hpp lists the functions that a step has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <bitflect/wire/head.hpp>
#include <bitflect/wire/steps/read.hpp>
#include <bitflect/wire/steps/write.hpp>

namespace bitflect::detail {

BITFLECT_DETAIL_INLINE step_state state_of(auto& cursor, auto& set) noexcept {
  return {set.words, cursor.state().rows.outer};
}

/// A member's value as other rows see it.
template <class T>
BITFLECT_DETAIL_INLINE std::uint64_t number_in([[maybe_unused]] const T& value) noexcept {
  if constexpr (!plain_number<T>)
    return 0;
  else if constexpr (optional_like<T>)
    return optional_traits<T>::has_value(value) ? detail::number_in(optional_traits<T>::value(value)) : 0;
  else if constexpr (std::is_same_v<T, bool>)
    return value ? 1 : 0;
  else if constexpr (is_flag_set<T>)
    return value.bits();
  else if constexpr (enum_in_byte<T>)
    return as_byte<T>::to_wire(value);
  else
    return static_cast<std::uint64_t>(detail::widen(value));
}

/// A member whose head travels in other rows, whose value later rows need, or whose child names its parent.
template <class Walk, std::size_t Step>
struct detailed_step<Walk, Step, true> : Walk::members::template at<Walk::list[Step].member> {
  using member_type = typename Walk::members::template at<Walk::list[Step].member>;
  using object = typename Walk::object;
  using access = typename member_type::field::access;
  using plain = special_step<member_type>;
  static constexpr step_details details = Walk::plan_type::details_of(Step);

  static constexpr bool is_plain = false;
  using subject = whole_object;

  struct code : plain {
    BITFLECT_DETAIL_LAYER static bool encode(auto& out, const object& from, auto& set, std::size_t flag,
                                             const char* name) {
      if constexpr (details.head.count != 0) out.state().rows.head = detail::state_of(out, set).head(details.head);
      return as_parent(out, set,
                       [&]() BITFLECT_DETAIL_INLINE_LAMBDA { return plain::encode(out, from, set, flag, name); });
    }

    BITFLECT_DETAIL_LAYER static bool decode(auto& in, object& to, auto& set, std::size_t /*flag*/, const char* name) {
      return decode_payload(in, to, set) || in.blame_member(name);
    }

    BITFLECT_DETAIL_LAYER static bool decode_payload(auto& in, object& to, auto& set) {
      const step_state state = detail::state_of(in, set);
      const bool is_present = plain::travels(set) != 0;
      if (!detail::pass_on_head(in, in.state().rows, state, details.head, is_present)) return false;
      if constexpr (member_type::info.rules.is_retired && details.has_cell()) {
        // The struct has no place for the value, which other retired members may depend on.
        if (typename member_type::type dropped{}; is_present) {
          if (!as_parent(in, set, [&] { return plain::read_retired(in, dropped, 1); })) return false;
          state.note(details, true, detail::number_in(dropped));
          return true;
        }
      }
      if (!as_parent(in, set, [&]() BITFLECT_DETAIL_INLINE_LAMBDA { return plain::decode_payload(in, to, set); }))
        return false;
      if constexpr (details.has_cell()) state.note(details, is_present, detail::number_in(access{}(std::as_const(to))));
      return true;
    }
  };
  using special = code;

  BITFLECT_DETAIL_LAYER static bool prepare([[maybe_unused]] auto& out, [[maybe_unused]] const object& from,
                                            const step_state& state) {
    [[maybe_unused]] const bool is_present = plain::travels(state) != 0;
    if constexpr (details.has_cell()) state.note(details, is_present, detail::number_in(access{}(from)));
    if constexpr (details.head.count != 0) {
      std::uint64_t head = 0;
      return !is_present || (detail::find_head<typename member_type::payload>(
                                 out, access{}(from), state.head_parts(details.head, true), head) &&
                             detail::place_head(out, state, details.head, head));
    } else {
      return true;
    }
  }

 private:
  /// Runs `move`, during which a child sees the cells of this struct.
  BITFLECT_DETAIL_INLINE static bool as_parent([[maybe_unused]] auto& cursor, [[maybe_unused]] auto& set, auto move) {
    if constexpr (details.child_cells != no_index) {
      const std::uint64_t* const outer = std::exchange(cursor.state().rows.outer, &set.words[0] + details.child_cells);
      const bool ok = move();
      cursor.state().rows.outer = outer;
      return ok;
    } else {
      return move();
    }
  }
};

/// Finds a size for a writer, which then makes the checks on the same values itself.
template <class Mode>
struct counter_ahead : run_counter<Mode> {
  using run_counter<Mode>::run_counter;
  static constexpr bool is_ahead_of_writer = true;
};

/// A step that has no member.
template <class Walk, std::size_t Step>
struct detailed_step<Walk, Step, false> {
  using plan_type = typename Walk::plan_type;
  using object = typename Walk::object;
  using step_kind = step::kind;
  static constexpr step info = Walk::list[Step];
  static constexpr step_details details = plan_type::details_of(Step);
  static constexpr const wire_format& format = format_of<typename plan_type::dialect>;

  using subject = whole_object;
  using code = detailed_step;
  using payload = detailed_step;
  static constexpr std::size_t flag = none;
  static constexpr std::size_t offset = 0;
  static constexpr const char* name = plan_type::name_of(info);

  /// The codec of a number or a size.
  template <class Plan = plan_type>
  using number = typename Plan::template number_in_row<info.row>;

  template <bool Packed>
  static constexpr bool speculates() {
    return false;
  }

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result = shape::varying(0, 0);
    if constexpr (info.type == step_kind::number || info.type == step_kind::size) {
      result = shape_of<number<>, Packed, Seen>;
    } else if constexpr (info.type == step_kind::padding) {
      result = detail::padding_shape(details.unit, Packed);
    } else if constexpr (info.type == step_kind::word) {
      constexpr word_parts parts(info, details.word);
      if (!details.word.is_given) result = shape::fixed(field_bits(parts.width, Packed)).repeated(1, parts.count);
    } else if constexpr (info.type == step_kind::constant) {
      result = shape::fixed(field_bits(info.bits, Packed) + 8U * details.constant.text_size);
    }
    result.has_size = info.type == step_kind::size;
    result.hints.fixed_size = false;
    return info.conditions.size() != 0 ? result.repeated(0, 1) : result;
  }

  static bool is_present(auto& /*cursor*/, const object& /*from*/) { return true; }

  BITFLECT_DETAIL_LAYER static bool prepare(auto& out, const object& /*from*/, const step_state& state) {
    return detail::prepare_untyped<info.type>(out, out.state().rows, state, info, details);
  }

  template <class Out>
  BITFLECT_DETAIL_LAYER static bool encode(Out& out, [[maybe_unused]] const object& from, auto& set,
                                           std::size_t /*flag*/, const char* /*name*/) {
    const step_state state = detail::state_of(out, set);
    if constexpr (info.type == step_kind::size && !counts_bits<Out>) {
      if (info.conditions.hold(state) && !measure_ahead(out, from, set)) return false;
    }
    return write(out, state) || out.blame_member(name);
  }

  BITFLECT_DETAIL_LAYER static bool decode(auto& in, object& /*to*/, auto& set, std::size_t /*flag*/,
                                           const char* /*name*/) {
    return read(in, detail::state_of(in, set)) || in.blame_member(name);
  }

 private:
  BITFLECT_DETAIL_LAYER static bool read(auto& in, const step_state& state) {
    if constexpr (info.type == step_kind::number || info.type == step_kind::size) {
      state.cell(details, cell_word::position) = in.position();
      std::uint64_t value = 0;
      if (info.conditions.hold(state) && !number<>::decode(in, value)) return false;
      state.cell(details, cell_word::value) = value;
      return true;
    } else {
      return detail::read_untyped<info.type>(in, in.state().rows, state, info, details, format);
    }
  }

  // A counter learns a size when it reaches the end of the size's part. So it passes over each step once, however
  // deeply sizes are nested. A writer sends a counter ahead.

  template <class Out>
  BITFLECT_DETAIL_LAYER static bool write(Out& out, const step_state& state) {
    if constexpr (info.type == step_kind::size && counts_bits<Out>) {
      if (info.conditions.hold(state)) out.skip(fixed_bits<Out::packed>());
      return true;
    } else if constexpr (info.type == step_kind::size_end && counts_bits<Out>) {
      if (!info.conditions.hold(state)) return true;
      if (!detail::find_size(out, state, details) || !number<>::encode(out, state.cell(details, cell_word::value)))
        return false;
      out.skip(0 - fixed_bits<Out::packed>());  // They were counted at the size itself.
      return true;
    } else if constexpr (info.type == step_kind::number || info.type == step_kind::size) {
      const std::uint64_t value = state.cell(details, cell_word::value);
      return info.conditions.hold(state) ? number<>::encode(out, value) : detail::expect_unused(out, value);
    } else {
      return detail::write_untyped<info.type>(out, out.state().rows, state, info, details, format);
    }
  }

  /// The width of a size, or 0 if that depends on its value.
  template <bool Packed>
  static constexpr std::uint64_t fixed_bits() {
    constexpr shape form = shape_of<number<>, Packed>;
    return form.min_bits == form.max_bits ? form.max_bits : 0;
  }

  static constexpr std::size_t steps_to_end() {
    std::size_t last = Step;
    while (Walk::list[last].type != step_kind::size_end || Walk::list[last].row != info.row) ++last;
    return last + 1 - Step;
  }

  template <class Out>
  BITFLECT_DETAIL_LAYER static bool measure_ahead(Out& out, const object& from, auto& set) {
    counter_ahead<typename Out::mode_type> ahead(out.state());
    ahead.skip(out.position());
    return count_steps(ahead, from, set, steps_from<Step, steps_to_end()>{});
  }

  template <std::size_t... Covered>
  BITFLECT_DETAIL_LAYER static bool count_steps(auto& ahead, const object& from, auto& set,
                                                std::index_sequence<Covered...> /*steps*/) {
    return (count_step<typename Walk::template step_at<Covered>>(ahead, from, set) && ...);
  }

  template <class Next>
  BITFLECT_DETAIL_LAYER static bool count_step(auto& ahead, const object& from, auto& set) {
    return Next::code::encode(ahead, typename Next::subject{}(from), set, Next::flag, Next::name);
  }
};

}  // namespace bitflect::detail
