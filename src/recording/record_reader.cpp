// Takes the records of a recording from a stream.
#include <bitflect/core/hide_macros.inc>

#include "record_reader.hpp"

#include <istream>
#include <utility>

#include <bitflect/core/bits.hpp>

namespace bitflect::detail {

std::uint64_t record_reader::record_size(std::string_view bytes) {
  return size_bytes + (bytes.size() < size_bytes ? 0 : load<size_bytes>(std::as_bytes(std::span(bytes)).data()));
}

/// Memory grows only with what has arrived, as `size` may be a lie.
std::string_view record_reader::peek(std::uint64_t size) {
  constexpr std::uint64_t most_at_once = 1 << 16;
  while (held().size() < size && *in_) {
    buffer_.erase(0, std::exchange(used_, 0));
    const std::size_t before = buffer_.size();
    buffer_.resize(before + narrow<std::size_t>(lesser(size - before, most_at_once)));
    in_->read(&buffer_[before], static_cast<std::streamsize>(buffer_.size() - before));
    buffer_.resize(before + static_cast<std::size_t>(in_->gcount()));
  }
  return held().substr(0, narrow<std::size_t>(lesser<std::uint64_t>(size, buffer_.size())));
}

std::string_view record_reader::peek_record() {
  const std::uint64_t size = record_size(peek(size_bytes));
  const std::string_view record = peek(size);
  return record.size() == size ? record : std::string_view();
}

void record_reader::drop(std::size_t size) {
  used_ += size;
  position_ += size;
}

std::string_view record_reader::take_head() {
  is_timed_ = peek(head_bytes).back() == timed_recording;
  drop(head_bytes);
  const std::string_view record = peek_record();
  drop(record.size());
  return record;
}

std::optional<timed_packet> record_reader::packet_in(std::string_view record) const {
  const std::span<const std::byte> body = body_of(record);
  if (!is_timed_) return timed_packet{body};
  if (body.size() <= recorded_time_bytes || body[recorded_time_bytes] > std::byte{1}) return std::nullopt;
  return timed_packet{body.subspan(recorded_time_bytes + 1),
                      static_cast<std::int64_t>(load<recorded_time_bytes>(body.data())),
                      body[recorded_time_bytes] != std::byte{0}};
}

bool record_reader::is_unreadable() const { return in_->bad(); }

}  // namespace bitflect::detail

#include <bitflect/core/restore_macros.inc>
