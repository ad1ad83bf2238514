// Deltas, models and snapshots refuse a struct that follows a protocol's table.
#pragma once

#include <cstddef>

#include <bitflect/call/message.hpp>

namespace bitflect::detail {

/// Names the first member of a message that holds a struct with rows.
template <class Message>
struct rows_finding {
  static constexpr fault value = [] {
    fault found{Message::form.has_rows ? problem::rows_in_delta : problem::none};
    if constexpr (Message::form.has_rows && requires { Message::codec::template steps<>::list; }) {
      using steps = typename Message::codec::template steps<>;
      for (std::size_t i = steps::plan_type::steps.size; i-- > 0;)
        if (steps::template shapes<true, mp::mp_list<>>[i].has_rows)
          found.member = steps::table.members[steps::list[i].member].name;
    }
    return found;
  }();
};

/// The codec of the native message. Naming it raises the compile error for a type that holds rows.
template <class T>
using codec_without_rows =
    codec_or_error<diagnose<T, rows_finding<message<T, native>>>(), problem::none, typename message<T, native>::codec>;

}  // namespace bitflect::detail
