// What changed in the form of a delta.
#include <bitflect/core/hide_macros.inc>

#include "diff_forms.hpp"

#include <utility>
#include <vector>

namespace bitflect::detail {
namespace {

const char* travel_text(const delta_form& form) {
  if (form.always_travels) return "whole in every delta";
  if (form.has_user_code) return "whole, through code of yours";
  if (form.change == change_kind::whole) return "whole";
  if (form.change == change_kind::flip) return "as a flip";
  return form.change == change_kind::move ? "as a move" : "part by part";
}

}  // namespace

std::string form_change(const delta_form& old, const delta_form& now) {
  const std::string before = travel_text(old);
  if (before != travel_text(now)) return "a change travelled " + before + ", and now travels " + travel_text(now);
  if (old.starts_afresh != now.starts_afresh) return "only one version holds a recursive type";
  std::vector parts{std::pair{old.key, now.key}, std::pair{old.value, now.value}};
  for (std::size_t i = 0; i < lesser(old.alternatives.size(), now.alternatives.size()); ++i)
    parts.emplace_back(old.alternatives[i], now.alternatives[i]);
  for (const auto& [first, second] : parts) {
    if (first == nullptr || second == nullptr) continue;
    if (std::string change = form_change(*first, *second); !change.empty()) return change;
  }
  return "";
}

std::string form_change(const member_node& old, const member_node& now) {
  if (old.is_retired != now.is_retired) return now.is_retired ? "it was retired" : "it is no longer retired";
  if (old.delta.is_unknown != now.delta.is_unknown || old.delta.is_assumed != now.delta.is_assumed)
    return "only in one version can the reader tell whether the baseline has it";
  return old.value != nullptr && now.value != nullptr ? form_change(*old.delta.value, *now.delta.value) : "";
}

std::string form_change(const struct_form& old, const struct_form& now) {
  return old.hook_may_write != now.hook_may_write ? "only one version has a hook that may change it" : "";
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
