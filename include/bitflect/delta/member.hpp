// One member's share of its struct's delta.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <bitflect/codec/struct/member.hpp>
#include <bitflect/delta/difference.hpp>
#include <bitflect/delta/interface.hpp>

namespace bitflect::detail {

template <class Flags>
struct flag_change {
  Flags before;
  Flags now;
  Flags doubted;  ///< For the writer; see `known_flags::doubted`.
};

/// `Knowledge` is the struct's `known_flags`.
template <class Member, class Knowledge>
struct member_delta {
  using code = special_step<Member>;
  using object = typename code::object;
  using flags = typename code::flags;
  using access = typename code::access;
  using type = typename Member::type;
  using payload = typename Member::payload;
  using change = flag_change<flags>;

  static constexpr const member_entry& info = Member::info;
  /// Whether the reader can tell if the baseline's member was present.
  static constexpr bool is_known = Knowledge::knows(info);
  static constexpr bool is_bool = info.presence == rule::truth;
  static constexpr bool has_payload = info.exists() && !is_bool;
  static constexpr bool shows_flag = info.owns_flag() && is_known;
  static constexpr bool is_in_mask = has_payload || shows_flag;

  /// Whether it is retired, so that only an older program can change it, and the bits of such a change depend on the
  /// value that the baseline no longer has. A number without a flag takes the same bits for any baseline.
  static constexpr bool refuses_change() {
    if constexpr (info.rules.is_retired && info.exists()) {
      constexpr shape form = traits_of<typename Member::codec>;
      const bool has_fixed_change = is_bool ? !info.is_named && !info.is_gate
                                            : !info.owns_flag() && (std::is_arithmetic_v<type> || std::is_enum_v<type>);
      return !has_fixed_change && is_known && !info.has_conditions() && info.presence != rule::gated &&
             form.no_user_code && !form.writer_decides;
    } else {
      return false;
    }
  }

  static constexpr std::size_t hint_count() {
    if constexpr (has_payload)
      return delta<payload>::hint_count();
    else
      return 0;
  }

  /// `Index` is its place in the struct.
  template <std::size_t Index>
  static constexpr void describe([[maybe_unused]] auto& sink) {
    if constexpr (info.exists()) {
      sink.begin("members");
      Knowledge::template describe<Index>(sink);
      sink.facts("retired", info.rules.is_retired, "refuses_change", refuses_change());
      if constexpr (has_payload) sink.template part<payload>("value");
      sink.end();
    }
  }

