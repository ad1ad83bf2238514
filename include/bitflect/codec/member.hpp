// One member of a struct: what sets its flag, what travels, and what the reader stores when nothing does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include <bitflect/codec/callback.hpp>
#include <bitflect/codec/flat_member.hpp>
#include <bitflect/codec/interface.hpp>
#include <bitflect/codec/number.hpp>
#include <bitflect/codec/optional.hpp>
#include <bitflect/codec/short_list.hpp>
#include <bitflect/plan/plan.hpp>

namespace bitflect::detail {

/// The codec of what travels once the flag has said that the member is present.
template <rule Presence, class Codec, class Dialect>
struct payload_of : tag<Codec> {};

template <class T, class Engaged, class Dialect>
struct payload_of<rule::engaged, optional_codec<T, Engaged>, Dialect> : tag<Engaged> {};

template <class Codec, class Dialect>
struct payload_of<rule::truth, Codec, Dialect> : tag<typename policy<Dialect>::boolean> {};

/// `Extra` holds the value options that reach the member from outside the struct.
template <class Plan, std::size_t I, class Extra>
struct member {
  using object = typename Plan::type;
  using dialect = typename Plan::dialect;
  using flags = typename Plan::flags;
  using field = mp::mp_at_c<typename Plan::fields, I>;
  using access = typename field::access;
  using type = field_type<field, object>;
  using options = mp::mp_append<value_options_of<field>, Extra>;

  static constexpr const slot& info = Plan::table.members[I];
  static constexpr rule presence = info.presence;
  static constexpr std::size_t flag = info.flag;
  static constexpr bool has_flag = info.has_flag();
  static constexpr bool has_conditions = info.has_conditions();
  static constexpr bool is_inline = info.rules.inline_flag;
  static constexpr bool is_bit_field = info.type.is_bit_field;

  static constexpr bool is_plain_bool = info.is_plain_bool();

  using codec = codec_for<type, dialect, options>;
  using payload = typename payload_of<presence, codec, dialect>::type;

  template <bool Packed, class Seen>
  static constexpr shape shape_in() {
    shape result;
    if constexpr (info.has_payload()) result = shape_of<payload, Packed, Seen>;
    if (presence == rule::truth && !mp::mp_empty<options>::value) result.misuse = problem::option_fits_nothing;
    if (info.has_payload() && (has_flag || has_conditions)) result = result.repeated(0, 1);
    if (is_inline) result = shape_of<bool_codec<1>, Packed>.repeated(has_conditions ? 0 : 1, 1).then(result);
    if (info.has_predicate()) result.canonical = result.flat = false;
    if (has_conditions || is_bit_field || (is_inline && info.is_named)) result.flat = false;
    if (has_flag || is_bit_field) result.raw = false;
    if (result.max_bits == unbounded && result.unbounded_member == nullptr) result.unbounded_member = field::name;
    return result;
  }

  // Presence

  /// Whether the member's rule and predicates want it sent. `when` and `unless` come later.
  template <class Cursor>
  BITFLECT_DETAIL_INLINE static bool is_present([[maybe_unused]] Cursor& cursor, const object& from) {
    bool present = true;
    if constexpr (presence == rule::truth)
      present = static_cast<bool>(access{}(from));
    else if constexpr (presence == rule::engaged)
      present = optional_traits<type>::has_value(access{}(from));
    else if constexpr (presence == rule::non_empty)
      present = !access{}(from).empty();
    else if constexpr (presence == rule::differs)
      present = !is_default(cursor, access{}(from));
    if constexpr (info.has_predicate()) {
      using part = mp::mp_at_c<typename Plan::parts, info.part>;
      present = both(present, predicates_hold(field::options, cursor, part::of(from), access{}(from)));
    }
    return present;
  }

  /// Whether `when` and `unless` let it travel; 0 or 1.
  BITFLECT_DETAIL_INLINE static std::size_t is_allowed(const flags& set) {
    return conditions_hold(set, std::make_index_sequence<info.rules.condition_count>{});
  }

  /// 0 or 1.
  BITFLECT_DETAIL_INLINE static std::size_t travels([[maybe_unused]] const flags& set) {
    if constexpr (has_conditions && has_flag)
      return set[flag] & is_allowed(set);
    else if constexpr (has_conditions)
      return is_allowed(set);
    else if constexpr (has_flag)
      return set[flag];
    else
      return 1;
  }

  // One member at a time

