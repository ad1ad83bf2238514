// Reads the game's packets from a capture.
#include "capture_reader.hpp"

#include <algorithm>
#include <utility>

#include "inspect/report_text.hpp"
#include "tool/bad_input.hpp"

namespace bitflect::tool {

bool capture_reader::next() {
  while (std::optional<captured_packet> found = next_packet()) {
    if (asked_->frame && found->frame != *asked_->frame) continue;
    current_ = std::move(*found);
    if (current_.bytes.size() >= asked_->skip) return true;
    if (asked_->frame)
      throw bad_input(place(), "it has only " + detail::counted(current_.bytes.size(), "byte") + ", fewer than --skip");
    ++too_small_;
  }
  if (asked_->frame && current_.frame == 0)
    throw bad_input("frame " + std::to_string(*asked_->frame), "no packet of the game ends in it, by ENet's framing");
  return false;
}

std::optional<captured_packet> capture_reader::next_packet() {
  for (;;) {
    if (auto ready = receiver_.take()) return ready;
    if (has_ended_) return std::nullopt;
    has_ended_ = !(asked_->frame ? datagrams_.next_up_to_chosen() : datagrams_.next());
    if (has_ended_)
      receiver_.flush();
    else if (auto plain = take_datagram())
      return plain;
  }
}

/// Gives the current datagram as a packet, unless it is ENet's or is not whole.
std::optional<captured_packet> capture_reader::take_datagram() {
  const datagram& found = datagrams_.current();
  const capture_file::frame& frame = datagrams_.file().current();
  // The frames before a chosen one serve only for the fragments that they hold.
  const bool is_ahead = asked_->frame && frame.number != *asked_->frame;
  if (!is_ahead && found.found == datagram::state::fragmented) ++fragmented_;
  if (!is_ahead && found.found == datagram::state::cut_short) ++cut_short_;
  if (found.found != datagram::state::whole || (is_ahead && !asked_->is_enet)) return std::nullopt;

  const std::optional<enet_datagram> commands = parser_.parse(found.payload);
  if (!is_ahead) survey(commands.has_value());
  captured_packet packet{datagrams_.link(), frame.number, frame.seconds};
  if (!asked_->is_enet) {
    packet.bytes.assign(found.payload.begin(), found.payload.end());
    return packet;
  }
  if (!commands) return std::nullopt;
  for (const enet_command& send : commands->sends) {
    if (!first_channel_) first_channel_ = send.channel;
    if (first_channel_ != send.channel) has_several_channels_ = true;
  }
  receiver_.add(*commands, std::move(packet));
  return std::nullopt;
}

void capture_reader::survey(bool is_enet) {
  ++(is_enet ? enet_datagrams_ : other_datagrams_);
  const datagram& found = datagrams_.current();
  if (!first_sender_) first_sender_ = found.from_port;
  if (first_sender_ != found.from_port && first_sender_ == found.to_port) has_both_directions_ = true;
  // Interfaces and processor cores disagree by a little.
  constexpr double tolerance = 0.01;
  const double seconds = datagrams_.file().current().seconds;
  if (seconds < latest_seconds_ - tolerance) is_out_of_order_ = true;
  latest_seconds_ = std::max(latest_seconds_, seconds);
}

std::uint64_t capture_reader::unreadable() const {
  if (asked_->frame) return 0;
  return cut_short_ + fragmented_ + too_small_ + receiver_.incomplete() + (asked_->is_enet ? other_datagrams_ : 0);
}

std::string capture_reader::left_out() const {
  if (asked_->frame) return "";
  std::string list;
  const auto add = [&](std::uint64_t count, const char* thing, const char* cause) {
    if (count != 0) detail::append_item(list, detail::counted(count, thing) + cause);
  };
  add(cut_short_, "packet", " cut short");
  add(fragmented_, "packet", " in fragments");
  add(too_small_, "packet", " smaller than --skip");
  add(asked_->is_enet ? other_datagrams_ : 0, "datagram", " compressed or not of ENet 1.3");
  add(receiver_.incomplete(), "packet", " with some of ENet's fragments missing");
  add(receiver_.repeats(), "repeat", " of what ENet had sent");
  add(datagrams_.foreign_frames(), "frame", " of an unknown link type");
  if (const capture_file& file = datagrams_.file(); file.ends_early())
    detail::append_item(list, "frame " + std::to_string(file.current().number + 1) + ", inside which the file ends");
  return list.empty() ? "" : "Left out: " + list + '.';
}

std::string capture_reader::advice() const {
  std::string text;
  const auto add = [&](bool applies, const char* sentence) {
    if (applies) detail::append_item(text, sentence, " ");
  };
  add(!asked_->is_enet && enet_datagrams_ > other_datagrams_,
      "The datagrams look like ENet's, so give --enet in place of --skip.");
  add(has_several_channels_ && !asked_->channel, "ENet has several channels here; --channel takes one.");
  add(has_both_directions_, "Packets go both ways; --port with --direction takes one.");
  add(is_out_of_order_, "The frames are out of time order; Wireshark's reordercap sorts them.");
  return text;
}

}  // namespace bitflect::tool
