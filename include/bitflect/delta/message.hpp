// A delta as a whole message: a bit that says whether anything has changed, and then the change.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/call/message.hpp>
#include <bitflect/delta/associative.hpp>
#include <bitflect/delta/difference.hpp>
#include <bitflect/delta/fingerprint.hpp>
#include <bitflect/delta/no_rows.hpp>
#include <bitflect/delta/optional.hpp>
#include <bitflect/delta/sequence.hpp>
#include <bitflect/delta/struct.hpp>
#include <bitflect/delta/user_code.hpp>
#include <bitflect/delta/wrappers.hpp>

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
    using inner = codec_without_rows<std::remove_const_t<T>>;

    static bool encode(auto& out, const type& pair) {
      if constexpr (has_fingerprint) {
        if (!out.template put<2>(fingerprint_mark) ||
            !out.template put<fingerprint_bits>(fingerprint_of(out, *pair.baseline)))
          return false;
      }
      const bool is_changed = !delta<inner>::unchanged(out, *pair.baseline, *pair.value);
      return bool_codec<1>::encode(out, is_changed) &&
             (!is_changed || detail::encode_change<inner>(out, *pair.baseline, *pair.value));
    }

    static bool decode(auto& in, const type& pair) {
      if constexpr (has_fingerprint) {
        if (in.peek() % 4 == fingerprint_mark && !expect_fingerprint(in, *pair.baseline)) return false;
      }
      detail::allow_for_baseline<inner>(in, *pair.baseline);
      bool is_changed = false;
      return bool_codec<1>::decode(in, is_changed) &&
             (is_changed ? detail::decode_change<inner>(in, *pair.baseline, *pair.value)
                         : detail::copy_from_baseline<inner>(in, *pair.baseline, *pair.value));
    }

   private:
    static constexpr bool has_fingerprint = traits_of<inner>.hook_may_write;
    /// A zero and a one. Without a fingerprint, only padding follows a first bit of zero.
    static constexpr std::uint64_t fingerprint_mark = 2;

    static std::uint64_t fingerprint_of(auto& cursor, const T& baseline) {
      return detail::fingerprint<inner, false>(cursor, baseline) & low_bits(fingerprint_bits);
    }

    static bool expect_fingerprint(auto& in, const T& baseline) {
      std::uint64_t sent = 0;
      return in.skip_bits(2) && in.read(sent, fingerprint_bits) &&
             in.expect(sent == fingerprint_of(in, baseline), errc::invalid_value,
                       "the delta is of another baseline, as when a hook has changed a member that travels");
    }
  };

  static constexpr bool tries_inline = false;
  static constexpr path reporting_path = BITFLECT_INLINE_PATH ? path::inlined : path::compiled;

  static constexpr const char* signature() { return whole::signature(); }

  template <class Context, path Path>
  using on = mode<native, true, Context, Path>;
};

}  // namespace bitflect::detail
