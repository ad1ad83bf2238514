// Plain hand-written codecs of three protocols. They make the checks that bitflect makes.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <bitflect/core/text.hpp>

#include "../../docs/examples/protocols/mqtt_connect.hpp"
#include "../../docs/examples/protocols/quake2_entity.hpp"
#include "../../docs/examples/protocols/rtp.hpp"
#include "codecs/bytes.hpp"

namespace bench {

/// Writes without a check; the caller has made sure of the room.
struct plain_writer {
  void u8(std::uint32_t value) { *at++ = static_cast<std::byte>(value); }
  void le16(std::uint32_t value) { u8(value), u8(value >> 8); }
  void le32(std::uint32_t value) { le16(value), le16(value >> 16); }
  void be16(std::uint32_t value) { u8(value >> 8), u8(value); }
  void be32(std::uint32_t value) { be16(value >> 16), be16(value); }
  void bytes(const auto& data) {
    if (!data.empty()) std::memcpy(at, data.data(), data.size());
    at += data.size();
  }

  std::byte* at;
};

struct plain_reader {
  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end - at); }
  std::uint32_t u8() { return std::to_integer<std::uint32_t>(*at++); }
  std::uint32_t le16() { return at += 2, byte(-2) | byte(-1) << 8; }
  std::uint32_t le32() { return at += 4, byte(-4) | byte(-3) << 8 | byte(-2) << 16 | byte(-1) << 24; }
  std::uint32_t be16() { return at += 2, byte(-2) << 8 | byte(-1); }
  std::uint32_t be32() { return at += 4, byte(-4) << 24 | byte(-3) << 16 | byte(-2) << 8 | byte(-1); }
  template <class List>
  void bytes(List& data, std::size_t size) {
    const auto* const first = reinterpret_cast<const typename List::value_type*>(at);
    data.assign(first, first + size);
    at += size;
  }
  [[nodiscard]] std::uint32_t byte(int offset) const { return std::to_integer<std::uint32_t>(at[offset]); }

  const std::byte* at;
  const std::byte* end;
};

struct mqtt_parser {
  using message = protocols::mqtt_connect::message;

  static bool is_text(const std::string& text) {
    return bitflect::detail::valid_utf8_prefix(std::as_bytes(std::span(text))) == text.size();
  }

  [[gnu::noinline, gnu::flatten]] static input encode(const message& m, output buffer) {
    std::size_t size = 10;
    bool ok = m.will_qos <= 2 && (m.will || (m.will_qos == 0 && !m.will_retain)) && (m.username || !m.password);
    const auto count = [&](const auto& data) {
      size += 2 + data.size();
      ok = ok && data.size() <= 0xffff;
    };
    count(m.client_id);
    if (m.will) count(m.will->topic), count(m.will->payload);
    if (m.username) count(*m.username);
    if (m.password) count(*m.password);
    if (!ok || buffer.size() < size + 4 || !is_text(m.client_id) || (m.will && !is_text(m.will->topic)) ||
        (m.username && !is_text(*m.username)))
      return {};

    plain_writer out{buffer.data()};
    out.u8(0x10);
    for (; size > 0x7f; size >>= 7) out.u8(static_cast<std::uint32_t>(size) | 0x80);
    out.u8(static_cast<std::uint32_t>(size));
    out.bytes(std::string_view("\0\4MQTT\4", 7));
    out.u8(unsigned{m.clean_session} << 1 | unsigned{m.will.has_value()} << 2 | unsigned{m.will_qos} << 3 |
           unsigned{m.will_retain} << 5 | unsigned{m.password.has_value()} << 6 |
           unsigned{m.username.has_value()} << 7);
    out.be16(m.keep_alive);
    const auto put = [&](const auto& data) {
      out.be16(static_cast<std::uint32_t>(data.size()));
      out.bytes(data);
    };
    put(m.client_id);
    if (m.will) put(m.will->topic), put(m.will->payload);
    if (m.username) put(*m.username);
    if (m.password) put(*m.password);
    return {buffer.data(), out.at};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input packet, message& m) {
    plain_reader in{packet.data(), packet.data() + packet.size()};
    if (in.left() < 1 || in.u8() != 0x10) return false;
    std::size_t size = 0;
    for (unsigned shift = 0, byte = 0x80; (byte & 0x80) != 0; shift += 7) {
      if (shift > 21 || in.left() < 1) return false;
      byte = in.u8();
      if (byte == 0 && shift != 0) return false;
      size |= std::size_t{byte & 0x7f} << shift;
    }
    if (size != in.left() || size < 10 || std::memcmp(in.at, "\0\4MQTT\4", 7) != 0) return false;
    in.at += 7;
    const std::uint32_t flags = in.u8();
    if ((flags & 1) != 0 || (flags & 0x18) == 0x18 || ((flags & 4) == 0 && (flags & 0x38) != 0) ||
        (flags & 0xc0) == 0x40)
      return false;
    m.clean_session = (flags & 2) != 0;
    m.will_qos = flags >> 3 & 3;
    m.will_retain = (flags & 0x20) != 0;
    m.keep_alive = static_cast<std::uint16_t>(in.be16());

    const auto get = [&](auto& data) {
      if (in.left() < 2) return false;
      const std::size_t count = in.be16();
      if (count > in.left()) return false;
      in.bytes(data, count);
      return true;
    };
    const auto get_if = [](bool is_present, auto& member, auto read) {
      if (!is_present) return member.reset(), true;
      return read(member ? *member : member.emplace());
    };
    const auto get_text = [&](std::string& text) { return get(text) && is_text(text); };
    return get_text(m.client_id) &&
           get_if((flags & 4) != 0, m.will, [&](auto& will) { return get_text(will.topic) && get(will.payload); }) &&
           get_if((flags & 0x80) != 0, m.username, get_text) && get_if((flags & 0x40) != 0, m.password, get) &&
           in.left() == 0;
  }
};

