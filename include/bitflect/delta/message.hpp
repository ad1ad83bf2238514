// A delta as a whole message: a check of its baseline, a bit that says whether anything has changed, and the change.
#pragma once

#include <cstdint>
#include <type_traits>

#include <bitflect/call/message.hpp>
#include <bitflect/call/packet.hpp>
#include <bitflect/delta/associative.hpp>
#include <bitflect/delta/baseline_hash.hpp>
#include <bitflect/delta/difference.hpp>
#include <bitflect/delta/fingerprint.hpp>
#include <bitflect/delta/hash.hpp>
#include <bitflect/delta/optional.hpp>
#include <bitflect/delta/refusal.hpp>
#include <bitflect/delta/sequence.hpp>
#include <bitflect/delta/struct.hpp>
#include <bitflect/delta/user_code.hpp>
#include <bitflect/delta/wrappers.hpp>

namespace bitflect::detail {

/// A delta's check is these three bits and then a hash. A delta with no check starts with a one, or is all zeros.
inline constexpr std::uint64_t check_mark = 4;
inline constexpr unsigned check_bits = 32;

constexpr std::uint64_t delta_check(std::uint64_t hash_of_form, std::uint64_t hash_of_baseline) noexcept {
  const std::uint64_t hash = mixed_in(mixed_in(hash_of_form, hash_of_baseline), 0) >> (64 - check_bits + 3);
  return hash << 3U | check_mark;
}

/// It has the members of a `message`. A reader takes a delta with a check or without.
template <class T, bool HasCheck>
struct delta_message {
  using whole = message<std::remove_const_t<T>, native>;

  struct type {
    const T* baseline;
    T* value;
  };

  struct codec {
    using inner = codec_for_deltas<std::remove_const_t<T>>;

    static bool encode(auto& out, const type& pair) {
      if constexpr (HasCheck) {
        if (!out.template put<check_bits>(out.state().only_sizes ? 0 : check_of<true>(out, *pair.baseline)))
          return false;
        out.state().deltas.checks_baseline = true;
      }
      const bool is_changed = !delta<inner>::unchanged(out, *pair.baseline, *pair.value);
      return bool_codec<1>::encode(out, is_changed) &&
             (!is_changed || detail::encode_change<inner>(out, *pair.baseline, *pair.value));
    }

    static bool decode(auto& in, const type& pair) {
      if (in.peek() % 8 == check_mark) {
        if (!expect_check(in, *pair.baseline)) return false;
      } else if constexpr (traits_of<inner>.hook_may_write) {
        if (in.peek() % 4 == fingerprint_mark && !expect_fingerprint(in, *pair.baseline)) return false;
      }
      detail::allow_for_baseline<inner>(in, *pair.baseline);
      bool is_changed = false;
      return bool_codec<1>::decode(in, is_changed) &&
             (is_changed ? detail::decode_change<inner>(in, *pair.baseline, *pair.value)
                         : detail::copy_from_baseline<inner>(in, *pair.baseline, *pair.value));
    }

   private:
    /// A zero and a one.
    static constexpr std::uint64_t fingerprint_mark = 2;

    template <bool AsDecoded>
    BITFLECT_DETAIL_NOINLINE static std::uint64_t check_of(auto& cursor, const T& baseline) {
      const std::uint64_t hash = baseline_hash<AsDecoded, false>::template of<inner>(cursor, baseline);
      return detail::delta_check(detail::delta_hash_now<std::remove_const_t<T>>(), hash);
    }

    static bool expect_check(auto& in, const T& baseline) {
      std::uint64_t sent = 0;
      if (!in.read(sent, check_bits)) return false;
      bool fits = sent == check_of<false>(in, baseline);
      if constexpr (traits_of<inner>.writer_decides) fits = fits || sent == check_of<true>(in, baseline);
      return in.expect(fits, errc::invalid_value,
                       "the delta is of another baseline, or of another version of its type");
    }

    static bool expect_fingerprint(auto& in, const T& baseline) {
      std::uint64_t sent = 0;
      return in.skip_bits(2) && in.read(sent, fingerprint_bits) &&
             in.expect(sent == (detail::fingerprint<inner, false>(in, baseline) & low_bits(fingerprint_bits)),
                       errc::invalid_value,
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
