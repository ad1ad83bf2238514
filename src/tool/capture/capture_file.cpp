// Reads the frames of a pcap or pcapng file.
#include "capture_file.hpp"

#include <algorithm>
#include <cmath>
#include <istream>
#include <stdexcept>
#include <string>

#include "tool/bad_input.hpp"

namespace bitflect::tool {
namespace {

constexpr std::size_t magic_bytes = 4;
constexpr std::string_view section_magic = "\n\r\r\n";
constexpr std::uint64_t most_record_bytes = std::uint64_t{16} << 20U;
constexpr std::size_t most_devices = 65536;

/// With microseconds or nanoseconds, in both byte orders.
bool is_pcap_magic(std::string_view start) {
  return start == "\xa1\xb2\xc3\xd4" || start == "\xd4\xc3\xb2\xa1" || start == "\xa1\xb2\x3c\x4d" ||
         start == "\x4d\x3c\xb2\xa1";
}

namespace block_type {
constexpr std::uint64_t device = 1;
constexpr std::uint64_t old_packet = 2;
constexpr std::uint64_t simple_packet = 3;
constexpr std::uint64_t packet = 6;
constexpr std::uint64_t journal = 9;
constexpr std::uint64_t custom = 0xbad;
constexpr std::uint64_t local_custom = 0x40000bad;
}  // namespace block_type

}  // namespace

bool is_capture_magic(std::string_view start) { return start == section_magic || is_pcap_magic(start); }

capture_file::capture_file(std::istream& in) : in_(&in) {
  if (!fill(magic_bytes) || !is_capture_magic(text(0, magic_bytes)))
    throw std::runtime_error("it is not a pcap or pcapng file; if it is compressed, unpack it first");
  is_pcapng_ = text(0, magic_bytes) == section_magic;
  if (is_pcapng_)
    read_block();
  else
    read_pcap_header();
}

bool capture_file::next() {
  while (start_record()) {
    if (!(is_pcapng_ ? read_block() : read_pcap_record())) continue;
    ++current_.number;
    return true;
  }
  return false;
}

bool capture_file::start_record() {
  record_.clear();
  if (ends_early_) return false;
  if (fill(magic_bytes)) return true;
  ends_early_ = !record_.empty();
  return false;
}

/// Reads on until the record has `size` bytes.
bool capture_file::fill(std::uint64_t size) {
  if (size > most_record_bytes) refuse("its size is over the limit of 16 MiB, so the file seems damaged");
  // A damaged size must not take more memory than the file has bytes.
  constexpr std::uint64_t most_at_once = 65536;
  while (record_.size() < size) {
    const std::size_t held = record_.size();
    const auto wanted = static_cast<std::size_t>(std::min(size - held, most_at_once));
    record_.resize(held + wanted);
    in_->read(reinterpret_cast<char*>(&record_[held]), static_cast<std::streamsize>(wanted));
    if (in_->bad()) refuse("it cannot be read");
    const auto arrived = static_cast<std::size_t>(in_->gcount());
    bytes_read_ += arrived;
    record_.resize(held + arrived);
    ends_early_ = arrived < wanted;
    if (ends_early_) return false;
  }
  return true;
}

std::span<const std::byte> capture_file::part(std::size_t at, std::uint64_t size) const {
  if (at > record_.size() || size > record_.size() - at) refuse("a block is too short for what it holds");
  return std::span(record_).subspan(at, static_cast<std::size_t>(size));
}

std::string_view capture_file::text(std::size_t at, std::size_t size) const {
  return {reinterpret_cast<const char*>(part(at, size).data()), size};
}

std::uint64_t capture_file::number(std::size_t at, std::size_t size) const {
  const std::span bytes = part(at, size);
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i)
    value = 256 * value + std::to_integer<std::uint64_t>(bytes[is_big_endian_ ? i : size - 1 - i]);
  return value;
}

void capture_file::refuse(const char* cause) const {
  throw bad_input("frame " + std::to_string(current_.number + 1), cause);
}

