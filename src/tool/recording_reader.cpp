// Reads a file of recorded packets, one at a time.
#include "recording_reader.hpp"

#include <algorithm>
#include <istream>
#include <utility>

#include "bad_input.hpp"
#include "inspect/diff.hpp"
#include "inspect/report_text.hpp"
#include "json_reader.hpp"
#include "schema/codec.hpp"
#include "schema/compact/compact.hpp"
#include "schema/formatting.hpp"
#include "schema/json_fields.hpp"

namespace bitflect::tool {
namespace {

using detail::record_reader;

constexpr std::string_view magic = detail::recording_magic;
constexpr std::size_t head_bytes = record_reader::head_bytes;
constexpr std::size_t size_bytes = record_reader::size_bytes;

std::string byte_place(std::uint64_t offset) { return "byte " + std::to_string(offset); }

}  // namespace

recording_reader::recording_reader(std::istream& in, bool may_be_cut) : records_(in), may_be_cut_(may_be_cut) {
  const std::string_view start = records_.peek(head_bytes);
  expect_readable();
  if (const auto bad = detail::check_recording_start(start)) throw bad_input(byte_place(bad->byte), bad->cause);
  schema_ = take_head();
  if (schema_ == nullptr) throw bad_input(byte_place(head_bytes), "the file ends inside its schema");
}

bool recording_reader::next() {
  while (!records_.peek(1).empty()) {
    const std::size_t head = find_head();
    if (head == 0) {
      take_appended_head();
      continue;
    }
    if (const std::string_view record = records_.peek_record(); head == std::string::npos && !record.empty()) {
      const auto packet = records_.packet_in(record);
      ++packets_;
      if (!packet)
        throw bad_input(byte_place(records_.position()),
                        "the record of packet " + std::to_string(packets_) + " is damaged");
      packet_ = *packet;
      records_.drop(record.size());
      if (make_whole()) return true;
      continue;
    }
    expect_readable();
    if (held_head_ != 0)
      throw bad_input(byte_place(held_head_), "another recording seems to start inside a packet; split the file there");
    if (!may_be_cut_)
      throw bad_input(byte_place(records_.position()),
                      (head == std::string::npos ? "the file ends" : "another recording starts") +
                          (" inside packet " + std::to_string(packets_ + 1)) +
                          "; --partial takes the packets that are whole");
    records_.drop(std::min(head, records_.held().size()));
  }
  expect_readable();
  return false;
}

bool recording_reader::make_whole() {
  if (packet_.is_delta) return apply_delta();
  if (records_.is_timed()) baselines_.add({packet_.bytes.begin(), packet_.bytes.end()}, false);
  return true;
}

bool recording_reader::apply_delta() {
  const auto leave_out = [this](const std::string& cause) {
    if (unread_deltas_++ == 0) unread_cause_ = place() + ": " + cause;
    return false;
  };
  if (schema_->delta == nullptr || !has_same_deltas_) return leave_out("the file does not describe its deltas");
  detail::datum value;
  const recent_baselines::match found = baselines_.find(*schema_, packet_.bytes, value);
  if (found == recent_baselines::match::none) return leave_out("no recent packet is its baseline");
  if (const detail::failure problem = decode_delta_packet(*schema_, packet_.bytes, value))
    return leave_out(problem.message());
  const detail::message_node& message = schema_->messages[0];
  detail::packed_value whole;
  if (const detail::failure problem =
          pack_value(*schema_, *message.value, value, whole, detail::origin::reader, message.packed))
    return leave_out(problem.text());
  ++deltas_;
  if (found == recent_baselines::match::assumed) ++unchecked_deltas_;
  delta_bytes_ += packet_.bytes.size();
  packet_.bytes = baselines_.add(std::move(whole.bytes), true);
  return true;
}

std::string recording_reader::left_out() const {
  std::string text;
  if (deltas_ != 0)
    text = "Counted as whole messages: " + detail::counted(deltas_, "delta") + " of " +
           detail::counted(delta_bytes_, "byte") + " in all.";
  if (unchecked_deltas_ != 0)
    text += " For " + std::to_string(unchecked_deltas_) +
            " of them the baseline cannot be checked without your conversions, and is taken to be the packet before.";
  if (unread_deltas_ != 0)
    detail::append_item(
        text, "Left out: " + detail::counted(unread_deltas_, "delta") + ". The first is " + unread_cause_ + '.', " ");
  return text;
}

std::uint64_t recording_reader::unreadable() const { return schema_->delta != nullptr ? unread_deltas_ : 0; }

std::size_t recording_reader::find_head() {
  if (!detail::check_recording_start(records_.peek(head_bytes))) return 0;
  const std::uint64_t size = record_reader::record_size(records_.peek(size_bytes));
  const std::string_view bytes = records_.peek(size + head_bytes + size_bytes);
  for (std::size_t at = bytes.find(magic); at < size && at != std::string::npos; at = bytes.find(magic, at + 1)) {
    if (detail::check_recording_start(bytes.substr(at))) continue;
    const std::string_view schema = bytes.substr(at + head_bytes);
    if (bytes[at + magic.size()] == detail::untimed_recording && schema.size() > size_bytes &&
        schema[size_bytes] != '{')
      continue;
    // A good packet may carry a whole recording as its data.
    if (size > bytes.size() || at + head_bytes + record_reader::record_size(schema) > size ||
        !is_good(records_.peek_record()))
      return at;
    held_head_ = records_.position() + at;
    break;
  }
  return std::string::npos;
}

void recording_reader::take_appended_head() {
  const std::string place = byte_place(records_.position());
  const auto other = in_file(place, [this] { return take_head(); });
  if (other == nullptr) {
    if (!may_be_cut_ || records_.held().find(magic) != std::string::npos)
      throw bad_input(place, "the recording that starts here ends inside its schema");
    records_.drop(records_.held().size());
  } else if (diff_schemas(*schema_, *other).result != detail::schema_diff::verdict::identical) {
    throw bad_input(place,
                    "a second recording starts here, with another schema; split the file, and profile each part");
  } else {
    has_same_deltas_ = child(schema_->document, "delta_hash") == child(other->document, "delta_hash");
  }
  baselines_ = {};
}

bool recording_reader::is_good(std::string_view record) const {
  const auto packet = records_.packet_in(record);
  detail::datum value;
  return packet && (packet->is_delta || !decode_packet(*schema_, packet->bytes, value, detail::keeping::nothing));
}

std::shared_ptr<const detail::schema> recording_reader::take_head() {
  const std::string_view record = records_.take_head();
  expect_readable();
  if (record.empty()) return nullptr;
  if (!records_.is_timed()) return in_file("its schema", [&] { return read_schema(record.substr(size_bytes)); });
  std::string problem;
  auto found = detail::load_schema_message(record_reader::body_of(record), problem);
  if (found == nullptr) throw bad_input("its schema", problem);
  return found;
}

void recording_reader::expect_readable() const {
  if (records_.is_unreadable())
    throw bad_input(byte_place(records_.position() + records_.held().size()), "it cannot be read");
}

}  // namespace bitflect::tool
