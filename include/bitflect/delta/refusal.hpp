// Deltas, models and snapshots refuse what counts the bytes of a whole message.
#pragma once

#include <cstddef>

#include <bitflect/call/message.hpp>

namespace bitflect::detail {

/// Names the first member or row of a message that is, or holds, a size, padding or a list that runs to the end.
template <class Message>
struct delta_finding {
  static constexpr fault value = [] {
    fault found{Message::form.needs_whole_message() ? problem::rows_in_delta : problem::none};
    if constexpr (Message::form.needs_whole_message() && requires { Message::codec::template steps<>::list; }) {
      using steps = typename Message::codec::template steps<>;
      for (std::size_t i = steps::plan_type::steps.size; i-- > 0;)
        if (steps::template shapes<true, mp::mp_list<>>[i].needs_whole_message())
          found.member = steps::plan_type::name_of(steps::list[i]);
    }
    return found;
  }();
};

/// The codec of the native message. Naming it raises the compile error for a type that a delta cannot send.
template <class T>
using codec_for_deltas =
    codec_or_error<diagnose<T, delta_finding<message<T, native>>>(), problem::none, typename message<T, native>::codec>;

}  // namespace bitflect::detail
