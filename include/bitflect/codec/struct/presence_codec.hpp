// A value under one presence rule: what travels when it is present, and what is stored when it is not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <bitflect/codec/clamping.hpp>
#include <bitflect/codec/container/capacity.hpp>
#include <bitflect/codec/fast/branchless_member.hpp>
#include <bitflect/codec/fast/flag_lookup.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/value/optional.hpp>
#include <bitflect/plan/emptiness.hpp>
#include <bitflect/plan/member_table.hpp>

namespace bitflect::detail {

/// The payload of a bool without `echo`.
struct no_payload {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return {};
  }
  static constexpr bool encode(auto& /*out*/, const auto& /*value*/) { return true; }
  static constexpr bool decode(auto& /*in*/, auto& /*value*/) { return true; }
  static constexpr bool same(auto& /*cursor*/, const auto& /*a*/, const auto& /*b*/) { return true; }
};

/// The payload of a bool with `echo`.
template <class Boolean>
struct echo_payload : no_payload {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    return shape_of<Boolean, Packed>;
  }
  BITFLECT_DETAIL_INLINE static bool encode(auto& out, const auto& /*value*/) { return Boolean::encode(out, true); }
  BITFLECT_DETAIL_INLINE static bool decode(auto& in, auto& /*value*/) {
    bool again = false;
    return Boolean::decode(in, again) && in.expect(again, errc::not_canonical, "the echo of a true bool is false");
  }
};

/// The payload of a member that this version of the dialect lacks.
template <class Codec>
struct missing_payload : no_payload {
  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    constexpr shape form = shape_of<Codec, Packed, Seen>;
    return {.no_skipped_members = form.no_skipped_members,
            .copyable = form.copyable,
            .exact = false,
            .misuse = form.misuse,
            .hints = {.fixed_size = false, .copyable_as_bytes = false}};
  }
};

/// The codec of what travels once the flag has said that the member is present.
template <rule Presence, class Codec, class Dialect, bool Echo>
struct payload_of : tag<Codec> {};

template <class T, class Engaged, class Dialect>
struct payload_of<rule::engaged, optional_codec<T, Engaged>, Dialect, false> : tag<Engaged> {};

template <class Codec, class Dialect, bool Echo>
struct payload_of<rule::truth, Codec, Dialect, Echo>
    : tag<std::conditional_t<Echo, echo_payload<bool_codec<format_of<Dialect>.bool_bits>>, no_payload>> {};

template <class Codec, class Dialect>
struct payload_of<rule::missing, Codec, Dialect, false> : tag<missing_payload<Codec>> {};

/// In place of a default, where the rule needs none.
struct no_default {};

/// All members of one type and rule share this code, which keeps a wide struct quick to compile. `present` is 0 or 1,
/// and `otherwise` is the member's default, for the rules that need one.
template <class T, class Codec, class Dialect, rule Presence, bool Echo>
struct presence_codec {
  using type = T;
  using codec = Codec;
  using dialect = Dialect;
  using payload = typename payload_of<Presence, Codec, Dialect, Echo>::type;
  static constexpr rule presence = Presence;

  static constexpr bool is_std_optional = Presence == rule::engaged && requires {
    requires std::is_same_v<payload, engaged_codec<std::optional<held_type<T>>, typename payload::inner>>;
  };

  /// Whether it can be present or absent without a branch.
  template <bool Packed>
  static constexpr bool speculates() {
    if constexpr (Presence == rule::truth)
      return !Echo;
    else if constexpr (is_std_optional)
      return can_speculate<typename payload::inner, held_type<T>, Packed>();
    else if constexpr (Presence == rule::engaged || Presence == rule::non_empty)
      return false;
    else
      return can_speculate<payload, T, Packed>() && (Presence != rule::differs || traits_of<payload>.canonical);
  }