void capture_file::read_pcap_header() {
  if (!fill(24)) return;
  is_big_endian_ = text(0, 1) == "\xa1";
  if (number(4, 2) != 2) refuse("the version of pcap is not 2");
  const bool has_nanoseconds = number(0, 4) == 0xa1b23c4d;
  // The upper half of the link type's word tells of a checksum after each frame.
  devices_ = {{static_cast<std::uint16_t>(number(20, 4)), 0, has_nanoseconds ? 1e9 : 1e6}};
}

bool capture_file::read_pcap_record() {
  constexpr std::size_t header = 16;
  if (is_pcap_magic(text(0, magic_bytes))) {
    read_pcap_header();
    return false;
  }
  if (!fill(header) || !fill(header + number(8, 4))) return false;
  const device& source = device_at(0);
  current_.link_type = source.link_type;
  current_.seconds = static_cast<double>(number(0, 4)) + static_cast<double>(number(4, 4)) / source.ticks_a_second;
  current_.bytes = part(header, number(8, 4));
  return true;
}

/// A block has its type, its size, its body, and its size again.
bool capture_file::read_block() {
  constexpr std::size_t least_size = 12;
  if (!fill(least_size)) return false;
  const bool starts_section = text(0, magic_bytes) == section_magic;
  if (starts_section) {
    is_big_endian_ = text(8, 1) == "\x1a";
    if (number(8, 4) != 0x1a2b3c4d) refuse("a section has no byte order, so the file seems damaged");
    devices_.clear();
  }
  const std::uint64_t size = number(4, 4);
  if (size < least_size || size % 4 != 0) refuse("a block has an impossible size, so the file seems damaged");
  if (!fill(size)) return false;
  const std::size_t body_end = record_.size() - 4;
  if (number(body_end, 4) != size) refuse("the two sizes of a block differ, so the file seems damaged");
  record_.resize(body_end);
  if (starts_section && number(12, 2) != 1) refuse("the version of pcapng is not 1");
  return take_block(number(0, 4));
}

bool capture_file::take_block(std::uint64_t type) {
  switch (type) {
    case block_type::device:
      add_device();
      return false;
    case block_type::packet:
    case block_type::old_packet: {
      const device& source = device_at(number(8, type == block_type::packet ? 4 : 2));
      const std::uint64_t ticks = (number(12, 4) << 32U) + number(16, 4);
      current_.link_type = source.link_type;
      current_.seconds = source.start_seconds + static_cast<double>(ticks) / source.ticks_a_second;
      current_.bytes = part(28, number(20, 4));
      return true;
    }
    case block_type::simple_packet: {  // It has no time, so it keeps that of the frame before.
      const device& source = device_at(0);
      const bool is_cut = source.most_captured != 0 && source.most_captured < number(8, 4);
      current_.link_type = source.link_type;
      current_.bytes = part(12, is_cut ? source.most_captured : number(8, 4));
      return true;
    }
    case block_type::journal:  // These hold no packet, but Wireshark gives them a number.
    case block_type::custom:
    case block_type::local_custom:
      current_.bytes = {};
      return true;
    default:
      return false;
  }
}

void capture_file::add_device() {
  constexpr std::uint64_t last_option = 0;
  constexpr std::uint64_t resolution_option = 9;
  constexpr std::uint64_t offset_option = 14;
  if (devices_.size() == most_devices) refuse("the file has more than 65536 interfaces");
  device added{static_cast<std::uint32_t>(number(8, 2)), number(12, 4)};
  for (std::size_t at = 16; at < record_.size() && number(at, 2) != last_option;) {
    const std::size_t value = at + 4;
    if (number(at, 2) == resolution_option) {
      const std::uint64_t code = number(value, 1);
      added.ticks_a_second = std::pow(code < 128 ? 10.0 : 2.0, static_cast<double>(code % 128));
    } else if (number(at, 2) == offset_option) {
      added.start_seconds = static_cast<double>(static_cast<std::int64_t>(number(value, 8)));
    }
    at = value + static_cast<std::size_t>(number(at + 2, 2) + 3) / 4 * 4;
  }
  devices_.push_back(added);
}

const capture_file::device& capture_file::device_at(std::uint64_t index) const {
  if (index >= devices_.size()) refuse("its interface is not described, so the file seems damaged");
  return devices_[static_cast<std::size_t>(index)];
}

}  // namespace bitflect::tool
