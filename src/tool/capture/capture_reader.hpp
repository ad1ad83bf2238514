// Reads the UDP payloads of a pcap or pcapng file, one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tool/commands.hpp"
#include "tool/datagrams.hpp"
#include "tool/packet_source.hpp"

struct pcap;

namespace bitflect::tool {

class capture_reader final : public packet_source {
 public:
  /// It takes the file over. `asked` has the port, the direction, the frame and the bytes to skip.
  capture_reader(std::FILE* file, const request& asked);

  /// If nothing has matched by the end, it throws with the busiest ports.
  bool next() override;

  [[nodiscard]] std::span<const std::byte> packet() const override { return current_.payload.subspan(asked_->skip); }
  [[nodiscard]] std::optional<double> time() const override { return time_; }
  [[nodiscard]] std::string place() const override { return "frame " + std::to_string(frame_); }
  [[nodiscard]] std::string link() const override;
  [[nodiscard]] std::uint64_t bytes_read() const override { return bytes_read_; }
  [[nodiscard]] std::string left_out() const override;

  /// As Wireshark numbers it.
  [[nodiscard]] std::uint64_t frame() const { return frame_; }

 private:
  bool next_frame();
  bool is_wanted();
  bool take_chosen_frame();
  [[nodiscard]] std::string busiest_ports() const;

  const request* asked_;
  std::unique_ptr<pcap, void (*)(pcap*)> handle_;
  link_header link_ = link_header::none;
  datagram current_;
  double time_ = 0;
  std::uint64_t frame_ = 0;
  std::uint64_t bytes_read_ = 0;

  std::map<std::uint16_t, std::uint64_t> port_counts_;
  std::optional<std::vector<std::uint16_t>> common_ports_;  // Where none is given: those that every datagram has had.
  std::uint64_t matches_ = 0;
  std::uint64_t cut_short_ = 0;
  std::uint64_t fragmented_ = 0;
  std::uint64_t too_small_ = 0;
  bool ends_early_ = false;
};

}  // namespace bitflect::tool
