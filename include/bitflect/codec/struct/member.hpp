// One member of a plan as a step of the walk: its codec, its code and its shape.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>

#include <bitflect/codec/struct/presence_codec.hpp>
#include <bitflect/codec/struct/special_step.hpp>
#include <bitflect/codec/struct/steps.hpp>
#include <bitflect/plan/plan.hpp>

namespace bitflect::detail {

template <class T, auto Bits>
struct number_default {
  static constexpr T value = std::bit_cast<T>(Bits);
};

/// A default as a type, so that members with equal defaults share their code. Only a constant number can be one.
template <bool Needed, class Field, class T>
struct shared_default : tag<constant<no_default{}>> {
  static constexpr bool exists = !Needed;
};

template <class Field, class T>
  requires(integer_or_enum<field_type<Field, T>> || real<field_type<Field, T>>) && has_constant_default<Field, T>
struct shared_default<true, Field, T>
    : tag<number_default<field_type<Field, T>,
                         std::bit_cast<unsigned_of<sizeof(field_type<Field, T>)>>(default_constant<Field, T>)>> {
  static constexpr bool exists = true;
};

/// A member that is a reference may be to a derived object.
template <class Field, class T>
concept may_refer_to_derived = may_be_a_base<T> && Field::at.kind == position::unknown;

/// A member's offset, or `none` if it is not a constant.
template <class Field, class T>
inline constexpr std::size_t offset_in = none;
template <class T, std::size_t I>
inline constexpr std::size_t offset_in<listed_field<T, I>, T> =
    listed_field<T, I>::at.kind == position::own ? listed_field<T, I>::at.offset : none;

/// `Extra` holds the value options that reach the member from outside the struct.
template <class Plan, std::size_t I, class Extra>
struct member {
  using plan_type = Plan;
  using field = typename Plan::template field<I>;
  using type = field_type<field, typename Plan::type>;
  using options = mp::mp_append<value_options_of<field>, Extra>;

  static constexpr const member_entry& info = Plan::table.members[I];
  static constexpr std::size_t flag = info.flag;
  static constexpr const char* name = field::name;
  static constexpr std::size_t offset = offset_in<field, typename Plan::type>;

  using own_codec = codec_for<type, typename Plan::dialect, options>;
  using codec = typename std::conditional_t<may_refer_to_derived<field, type>,
                                            mp::mp_defer<by_reference, type, own_codec>, tag<own_codec>>::type;
  using presence_type = presence_codec<type, codec, typename Plan::dialect, info.presence, info.rules.echo>;
  using source = typename Plan::template field<lesser(info.source, I)>;
  using payload =
      codec_or_error<info.presence != rule::truth || mp::mp_empty<options>::value, problem::option_fits_nothing,
                     codec_or_error<std::is_same_v<field_type<source, typename Plan::type>, type>, problem::bad_source,
                                    typename presence_type::payload>>;

  using shared = shared_default<info.presence == rule::differs, field, typename Plan::type>;
  static constexpr bool is_plain = info.is_plain() && shared::exists;
  using subject = std::conditional_t<is_plain, typename field::access, whole_object>;
  using code = std::conditional_t<is_plain, plain_step<presence_type, typename shared::type>, special_step<member>>;
  /// Its code in the form that takes the whole struct, whether it is plain or not.
  using special = special_step<member>;

  template <bool Packed>
  static constexpr bool speculates() {
    return presence_type::template speculates<Packed>();
  }
};

constexpr shape flags_shape(const step& info, bool packed) {
  shape result = shape::fixed(field_bits(info.bits, packed)).repeated(info.conditions.size() != 0 ? 0 : 1, 1);
  result.hints.decodes_zeros = true;
  return result;
}

/// The shape of a member's step, from that of its payload.
constexpr shape member_shape(const member_entry& info, shape result) {
  if (info.has_payload() && (info.has_flag() || info.has_conditions())) result = result.repeated(0, 1);
  if (info.has_predicate()) result.canonical = result.hints.fixed_size = result.exact = false;
  if (info.has_predicate()) result.writer_decides = result.has_predicate = true;
  if (info.has_conditions() || info.presence == rule::gated || (info.rules.flag && !info.type.is_bool))
    result.exact = false;
  if (info.has_conditions() || info.type.is_bit_field) result.hints.fixed_size = false;
  if (info.has_flag() || info.type.is_bit_field) result.hints.copyable_as_bytes = false;
  if (info.rules.is_retired) {
    result.has_retired = true;
    result.canonical = result.has_view = false;
  }
  if (result.max_bits == unbounded && !is_given(result.unbounded_member)) result.unbounded_member = info.name;
  return result;
}

/// The shape of a step, from that of its payload. A step that is neither flags nor a member is its own payload.
template <std::size_t N>
constexpr shape step_shape(const member_table<N>& table, const step& info, const shape& payload, bool packed) {
  if (info.is_payload()) return detail::member_shape(table.members[info.member], payload);
  return info.is_flags() ? detail::flags_shape(info, packed) : payload;
}

/// Whether a member can be part of a run, and so needs no branch.
constexpr bool joins_runs(const member_entry& info, const shape& form, bool speculates) {
  if (form.hints.fixed_size) return true;
  if (!speculates || info.source != none || info.has_flag() == info.has_conditions()) return false;
  return info.presence == rule::truth || !info.type.is_bit_field;
}

}  // namespace bitflect::detail