struct rtp_parser {
  using message = protocols::rtp::message;

  [[gnu::noinline, gnu::flatten]] static input encode(const message& m, output buffer) {
    const std::size_t words = m.extension ? m.extension->words.size() : 0;
    if (m.csrc.size() > 15 || m.payload_type > 127 || words > 0xffff ||
        buffer.size() < 16 + 4 * (m.csrc.size() + words) + m.payload.size())
      return {};
    plain_writer out{buffer.data()};
    out.u8(0x80 | unsigned{m.extension.has_value()} << 4 | static_cast<unsigned>(m.csrc.size()));
    out.u8(unsigned{m.marker} << 7 | m.payload_type);
    out.be16(m.sequence);
    out.be32(m.timestamp);
    out.be32(m.ssrc);
    for (const std::uint32_t source : m.csrc) out.be32(source);
    if (m.extension) {
      out.be16(m.extension->profile);
      out.be16(static_cast<std::uint32_t>(words));
      for (const std::uint32_t word : m.extension->words) out.be32(word);
    }
    out.bytes(m.payload);
    return {buffer.data(), out.at};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input packet, message& m) {
    plain_reader in{packet.data(), packet.data() + packet.size()};
    if (in.left() < 12) return false;
    const std::uint32_t head = in.be16();
    if (head >> 13 != 4) return false;
    m.marker = (head & 0x80) != 0;
    m.payload_type = head & 0x7f;
    m.sequence = static_cast<std::uint16_t>(in.be16());
    m.timestamp = in.be32();
    m.ssrc = in.be32();
    const auto get = [&](std::vector<std::uint32_t>& list, std::size_t count) {
      if (4 * count > in.left()) return false;
      list.resize(count);
      for (std::uint32_t& word : list) word = in.be32();
      return true;
    };
    if (!get(m.csrc, head >> 8 & 15)) return false;
    if ((head & 0x1000) == 0) {
      m.extension.reset();
    } else {
      if (in.left() < 4) return false;
      auto& extension = m.extension ? *m.extension : m.extension.emplace();
      extension.profile = static_cast<std::uint16_t>(in.be16());
      if (!get(extension.words, in.be16())) return false;
    }
    in.bytes(m.payload, in.left());
    return true;
  }
};

struct quake2_parser {
  using message = protocols::quake2_entity::message;

  static constexpr std::uint32_t bit(unsigned number) { return 1U << number; }

  /// The bits that say how wide a value is: `low` for 8, `high` for 16 and both for 32.
  static std::uint32_t width_bits(const auto& member, unsigned low, unsigned high, std::uint32_t first_wide) {
    if (!member) return 0;
    return *member < 256 ? bit(low) : (*member < first_wide ? bit(high) : bit(low) | bit(high));
  }

