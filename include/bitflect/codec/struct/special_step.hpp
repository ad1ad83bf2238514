// The step of a member that needs its struct: for a default, a predicate, another member's flag or a bit-field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <bitflect/codec/callback.hpp>
#include <bitflect/codec/struct/default_digest.hpp>
#include <bitflect/codec/struct/presence_codec.hpp>
#include <bitflect/codec/struct/same_as.hpp>
#include <bitflect/plan/plan.hpp>

namespace bitflect::detail {

template <class Plan, std::size_t I, class Extra>
struct member;

/// `Member` is a `member`. See steps.hpp for the functions.
template <class Member>
struct special_step {
  using plan_type = typename Member::plan_type;
  using object = typename plan_type::type;
  using flags = typename plan_type::flags;
  using field = typename Member::field;
  using access = typename field::access;
  using type = typename Member::type;
  using presence_type = typename Member::presence_type;
  using payload = typename Member::payload;

  static constexpr const member_entry& info = Member::info;
  static constexpr rule presence = info.presence;
  static constexpr std::size_t flag = info.flag;
  static constexpr bool is_optional = info.has_flag() || info.has_conditions();
  static constexpr bool is_canonical = format_of<typename plan_type::dialect>.canonical;

  /// Whether the member's rule alone wants it sent.
  BITFLECT_DETAIL_LAYER static bool rule_holds([[maybe_unused]] auto& cursor, const object& from) {
    if constexpr (presence == rule::differs)
      return presence_type::is_present(cursor, access{}(from), default_if<true>(from)) ||
             !is_default_shared<field, object>();
    else
      return presence_type::is_present(access{}(from));
  }

  /// Whether the member's rule and predicates want it sent. `when` and `unless` come later.
  template <class Cursor>
  BITFLECT_DETAIL_LAYER static bool is_present([[maybe_unused]] Cursor& cursor, const object& from) {
    bool present = rule_holds(cursor, from);
    if constexpr (only_checks<Cursor>) {
      return present && !info.rules.omit_if && !info.rules.present_if;
    } else if constexpr (blanks_user_code<Cursor>) {
      return present && !info.has_predicate();
    } else if constexpr (info.has_predicate()) {
      using part = mp::mp_at_c<typename plan_type::parts, info.part>;
      present = detail::both(present, detail::predicates_hold(field::options, cursor, part::of(from), access{}(from)));
      if constexpr (info.source != none)
        present = present && (is_remembered(from) || !copy<>::serves(cursor, access{}(from), source_of(from)));
    }
    return present;
  }

  /// Whether `when` and `unless` let it travel; 0 or 1.
  BITFLECT_DETAIL_LAYER static std::size_t is_allowed(const auto& set) {
    return conditions_hold(set, std::make_index_sequence<info.rules.condition_count>{});
  }

  /// 0 or 1.
  BITFLECT_DETAIL_LAYER static std::size_t travels([[maybe_unused]] const auto& set) {
    if constexpr (presence == rule::missing)
      return 0;
    else if constexpr (info.has_conditions() && info.has_flag())
      return set[flag] & is_allowed(set);
    else if constexpr (info.has_conditions())
      return is_allowed(set);
    else if constexpr (info.has_flag())
      return set[flag];
    else
      return 1;
  }

  template <class Out>
  BITFLECT_DETAIL_LAYER static bool encode(Out& out, const object& from, const auto& set, std::size_t /*flag*/,
                                           const char* name) {
    return travels(set) == 0 || payload::encode(out, access{}(from)) || out.blame_member(name);
  }

  template <class In>
  BITFLECT_DETAIL_LAYER static bool decode(In& in, object& to, const auto& set, std::size_t /*flag*/,
                                           const char* name) {
    return decode_payload(in, to, set) || in.blame_member(name);
  }

  /// For when every flag that it needs has been read.
  template <class In>
  BITFLECT_DETAIL_LAYER static bool decode_payload(In& in, object& to, const auto& set) {
    if constexpr (info.has_conditions()) {
      if (is_allowed(set) == 0) return store_blocked(in, to, set);
    }
    return read(in, to, travels(set));
  }

  template <bool Covered, class Run>
  BITFLECT_DETAIL_LAYER static bool encode_in_run(Run& run, const object& from, const auto& set, std::size_t /*flag*/) {
    if constexpr (presence == rule::truth || !is_optional)
      return encode(run, from, set, flag, nullptr);
    else
      return presence_type::template write_in_run<Covered>(run, access{}(from), travels(set));
  }

  template <class Run>
  BITFLECT_DETAIL_LAYER static bool decode_in_run(Run& run, object& to, const auto& set, std::size_t /*flag*/) {
    if constexpr (presence == rule::truth || !is_optional) {
      return decode(run, to, set, flag, nullptr);
    } else {
      return presence_type::read_in_run(run, access{}(to),
                                        info.has_conditions() ? travels(set) : detail::look_up_flag(set, flag),
                                        default_if<!presence_type::empties>(to));
    }
  }

