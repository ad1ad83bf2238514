// Reads the game's packets from a capture, one at a time: UDP's payloads, or what ENet carries in them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "datagram_reader.hpp"
#include "enet_receiver.hpp"
#include "tool/packet_source.hpp"

namespace bitflect::tool {

class capture_reader final : public packet_source {
 public:
  /// `asked` has the port, the direction, the frame, the transport and the bytes to skip.
  capture_reader(std::istream& in, const request& asked)
      : asked_(&asked), datagrams_(in, asked), receiver_(asked.channel) {}

  /// If nothing has matched by the end, it throws with the busiest ports.
  bool next() override;

  [[nodiscard]] std::span<const std::byte> packet() const override {
    return std::span(current_.bytes).subspan(asked_->skip);
  }
  [[nodiscard]] std::optional<double> time() const override { return current_.seconds; }
  [[nodiscard]] std::string place() const override { return "frame " + std::to_string(frame()); }
  [[nodiscard]] std::string link() const override { return current_.link; }
  [[nodiscard]] std::uint64_t bytes_read() const override { return datagrams_.file().bytes_read(); }
  [[nodiscard]] std::string left_out() const override;
  [[nodiscard]] std::uint64_t unreadable() const override;
  [[nodiscard]] std::string advice() const override;

  /// As Wireshark numbers it.
  [[nodiscard]] std::uint64_t frame() const { return current_.frame; }

 private:
  std::optional<captured_packet> next_packet();
  std::optional<captured_packet> take_datagram();
  void survey(bool is_enet);

  const request* asked_;
  datagram_reader datagrams_;
  enet_parser parser_;
  enet_receiver receiver_;
  captured_packet current_;
  bool has_ended_ = false;

  std::uint64_t cut_short_ = 0;
  std::uint64_t fragmented_ = 0;
  std::uint64_t too_small_ = 0;

  // These are about the whole datagrams, and serve the advice.
  std::uint64_t enet_datagrams_ = 0;
  std::uint64_t other_datagrams_ = 0;
  std::optional<std::uint16_t> first_sender_;
  std::optional<std::uint8_t> first_channel_;
  double latest_seconds_ = 0;
  bool has_both_directions_ = false;
  bool has_several_channels_ = false;
  bool is_out_of_order_ = false;
};

}  // namespace bitflect::tool
