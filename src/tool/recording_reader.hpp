// Reads a file of recorded packets, one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <bitflect/schema/runtime.hpp>

#include "deltas/recent_baselines.hpp"
#include "packet_source.hpp"
#include "recording/record_reader.hpp"

namespace bitflect::tool {

/// Throws `std::runtime_error` for a bad file.
class recording_reader final : public packet_source {
 public:
  /// Recordings of one schema may follow one another. With `may_be_cut`, each may end inside a packet.
  recording_reader(std::istream& in, bool may_be_cut);

  /// For a delta it gives the whole message. It passes over one that it cannot read, or whose baseline it cannot find.
  bool next() override;

  [[nodiscard]] const std::shared_ptr<const detail::schema>& schema() const { return schema_; }
  [[nodiscard]] std::span<const std::byte> packet() const override { return packet_.bytes; }
  [[nodiscard]] std::optional<double> time() const override {
    return records_.is_timed() ? std::optional(static_cast<double>(packet_.nanoseconds) / 1e9) : std::nullopt;
  }
  [[nodiscard]] std::string place() const override { return "packet " + std::to_string(packets_); }
  [[nodiscard]] std::uint64_t bytes_read() const override { return records_.position(); }
  [[nodiscard]] std::string left_out() const override;
  /// A file of version 0.2 does not describe its deltas, which is no fault of theirs.
  [[nodiscard]] std::uint64_t unreadable() const override;

 private:
  [[nodiscard]] bool is_good(std::string_view record) const;
  void expect_readable() const;
  /// Returns null if the file ends inside it.
  std::shared_ptr<const detail::schema> take_head();
  /// Where another recording starts inside the next record, or `npos`.
  std::size_t find_head();
  void take_appended_head();
  /// Replaces a delta with the whole message that it gives, and keeps that as a baseline. False if it cannot.
  bool make_whole();
  bool apply_delta();

  detail::record_reader records_;
  bool may_be_cut_;
  std::shared_ptr<const detail::schema> schema_;
  detail::timed_packet packet_;
  std::uint64_t held_head_ = 0;  // Where a packet has held the start of a recording.
  std::uint64_t packets_ = 0;
  bool has_same_deltas_ = true;  // The recording that is being read has the `delta_hash` of the first.
  recent_baselines baselines_;
  std::uint64_t deltas_ = 0;
  std::uint64_t delta_bytes_ = 0;
  std::uint64_t unchecked_deltas_ = 0;
  std::uint64_t unread_deltas_ = 0;
  std::string unread_cause_;  // Of the first.
};

}  // namespace bitflect::tool