  [[gnu::noinline, gnu::flatten]] static input encode(const message& m, output buffer) {
    if (buffer.size() < 48) return {};
    const auto flag = [](const auto& member, unsigned number) { return member ? bit(number) : 0; };
    std::uint32_t bits = flag(m.remove, 6) | flag(m.number >= 256, 8) | flag(m.model, 11) | flag(m.model2, 20) |
                         flag(m.model3, 21) | flag(m.model4, 22) | width_bits(m.frame, 4, 17, 0x10000) |
                         width_bits(m.skin, 16, 25, 0x10000) | width_bits(m.effects, 14, 19, 0x8000) |
                         width_bits(m.renderfx, 12, 18, 0x8000) | flag(m.x, 0) | flag(m.y, 1) | flag(m.z, 9) |
                         flag(m.pitch, 10) | flag(m.yaw, 2) | flag(m.roll, 3) | flag(m.old_origin, 24) |
                         flag(m.sound, 26) | flag(m.event, 5) | flag(m.solid, 27);
    plain_writer out{buffer.data()};
    for (std::uint32_t rest = bits; true; rest >>= 8) {
      out.u8(rest > 0xff ? rest | 0x80 : rest);
      if (rest <= 0xff) break;
    }

    bool ok = true;
    const auto put_byte = [&](const auto& member) {
      if (member) out.u8(*member);
    };
    const auto put_sized = [&](const auto& member, unsigned low, unsigned high) {
      if (!member) return;
      if ((bits & bit(high)) == 0)
        out.u8(*member);
      else if ((bits & bit(low)) == 0)
        out.le16(*member);
      else
        out.le32(*member);
    };
    const auto put_coordinate = [&](float value) {
      const bool is_inside = value > -4096.0625F && value < 4095.9375F;
      ok = ok && is_inside;
      out.le16(is_inside ? static_cast<std::uint32_t>(static_cast<int>(value * 8 + std::copysign(0.5F, value))) : 0);
    };
    if (m.number >= 256)
      out.le16(m.number);
    else
      out.u8(m.number);
    put_byte(m.model), put_byte(m.model2), put_byte(m.model3), put_byte(m.model4);
    put_sized(m.frame, 4, 17), put_sized(m.skin, 16, 25), put_sized(m.effects, 14, 19), put_sized(m.renderfx, 12, 18);
    const auto put_place = [&](const std::optional<float>& member) {
      if (member) put_coordinate(*member);
    };
    put_place(m.x), put_place(m.y), put_place(m.z);
    const auto put_angle = [&](const std::optional<float>& member) {
      if (!member) return;
      const bool is_inside = std::abs(*member) < 1e9F;
      ok = ok && is_inside;
      out.u8(is_inside
                 ? static_cast<std::uint32_t>(static_cast<int>(*member * (256 / 360.0) + std::copysign(0.5, *member)))
                 : 0);
    };
    put_angle(m.pitch), put_angle(m.yaw), put_angle(m.roll);
    if (m.old_origin)
      for (const float value : *m.old_origin) put_coordinate(value);
    put_byte(m.sound), put_byte(m.event);
    if (m.solid) out.le16(*m.solid);
    return ok ? input{buffer.data(), out.at} : input{};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input packet, message& m) {
    plain_reader in{packet.data(), packet.data() + packet.size()};
    std::uint32_t bits = 0;
    for (unsigned shift = 0; shift == 0 || (shift < 32 && (bits & bit(shift - 1)) != 0); shift += 8) {
      if (in.left() < 1) return false;
      bits |= in.u8() << shift;
    }
    if ((bits & (bit(13) | 0xf0000000)) != 0) return false;
    m.remove = (bits & bit(6)) != 0;
    if (in.left() < ((bits & bit(8)) != 0 ? 2 : 1)) return false;
    m.number = static_cast<std::uint16_t>((bits & bit(8)) != 0 ? in.le16() : in.u8());

    const auto get = [&]<class T>(std::optional<T>& member, unsigned number, std::size_t size, auto read) {
      if ((bits & bit(number)) == 0) return member.reset(), true;
      if (in.left() < size) return false;
      member = static_cast<T>(read());
      return true;
    };
    const auto byte = [&] { return in.u8(); };
    const auto coordinate = [&] { return static_cast<float>(static_cast<std::int16_t>(in.le16())) / 8; };
    const auto angle = [&] { return static_cast<float>(in.u8()) * (360 / 256.0F); };
    const auto get_sized = [&]<class T>(std::optional<T>& member, unsigned low, unsigned high,
                                        std::uint32_t first_wide) {
      if ((bits & bit(high)) == 0) return get(member, low, 1, byte);
      if ((bits & bit(low)) == 0) return get(member, high, 2, [&] { return in.le16(); }) && member < first_wide;
      return sizeof(T) == 4 && get(member, high, 4, [&] { return in.le32(); });
    };
    return get(m.model, 11, 1, byte) && get(m.model2, 20, 1, byte) && get(m.model3, 21, 1, byte) &&
           get(m.model4, 22, 1, byte) && get_sized(m.frame, 4, 17, 0x10000) && get_sized(m.skin, 16, 25, 0x10000) &&
           get_sized(m.effects, 14, 19, 0x8000) && get_sized(m.renderfx, 12, 18, 0x8000) &&
           get(m.x, 0, 2, coordinate) && get(m.y, 1, 2, coordinate) && get(m.z, 9, 2, coordinate) &&
           get(m.pitch, 10, 1, angle) && get(m.yaw, 2, 1, angle) && get(m.roll, 3, 1, angle) &&
           get(m.old_origin, 24, 6, [&] { return std::array{coordinate(), coordinate(), coordinate()}; }) &&
           get(m.sound, 26, 1, byte) && get(m.event, 5, 1, byte) && get(m.solid, 27, 2, [&] { return in.le16(); }) &&
           in.left() == 0;
  }
};

}  // namespace bench
