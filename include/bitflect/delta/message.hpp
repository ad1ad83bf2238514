// A delta as a whole message: a bit that says whether anything has changed, and then the change.
#pragma once

#include <type_traits>

#include <bitflect/call/message.hpp>
#include <bitflect/delta/associative.hpp>
#include <bitflect/delta/move.hpp>
#include <bitflect/delta/optional.hpp>
#include <bitflect/delta/sequence.hpp>
#include <bitflect/delta/struct.hpp>

namespace bitflect::detail {

/// It has the members of a `message`.
template <class T>
struct delta_message {
  using whole = message<std::remove_const_t<T>, native>;

  struct type {
    const T* baseline;
    T* value;
  };

  struct codec {
    using inner = typename whole::codec;

    static bool encode(auto& out, const type& pair) {
      const bool is_changed = !delta<inner>::unchanged(out, *pair.baseline, *pair.value);
      return bool_codec<1>::encode(out, is_changed) &&
             (!is_changed || encode_change<inner>(out, *pair.baseline, *pair.value));
    }

    static bool decode(auto& in, const type& pair) {
      bool is_changed = false;
      return bool_codec<1>::decode(in, is_changed) &&
             (is_changed ? decode_change<inner>(in, *pair.baseline, *pair.value)
                         : carry_value<inner>(in, *pair.baseline, *pair.value));
    }
  };

  static constexpr bool is_quiet = false;
  static constexpr path reporting_path = path::mixed;

  static constexpr const char* signature() { return whole::signature(); }

  template <class Context, path Path>
  using on = mode<native, true, Context, Path>;
};

}  // namespace bitflect::detail
