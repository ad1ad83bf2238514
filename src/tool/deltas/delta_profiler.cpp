// Profiles the deltas between the whole messages of a recording.
#include "delta_profiler.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include "inspect/report_text.hpp"
#include "model_schema.hpp"
#include "schema/codec.hpp"

namespace bitflect::tool {
namespace {

/// Adds each field of a delta to its member, but not the padding of the last byte.
class plain_bit_counter final : public detail::observer {
 public:
  explicit plain_bit_counter(member_bits& root) : open_{&root} {}

  void enter(const detail::path_step& next) override {
    member_bits* place = open_.back();
    if (next.member != nullptr) {
      // The members of a key have no rows.
      member_bits& inner = place->inner(static_cast<std::size_t>(next.member - next.parent->members.data()));
      if (inner.name == *next.name) place = &inner;
    }
    open_.push_back(place);
  }

  void leave(const detail::datum* /*value*/, bool /*is_default*/) override { open_.pop_back(); }

  void field(std::span<const detail::path_step> /*path*/, detail::role what, std::uint64_t /*first_bit*/,
             std::uint64_t bit_count, const detail::datum& /*value*/) override {
    if (what != detail::role::padding) open_.back()->plain += static_cast<double>(bit_count);
  }

 private:
  std::vector<member_bits*> open_;
};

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
  snapshot& next = recent_.emplace_front(snapshot{encoding_of(*layout_->source, packet), {}});
  if (const detail::failure problem = detail::decode_packet(*layout_->source, packet, next.value))
    throw std::runtime_error("a packet is too large to compare: " + problem.message());
  if (recent_.size() <= back_) return;
  ++pairs_;
  if (layout_->source->delta != nullptr) count_plain(recent_.back().value, next.value);
  if (model_ != nullptr) count_modelled(recent_.back().encoding, next.encoding);
  recent_.pop_back();
}

/// It writes the delta, and reads it to see whose bits are whose.
void delta_profiler::count_plain(detail::datum& baseline, const detail::datum& value) {
  detail::packed_value delta;
  plain_bit_counter counter(members_);
  detail::failure problem = detail::pack_delta(*layout_->source, baseline, value, delta);
  if (!problem) problem = detail::decode_delta_packet(*layout_->source, delta.bytes, baseline, &counter);
  if (problem) throw std::runtime_error("a delta cannot be measured: " + problem.message());
}

/// What a packet has besides its symbols, such as its check and the padding of its last byte, counts as the message's
/// own.
void delta_profiler::count_modelled(const detail::encoded_value& baseline, const detail::encoded_value& value) {
  detail::model_call call(*model_);
  call.baseline() = baseline;
  call.value() = value;
  const std::span<const std::byte> packet = call.encode(true, detail::baseline_check::with_model, {});
  const bool is_whole = packet[0] == static_cast<std::byte>(detail::packet_form::whole);
  members_.modelled +=
      8 * static_cast<double>(packet.size()) - (is_whole ? 0 : modelled_.count_message(*model_, baseline, value));
}

delta_profile delta_profiler::report() const {
  member_bits members = members_;
  modelled_.add_to(members);
  delta_profile profile{pairs_, back_, layout_->source->delta != nullptr, model_ != nullptr, {}};
  add_rows(members, members.name, 0, profile);
  return profile;
}

std::string delta_profile::title() const {
  return "As " + detail::counted(pairs, "delta") + ", against the snapshot " + std::to_string(back) + " back";
}

std::string delta_profile::text(style look) const {
  std::vector<detail::text_table::column> columns{{"member", false, detail::ink::cyan}};
  if (has_plain) columns.push_back({"bits in a plain delta", true});
  if (has_model) columns.push_back({"bits under the model", true, detail::ink::green});
  detail::text_table table(columns);
  for (const row& next : rows) {
    std::vector<std::string> cells{next.path};
    if (has_plain) cells.push_back(detail::fixed_text(next.plain, 1));
    if (has_model) cells.push_back(detail::fixed_text(next.modelled, 1));
    table.add(std::move(cells));
  }
  std::string text = '\n' + detail::painted(title(), detail::ink::bold, look) + '\n';
  if (!has_plain) text += std::string("Plain deltas are left out: ") + detail::lacks_delta_forms + ".\n";
  return has_plain || has_model ? text + '\n' + table.text(look) : text;
}

}  // namespace bitflect::tool