  template <class Out>
  BITFLECT_DETAIL_INLINE static bool encode(Out& out, [[maybe_unused]] const object& from,
                                            [[maybe_unused]] const flags& set) {
    if constexpr (is_inline) {
      if (is_allowed(set) != 0 && !bool_codec<1>::encode(out, set[flag] != Plan::inverted[flag]))
        return out.blame_member(field::name);
    }
    if constexpr (is_short_list<Out>()) {
      if (short_list<payload>::template encode<has_flag>(out, access{}(from))) return true;
    }
    if constexpr (presence == rule::truth && info.has_payload()) {
      return travels(set) == 0 || payload::encode(out, true) || out.blame_member(field::name);
    } else if constexpr (info.has_payload()) {
      return travels(set) == 0 || payload::encode(out, access{}(from)) || out.blame_member(field::name);
    } else {
      return true;
    }
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool decode(In& in, object& to, flags& set) {
    if constexpr (has_conditions) {
      if (is_allowed(set) == 0) return store_blocked(in, to, set) || in.blame_member(field::name);
    }
    if constexpr (is_inline) {
      bool bit = false;
      if (!bool_codec<1>::decode(in, bit)) return in.blame_member(field::name);
      set.raise_if(flag, bit != (Plan::inverted[flag] != 0));
    }
    if constexpr (is_short_list<In>()) {
      if (short_list<payload>::template decode<has_flag>(in, access{}(to), received(set))) return true;
    }
    if constexpr (presence == rule::truth) {
      if constexpr (is_plain_bool && In::is_flat) set_bits(access{}(to), received(set));
      else store(to, static_cast<type>(set[flag]));
      if constexpr (info.has_payload())
        return set[flag] == 0 || read_echo(in) || in.blame_member(field::name);
      else
        return true;
    } else if constexpr (has_flag) {
      return (set[flag] != 0 ? read(in, to) : store_absent(in, to)) || in.blame_member(field::name);
    } else {
      return read(in, to) || in.blame_member(field::name);
    }
  }

  /// Whether the payloads are the same, given that the flags are.
  template <class Cursor>
  BITFLECT_DETAIL_INLINE static bool same([[maybe_unused]] Cursor& cursor, [[maybe_unused]] const object& a,
                                          [[maybe_unused]] const object& b, [[maybe_unused]] const flags& set) {
    if constexpr (presence == rule::truth)
      return true;
    else
      return travels(set) == 0 || payload::same(cursor, access{}(a), access{}(b));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool assign(In& in, object& to, const object& from) {
    return copy_in(in, to, access{}(from));
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool store_absent(In& in, object& to) {
    if constexpr (presence == rule::truth)
      store(to, type{});
    else if constexpr (presence == rule::engaged)
      optional_traits<type>::reset(access{}(to));
    else if constexpr (presence == rule::non_empty)
      access{}(to).clear();
    else
      return store_default(in, to);
    return true;
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool store_default(In& in, object& to) {
    in.point_at(in.position());
    return copy_in(in, to, default_of<field, object>());
  }

  /// Decodes the payload.
  template <class In>
  BITFLECT_DETAIL_INLINE static bool read(In& in, object& to) {
    [[maybe_unused]] const std::uint64_t start = in.position();
    if constexpr (is_bit_field) {
      type value{};
      if (!payload::decode(in, value) ||
          !in.expect(access{}(to, value) == value, errc::out_of_range, "the value does not fit the bit-field"))
        return false;
    } else if (!payload::decode(in, access{}(to))) {
      return false;
    }
    if constexpr (refuses_needless_payload()) {
      in.point_at(start);
      if constexpr (presence == rule::differs)
        return expect_needed(in, !is_default(in, access{}(to)));
      else
        return expect_needed(in, !access{}(to).empty());
    } else {
      return true;
    }
  }

  // In a run

  /// Whether it can be part of a run, and so needs no branch.
  template <bool Packed>
  static constexpr bool joins_runs() {
    if constexpr (shape_of<member, Packed>.flat)
      return true;
    else if constexpr (presence == rule::truth)
      return !info.has_payload() && !has_conditions && !is_inline;
    else if constexpr (is_inline || is_bit_field || (has_conditions && has_flag))
      return false;
    else if constexpr (is_std_optional)
      return can_speculate<typename payload::inner, held_type<type>, Packed>();
    else if constexpr (presence == rule::engaged || presence == rule::non_empty || (!has_flag && !has_conditions))
      return false;
    else
      return can_speculate<payload, type, Packed>() && (presence != rule::differs || traits_of<payload>.canonical);
  }

  template <class Run>
  BITFLECT_DETAIL_INLINE static void encode_in_run(Run& run, const object& from, const flags& set) {
    if constexpr (presence == rule::truth || (!has_flag && !has_conditions))
      encode(run, from, set);
    else if constexpr (is_std_optional)
      as_flat_optional<Run>::encode(run, access{}(from), info.has_predicate() ? set[flag] : opaque(std::size_t{access{}(from).has_value()}));
    else
      flat_value<payload, type, Run::packed>::encode(run, &access{}(from), travels(set));
  }

  template <class Run>
  BITFLECT_DETAIL_INLINE static void decode_in_run(Run& run, object& to, flags& set) {
    if constexpr (presence == rule::truth || (!has_flag && !has_conditions)) {
      decode(run, to, set);
    } else if constexpr (is_std_optional) {
      as_flat_optional<Run>::decode(run, access{}(to), received(set));
    } else {
      using flat = flat_value<payload, type, Run::packed>;
      const std::size_t present = has_conditions ? travels(set) : received(set);
      flat::decode(run, access{}(to), default_of<field, object>(), present);
      if constexpr (refuses_needless_payload()) run.take_verdict(!is_default(run, access{}(to)), present);
    }
  }

 private:
  static constexpr bool is_std_optional = presence == rule::engaged && requires {
    requires std::is_same_v<payload, engaged_codec<std::optional<held_type<type>>, typename payload::inner>>;
  };

  template <class Run, class Payload = payload>
  using as_flat_optional = flat_optional<typename Payload::inner, typename Payload::value_type, Run::packed>;

  template <class Cursor>
  static constexpr bool is_short_list() {
    if constexpr (Cursor::takes_runs && !Cursor::packed && !has_conditions && !info.has_predicate() && (presence == rule::non_empty || presence == rule::always))
      return short_list<payload>::applies;
    else
      return false;
  }

  static constexpr bool refuses_needless_payload() {
    if constexpr (presence == rule::differs)
      return policy<dialect>::canonical && traits_of<payload>.canonical;
    else
      return presence == rule::non_empty && policy<dialect>::canonical;
  }

  template <std::size_t... C>
  BITFLECT_DETAIL_INLINE static std::size_t conditions_hold([[maybe_unused]] const flags& set,
                                                            std::index_sequence<C...> /*all*/) {
    return (std::size_t{1} & ... &
            (set[info.rules.conditions[C].flag] ^ std::size_t{!info.rules.conditions[C].wanted}));
  }

  /// The member's flag, for the reader's runs.
  BITFLECT_DETAIL_INLINE static std::size_t received([[maybe_unused]] const flags& set) {
    if constexpr (!has_flag) return 1;
    else if constexpr (Plan::table.all_flags > 2 && !is_inline) return set.look_up(flag);
    else return set[flag];
  }

  BITFLECT_DETAIL_INLINE static bool is_default(auto& cursor, const type& value) {
    return payload::same(cursor, value, default_of<field, object>());
  }

  BITFLECT_DETAIL_INLINE static bool expect_needed(auto& in, bool needed) {
    return in.expect(needed, errc::not_canonical, "the payload holds a value that the writer leaves out");
  }

  BITFLECT_DETAIL_INLINE static void store(object& to, const type& value) {
    if constexpr (is_bit_field)
      access{}(to, value);
    else
      access{}(to) = value;
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool copy_in([[maybe_unused]] In& in, object& to, const type& value) {
    if constexpr (is_bit_field) {
      store(to, value);
      return true;
    } else {
      return assign_value<codec>(in, access{}(to), value);
    }
  }

  template <class In>
  static bool store_blocked(In& in, object& to, [[maybe_unused]] const flags& set) {
    if constexpr (info.owns_flag() && policy<dialect>::canonical) {
      in.point_at(in.position());
      if (set[flag] != 0) return in.fail(errc::not_canonical, "its flag is set although when or unless leaves it out");
    }
    return store_default(in, to);
  }

  template <class In>
  BITFLECT_DETAIL_INLINE static bool read_echo(In& in) {
    bool again = false;
    return payload::decode(in, again) && in.expect(again, errc::not_canonical, "the echo of a true bool is false");
  }
};

}  // namespace bitflect::detail
