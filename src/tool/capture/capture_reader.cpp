// Reads the UDP payloads of a pcap or pcapng file, through libpcap.
#include "capture_reader.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <stdexcept>
#include <utility>

#include <pcap/pcap.h>

#include "inspect/report_text.hpp"
#include "tool/bad_input.hpp"

namespace bitflect::tool {
namespace {

pcap* open_capture(std::FILE* file) {
  std::array<char, PCAP_ERRBUF_SIZE> cause{};
  pcap* const handle = pcap_fopen_offline_with_tstamp_precision(file, PCAP_TSTAMP_PRECISION_NANO, cause.data());
  if (handle != nullptr) return handle;
  static_cast<void>(std::fclose(file));
  throw std::runtime_error(std::string("it is not a pcap or pcapng file: ") + cause.data() +
                           "; if it is compressed, unpack it first");
}

link_header link_of(int type) {
  switch (type) {
    case DLT_EN10MB:
      return link_header::ethernet;
    case DLT_NULL:
    case DLT_LOOP:
      return link_header::loopback;
    case DLT_LINUX_SLL:
      return link_header::linux_any;
    case DLT_LINUX_SLL2:
      return link_header::linux_any_2;
    case DLT_RAW:
    case DLT_IPV4:
    case DLT_IPV6:
      return link_header::none;
    default:
      throw std::runtime_error(std::string("its frames are ") + pcap_datalink_val_to_description_or_dlt(type) +
                               "; capture on Ethernet, on loopback or on Linux's \"any\" device");
  }
}

}  // namespace

capture_reader::capture_reader(std::FILE* file, const request& asked)
    : asked_(&asked), handle_(open_capture(file), pcap_close), link_(link_of(pcap_datalink(handle_.get()))) {}

bool capture_reader::next() {
  if (asked_->frame) return matches_++ == 0 && take_chosen_frame();
  while (next_frame()) {
    if (!current_.has_ports() || !is_wanted()) continue;
    ++matches_;
    if (current_.found == datagram::state::fragmented)
      ++fragmented_;
    else if (current_.found == datagram::state::cut_short)
      ++cut_short_;
    else if (current_.payload.size() < asked_->skip)
      ++too_small_;
    else
      return true;
  }
  if (common_ports_ && common_ports_->empty())
    throw std::runtime_error("it has UDP on several ports, so give --port; " + busiest_ports());
  if (matches_ != 0) return false;
  if (port_counts_.empty())
    throw std::runtime_error("none of its " + detail::counted(frame_, "frame") + " has a UDP header" +
                             (ends_early_ ? ", and it ends early" : ""));
  throw std::runtime_error("no packet is " + (asked_->direction.empty() ? "on" : asked_->direction) + " port " +
                           std::to_string(asked_->port.value_or(0)) + "; " + busiest_ports());
}

bool capture_reader::next_frame() {
  pcap_pkthdr* header = nullptr;
  const u_char* bytes = nullptr;
  const int status = ends_early_ ? PCAP_ERROR_BREAK : pcap_next_ex(handle_.get(), &header, &bytes);
  if (status == PCAP_ERROR) {
    ends_early_ = std::feof(pcap_file(handle_.get())) != 0;
    if (!ends_early_) throw bad_input("frame " + std::to_string(frame_ + 1), pcap_geterr(handle_.get()));
  }
  if (status != 1) return false;
  ++frame_;
  // A pipe has no position.
  const long position = std::ftell(pcap_file(handle_.get()));
  bytes_read_ = position >= 0 ? static_cast<std::uint64_t>(position) : bytes_read_ + header->caplen;
  time_ = static_cast<double>(header->ts.tv_sec) + static_cast<double>(header->ts.tv_usec) / 1e9;
  current_ = find_datagram(link_, std::as_bytes(std::span(bytes, header->caplen)));
  return true;
}

bool capture_reader::is_wanted() {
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

bool capture_reader::take_chosen_frame() {
  while (frame_ != asked_->frame)
    if (!next_frame())
      throw std::runtime_error("it has only " + detail::counted(frame_, ends_early_ ? "whole frame" : "frame"));
  if (current_.found == datagram::state::other) throw bad_input(place(), "it has no UDP header");
  if (current_.found == datagram::state::cut_short) throw bad_input(place(), "its datagram is cut short");
  if (current_.found != datagram::state::whole)
    throw bad_input(place(), "it is a fragment, and fragments are not put together");
  if (!is_wanted())
    throw bad_input(place(), "it goes from port " + std::to_string(current_.from_port) + " to " +
                                 std::to_string(current_.to_port) + ", which was not asked for");
  if (current_.payload.size() < asked_->skip)
    throw bad_input(place(), "it has only " + detail::counted(current_.payload.size(), "byte") + ", fewer than --skip");
  return true;
}

std::string capture_reader::link() const {
  return detail::hex_of(current_.addresses) + ' ' + std::to_string(current_.from_port) + ' ' +
         std::to_string(current_.to_port);
}

std::string capture_reader::left_out() const {
  std::string list;
  for (const auto& [count, cause] :
       {std::pair{cut_short_, " cut short"}, {fragmented_, " in fragments"}, {too_small_, " smaller than --skip"}})
    if (count != 0) detail::append_item(list, detail::counted(count, "packet") + cause);
  if (ends_early_) detail::append_item(list, "frame " + std::to_string(frame_ + 1) + ", inside which the file ends");
  return list.empty() ? "" : "Left out: " + list + '.';
}

std::string capture_reader::busiest_ports() const {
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
