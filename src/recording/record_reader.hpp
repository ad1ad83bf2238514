// Takes the records of a recording from a stream, for `replay_reader` and for the tool.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "recording.hpp"

namespace bitflect::detail {

/// It reads no more than it is asked for, so a stream may go on after the recording or still be growing. A view that it
/// gives lasts until the next call that looks further ahead.
class record_reader {
 public:
  static constexpr std::size_t head_bytes = recording_magic.size() + 1;  // With the version.
  static constexpr std::size_t size_bytes = 4;

  explicit record_reader(std::istream& in) : in_(&in) {}

  /// The bytes of the record that starts `bytes`, counting those of its size, which may itself be cut off.
  static std::uint64_t record_size(std::string_view bytes);
  static std::span<const std::byte> body_of(std::string_view record) {
    return std::as_bytes(std::span(record.substr(size_bytes)));
  }

  /// The next `size` bytes, or all that are left.
  std::string_view peek(std::uint64_t size);
  /// The next record, with its size. It is empty if the stream ends inside it.
  std::string_view peek_record();
  void drop(std::size_t size);
  /// Takes a head that has passed `check_recording_start`, and gives the schema's record as `peek_record` does.
  std::string_view take_head();

  /// Gives nothing for a damaged record.
  [[nodiscard]] std::optional<timed_packet> packet_in(std::string_view record) const;
  /// What has been looked at and not dropped.
  [[nodiscard]] std::string_view held() const { return std::string_view(buffer_).substr(used_); }
  [[nodiscard]] bool is_timed() const { return is_timed_; }
  [[nodiscard]] bool is_unreadable() const;
  [[nodiscard]] std::uint64_t position() const { return position_; }

 private:
  std::istream* in_;
  std::string buffer_;
  std::size_t used_ = 0;  // Of the buffer.
  std::uint64_t position_ = 0;
  bool is_timed_ = false;
};

}  // namespace bitflect::detail
