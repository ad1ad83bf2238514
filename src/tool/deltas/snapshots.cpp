// Takes the packets of a recording as the snapshots of a match: to train a model, or to profile their deltas.
#include "snapshots.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <utility>

#include "inspect/report_text.hpp"
#include "model/coding.hpp"
#include "plain_delta.hpp"
#include "schema/codec.hpp"
#include "schema/json_fields.hpp"

namespace bitflect::tool {
namespace {

std::optional<std::uint64_t> find_hash(const detail::schema& source) {
  const std::string& digits = child(source.document, "hash").text;
  std::uint64_t hash = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16).ec != std::errc()) return std::nullopt;
  return hash;
}

std::uint64_t hash_in(const detail::schema& source) {
  const std::optional<std::uint64_t> hash = find_hash(source);
  if (!hash) throw std::runtime_error("its schema has no hash");
  return *hash;
}

std::string why_no_deltas(const detail::schema& source) {
  if (source.is_set || source.messages.size() != 1)
    return "it holds the packets of a message set; record whole snapshots of one type";
  if (source.format != &detail::native_format)
    return "it holds " + source.title() + ", and deltas exist only in the native dialect";
  for (const detail::node& type : source.nodes)
    if (type.has_rows || (type.type >= detail::kind::ending && type.type <= detail::kind::forms))
      return "its type has options of wire.hpp, which a delta cannot follow";
  return "";
}

detail::encoded_value encoding_of(std::span<const std::byte> packet) {
  detail::encoded_value value;
  value.assign(packet, std::uint64_t{8} * packet.size());
  return value;
}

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

std::shared_ptr<const detail::record_layout> snapshot_layout(std::shared_ptr<const detail::schema> source) {
  if (const std::string cause = why_no_deltas(*source); !cause.empty()) throw std::runtime_error(cause);
  const std::uint64_t hash = hash_in(*source);
  return detail::lay_out_records(std::move(source), hash);
}

std::shared_ptr<const detail::record_layout> find_snapshot_layout(std::shared_ptr<const detail::schema> source) {
  const bool is_world = why_no_deltas(*source).empty() && source->messages[0].value->type == detail::kind::structure &&
                        find_hash(*source);
  return is_world ? snapshot_layout(std::move(source)) : nullptr;
}

std::string snapshot_mark(const detail::coding_model& model) {
  return {static_cast<char>(model.hash & 0xffU), static_cast<char>(model.hash >> 8U & 0xffU)};
}

std::shared_ptr<const detail::coding_model> read_model(std::shared_ptr<const detail::record_layout> layout,
                                                       std::span<const std::byte> file) {
  detail::report failure;
  auto model = detail::load_model(std::move(layout), file, failure);
  if (model == nullptr) throw std::runtime_error(failure.finish(nullptr).error().message());
  return model;
}

snapshot_trainer::snapshot_trainer(std::shared_ptr<const detail::record_layout> layout, std::size_t most_back)
    : layout_(std::move(layout)), examples_(detail::start_training(layout_)), most_back_(most_back) {}

void snapshot_trainer::start(const std::shared_ptr<const detail::schema>& source) {
  if (hash_in(*source) != layout_->schema_hash)
    throw std::runtime_error("its schema is not that of the first recording");
  recent_.clear();
}

void snapshot_trainer::add(std::span<const std::byte> packet) {
  if (detail::datum unused; detail::decode_packet(*layout_->source, packet, unused, detail::keeping::nothing)) {
    ++bad_packets;
    return;
  }
  detail::encoded_value value = encoding_of(packet);
  if (!recent_.empty())
    detail::add_example(*examples_, &recent_[static_cast<std::size_t>(pairs++ % recent_.size())], value);
  recent_.push_front(std::move(value));
  if (recent_.size() > most_back_) recent_.pop_back();
}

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
  const std::span<const std::byte> packet = call.encode(true, false, {});
  const bool is_whole = packet[0] == static_cast<std::byte>(detail::packet_form::whole);
  members_.modelled += 8 * static_cast<double>(packet.size()) -
                       (is_whole ? 0 : modelled_.count({model_.get(), 0, &baseline, {}}, value));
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
