// Makes the schema that a world would have with one more option, by editing its JSON. docs/formats/schema.md has the
// keys.
#include "option_trial.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "schema/formatting.hpp"

namespace bitflect::tool {
namespace {

/// The member of a JSON object, which is added if it is not there.
detail::datum& entry_of(detail::datum& object, const std::string& key) {
  const auto found = std::ranges::find(object.items, key, &detail::datum::key);
  return found != object.items.end() ? *found : object.add(key, {});
}

void set_entry(detail::datum& object, const std::string& key, detail::datum value) {
  value.key = key;
  entry_of(object, key) = std::move(value);
}

void drop_entry(detail::datum& object, const std::string& key) {
  std::erase_if(object.items, [&](const detail::datum& item) { return item.key == key; });
}

class schema_editor {
 public:
  /// `replacement` describes a float, or with `is_for_vectors` a vector of four floats.
  schema_editor(const detail::schema& source, detail::datum replacement, bool is_for_vectors)
      : document_(source.document), replacement_(std::move(replacement)), is_for_vectors_(is_for_vectors) {}

  /// Null if the result is no sound schema.
  std::shared_ptr<const detail::schema> apply_to(const float_member& member) && {
    detail::datum value = changed(*member.owner->members[member.index].value);
    detail::datum& owner = entry_of(entry_of(document_, "types"), member.owner->name);
    set_entry(entry_of(owner, "members").items[member.index], "value", std::move(value));
    // Snapshots do not use the forms of deltas, which no longer fit.
    drop_entry(document_, "delta");
    for (detail::datum& type : entry_of(document_, "types").items) drop_entry(type, "delta");
    set_entry(document_, "bit_packed", detail::datum::of(true));
    std::string problem;
    return detail::load_schema({std::move(document_), {}}, problem);
  }

 private:
  detail::datum changed(const detail::node& type) {
    if (is_for_vectors_ && has_four_floats(type)) return changed_vector(type);
    if (type.type == detail::kind::floating) return replacement_;
    if (type.type == detail::kind::structure) return changed_struct(type);
    detail::datum outer = *type.json;
    const bool has_elements = type.type == detail::kind::array || type.type == detail::kind::list;
    set_entry(outer, has_elements ? "element" : "value", changed(*type.value));
    return outer;
  }

  [[nodiscard]] detail::datum changed_vector(const detail::node& type) const {
    detail::datum vector = replacement_;
    for (const detail::member_node& component : type.members)
      entry_of(vector, "components").push({}).add("name", detail::datum::of(component.name));
    return vector;
  }

  /// Other members may have the same vector type, so this one gets a copy.
  detail::datum changed_struct(const detail::node& type) {
    detail::datum copy = *type.json;
    for (detail::datum& component : entry_of(copy, "members").items) set_entry(component, "value", replacement_);
    const std::string name = type.name + " on trial";
    set_entry(entry_of(document_, "types"), name, std::move(copy));
    detail::datum reference;
    reference.add("type", detail::datum::of(name));
    return reference;
  }

  detail::datum document_;
  detail::datum replacement_;
  bool is_for_vectors_;
};

bool holds_singles(const float_member& member) { return member.number->is_single || member.number->bits == 32; }

detail::datum description_of(const char* kind, const float_member& member) {
  detail::datum description;
  description.add("kind", detail::datum::of(std::string(kind)));
  description.add("single", detail::datum::of(holds_singles(member)));
  return description;
}

std::string decimal_text(double value) { return detail::number_text(value, std::chars_format::fixed); }

/// A hundredth, or a finer power of ten where that would leave the values fewer than a thousand steps.
double usual_step(const float_member& member) {
  double divisor = 100;
  while (divisor < 1e6 && (member.greatest - member.least) * divisor < 1000) divisor *= 10;
  return 1 / divisor;
}

}  // namespace

std::optional<option_trial> quantize_trial(const detail::schema& source, const float_member& member) {
  // Adding zero turns -0 into 0.
  const double lo = std::floor(member.least) + 0.0;
  const double hi = std::ceil(member.greatest) + 0.0;
  constexpr double furthest_end = 1 << 24;
  if (!member.is_finite || member.least >= member.greatest || std::max(-lo, hi) > furthest_end) return std::nullopt;

  const auto suits = [&](double step) {
    const detail::grid points = detail::grid::by_step(lo, hi, step);
    return holds_singles(member) ? points.suits<float>() : points.suits<double>();
  };
  const std::optional<double> exact = member.exact_step();
  const bool is_exact = exact && suits(*exact);
  double step = is_exact ? *exact : usual_step(member);
  // Far from zero, a float cannot tell fine steps apart.
  while (step < 1 && !suits(step)) step = 1 / std::round(0.1 / step);

  const detail::grid points = detail::grid::by_step(lo, hi, step);
  detail::datum number = description_of("quantize", member);
  number.add("lo", detail::datum::of(lo));
  number.add("hi", detail::datum::of(hi));
  number.add("steps_below", detail::datum::of(points.below));
  number.add("steps_above", detail::datum::of(points.above));
  auto changed = schema_editor(source, std::move(number), false).apply_to(member);
  if (changed == nullptr) return std::nullopt;

  const auto rough_text = [](double value) { return detail::number_text(value, std::chars_format::general, 6); };
  return option_trial{&member, "is from " + rough_text(member.least) + " to " + rough_text(member.greatest),
                      "quantize(" + decimal_text(lo) + ", " + decimal_text(hi) + ", " + decimal_text(step) + ')',
                      is_exact ? "has a step for each value seen" : "moves it by at most " + decimal_text(step / 2),
                      std::move(changed)};
}

std::optional<option_trial> quaternion_trial(const detail::schema& source, const float_member& member) {
  if (!member.is_rotation || member.least > member.greatest) return std::nullopt;
  detail::datum vector = description_of("quaternion", member);
  vector.add("bits", detail::datum::of(10U));
  auto changed = schema_editor(source, std::move(vector), true).apply_to(member);
  if (changed == nullptr) return std::nullopt;
  // docs/options.md has the error for each number of bits.
  return option_trial{&member, "always has unit length", "quaternion(10)", "turns it by at most 0.28 degrees",
                      std::move(changed)};
}

}  // namespace bitflect::tool