  BITFLECT_DETAIL_INLINE static bool is_present([[maybe_unused]] const T& value) {
    if constexpr (Presence == rule::truth)
      return static_cast<bool>(value);
    else if constexpr (Presence == rule::engaged)
      return optional_traits<T>::has_value(value);
    else if constexpr (Presence == rule::non_empty)
      return !emptiness<T>::is_empty(value);
    else
      return true;
  }

  template <class Cursor, class Default>
  BITFLECT_DETAIL_INLINE static bool is_present([[maybe_unused]] Cursor& cursor, const T& value,
                                                [[maybe_unused]] const Default& otherwise) {
    if constexpr (Presence == rule::differs)
      return !detail::is_default<payload>(cursor, value, otherwise);
    else
      return is_present(value);
  }

  /// Whether an absent value is emptied, rather than given its default.
  static constexpr bool empties = Presence == rule::truth || Presence == rule::engaged || Presence == rule::non_empty;

  BITFLECT_DETAIL_INLINE static void make_absent([[maybe_unused]] T& value) {
    if constexpr (Presence == rule::truth)
      value = T{};
    else if constexpr (Presence == rule::engaged)
      optional_traits<T>::reset(value);
    else if constexpr (Presence == rule::non_empty)
      emptiness<T>::clear(value);
  }

  template <class In, class Default>
  BITFLECT_DETAIL_INLINE static bool read(In& in, T& value, std::size_t present,
                                          [[maybe_unused]] const Default& otherwise) {
    if constexpr (Presence == rule::truth) {
      value = static_cast<T>(present);
      return !Echo || present == 0 || payload::decode(in, value);
    } else {
      [[maybe_unused]] const std::uint64_t start = in.position();
      if constexpr (empties) {
        if (present == 0) {
          make_absent(value);
          if constexpr (Presence == rule::non_empty) detail::limit_spare(in, value);
          return true;
        }
      } else if constexpr (Presence != rule::always) {
        in.point_at(start);
        if (present == 0) return detail::assign_value<Codec>(in, value, otherwise);
      }
      if (!payload::decode(in, value)) return false;
      if constexpr (refuses_needless_payload()) {
        in.point_at(start);
        return in.expect(is_present(in, value, otherwise), errc::not_canonical,
                         "the payload holds a value that the writer leaves out");
      } else {
        return true;
      }
    }
  }

  template <bool Covered, class Run>
  BITFLECT_DETAIL_INLINE static bool write_in_run([[maybe_unused]] Run& run, [[maybe_unused]] const T& value,
                                                  [[maybe_unused]] std::size_t present) {
    if constexpr (is_std_optional)
      return branchless_optional<typename payload::inner, held_type<T>, Run::packed>::template encode<Covered>(
          run, value, present);
    else if constexpr (Presence != rule::truth)
      return branchless_value<payload, T, Run::packed>::template encode<Covered>(run, &value, present);
    else
      return true;
  }

  template <class Run, class Default>
  BITFLECT_DETAIL_INLINE static bool read_in_run([[maybe_unused]] Run& run, T& value, std::size_t present,
                                                 [[maybe_unused]] const Default& otherwise) {
    if constexpr (is_std_optional) {
      return branchless_optional<typename payload::inner, held_type<T>, Run::packed>::decode(run, value, present);
    } else if constexpr (Presence == rule::truth) {
      detail::set_bits(value, present);
      return true;
    } else {
      if (!branchless_value<payload, T, Run::packed>::decode(run, value, otherwise, present)) return false;
      if constexpr (refuses_needless_payload())
        return run.passes(is_present(run, value, otherwise), present);
      else
        return true;
    }
  }

  static constexpr bool refuses_needless_payload() {
    if constexpr (Presence == rule::differs)
      return format_of<Dialect>.canonical && traits_of<payload>.canonical;
    else
      return Presence == rule::non_empty && format_of<Dialect>.canonical;
  }
};

}  // namespace bitflect::detail
