// The inline path: one fold over a struct's steps, in which a run of small members stands for a range of them.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <bitflect/codec/fast/run_code.hpp>
#include <bitflect/codec/struct/walk.hpp>

namespace bitflect::detail {

// Members share these, which keeps a struct with many containers small and quick to compile.

template <class Code>
BITFLECT_DETAIL_NOINLINE bool encode_out_of_line(auto& out, const auto& subject, auto& set, std::size_t flag,
                                                 const char* name) {
  return Code::encode(out, subject, set, flag, name);
}

template <class Code>
BITFLECT_DETAIL_NOINLINE bool decode_out_of_line(auto& in, auto& subject, auto& set, std::size_t flag,
                                                 const char* name) {
  return Code::decode(in, subject, set, flag, name);
}

/// A run cannot say why it failed. If the cursor is to report that, the compiled loop takes over at the run's first
/// step.
template <class Walk, bool Packed, class Segments = std::make_index_sequence<run_code<Walk, Packed>::cuts.count>>
class inline_path;

template <class Walk, bool Packed, std::size_t... G>
class inline_path<Walk, Packed, std::index_sequence<G...>> {
  using object = typename Walk::object;
  using flags = typename Walk::flags;
  using runs = run_code<Walk, Packed>;

  template <std::size_t Step>
  using step_at = typename Walk::template step_at<Step>;

  template <std::size_t Segment>
  using steps_of = steps_from<runs::cuts.items[Segment].first, runs::cuts.items[Segment].count>;

 public:
  template <class Out>
  BITFLECT_DETAIL_LAYER static bool encode(Out& out, const object& from) {
    flags set = Walk::member_flags(out, from);
    if constexpr (Walk::plan_type::needs_preparing) {
      if (!Walk::prepare(out, from, set)) return false;
    }
    return encode(out, from, set);
  }

  template <class Out>
  BITFLECT_DETAIL_LAYER static bool encode([[maybe_unused]] Out& out, [[maybe_unused]] const object& from,
                                           [[maybe_unused]] flags& set) {
    [[maybe_unused]] std::size_t failed_run = none;
    if ((encode_segment<G>(out, from, set, failed_run, steps_of<G>{}) && ...)) [[likely]]
      return true;
    if constexpr (Out::reports) {
      flags copy = set;  // Only the copy has its address taken.
      return failed_run != none &&
             detail::write_steps(Walk::tables::template table<Out>, detail::erase_cursor<write_window>(out),
                                 std::addressof(from), failed_run, copy.words);
    } else {
      return false;
    }
  }

  template <class In>
  BITFLECT_DETAIL_LAYER static bool decode([[maybe_unused]] In& in, [[maybe_unused]] object& to) {
    [[maybe_unused]] flags set;
    [[maybe_unused]] std::size_t failed_run = none;
    if ((decode_segment<G>(in, to, set, failed_run, steps_of<G>{}) && ...)) [[likely]]
      return true;
    if constexpr (In::reports) {
      flags copy = set;
      return failed_run != none &&
             detail::read_steps(Walk::tables::template table<In>, detail::erase_cursor<read_window>(in),
                                std::addressof(to), failed_run, copy.words);
    } else {
      return false;
    }
  }

 private:
  template <std::size_t Segment, class Out, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool encode_segment(Out& out, const object& from, flags& set,
                                                   [[maybe_unused]] std::size_t& failed_run,
                                                   std::index_sequence<Step...> /*steps*/) {
    constexpr segment part = runs::cuts.items[Segment];
    if constexpr (Out::is_in_run) {
      return runs::template encode_inside<false, Step...>(out, from, set);
    } else if constexpr (part.is_run) {
      if (runs::template encode<Segment, Step...>(out, from, set)) return true;
      failed_run = part.first;
      return false;
    } else if constexpr (part.is_out_of_line) {
      return (detail::encode_out_of_line<typename step_at<Step>::code>(out, typename step_at<Step>::subject{}(from),
                                                                       set, step_at<Step>::flag, step_at<Step>::name) &&
              ...);
    } else {
      return (step_at<Step>::code::encode(out, typename step_at<Step>::subject{}(from), set, step_at<Step>::flag,
                                          step_at<Step>::name) &&
              ...);
    }
  }

  template <std::size_t Segment, class In, std::size_t... Step>
  BITFLECT_DETAIL_LAYER static bool decode_segment(In& in, object& to, flags& set,
                                                   [[maybe_unused]] std::size_t& failed_run,
                                                   std::index_sequence<Step...> /*steps*/) {
    constexpr segment part = runs::cuts.items[Segment];
    if constexpr (In::is_in_run) {
      return runs::template decode_inside<false, Step...>(in, to, set);
    } else if constexpr (part.is_run) {
      if (runs::template decode<Segment, Step...>(in, to, set)) return true;
      failed_run = part.first;
      return false;
    } else if constexpr (part.is_out_of_line) {
      return (detail::decode_out_of_line<typename step_at<Step>::code>(in, typename step_at<Step>::subject{}(to), set,
                                                                       step_at<Step>::flag, step_at<Step>::name) &&
              ...);
    } else {
      return (step_at<Step>::code::decode(in, typename step_at<Step>::subject{}(to), set, step_at<Step>::flag,
                                          step_at<Step>::name) &&
              ...);
    }
  }
};

}  // namespace bitflect::detail
