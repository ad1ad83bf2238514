// Turns the tree of the schema's reader into flat values.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <utility>

#include "../schema/values.hpp"
#include "flat_values.hpp"

namespace bitflect::detail {
namespace {

const datum& item_of(const datum& value, std::size_t index) {
  static const datum null;
  return index < value.items.size() ? value.items[index] : null;
}

class flattener {
 public:
  explicit flattener(flat_values& to) : to_(&to) {}

  bool add(const node& type, const datum& value) {
    // A value that is copied or made up is not counted by the reader, and only a bad schema can make one endless.
    if (depth_ == deepest || steps_left_-- == 0 || to_->size() > flat_values::most) return false;
    ++depth_;
    const bool ok = add_unchecked(type, value);
    --depth_;
    return ok;
  }

  bool add_absent(const member_node& member, bool is_left_out) {
    const bool is_emptied = !is_left_out && (member.presence == rule::engaged || member.presence == rule::non_empty ||
                                             member.value == nullptr);
    const bool has_default = member.default_value && !is_emptied;
    if (member.value == nullptr) return push(has_default ? member.default_value->bits : 0);
    if (member.presence == rule::engaged) to_->push(has_default ? 1 : 0);
    if (has_default) return add(*member.value, *member.default_value);
    return member.presence == rule::engaged || add(*member.value, {});
  }

 private:
  static constexpr std::size_t deepest = 4096;

  bool push(flat_value value) {
    to_->push(value);
    return true;
  }

  bool add_real(const datum& value) { return push(flat_real(value.is_number() ? value.number() : 0)); }

  bool add_unchecked(const node& type, const datum& value) {
    const node& plain = type.unchecked();
    if (plain.is_whole()) return push(number_in(type, value));
    if (plain.is_real() || plain.is(kind::scaled)) return add_real(value);
    if (is_text(plain)) return add_text(value, unit_bits_of(plain));
    if (plain.is_record()) return add_members(plain, value);
    if (plain.is_container()) return add_elements(plain, value);
    if (plain.is(kind::optional)) return value.is_null() ? push(0) : push(1) && add_present(*plain.value, value);
    if (plain.is(kind::net_token)) return push(item_of(value, 0).bits) && push(item_of(value, 1).bits);
    if (plain.is(kind::choice)) {
      const auto index = narrow<std::size_t>(item_of(value, 0).bits);
      return index < plain.alternatives.size() && push(index) && add(*plain.alternatives[index], item_of(value, 1));
    }
    for (std::size_t i = 0; plain.is(family::vector) && i < plain.limit; ++i) add_real(item_of(value, i));
    return plain.is(family::vector);
  }

  bool add_present(const node& type, const datum& value) {
    return add(type, needs_wrapping(type) ? item_of(value, 0) : value);
  }

  bool add_text(const datum& value, unsigned bits) {
    if (bits == 8 && value.type == datum::form::text) {
      to_->push(value.text.size());
      std::ranges::copy(std::as_bytes(std::span(value.text)), to_->add_bytes(value.text.size()));
      return true;
    }
    const datum units = units_of(value, bits);
    to_->push(units.items.size());
    std::byte* next = to_->add_bytes(units.items.size() * (bits / 8));
    for (const datum& unit : units.items) {
      store(next, little_endian ? unit.bits : swap_bytes(unit.bits, bits / 8), bits / 8);
      next += bits / 8;
    }
    return true;
  }

  bool add_elements(const node& type, const datum& value) {
    const std::uint64_t count = type.count != nullptr ? value.items.size() : type.limit;
    if (type.count != nullptr) to_->push(count);
    const bool is_map = type.key != nullptr && type.value != nullptr;
    for (std::size_t i = 0; i < count; ++i) {
      const datum& item = item_of(value, i);
      if (!(is_map ? add(*type.key, item_of(item, 0)) && add(*type.value, item_of(item, 1))
                   : add(type.key != nullptr ? *type.key : *type.value, item)))
        return false;
    }
    return true;
  }

  bool add_members(const node& type, const datum& object) {
    for (std::size_t i = 0; i < type.members.size(); ++i)
      if (!(object.is_null() ? add_absent(type.members[i], true) : add_member(type, object, i))) return false;
    return true;
  }

  bool add_member(const node& type, const datum& object, std::size_t index) {
    const auto is_copy = [&](std::size_t i) {
      return type.members[i].same_as != none && item_of(object, i).is_null() && !is_left_out(item_of(object, i));
    };
    while (is_copy(index)) index = type.members[index].same_as;
    const member_node& member = type.members[index];
    const datum& value = item_of(object, index);
    if (is_left_out(value)) return add_absent(member, true);
    if (member.value == nullptr) return push(value.bits);
    if (!member.has_flag())
      return value.is_null() && !needs_wrapping(*member.value) ? add_absent(member, true) : add(*member.value, value);
    if (value.is_null()) return add_absent(member, false);
    if (member.presence == rule::engaged) to_->push(1);
    return add_present(*member.value, value);
  }

  flat_values* to_;
  std::size_t depth_ = 0;
  std::size_t steps_left_ = 2 * flat_values::most;
};

/// The least and the greatest value of a whole number.
std::pair<double, double> span_of(const node& type) {
  if (type.is(kind::forms)) {
    std::pair<double, double> all{0, static_cast<double>(type.direct)};
    for (const node* form : type.alternatives)
      all = {lesser(all.first, span_of(*form).first), greater(all.second, span_of(*form).second)};
    return all;
  }
  if (const node* const inner = type.is_check() ? type.value : type.wrapped()) return span_of(*inner);
  if (type.is(kind::flags)) return {0, static_cast<double>(type.mask)};
  if (!type.is(kind::enumeration)) return {bounds_of(type).first.number(), bounds_of(type).second.number()};
  std::pair<double, double> all{0, 0};
  for (const named_value& next : type.enumerators) {
    const double value = number_of(next.value, type.is_signed).number();
    all = {lesser(all.first, value), greater(all.second, value)};
  }
  return all;
}

}  // namespace

unsigned unit_bits_of(const node& type) {
  const node& plain = type.unchecked();
  const unsigned bits = plain.is_text ? plain.value->bits : plain.unit_bits;
  return bits <= 8 ? 8 : bits <= 16 ? 16 : 32;
}

bool has_negative_values(const node& type) { return span_of(type).first < 0; }

bool is_wide_whole(const node& type) {
  const auto [least, most] = span_of(type);
  return least < -0x1p31 || most >= (least < 0 ? 0x1p31 : 0x1p32);
}

bool flatten(const node& type, const datum& value, flat_values& to) { return flattener(to).add(type, value); }

bool flatten_absent(const member_node& member, bool is_left_out, flat_values& to) {
  return flattener(to).add_absent(member, is_left_out);
}

bool flatten_packet(const schema& source, const datum& value, flat_values& to) {
  flattener walk(to);
  if (!source.is_set) return walk.add(*source.messages[0].value, value);
  to.push(value.items.size());
  return std::ranges::all_of(value.items, [&](const datum& item) {
    const auto found = std::ranges::find(source.messages, item.items[0].text, &message_node::name);
    to.push(static_cast<flat_value>(found - source.messages.begin()));
    return walk.add(*found->value, item.items[1]);
  });
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
