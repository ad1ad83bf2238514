// Reads a file of recorded packets, one at a time.
#include "recording_reader.hpp"

#include <algorithm>
#include <istream>
#include <utility>

#include "bad_input.hpp"
#include "inspect/diff.hpp"
#include "inspect/recording.hpp"
#include "inspect/report_text.hpp"
#include "json_reader.hpp"
#include "schema/codec.hpp"
#include "schema/formatting.hpp"
#include "schema/json_fields.hpp"

namespace bitflect::tool {
namespace {

constexpr std::string_view magic = detail::recording_magic;
constexpr std::size_t head_bytes = magic.size() + 1;  // With the version.
constexpr std::size_t size_bytes = 4;

std::string byte_place(std::uint64_t offset) { return "byte " + std::to_string(offset); }

/// The bytes of a record, counting the four of its size, which may itself be cut off.
std::uint64_t record_size(std::string_view bytes) {
  return size_bytes +
         (bytes.size() < size_bytes ? 0 : detail::load<size_bytes>(std::as_bytes(std::span(bytes)).data()));
}

}  // namespace

recording_reader::recording_reader(std::istream& in, bool may_be_cut) : in_(&in), may_be_cut_(may_be_cut) {
  if (const auto bad = detail::check_recording_start(peek(head_bytes)))
    throw bad_input(byte_place(bad->byte), bad->cause);
  schema_ = take_head();
  if (schema_ == nullptr) throw bad_input(byte_place(head_bytes), "the file ends inside its schema");
}

bool recording_reader::next() {
  while (!peek(1).empty()) {
    const std::size_t head = find_head();
    if (head == 0) {
      take_appended_head();
      continue;
    }
    if (const std::string_view record = peek_record(); head == std::string::npos && !record.empty()) {
      const auto packet = packet_in(record);
      ++packets_;
      if (!packet)
        throw bad_input(byte_place(bytes_read_), "the record of packet " + std::to_string(packets_) + " is damaged");
      packet_ = *packet;
      drop(record.size());
      if (make_whole()) return true;
      continue;
    }
    if (held_head_ != 0)
      throw bad_input(byte_place(held_head_), "another recording seems to start inside a packet; split the file there");
    if (!may_be_cut_)
      throw bad_input(byte_place(bytes_read_),
                      (head == std::string::npos ? "the file ends" : "another recording starts") +
                          (" inside packet " + std::to_string(packets_ + 1)) +
                          "; --partial takes the packets that are whole");
    drop(std::min(head, buffer_.size() - used_));
  }
  return false;
}

bool recording_reader::make_whole() {
  if (packet_.is_delta) return apply_delta();
  if (is_timed_) baselines_.add({packet_.bytes.begin(), packet_.bytes.end()}, false);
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
  if (!detail::check_recording_start(peek(head_bytes))) return 0;
  const std::uint64_t size = record_size(peek(size_bytes));
  const std::string_view bytes = peek(size + head_bytes + size_bytes);
  for (std::size_t at = bytes.find(magic); at < size && at != std::string::npos; at = bytes.find(magic, at + 1)) {
    if (detail::check_recording_start(bytes.substr(at))) continue;
    const std::string_view schema = bytes.substr(at + head_bytes);
    if (bytes[at + magic.size()] == detail::untimed_recording && schema.size() > size_bytes &&
        schema[size_bytes] != '{')
      continue;
    // A good packet may carry a whole recording as its data.
    if (size > bytes.size() || at + head_bytes + record_size(schema) > size || !is_good(peek_record())) return at;
    held_head_ = bytes_read_ + at;
    break;
  }
  return std::string::npos;
}

void recording_reader::take_appended_head() {
  const std::string place = byte_place(bytes_read_);
  const auto other = in_file(place, [this] { return take_head(); });
  if (other == nullptr) {
    if (!may_be_cut_ || std::string_view(buffer_).find(magic, used_) != std::string::npos)
      throw bad_input(place, "the recording that starts here ends inside its schema");
    drop(buffer_.size() - used_);
  } else if (diff_schemas(*schema_, *other).result != detail::schema_diff::verdict::identical) {
    throw bad_input(place,
                    "a second recording starts here, with another schema; split the file, and profile each part");
  } else {
    has_same_deltas_ = child(schema_->document, "delta_hash") == child(other->document, "delta_hash");
  }
  baselines_ = {};
}

std::optional<detail::timed_packet> recording_reader::packet_in(std::string_view record) const {
  const auto body = std::as_bytes(std::span(record.substr(size_bytes)));
  return is_timed_ ? detail::split_timed_record(body) : detail::timed_packet{body};
}

bool recording_reader::is_good(std::string_view record) const {
  const auto packet = packet_in(record);
  detail::datum value;
  return packet && (packet->is_delta || !decode_packet(*schema_, packet->bytes, value, detail::keeping::nothing));
}

std::shared_ptr<const detail::schema> recording_reader::take_head() {
  is_timed_ = peek(head_bytes).back() == detail::timed_recording;
  drop(head_bytes);
  const std::string_view record = peek_record();
  if (record.empty()) return nullptr;
  drop(record.size());
  if (!is_timed_) return in_file("its schema", [&] { return read_schema(record.substr(size_bytes)); });
  std::string problem;
  auto found = detail::load_recorded_schema(std::as_bytes(std::span(record.substr(size_bytes))), problem);
  if (found == nullptr) throw bad_input("its schema", problem);
  return found;
}

std::string_view recording_reader::peek_record() {
  const std::uint64_t size = record_size(peek(size_bytes));
  const std::string_view record = peek(size);
  return record.size() == size ? record : std::string_view();
}

void recording_reader::drop(std::size_t size) {
  used_ += size;
  bytes_read_ += size;
}

/// Memory grows only with what has arrived, as `size` may be a lie.
std::string_view recording_reader::peek(std::uint64_t size) {
  constexpr std::size_t most_at_once = 1 << 16;
  while (buffer_.size() - used_ < size && *in_) {
    buffer_.erase(0, std::exchange(used_, 0));
    const std::size_t held = buffer_.size();
    buffer_.resize(held + most_at_once);
    in_->read(&buffer_[held], most_at_once);
    buffer_.resize(held + static_cast<std::size_t>(in_->gcount()));
    if (in_->bad()) throw bad_input(byte_place(bytes_read_ + buffer_.size()), "it cannot be read");
  }
  return std::string_view(buffer_).substr(used_,
                                          static_cast<std::size_t>(std::min<std::uint64_t>(size, buffer_.size())));
}

}  // namespace bitflect::tool
