// Decides which types the flat reader reads itself.
#include <bitflect/core/hide_macros.inc>

#include "read_plan.hpp"

#include <algorithm>

#include <bitflect/core/float_bits.hpp>

#include "../schema/values.hpp"

namespace bitflect::detail {

namespace {

/// Such a struct, as a vector usually is, needs no flags and so no call of its own.
bool is_only_plain_payloads(const read_plan& plan) {
  constexpr std::size_t most_steps = 16;
  return plan.how == read_plan::form::structure && !plan.type->extensible && plan.steps.size() <= most_steps &&
         std::ranges::all_of(plan.steps, [](const planned_step& next) { return next.run != 0; });
}

void find_runs(std::vector<planned_step>& steps) {
  std::size_t run = 0;
  unsigned bits = 0;
  for (std::size_t i = steps.size(); i-- != 0;) {
    planned_step& next = steps[i];
    run = next.run = next.is_plain && next.payload->has_fixed_size() ? run + 1 : 0;
    bits = run != 0 ? bits + next.payload->bits : 0;
    if (run != 0) next.bits = bits;
  }
}

}  // namespace

const read_plan& read_planner::plan_for(const node& type, bool is_packed) {
  using form = read_plan::form;
  constexpr std::size_t deepest = 256;
  const auto [known, is_new] = plans_.try_emplace({&type, is_packed});
  read_plan& to = known->second;
  if (!is_new) return to;
  to.type = &type;
  to.is_packed = is_packed;
  if (schema_->format != &native_format || depth_ == deepest) return to;

  ++depth_;
  if (type.is_numeric()) to.how = form::leaf;
  if (type.is_whole()) {
    plan_whole(to);
  } else if (type.is_real() || type.is(kind::finite)) {
    plan_real(to);
  } else if (type.is_container() || (type.is(kind::utf8) && type.value->is_text)) {
    to.must_be_utf8 = type.is(kind::utf8);
    plan_container(to, to.must_be_utf8 ? *type.value : type);
  } else if (type.is(kind::optional) && type.memory == 0) {
    to.how = form::optional;
    to.bits = field_bits(1, is_packed);
    to.inner = &plan_for(*type.value, is_packed);
  } else if (type.is(kind::structure) && plan_steps(to)) {
    to.how = form::structure;
  }
  --depth_;
  return to;
}

void read_planner::plan_whole(read_plan& to) const {
  const node& type = *to.type;
  to.bits = field_bits(type.bits, to.is_packed);
  if (type.has_bounds) return;
  if (type.is(kind::enumeration) && !type.enumerators.empty()) {
    to.how = read_plan::form::enumeration;
    to.most = type.enumerators.size() - 1;
    return;
  }
  if (type.is(kind::varint) && !type.marks_low && !type.twos_complement) {
    to.how = read_plan::form::varint;
    to.most = low_bits(type.bits);
    to.sign = type.is_signed ? 1 : 0;
    return;
  }
  if (type.is(kind::boolean)) {
    to.most = 1;
  } else if (type.is(kind::integer) && type.bits != 0) {
    to.most = low_bits(type.bits);
    to.sign = type.is_signed ? std::uint64_t{1} << (type.bits - 1) : 0;
  } else if (type.is(kind::range) && !type.full_width) {
    to.most = type.hi - type.lo;
    to.origin = type.lo;
  } else if (type.is(kind::flags) && !type.is_signed && type.mask == low_bits(bits_for(type.mask))) {
    to.most = type.mask;
  } else {
    if (type.is(kind::flags) && !type.full_width) {
      to.how = read_plan::form::flags;
      to.most = move_bits(type.mask, type.mask, false);
    }
    return;
  }
  to.how = read_plan::form::number;
}

void read_planner::plan_real(read_plan& to) const {
  const bool is_finite = to.type->is(kind::finite);
  const node& type = is_finite ? *to.type->value : *to.type;
  to.bits = field_bits(type.bits, to.is_packed);
  if (type.is(kind::floating) && type.bits == 32) {
    to.how = read_plan::form::single;
    to.most = is_finite ? float_format<float>::infinity - 1 : float_format<float>::magnitude_mask;
  } else if (type.is(kind::quantize) && type.is_single && !is_finite) {
    to.how = read_plan::form::quantized;
    to.most = lesser(type.points.last_code(), low_bits(type.bits));
    to.grid.emplace(type.points);
  } else if (type.is(kind::angle) && type.is_single && !is_finite) {
    to.how = read_plan::form::angle;
    to.most = low_bits(type.bits);
    to.step = step_of_angle(type);
  }
}

void read_planner::plan_container(read_plan& to, const node& type) {
  using form = read_plan::form;
  if (type.selector != nullptr || (type.count != nullptr && !type.count->is_integer())) return;
  if (type.count != nullptr) to.count = &plan_for(*type.count, to.is_packed);
  to.most = type.limit;
  if (type.key != nullptr) {
    if (to.count != nullptr) to.how = form::entries;
  } else if (type.is_text) {
    if (to.count != nullptr && type.value->bits == 8 && type.memory == 0) to.how = form::text;
  } else if (type.memory == 0 && (to.is_packed || !is_bit_run(type)) &&
             sizes_.of(*type.value, to.is_packed).least != 0) {
    to.how = form::elements;
    to.inner = &plan_for(*type.value, to.is_packed);
  }
}

bool read_planner::plan_steps(read_plan& to) {
  const node& type = *to.type;
  if (type.state_words > read_plan::most_state_words || type.outer_rows != 0 || type.has_tied_rows) return false;
  const bool is_packed = to.is_packed || type.extensible;
  std::size_t members = 0;
  for (const step& info : type.steps) {
    planned_step next{info};
    if (info.has_details()) next.details = &type.details_of(info);
    if (info.is_flags()) {
      next.bits = field_bits(info.bits, is_packed);
    } else if (info.is_payload()) {
      // Flat values are in list order.
      if (info.member != members++) return false;
      next.member = &type.members[info.member];
      if (!plan_payload(next, is_packed)) return false;
    } else if (info.type != step::kind::test) {
      return false;
    }
    if (next.is_plain && is_only_plain_payloads(*next.payload)) {
      to.steps.insert(to.steps.end(), next.payload->steps.begin(), next.payload->steps.end());
      to.levels = greater(to.levels, next.payload->levels + 1);
    } else if (!info.is_flags() || next.bits != 0) {
      to.steps.push_back(std::move(next));
    }
  }
  find_runs(to.steps);
  return members == type.members.size();
}

bool read_planner::plan_payload(planned_step& to, bool is_packed) {
  constexpr std::size_t most_default_values = std::size_t{1} << 16U;
  const member_node& member = *to.member;
  if (member.same_as != none || member.field_range || member.echo || member.memory != 0 ||
      member.presence == rule::missing || default_values_ > most_default_values)
    return false;
  if (to.details != nullptr) {
    const bool is_number = member.value == nullptr || member.value->is_whole();
    if (to.details->head.count != 0 || to.details->child_cells != no_index || (to.details->has_cell() && !is_number))
      return false;
    if (!to.details->has_cell()) to.details = nullptr;
  }
  if (member.value != nullptr) to.payload = &plan_for(*member.value, is_packed);
  to.is_plain = !member.may_be_absent() && to.info.conditions.size() == 0 && !to.info.has_flag() &&
                to.details == nullptr && to.payload != nullptr && !member.refuses_default;
  if (to.is_plain) return true;
  for (const bool is_left_out : {false, true}) {
    flat_values values;
    if (!flatten_absent(member, is_left_out, values)) return false;
    default_values_ += values.size();
    if (default_values_ > most_default_values) return false;
    (is_left_out ? to.if_left_out : to.if_clear).assign(values.from(0).begin(), values.from(0).end());
  }
  return true;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
