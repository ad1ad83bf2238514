// Finds the members of a world that send whole floats, and notes which values they take.
#include "float_survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "schema/values.hpp"

namespace bitflect::tool {
namespace {

using detail::datum;
using detail::kind;
using detail::node;

/// Games round their floats to one over one of these.
constexpr std::array<double, 15> usual_divisors{1, 2, 4, 8, 10, 16, 20, 32, 50, 64, 100, 128, 256, 1000, 1024};

/// Whether a value option on the type goes on to its `value`.
bool passes_options_on(const node& type) {
  return type.type == kind::optional || type.type == kind::finite || type.type == kind::array ||
         type.type == kind::list || type.type == kind::map;
}

const node& innermost(const node& type) { return passes_options_on(type) ? innermost(*type.value) : type; }

/// Whether it is a struct of up to four floats of one type, and nothing else.
bool is_float_vector(const node& type) {
  if (type.type != kind::structure || type.members.empty() || type.members.size() > 4) return false;
  const node* const first = type.members[0].value;
  return std::ranges::all_of(type.members, [first](const detail::member_node& member) {
    return !member.may_be_absent() && member.value != nullptr && member.value->type == kind::floating &&
           member.value->bits == first->bits;
  });
}

/// The type of the floats that `quantize` on this type would reach, or null.
const node* floats_in(const node& type) {
  const node& inner = innermost(type);
  if (is_float_vector(inner)) return inner.members[0].value;
  return inner.type == kind::floating ? &inner : nullptr;
}

bool reaches_four_floats(const node& type) {
  return has_four_floats(type) || (passes_options_on(type) && reaches_four_floats(*type.value));
}

/// A present value that could itself be null is in a list.
const datum& payload_of(const node& type, const datum& present) {
  return detail::needs_wrapping(type) ? present.items.at(0) : present;
}

/// The same tolerance as that of the `quaternion` option.
bool has_unit_length(const datum& vector) {
  double squares = 0;
  for (const datum& component : vector.items) squares += component.number() * component.number();
  return std::abs(std::sqrt(squares) - 1) <= 0.01;
}

void note_float(const datum& number, float_member& member) {
  const double value = number.number();
  if (!std::isfinite(value)) {
    member.is_finite = false;
    return;
  }
  member.least = std::min(member.least, value);
  member.greatest = std::max(member.greatest, value);
  for (std::size_t i = 0; i < usual_divisors.size(); ++i) {
    double multiple = std::round(value * usual_divisors[i]) / usual_divisors[i];
    if (number.type == datum::form::single) multiple = static_cast<float>(multiple);
    if (multiple != value) member.missed_steps |= 1U << i;
  }
}

}  // namespace

std::optional<double> float_member::exact_step() const {
  for (std::size_t i = 0; i < usual_divisors.size(); ++i)
    if ((missed_steps >> i & 1U) == 0) return 1 / usual_divisors[i];
  return std::nullopt;
}

bool has_four_floats(const node& type) {
  if (type.type == kind::array) return type.limit == 4 && type.value->type == kind::floating;
  return is_float_vector(type) && type.members.size() == 4;
}

float_survey::float_survey(const detail::schema& source) : world_(source.messages[0].value) {
  std::vector<const node*> open;
  find_members(*world_, "", open);
}

void float_survey::add(const datum& world) { visit(*world_, world, nullptr); }

/// `open` has the structs around this one.
void float_survey::find_members(const node& type, const std::string& prefix, std::vector<const node*>& open) {
  if (type.type != kind::structure || std::ranges::count(open, &type) != 0 || open.size() > 16) return;
  open.push_back(&type);
  for (std::size_t index = 0; index < type.members.size() && places_left_ != 0; ++index) {
    --places_left_;
    const detail::member_node& member = type.members[index];
    // Rounding the clock would change the times of all entities.
    if (member.value == nullptr || member.is_time || member.is_retired) continue;
    const node* const number = floats_in(*member.value);
    if (number == nullptr) {
      find_members(innermost(*member.value), prefix + member.name + '.', open);
      continue;
    }
    const auto [entry, is_new] = indices_.emplace(&member, members_.size());
    if (is_new)
      members_.push_back(
          {.owner = &type, .index = index, .number = number, .is_rotation = reaches_four_floats(*member.value)});
    members_[entry->second].paths.push_back(prefix + member.name);
  }
  open.pop_back();
}

/// `within` is the member that the value is a part of, or null if none has been entered yet.
void float_survey::visit(const node& type, const datum& value, float_member* within) {
  if (value.is_null()) return;
  if (within != nullptr && within->is_rotation && has_four_floats(type)) within->is_rotation = has_unit_length(value);
  switch (type.type) {
    case kind::floating:
      if (within != nullptr) note_float(value, *within);
      return;
    case kind::finite:
      return visit(*type.value, value, within);
    case kind::optional:
      return visit(*type.value, payload_of(*type.value, value), within);
    case kind::array:
    case kind::list:
      for (const datum& element : value.items) visit(*type.value, element, within);
      return;
    case kind::map:
      for (const datum& entry : value.items) visit(*type.value, entry.items.at(1), within);
      return;
    case kind::structure:
      for (const detail::member_node& member : type.members) {
        const datum* const inner = value.find(member.name);
        if (inner == nullptr || inner->is_null() || member.value == nullptr) continue;
        const auto found = indices_.find(&member);
        const bool enters_member = within == nullptr && found != indices_.end();
        const datum& payload = member.has_flag() ? payload_of(*member.value, *inner) : *inner;
        visit(*member.value, payload, enters_member ? &members_[found->second] : within);
      }
      return;
    default:
      return;
  }
}

}  // namespace bitflect::tool
