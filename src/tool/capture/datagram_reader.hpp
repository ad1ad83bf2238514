// Picks the UDP datagrams of a capture by port, direction and frame.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "capture_file.hpp"
#include "tool/commands.hpp"
#include "tool/datagrams.hpp"

namespace bitflect::tool {

class datagram_reader {
 public:
  datagram_reader(std::istream& in, const request& asked) : asked_(&asked), file_(in) {}

  /// Goes to the next datagram of the port and the direction, which need not be whole. If nothing has matched by the
  /// end, it throws with the busiest ports.
  bool next();
  /// Goes to the next frame, whatever it holds. False once that of `--frame` is behind. It throws unless that one has a
  /// whole datagram of the port and the direction.
  bool next_up_to_chosen();

  [[nodiscard]] const datagram& current() const { return current_; }
  [[nodiscard]] const capture_file& file() const { return file_; }
  /// It is equal for datagrams with the same sender and receiver.
  [[nodiscard]] std::string link() const;
  /// How many frames had a link header that is not read.
  [[nodiscard]] std::uint64_t foreign_frames() const { return foreign_frames_; }

 private:
  bool next_frame();
  bool is_wanted();
  [[noreturn]] void refuse_for_no_match() const;
  [[nodiscard]] std::string foreign_cause() const;
  [[nodiscard]] std::string busiest_ports() const;

  const request* asked_;
  capture_file file_;
  datagram current_;
  std::map<std::uint16_t, std::uint64_t> port_counts_;
  std::optional<std::vector<std::uint16_t>> common_ports_;  // Where none is given: those that every datagram has had.
  std::uint64_t matches_ = 0;
  std::uint64_t foreign_frames_ = 0;
  std::uint32_t foreign_type_ = 0;
};

}  // namespace bitflect::tool
