// Copies of entities, with their local members.
#pragma once

#include <cstddef>
#include <type_traits>

#include <bitflect/call/decode.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/dialect/native.hpp>

namespace bitflect::detail {

/// A cursor with no input, for copying values, running the user's code and recording an error.
template <class Context>
class idle_cursor {
 public:
  explicit idle_cursor(const call_options<Context>& options) : state(options) { state.bytes_left = ~std::size_t{0}; }
  idle_cursor(const idle_cursor&) = delete;
  idle_cursor& operator=(const idle_cursor&) = delete;
  ~idle_cursor() = default;

  using mode_type = mode<native, false, Context, path::compiled, tracking::errors, purpose::copy>;

  call state;
  word_padding padding;
  reader<mode_type> in = open_reader<mode_type>(state, {}, 0, padding);
};

/// Copies a value with its local members, so that it shares nothing that travels. A failure is left in `copier`.
template <class Codec, class T>
bool copy_value([[maybe_unused]] auto& copier, T& to, const T& from) {
  if constexpr (std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T>) {
    to = from;
    return true;
  } else {
    return detail::assign_value<Codec>(copier, to, from);
  }
}

}  // namespace bitflect::detail
