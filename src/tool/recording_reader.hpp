// Reads a file of recorded packets, one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>

#include <bitflect/inspect/runtime.hpp>

namespace bitflect::tool {

/// Throws `std::runtime_error` for a bad file.
class recording_reader {
 public:
  /// With `may_be_cut`, a last packet that is not whole ends the file.
  recording_reader(std::istream& in, bool may_be_cut);

  /// False at the end.
  bool next();

  [[nodiscard]] const std::shared_ptr<const detail::schema>& schema() const { return schema_; }
  [[nodiscard]] std::span<const std::byte> packet() const { return std::as_bytes(std::span(record_)); }
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  bool take(std::uint64_t size);
  bool take_record();

  std::istream* in_;
  bool may_be_cut_;
  std::shared_ptr<const detail::schema> schema_;
  std::string record_;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t packets_ = 0;
};

}  // namespace bitflect::tool