  /// Compares the payloads of two structs that both have the flags `set`.
  BITFLECT_DETAIL_INLINE static bool unchanged([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                                               [[maybe_unused]] const object& value,
                                               [[maybe_unused]] const flags& set) {
    if constexpr (has_payload)
      return code::travels(set) == 0 ||
             (!passes_for_absent(cursor, base) && delta<payload>::unchanged(cursor, access{}(base), access{}(value)));
    else
      return true;
  }

  /// For a number it also keeps the codes, so that they are worked out once.
  BITFLECT_DETAIL_INLINE static code_pair compare([[maybe_unused]] auto& cursor, [[maybe_unused]] const object& base,
                                                  [[maybe_unused]] const object& value,
                                                  [[maybe_unused]] const change& set) {
    if constexpr (shows_flag) {
      if (set.before[info.flag] != set.now[info.flag]) return {true};
    }
    if constexpr (has_payload) {
      if (code::travels(set.now) == 0) return {};
      if (!has_usable_baseline(cursor, base, set)) return {true};
      if constexpr (has_difference_code<payload>)
        return delta<payload>::compare(cursor, access{}(base), access{}(value));
      else
        return {!delta<payload>::unchanged(cursor, access{}(base), access{}(value))};
    } else {
      return {};
    }
  }

  // The rest is for a member that has changed. A bool has then flipped, and an absent member has become present.

  BITFLECT_DETAIL_INLINE static bool encode_flag([[maybe_unused]] auto& out, [[maybe_unused]] const change& set) {
    if constexpr (shows_flag && has_payload)
      return set.before[info.flag] == 0 || out.template put<1>(set.now[info.flag]) || out.blame_member(info.name);
    else
      return true;
  }

  BITFLECT_DETAIL_INLINE static bool decode_flag([[maybe_unused]] auto& in, [[maybe_unused]] change& set) {
    if constexpr (refuses_change()) {
      return in.fail(errc::other_schema, "it is retired, so its change cannot be read; send a full message") ||
             in.blame_member(info.name);
    } else if constexpr (shows_flag) {
      std::uint64_t present = set.before[info.flag] ^ 1U;
      if (has_payload && present == 0 && !in.read(present, 1)) return in.blame_member(info.name);
      set.now.lower_if(info.flag, true);
      set.now.raise_if(info.flag, present != 0);
    }
    return true;
  }

  BITFLECT_DETAIL_INLINE static bool encode([[maybe_unused]] auto& out, [[maybe_unused]] const object& base,
                                            [[maybe_unused]] const object& value, [[maybe_unused]] const change& set,
                                            [[maybe_unused]] const code_pair& codes, [[maybe_unused]] hint* hints) {
    if constexpr (has_payload) {
      if (code::travels(set.now) == 0) return true;
      const std::size_t has_baseline = has_usable_baseline(out, base, set) ? 1 : 0;
      if (!is_known && !out.template put<1>(has_baseline)) return out.blame_member(info.name);
      if (has_baseline == 0) return payload::encode(out, access{}(value)) || out.blame_member(info.name);
      if constexpr (has_difference_code<payload>)
        return delta<payload>::encode_codes(out, codes, access{}(value), hints) || out.blame_member(info.name);
      else
        return delta<payload>::encode(out, access{}(base), access{}(value), hints) || out.blame_member(info.name);
    } else {
      return true;
    }
  }

  /// For any member.
  BITFLECT_DETAIL_INLINE static bool decode(auto& in, const object& base, object& to, const change& set,
                                            [[maybe_unused]] bool is_changed, [[maybe_unused]] hint* hints) {
    if constexpr (has_payload) {
      if (is_changed && code::travels(set.now) != 0) {
        std::uint64_t has_baseline = code::travels(set.before);
        if (!is_known && !in.read(has_baseline, 1)) return in.blame_member(info.name);
        return (has_baseline == 0 ? code::read(in, to, 1)
                                  : update(in, base, to,
                                           [&](const type& from, type& value) BITFLECT_DETAIL_INLINE_LAMBDA {
                                             return delta<payload>::decode(in, from, value, hints);
                                           })) ||
               in.blame_member(info.name);
      }
    }
    return keep(in, base, to, set.now);
  }

  BITFLECT_DETAIL_INLINE static bool keep([[maybe_unused]] auto& in, [[maybe_unused]] const object& base,
                                          [[maybe_unused]] object& to, [[maybe_unused]] const flags& set) {
    if constexpr (info.exists())
      return keep_sent(in, base, to, set) || in.blame_member(info.name);
    else
      return true;
  }

  /// Copies the member whether it is present or not. Only `keep` can copy a move-only type that has a user's codec.
  static bool copy([[maybe_unused]] auto& in, [[maybe_unused]] const object& base, [[maybe_unused]] object& to) {
    if constexpr (!info.exists())
      return true;
    else if constexpr (traits_of<typename Member::codec>.copyable)
      return code::assign(in, to, base);
    else
      return detail::copy_from_baseline<typename Member::codec>(in, access{}(base), access{}(to));
  }

 private:
  BITFLECT_DETAIL_INLINE static bool has_usable_baseline(auto& cursor, const object& base, const change& set) {
    return (is_known || !Knowledge::depends_on(info, set.doubted)) && code::travels(set.before) != 0 &&
           !passes_for_absent(cursor, base);
  }

  /// A check takes a member that has its default for an absent one. The reader may then hold any value that a predicate
  /// hides.
  BITFLECT_DETAIL_INLINE static bool passes_for_absent([[maybe_unused]] auto& cursor,
                                                       [[maybe_unused]] const object& base) {
    if constexpr (is_known || (code::presence_type::empties && !info.has_conditions())) {
      return false;
    } else if constexpr (!Knowledge::can_check_unknown()) {
      return false;
    } else {
      if (!cursor.state().deltas.checks_baseline || !detail::is_default_shared<typename code::field, object>())
        return false;
      const auto& absent = detail::default_of<typename code::field, object>();
      return code::presence_type::is_present(absent) && payload::same(cursor, access{}(base), absent);
    }
  }

  BITFLECT_DETAIL_INLINE static bool keep_sent(auto& in, [[maybe_unused]] const object& base, object& to,
                                               const flags& set) {
    if constexpr (info.has_conditions()) {
      if (code::is_allowed(set) == 0) return code::store_default(in, to);
    }
    if constexpr (is_bool) {
      return code::fill(in, to, 1, [&](type& value) BITFLECT_DETAIL_INLINE_LAMBDA {
        value = static_cast<type>(set[info.flag]);
        return true;
      });
    } else {
      if (code::travels(set) == 0) return code::read(in, to, 0);
      return update(in, base, to, [&](const type& from, type& value) BITFLECT_DETAIL_INLINE_LAMBDA {
        return detail::copy_from_baseline<payload>(in, from, value);
      });
    }
  }

  BITFLECT_DETAIL_INLINE static bool update(auto& in, const object& base, object& to, auto give) {
    const type& from = access{}(base);
    if constexpr (info.presence == rule::engaged) {
      if (!detail::expect_baseline(in, optional_traits<type>::has_value(from))) return false;
    }
    return code::fill(in, to, 1, [&](type& value) BITFLECT_DETAIL_INLINE_LAMBDA { return give(from, value); });
  }
};

}  // namespace bitflect::detail
