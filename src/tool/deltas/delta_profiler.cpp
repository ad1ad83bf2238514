// Profiles the deltas between the whole messages of a recording.
#include "delta_profiler.hpp"

#include <algorithm>
#include <utility>

#include "inspect/report_text.hpp"
#include "model_schema.hpp"
#include "plain_delta.hpp"
#include "schema/codec.hpp"

namespace bitflect::tool {
namespace {

/// Returns the row.
delta_profile::row add_rows(const member_bits& member, const std::string& path, std::size_t depth,
                            delta_profile& profile) {
  const double scale = static_cast<double>(std::max<std::uint64_t>(profile.pairs, 1));
  const std::size_t index = profile.rows.size();
  delta_profile::row own{path, depth, member.plain / scale, member.modelled / scale};
  profile.rows.emplace_back();
  for (const member_bits& inner : member.members) {
    const delta_profile::row part = add_rows(inner, path + '.' + inner.name, depth + 1, profile);
    own.plain += part.plain;
    own.modelled += part.modelled;
  }
  profile.rows[index] = own;
  if (depth != 0 && own.plain == 0 && own.modelled == 0) profile.rows.resize(index);
  return own;
}

}  // namespace

delta_profiler::delta_profiler(std::shared_ptr<const detail::record_layout> layout,
                               std::shared_ptr<const detail::coding_model> model, std::size_t back)
    : layout_(std::move(layout)),
      model_(std::move(model)),
      back_(back),
      members_(member_tree(layout_->source->messages.at(0))),
      modelled_(*layout_) {}

void delta_profiler::add(std::span<const std::byte> packet) {
  snapshot& next = recent_.emplace_front(snapshot{encoding_of(packet), {}});
  detail::decode_packet(*layout_->source, packet, next.value);
  if (recent_.size() <= back_) return;
  ++pairs_;
  count_plain_delta(*layout_->source, recent_.back().value, next.value, members_);
  if (model_ != nullptr) count_modelled(recent_.back().encoding, next.encoding);
  recent_.pop_back();
}

/// What a packet has besides its symbols, such as the padding of its last byte, counts as the message's own.
void delta_profiler::count_modelled(const detail::encoded_value& baseline, const detail::encoded_value& value) {
  detail::model_call call(*model_);
  call.baseline() = baseline;
  call.value() = value;
  const std::span<const std::byte> packet = call.encode(true, detail::baseline_check::absent, {});
  const bool is_whole = packet[0] == static_cast<std::byte>(detail::packet_form::whole);
  members_.modelled +=
      8 * static_cast<double>(packet.size()) - (is_whole ? 0 : modelled_.count_message(*model_, baseline, value));
}

delta_profile delta_profiler::report() const {
  member_bits members = members_;
  modelled_.add_to(members);
  delta_profile profile{pairs_, back_, model_ != nullptr, {}};
  add_rows(members, members.name, 0, profile);
  return profile;
}

std::string delta_profile::title() const {
  return "As " + detail::counted(pairs, "delta") + ", against the snapshot " + std::to_string(back) + " back";
}

std::string delta_profile::text(style look) const {
  std::vector<detail::text_table::column> columns{{"member", false, detail::ink::cyan},
                                                  {"bits in a plain delta", true}};
  if (has_model) columns.push_back({"bits under the model", true, detail::ink::green});
  detail::text_table table(columns);
  for (const row& next : rows) {
    std::vector<std::string> cells{next.path, detail::fixed_text(next.plain, 1), detail::fixed_text(next.modelled, 1)};
    cells.resize(columns.size());
    table.add(std::move(cells));
  }
  return '\n' + detail::painted(title(), detail::ink::bold, look) + "\n\n" + table.text(look);
}

}  // namespace bitflect::tool
