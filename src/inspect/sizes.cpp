// The least and the most bits of a schema's values.
#include "sizes.hpp"

#include <bitflect/core/limits.hpp>

#include "values.hpp"

namespace bitflect::detail {
namespace {

size_range exactly(std::uint64_t bits, bool packed) {
  const std::uint64_t size = packed || bits > unbounded - 8 ? bits : 8 * bytes_for(bits);
  return {size, size};
}

size_range varint_size(unsigned bits) { return {8, std::uint64_t{8} * ((bits + 6) / 7)}; }

size_range leaf_size(const node& type, bool packed) {
  const std::uint64_t bits = type.bits;
  const std::uint64_t extra = type.extra_bits;
  switch (type.type) {
    case kind::varint:
    case kind::net_guid:
      return varint_size(type.bits);
    case kind::net_token:
      return varint_size(32) + size_range{0, 1};
    case kind::unity_packed:
      return {8, bits + 8};
    case kind::serialize_int:
      return {bits_for(type.hi) - 1, bits_for(type.hi - 1)};
    case kind::tag_index:
      return extra != 0 && extra < bits ? size_range{extra + 1, bits + 1} : size_range{bits, bits};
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
      return extra == 0 ? size_range{7 + 3, 7 + 3 * 64}
                        : size_range{bits_for(extra) + 5U, bits_for(extra - 1) + 3 * (extra + 1)};
    case kind::unity_string:
    case kind::fstring:
      return size_range{32, 32 + (type.type == kind::fstring ? bits : 0)} +
             size_range{0, saturating_multiply(type.limit, extra == 32 ? 2 * bits : bits)};
    case kind::opaque:
      return {type.lo, exactly(type.hi, packed).most};
    default:
      return exactly(bits, packed);
  }
}

}  // namespace

const node& varint_node() {
  static const node type{.type = kind::varint, .bits = 64};
  return type;
}

size_range size_finder::of(const node& type, const schema& source, bool packed) {
  if (type.is_check()) return of(*type.value, source, packed);
  if (type.type == kind::optional) return exactly(1, packed) + size_range{0, of(*type.value, source, packed).most};
  if (type.type >= kind::array && type.type <= kind::map) return of_container(type, source, packed);
  if (type.type == kind::choice) {
    size_range any{unbounded, 0};
    for (const node* alternative : type.alternatives) {
      const size_range next = of(*alternative, source, packed);
      any = {lesser(any.least, next.least), greater(any.most, next.most)};
    }
    return exactly(type.bits, packed) + any;
  }
  if (type.type < kind::memcpy) return leaf_size(type, packed);
  // While it is being worked out, it stands for a type that holds itself.
  const auto [known, is_new] = structs_.try_emplace({&type, packed}, size_range{0, unbounded});
  if (is_new && depth_ < limits{}.max_depth) {
    ++depth_;
    known->second = of_struct(type, source, packed);
    --depth_;
  }
  return known->second;
}

size_range size_finder::of_element(const node& container, const schema& source, bool packed) {
  size_range each;
  for (const node* part : {container.key, container.value})
    if (part != nullptr) each = each + of(*part, source, packed || is_bit_run(container));
  return each;
}

size_range size_finder::of_container(const node& type, const schema& source, bool packed) {
  const size_range each = of_element(type, source, packed);
  const size_range all = is_bit_run(type) ? exactly(type.limit, packed)
                                          : size_range{saturating_multiply(each.least, type.limit),
                                                       saturating_multiply(each.most, type.limit)};
  return type.count == nullptr ? all : of(*type.count, source, packed) + size_range{0, all.most};
}

size_range size_finder::of_struct(const node& type, const schema& source, bool packed) {
  size_range total = exactly(type.flag_bits + type.extra_bits, packed);
  for (const member_node& member : type.members) total = total + of_member(type, member, source, packed);
  if (!type.extensible) return total;
  return size_range{8, varint_size(bits_for(total.most | 1U)).most} + size_range{0, exactly(total.most, packed).most};
}

size_range size_finder::of_payload(const member_node& member, const schema& source, bool packed) {
  return member.value != nullptr ? of(*member.value, source, packed)
                                 : exactly(member.echo ? source.bool_bits : 0, packed);
}

size_range size_finder::of_member(const node& parent, const member_node& member, const schema& source, bool packed) {
  packed = packed || parent.extensible;
  size_range size = of_payload(member, source, packed);
  if (member.has_flag() || !member.conditions.empty()) size.least = 0;
  const bool holds_flag = member.is_inline || member.is_leading ||
                          (parent.extensible && member.has_flag() && member.presence != rule::gated);
  size_range flag = exactly(holds_flag ? 1 : member.padding, packed);
  if (!member.conditions.empty() && !parent.extensible) flag.least = 0;
  return flag + size;
}

}  // namespace bitflect::detail
