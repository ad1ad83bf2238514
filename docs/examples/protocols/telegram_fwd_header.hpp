// The `messageFwdHeader` of Telegram's TL, layer 198.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include <bitflect/wire.hpp>

namespace protocols::telegram_fwd_header {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "TL"};
};

struct user {
  std::int64_t id = 0;
};

struct chat {
  std::int64_t id = 0;
};

struct channel {
  std::int64_t id = 0;
};

using peer = std::variant<user, chat, channel>;

struct message {
  bool imported = false;
  bool saved_out = false;
  std::optional<peer> from_id;
  std::optional<std::string> from_name;
  std::int32_t date = 0;
  std::optional<std::int32_t> channel_post;
  std::optional<std::string> post_author;
  std::optional<peer> saved_from_peer;
  std::optional<std::int32_t> saved_from_msg_id;
  std::optional<peer> saved_from_id;
  std::optional<std::string> saved_from_name;
  std::optional<std::int32_t> saved_date;
  std::optional<std::string> psa_type;
};

inline constexpr auto peer_tags = tags(0x59511722, 0x36c6019a, 0xa2a5371e);
inline constexpr auto string_length = count(escape(254, bits(24)));

// clang-format off
BITFLECT_STRUCT(user, id);
BITFLECT_STRUCT(chat, id);
BITFLECT_STRUCT(channel, id);

BITFLECT_STRUCT(message,
    (constructor, constant(0x4e4df4bb), bits(32)),
    (flags, word(32)),
    (imported, bit(7)),
    (saved_out, bit(11)),
    (from_id, bit(0), peer_tags),
    (from_name, bit(5), string_length, utf8, pad_to(4)),
    date,
    (channel_post, bit(2)),
    (post_author, bit(3), string_length, utf8, pad_to(4)),
    (saved_from_peer, bit(4), peer_tags),
    (saved_from_msg_id, present_with("saved_from_peer")),
    (saved_from_id, bit(8), peer_tags),
    (saved_from_name, bit(9), string_length, utf8, pad_to(4)),
    (saved_date, bit(10)),
    (psa_type, bit(6), string_length, utf8, pad_to(4)));
// clang-format on

}  // namespace protocols::telegram_fwd_header
