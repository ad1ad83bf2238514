// Reads a recording in a program, and decides whether that program's type can read its packets.
#include <bitflect/core/hide_macros.inc>

#include <algorithm>
#include <istream>
#include <string>
#include <string_view>

#include "../inspect/diff.hpp"
#include "../schema/compact/compact.hpp"
#include "../schema/json_fields.hpp"
#include "record_reader.hpp"

namespace bitflect::detail {
namespace {

std::size_t count_retired(const schema& source) {
  std::size_t count = 0;
  for (const node& type : source.nodes)
    count += static_cast<std::size_t>(std::ranges::count_if(type.members, &member_node::is_retired));
  return count;
}

/// A file that does not describe its deltas is of version 0.2 or earlier, and has the `former_hash` if there is one.
const datum& hash_in_file(const schema& own, bool describes_deltas) {
  const datum* const former = own.document.find("former_hash");
  return former != nullptr && !describes_deltas ? *former : child(own.document, "hash");
}

}  // namespace

replay_file::replay_file(std::istream& in, const schema& own) : records_(std::make_shared<record_reader>(in)) {
  if (!in) {
    problem = "the file cannot be read";
    return;
  }
  if (const auto bad = check_recording_start(records_->peek(record_reader::head_bytes))) {
    problem = bad->cause;
    return;
  }
  const std::string_view record = records_->take_head();
  if (record.empty())
    problem = "the file ends inside its schema";
  else if (records_->is_timed())
    check_timed_schema(record_reader::body_of(record), own);
  else
    check_untimed_schema(record.substr(record_reader::size_bytes), own);
}

bool replay_file::next() {
  packet = {};
  if (!problem.empty() || (records_->peek(1).empty() && !records_->is_unreadable())) return false;
  ++packets_;
  const auto fail = [this](const std::string& cause) {
    problem = "packet " + std::to_string(packets_) + ": " + cause;
    return false;
  };
  const std::string_view record = records_->peek_record();
  if (record.empty()) return fail(records_->is_unreadable() ? "the file cannot be read" : "the file ends inside it");
  records_->drop(record.size());
  const auto found = records_->packet_in(record);
  if (!found) return fail("its record is damaged");
  if (found->is_delta && !schema_change_.empty())
    return fail("it is a delta, which only the schema that wrote it can read; " + schema_change_);
  packet = *found;
  return true;
}

/// Its schema is JSON as `json_of` wrote it, of which only the hash is needed.
void replay_file::check_untimed_schema(std::string_view json, const schema& own) {
  const datum& hash = hash_in_file(own, json.find("\"delta\": {") != std::string_view::npos);
  if (json.find("\"hash\": " + to_json(hash)) == std::string_view::npos)
    problem = printable("it was recorded with another schema than that of " + own.title() +
                        ", and a recording without times needs the same one");
}

void replay_file::check_timed_schema(std::span<const std::byte> record, const schema& own) {
  const auto stored = load_schema_message(record, problem);
  if (stored == nullptr) {
    problem = "its schema: " + problem;
    return;
  }
  const bool has_same_hash = child(stored->document, "hash") == hash_in_file(own, !stored->forms.empty());
  if (has_same_hash && stored->delta == nullptr) {
    // A delta needs the baseline's value of each member, and such a file tells no more of its form.
    if (count_retired(*stored) != count_retired(own))
      schema_change_ = printable(own.name + " has retired other members");
    return;
  }
  if (has_same_hash && child(stored->document, "delta_hash") == child(own.document, "delta_hash")) return;
  const schema_diff change = diff_schemas(*stored, own, diff_direction::old_to_new);
  // A new name for the type itself, which comes first, is no reason.
  const std::size_t first = change.result != schema_diff::verdict::breaking && stored->name != own.name ? 1 : 0;
  schema_change_ =
      change.reasons.empty() ? "its hash differs" : change.reasons[lesser(first, change.reasons.size() - 1)];
  if (has_same_hash) return;
  if (change.result == schema_diff::verdict::breaking || (change.renames_members && stored->name != own.name))
    problem = printable("it was recorded as " + stored->title() + ", which " + own.title() + " cannot read; ") +
              schema_change_;
}

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
