// Picks the UDP datagrams of a capture by port, direction and frame.
#include "datagram_reader.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "inspect/report_text.hpp"
#include "tool/bad_input.hpp"

namespace bitflect::tool {
namespace {

std::optional<link_header> header_of(std::uint32_t link_type) {
  switch (link_type) {
    case 1:
      return link_header::ethernet;
    case 0:    // NULL
    case 108:  // LOOP
      return link_header::loopback;
    case 113:
      return link_header::linux_any;
    case 276:
      return link_header::linux_any_2;
    case 12:   // RAW, in old files
    case 101:  // RAW
    case 228:  // IPV4
    case 229:  // IPV6
      return link_header::none;
    default:
      return std::nullopt;
  }
}

}  // namespace

bool datagram_reader::next() {
  while (next_frame()) {
    if (!current_.has_ports() || !is_wanted()) continue;
    ++matches_;
    return true;
  }
  if (common_ports_ && common_ports_->empty())
    throw std::runtime_error("it has UDP on several ports, so give --port; " + busiest_ports());
  if (matches_ == 0) refuse_for_no_match();
  return false;
}

bool datagram_reader::next_up_to_chosen() {
  const capture_file::frame& frame = file_.current();
  if (frame.number == asked_->frame) return false;
  if (!next_frame())
    throw std::runtime_error("it has only " +
                             detail::counted(frame.number, file_.ends_early() ? "whole frame" : "frame"));
  if (frame.number != asked_->frame) return true;
  const std::string place = "frame " + std::to_string(frame.number);
  if (!header_of(frame.link_type)) throw bad_input(place, "it has " + foreign_cause());
  if (current_.found == datagram::state::other) throw bad_input(place, "it has no UDP header");
  if (current_.found == datagram::state::cut_short) throw bad_input(place, "its datagram is cut short");
  if (current_.found != datagram::state::whole)
    throw bad_input(place, "it is a fragment, and fragments are not put together");
  if (!is_wanted())
    throw bad_input(place, "it goes from port " + std::to_string(current_.from_port) + " to " +
                               std::to_string(current_.to_port) + ", which was not asked for");
  return true;
}

bool datagram_reader::next_frame() {
  if (!file_.next()) return false;
  const capture_file::frame& frame = file_.current();
  const std::optional<link_header> header = header_of(frame.link_type);
  current_ = header ? find_datagram(*header, frame.bytes) : datagram{};
  if (!header) {
    ++foreign_frames_;
    foreign_type_ = frame.link_type;
  }
  return true;
}

void datagram_reader::refuse_for_no_match() const {
  if (!port_counts_.empty())
    throw std::runtime_error("no packet is " + (asked_->direction.empty() ? "on" : asked_->direction) + " port " +
                             std::to_string(asked_->port.value_or(0)) + "; " + busiest_ports());
  if (foreign_frames_ != 0) throw std::runtime_error("its frames have " + foreign_cause());
  throw std::runtime_error("none of its " + detail::counted(file_.current().number, "frame") + " has a UDP header" +
                           (file_.ends_early() ? ", and it ends early" : ""));
}

std::string datagram_reader::foreign_cause() const {
  return "link type " + std::to_string(foreign_type_) +
         "; capture on Ethernet, on loopback or on Linux's \"any\" device";
}

bool datagram_reader::is_wanted() {
  const auto [from, to] = std::pair(current_.from_port, current_.to_port);
  if (matches_ == 0 || !asked_->port) {
    ++port_counts_[from];
    if (to != from) ++port_counts_[to];
  }
  if (asked_->port)
    return (from == *asked_->port && asked_->direction != "to") || (to == *asked_->port && asked_->direction != "from");
  if (!common_ports_) common_ports_ = {from, to};
  std::erase_if(*common_ports_,
                [this](std::uint16_t port) { return port != current_.from_port && port != current_.to_port; });
  return !common_ports_->empty();
}

std::string datagram_reader::link() const {
  return detail::hex_of(current_.addresses) + ' ' + std::to_string(current_.from_port) + ' ' +
         std::to_string(current_.to_port);
}

std::string datagram_reader::busiest_ports() const {
  constexpr std::size_t most_listed = 6;
  std::vector<std::pair<std::uint16_t, std::uint64_t>> ports(port_counts_.begin(), port_counts_.end());
  std::ranges::sort(ports, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first < b.first;
  });
  ports.resize(std::min(ports.size(), most_listed));
  std::string list;
  for (const auto& [port, count] : ports)
    detail::append_item(list, std::to_string(port) + " (" + detail::counted(count, "packet") + ')');
  return "the busiest UDP ports are " + list;
}

}  // namespace bitflect::tool