  /// Whether the two objects send the same payload for this member. The caller has found their flags to be equal.
  template <class Cursor>
  BITFLECT_DETAIL_LAYER static bool same(Cursor& cursor, const object& a, const object& b, const auto& set,
                                         std::size_t /*flag*/) {
    return travels(set) == 0 || payload::same(cursor, access{}(a), access{}(b));
  }

  static bool assign(auto& in, object& to, const object& from) { return copy_in(in, to, access{}(from)); }

  template <class In>
  BITFLECT_DETAIL_LAYER static bool store_default(In& in, object& to) {
    in.point_at(in.position());
    remember(to, false);
    return copy_in(in, to, default_if<true>(to));
  }

  /// Decodes the payload, or stores what an absent member has.
  template <class In>
  BITFLECT_DETAIL_LAYER static bool read(In& in, object& to, std::size_t present) {
    if constexpr (presence == rule::missing)
      return store_default(in, to);
    else if constexpr (info.rules.is_retired)
      return fill(in, to, present, [&](type& value) { return read_retired(in, value, present); });
    else if constexpr (info.source != none)
      return fill(in, to, present, [&](type& value) BITFLECT_DETAIL_INLINE_LAMBDA {
        return presence_type::read(in, value, present, source_of(to)) &&
               (present != 0 || copy<>::expect_valid(in, value));
      });
    else
      return fill(in, to, present, [&](type& value) BITFLECT_DETAIL_INLINE_LAMBDA {
        if constexpr (presence == rule::differs) {
          // The writer sends such a member even where it has the default.
          if (present != 0 && !is_default_shared<field, object>()) return payload::decode(in, value);
        }
        return presence_type::read(in, value, present, default_if<(info.has_flag() && !presence_type::empties)>(to));
      });
  }

  /// It takes a payload that holds the default too, as the writer may have had another default.
  static bool read_retired(auto& in, type& value, std::size_t present) {
    if constexpr (presence == rule::truth) value = static_cast<type>(present);
    return present == 0 || payload::decode(in, value);
  }

  /// Lets `give(value)` set the member, which may be a bit-field.
  template <class In, class Give>
  BITFLECT_DETAIL_INLINE static bool fill([[maybe_unused]] In& in, object& to, [[maybe_unused]] std::size_t present,
                                          Give give) {
    if constexpr (info.rules.is_retired) {
      type dropped = access{}(to);
      return give(dropped);
    } else if constexpr (info.type.is_bit_field) {
      type value{};
      if (!give(value)) return false;
      const bool is_kept = access{}(to, value) == value;
      return presence == rule::truth || in.expect(is_kept, errc::out_of_range, "the value does not fit the bit-field");
    } else {
      if (!give(access{}(to))) return false;
      if constexpr (info.memory != none)
        remember(to, present != 0 && copy<>::is_equal(in, access{}(to), source_of(to)));
      return true;
    }
  }

  static const type& source_of(const object& value) { return typename Member::source::access{}(value); }

 private:
  /// A template, as only a member with `same_as` has a source.
  template <class Self = Member>
  using copy = source_copy<Self, member<plan_type, Self::info.source, mp::mp_list<>>>;

  static bool is_remembered([[maybe_unused]] const object& value) {
    if constexpr (info.memory != none)
      return typename mp::mp_at_c<typename plan_type::fields, info.memory>::access{}(value);
    else
      return false;
  }

  static void remember([[maybe_unused]] object& value, [[maybe_unused]] bool was_sent) {
    if constexpr (info.memory != none)
      typename mp::mp_at_c<typename plan_type::fields, info.memory>::access{}(value) = was_sent;
  }

  template <std::size_t... C>
  BITFLECT_DETAIL_LAYER static std::size_t conditions_hold([[maybe_unused]] const auto& set,
                                                           std::index_sequence<C...> /*all*/) {
    return (std::size_t{1} & ... & (set[info.conditions.flag(C)] ^ std::size_t{!info.conditions.wanted(C)}));
  }

  template <bool Needed>
  BITFLECT_DETAIL_LAYER static decltype(auto) default_if(const object& /*value*/) {
    if constexpr (Needed)
      return default_of<field, object>();
    else
      return no_default{};
  }

  template <class In>
  BITFLECT_DETAIL_LAYER static bool copy_in([[maybe_unused]] In& in, [[maybe_unused]] object& to,
                                            [[maybe_unused]] const type& value) {
    if constexpr (info.rules.is_retired) {
      return true;
    } else if constexpr (info.type.is_bit_field) {
      access{}(to, value);
      return true;
    } else {
      return detail::assign_value<typename presence_type::codec>(in, access{}(to), value);
    }
  }

  template <class In>
  static bool store_blocked(In& in, object& to, [[maybe_unused]] const auto& set) {
    if constexpr (info.owns_flag() && is_canonical) {
      in.point_at(in.position());
      if (set[flag] != 0) return in.fail(errc::not_canonical, "its flag is set although when or unless leaves it out");
    }
    return store_default(in, to);
  }
};

}  // namespace bitflect::detail
