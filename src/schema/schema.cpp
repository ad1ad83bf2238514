// Loads a whole schema: its nodes, and then its members' defaults.
#include <bitflect/core/hide_macros.inc>

#include "schema.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "loader.hpp"
#include "writer.hpp"

namespace bitflect::detail {
namespace {

/// A default that is given by its parts needs the defaults of those parts, which a type describes earlier.
void sort_defaults(std::vector<pending_default>& defaults) {
  const auto given = [](const pending_default& next) -> const datum& { return *next.from.find("default"); };
  if (std::ranges::any_of(defaults, [&](const auto& next) { return given(next).type == datum::form::described; }))
    std::ranges::sort(defaults, {}, [&](const auto& next) { return given(next).bits; });
}

void take_default(const schema& source, const json_fields& from, member_node& to) {
  if (to.value == nullptr) {
    to.default_value = datum::of(from.flag("default"));
    return;
  }
  auto& given = const_cast<datum&>(*from.find("default"));
  const std::string cause = load_default(source, to, given);
  if (given.type == datum::form::described)  // Only compiled code can read it.
    std::erase_if(const_cast<std::vector<datum>&>(from.object().items),
                  [](const datum& item) { return item.key == "default"; });
  else
    from.require(cause.empty(), "default", cause);
}

}  // namespace

std::shared_ptr<const schema> load_schema(description source, std::string& problem) {
  loaded_nodes loaded = load_nodes(std::move(source), &load_rows, problem);
  for (node& type : loaded.source->nodes)
    if (problem.empty() && type.ends_at_first_row())
      type.terminator_code = {code_of_terminator(*loaded.source, type, false),
                              code_of_terminator(*loaded.source, type, true)};
  if (problem.empty()) load_delta_forms(*loaded.source, problem);
  sort_defaults(loaded.defaults);
  for (const pending_default& next : loaded.defaults)
    if (problem.empty()) take_default(*loaded.source, next.from, *next.member);
  return problem.empty() ? loaded.source : nullptr;
}

std::shared_ptr<const schema> compile_schema(description source) {
  std::string problem;
  if (auto sound = load_schema(std::move(source), problem)) return sound;
  return empty_schema(problem);
}

std::string json_of(const schema& source) { return to_json(source.document) + '\n'; }

const node* find_opaque(const schema& source) {
  const auto found = std::ranges::find_if(
      source.nodes, [](const node& next) { return next.type == kind::opaque && next.element_form == nullptr; });
  return found != source.nodes.end() ? &*found : nullptr;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
