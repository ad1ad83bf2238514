// The commands in a datagram of ENet 1.3.
#include "enet_datagram.hpp"

#include <algorithm>
#include <array>

namespace bitflect::tool {
namespace {

enum class command_role : std::uint8_t { control, connect, send, fragment };

struct command_form {
  std::uint8_t code;  ///< The first byte: the command, with the flags that ENet gives it.
  command_role role;
  std::size_t size;           ///< Without its data.
  std::size_t length_at = 0;  ///< Where the size of its data is.
};

constexpr std::array<command_form, 13> command_forms{{
    {0x01, command_role::control, 8},   // Acknowledge
    {0x82, command_role::connect, 48},  // Connect
    {0x83, command_role::connect, 44},  // Verify connect
    {0x84, command_role::control, 8},   // Disconnect
    {0x44, command_role::control, 8},   // Disconnect now
    {0x85, command_role::control, 4},   // Ping
    {0x86, command_role::send, 6, 4},   // Reliable
    {0x07, command_role::send, 8, 6},   // Unreliable
    {0x88, command_role::fragment, 24, 6},
    {0x49, command_role::send, 8, 6},   // Unsequenced
    {0x8a, command_role::control, 12},  // Bandwidth limit
    {0x8b, command_role::control, 16},  // Throttle configure
    {0x0c, command_role::fragment, 24, 6},
}};

template <class Number>
Number big_endian_at(std::span<const std::byte> bytes, std::size_t at) {
  std::uint32_t number = 0;
  for (const std::byte next : bytes.subspan(at, sizeof(Number)))
    number = 256 * number + std::to_integer<std::uint32_t>(next);
  return static_cast<Number>(number);
}

/// `bytes` is the whole command, with its data.
enet_command read_send(const command_form& form, std::span<const std::byte> bytes) {
  enet_command send{.channel = big_endian_at<std::uint8_t>(bytes, 1),
                    .is_reliable = form.code >= 0x80,
                    .sequence = big_endian_at<std::uint16_t>(bytes, 2),
                    .data = bytes.subspan(form.size)};
  if (form.role != command_role::fragment) return send;
  send.start_sequence = big_endian_at<std::uint16_t>(bytes, 4);
  send.fragment_count = big_endian_at<std::uint32_t>(bytes, 8);
  send.fragment_number = big_endian_at<std::uint32_t>(bytes, 12);
  send.packet_size = big_endian_at<std::uint32_t>(bytes, 16);
  send.offset = big_endian_at<std::uint32_t>(bytes, 20);
  return send;
}

std::optional<enet_datagram> parse_commands(std::span<const std::byte> datagram, bool has_checksum) {
  constexpr unsigned compressed_flag = 0x40;
  constexpr unsigned time_flag = 0x80;
  if (datagram.empty()) return std::nullopt;
  const auto flags = std::to_integer<unsigned>(datagram[0]);
  const std::size_t header = ((flags & time_flag) != 0 ? 4U : 2U) + (has_checksum ? 4U : 0U);
  if ((flags & compressed_flag) != 0 || datagram.size() <= header) return std::nullopt;

  const std::span forms(command_forms);
  enet_datagram found;
  found.peer = big_endian_at<std::uint16_t>(datagram, 0) & 0x0fffU;
  for (std::span rest = datagram.subspan(header); !rest.empty();) {
    const auto form = std::ranges::find(forms, std::to_integer<std::uint8_t>(rest[0]), &command_form::code);
    if (form == forms.end() || rest.size() < form->size) return std::nullopt;
    const bool has_data = form->length_at != 0;
    const std::size_t size = form->size + (has_data ? big_endian_at<std::uint16_t>(rest, form->length_at) : 0U);
    if (rest.size() < size) return std::nullopt;
    if (form->role == command_role::connect) found.connection = big_endian_at<std::uint32_t>(rest, 40);
    if (has_data) {
      const enet_command& send = found.sends.emplace_back(read_send(*form, rest.first(size)));
      if (form->role == command_role::fragment && send.fragment_number >= send.fragment_count) return std::nullopt;
    }
    rest = rest.subspan(size);
  }
  return found;
}

}  // namespace

std::optional<enet_datagram> enet_parser::parse(std::span<const std::byte> datagram) {
  if (auto found = parse_commands(datagram, has_checksum_)) return found;
  auto found = parse_commands(datagram, !has_checksum_);
  if (found) has_checksum_ = !has_checksum_;
  return found;
}

}  // namespace bitflect::tool
