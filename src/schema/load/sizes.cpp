// The least and the most bits of a schema's values.
#include <bitflect/core/hide_macros.inc>

#include "../sizes.hpp"

#include <bitflect/core/limits.hpp>
#include <bitflect/wire/list_ends.hpp>

namespace bitflect::detail {
namespace {

size_range exactly(std::uint64_t bits, bool packed) {
  const std::uint64_t size = packed || bits > unbounded - 8 ? bits : 8 * bytes_for(bits);
  return {size, size};
}

size_range optionally(bool may_be_absent, size_range size) { return {may_be_absent ? 0 : size.least, size.most}; }

size_range padding_to(unsigned unit, bool packed) { return {0, unit == 0 ? 0 : 8 * unit - (packed ? 1 : 8)}; }

size_range leaf_size(const node& type, bool packed) {
  const std::uint64_t bits = type.bits;
  const std::uint64_t first = type.first_bits;
  const std::uint64_t component = type.component_bits;
  switch (type.type) {
    case kind::varint:
    case kind::net_guid:
      return {8, varint_bits(low_bits(type.bits))};
    case kind::net_token:
      return {8, varint_bits(low_bits(32)) + 1};
    case kind::unity_packed:
      return {8, bits + 8};
    case kind::serialize_int:
      return {bits_for(type.bound) - 1, bits_for(type.bound - 1)};
    case kind::tag_index:
      return first != 0 && first < bits ? size_range{first + 1, bits + 1} : size_range{bits, bits};
    case kind::ending:
    case kind::placed:
      return {};
    case kind::half:
      return {16, 16};
    case kind::rotator_angle:
      return {1, bits + 1};
    case kind::unit_vector:
      return exactly(2 * bits, packed);
    case kind::quaternion:
      return exactly(2 + 3 * bits, packed);
    case kind::net_quat:
      return exactly(3 * bits, packed);
    case kind::packed_vector:
      return component == 0 ? size_range{7 + 3, 7 + 3 * 64}
                            : size_range{bits_for(component) + 5U, bits_for(component - 1) + 3 * (component + 1)};
    case kind::unity_string:
    case kind::fstring:
      return size_range{32, 32 + (type.type == kind::fstring ? bits : 0)} +
             size_range{0, saturating_multiply(type.limit, type.unit_bits == 32 ? 2 * bits : bits)};
    case kind::opaque:
      return {type.min_bits, exactly(type.max_bits, packed).most};
    default:
      return exactly(bits, packed);
  }
}

}  // namespace

const node& varint_node() {
  static const node type{.type = kind::varint, .bits = 64};
  return type;
}

size_range size_finder::of(const node& type, bool packed) {
  if (type.is_check() || type.type == kind::scaled) return of(*type.value, packed);
  if (type.fixed_bytes != 0) return exactly(std::uint64_t{8} * type.fixed_bytes, packed);
  if (type.type == kind::padded)
    return padding_to(type.bits, packed) + of(*type.value, packed) + padding_to(type.padding_after, packed);
  if (type.type == kind::optional) return exactly(1, packed) + size_range{0, of(*type.value, packed).most};
  if (type.is_container()) return of_container(type, packed);
  if (type.type == kind::choice || type.type == kind::forms) {
    size_range any{type.direct != 0 ? 0 : unbounded, 0};
    for (const node* alternative : type.alternatives) {
      const size_range next = of(*alternative, packed);
      any = {lesser(any.least, next.least), greater(any.most, next.most)};
    }
    return (type.selector != nullptr ? of(*type.selector, packed) : exactly(type.bits, packed)) + any;
  }
  if (!type.is_record()) return leaf_size(type, packed);
  // While it is being worked out, it stands for a type that holds itself.
  const auto [known, is_new] = structs_.try_emplace({&type, packed}, size_range{0, unbounded});
  if (is_new && depth_ < limits{}.max_depth) {
    ++depth_;
    known->second = of_struct(type, packed);
    --depth_;
  }
  return known->second;
}

size_range size_finder::of_element(const node& container, bool packed) {
  size_range each;
  for (const node* part : {container.key, container.value})
    if (part != nullptr) each = each + of(*part, packed || is_bit_run(container));
  return each;
}

size_range size_finder::of_container(const node& type, bool packed) {
  if (type.selector != nullptr)
    return of(*type.selector, packed) +
           size_range{0, saturating_multiply(of(*type.value->value, packed).most, type.limit)};
  const size_range each = of_element(type, packed);
  const size_range all = is_bit_run(type) ? exactly(type.limit, packed)
                                          : size_range{saturating_multiply(each.least, type.limit),
                                                       saturating_multiply(each.most, type.limit)};
  if (type.count == nullptr) return all;
  if (type.count->type != kind::ending || type.count->ends_at == list_end::input ||
      type.count->ends_at == list_end::zero)
    return of(*type.count, packed) + size_range{0, all.most};
  if (const std::vector<step>& steps = type.value->steps;
      type.ends_at_first_row() && first_travelling_step(steps) < steps.size())
    return of_step(*type.value, steps[first_travelling_step(steps)], packed) + size_range{0, all.most};
  return type.count->ends_at == list_end::terminator ? each + size_range{0, all.most}
                                                     : size_range{each.least, all.most};
}

size_range size_finder::of_struct(const node& type, bool packed) {
  size_range total = exactly(type.padding_after, packed);
  for (const step& next : type.steps) total = total + of_step(type, next, packed);
  if (!type.extensible) return total;
  return size_range{8, varint_bits(total.most)} + size_range{0, exactly(total.most, packed).most};
}

size_range size_finder::of_detailed_step(const node& parent, const step& next, bool packed) {
  const step_details& details = parent.details_of(next);
  switch (next.type) {
    case step::kind::word: {
      const size_range part = exactly(next.bits / details.word.part_count, packed);
      return {part.least, part.most * details.word.part_count};
    }
    case step::kind::constant:
      return exactly(next.bits + 8U * details.constant.text_size, packed);
    case step::kind::padding:
      return padding_to(details.unit, packed);
    case step::kind::number:
    case step::kind::size:
      return of(*parent.row_of(next).number, packed);
    default:
      return {};
  }
}

size_range size_finder::of_step(const node& parent, const step& next, bool packed) {
  packed = packed || parent.extensible;
  if (next.is_flags()) return optionally(next.conditions.size() != 0, exactly(next.bits, packed));
  if (!next.is_payload()) return optionally(next.conditions.size() != 0, of_detailed_step(parent, next, packed));
  const member_node& member = parent.members[next.member];
  const size_range payload =
      member.value != nullptr ? of(*member.value, packed) : exactly(member.echo ? format_->bool_bits : 0, packed);
  return exactly(member.padding, packed) + optionally(member.may_be_absent(), payload);
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
