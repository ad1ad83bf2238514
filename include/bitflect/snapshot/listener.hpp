// Calls the functions of a receiver's listener. Each may take a `map_id` before the key.
#pragma once

#include <type_traits>

#include <bitflect/reflect/misuse.hpp>

namespace bitflect::detail {

void tell_removed([[maybe_unused]] auto& listener, [[maybe_unused]] auto id,
                  [[maybe_unused]] const auto&... arguments) {
  if constexpr (requires { listener.removed(arguments...); })
    listener.removed(arguments...);
  else if constexpr (requires { listener.removed(id, arguments...); })
    listener.removed(id, arguments...);
  else
    static_cast<void>(refuse<problem::bad_listener, std::remove_cvref_t<decltype(listener)>>());
}

void tell_added([[maybe_unused]] auto& listener, [[maybe_unused]] auto id, [[maybe_unused]] const auto&... arguments) {
  if constexpr (requires { listener.added(arguments...); })
    listener.added(arguments...);
  else if constexpr (requires { listener.added(id, arguments...); })
    listener.added(id, arguments...);
  else
    static_cast<void>(refuse<problem::bad_listener, std::remove_cvref_t<decltype(listener)>>());
}

void tell_changed([[maybe_unused]] auto& listener, [[maybe_unused]] auto id,
                  [[maybe_unused]] const auto&... arguments) {
  if constexpr (requires { listener.changed(arguments...); })
    listener.changed(arguments...);
  else if constexpr (requires { listener.changed(id, arguments...); })
    listener.changed(id, arguments...);
  else
    static_cast<void>(refuse<problem::bad_listener, std::remove_cvref_t<decltype(listener)>>());
}

}  // namespace bitflect::detail
