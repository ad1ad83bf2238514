// Minecraft 1.20.1 Player Info Update, to the client.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::minecraft_player_info {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "Minecraft", .byte_order = std::endian::big};
};

using uuid_bytes = std::array<std::uint8_t, 16>;

struct property {
  std::string name, value;
  std::optional<std::string> signature;
};

struct game_profile {
  std::string name;
  std::vector<property> properties;
};

struct session {
  uuid_bytes id{};
  std::int64_t expires = 0;
  std::vector<std::uint8_t> key, signature;
};

enum class mode : std::int32_t { survival, creative, adventure, spectator };

struct player {
  uuid_bytes uuid{};
  std::optional<game_profile> profile;
  std::optional<session> chat_session;
  std::optional<mode> game_mode;
  std::optional<bool> listed;
  std::optional<std::int32_t> latency;
  std::optional<std::string> display_name;
};

struct message {
  bool add_player = false;
  bool initialize_chat = false;
  bool update_game_mode = false;
  bool update_listed = false;
  bool update_latency = false;
  bool update_display_name = false;
  std::vector<player> players;
};

// clang-format off
BITFLECT_STRUCT(property, (name, utf8), (value, utf8), (signature, inline_flag, utf8));
BITFLECT_STRUCT(game_profile, (name, utf8), properties);
BITFLECT_STRUCT(session, id, expires, key, signature);

BITFLECT_STRUCT(player,
    uuid,
    (profile, present_with(parent("add_player"))),
    (chat_session, when(parent("initialize_chat")), inline_flag),
    (game_mode, present_with(parent("update_game_mode")), plain_varint),
    (listed, present_with(parent("update_listed"))),
    (latency, present_with(parent("update_latency")), plain_varint),
    (display_name, when(parent("update_display_name")), inline_flag, utf8));

BITFLECT_STRUCT(message,
    (packet_id, constant(0x3a), bits(8)),
    (actions, word(8)),
    add_player, initialize_chat, update_game_mode, update_listed, update_latency, update_display_name,
    players);
// clang-format on

}  // namespace protocols::minecraft_player_info
