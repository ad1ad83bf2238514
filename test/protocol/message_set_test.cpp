// Message sets: ids, packing and dispatch.
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

#include "support/wire.hpp"

namespace {

using bitflect::errc;
using bitflect::overloaded;
using bitflect::packet_reader;
using bitflect::packet_writer;
using support::from_hex;
using support::hex;
using support::summary;

struct Ping {
  std::uint16_t number = 0;
};
struct Chat {
  std::string text;
};
BITFLECT_STRUCT(Chat, (text, max_size(20)));
struct Move {
  std::uint8_t step = 0;
};
BITFLECT_STRUCT(Move, (step, range(0, 5)));
struct Bye {};

using Messages = bitflect::message_set<Ping, Chat, Move, Bye>;
using Queue = std::vector<Messages::any>;
static_assert(Messages::size == 4 && Messages::id<Ping> == 0 && Messages::id<Move> == 2 && Messages::id<Bye> == 3);

struct Log {
  void operator()(const Ping& ping) { text += "ping " + std::to_string(ping.number) + ";"; }
  void operator()(Chat&& chat) { text += "chat " + std::move(chat).text + ";"; }
  void operator()(Move& move) { text += "move " + std::to_string(move.step) + ";"; }
  void operator()(Bye /*bye*/) { text += "bye;"; }
  std::string text;
};

bitflect::error dispatch_error(std::string_view packet) { return Messages::dispatch(from_hex(packet), Log{}).error(); }

TEST_CASE("each message is its id and then its value, and starts on a byte") {
  std::array<std::byte, 10> buffer{};
  packet_writer packet(buffer);
  CHECK(summary(Messages::write(packet, Move{5})) == "11 bits");
  CHECK(summary(Messages::write(packet, Ping{0x0201})) == "24 bits");
  CHECK(summary(Messages::write(packet, Messages::any(Chat{"hi"}))) == "32 bits");
  CHECK(summary(Messages::write(packet, Bye{})) == "8 bits");
  CHECK(hex(packet.bytes()) == "02050001020102686903");

  Log log;
  CHECK(summary(Messages::dispatch(packet.bytes(), log)) == "80 bits");
  CHECK(log.text == "move 5;ping 513;chat hi;bye;");
}

TEST_CASE("a write that fails takes its id back") {
  std::array<std::byte, 5> buffer{};
  packet_writer packet(buffer);
  REQUIRE(Messages::write(packet, Ping{1}));
  CHECK(Messages::write(packet, Ping{2}).error().code == errc::buffer_too_small);
  CHECK(Messages::write(packet, Move{6}).error().code == errc::out_of_range);
  CHECK(hex(packet.bytes()) == "000100");
  REQUIRE(Messages::write(packet, Move{1}));
  CHECK(Messages::write(packet, Bye{}).error().code == errc::buffer_too_small);
  CHECK(hex(packet.bytes()) == "0001000201");
}

TEST_CASE("packets of any size carry a queue whole and in order") {
  const Queue queue{Ping{1}, Chat{"abc"}, Bye{}, Move{2}, Chat{}, Ping{2}};
  const std::array<std::size_t, 6> sizes{3, 5, 1, 2, 2, 3};
  for (std::size_t room = 5; room <= 17; ++room) {
    support::bytes buffer(room);
    Log log;
    for (std::size_t sent = 0; sent < queue.size();) {
      packet_writer packet(buffer);
      const auto packed = Messages::pack(packet, std::span(queue).subspan(sent));
      REQUIRE(packed.count() > 0);
      CHECK(packed.bytes() == packet.size());
      sent += packed.count();
      if (sent < queue.size()) CHECK(sizes[sent] > packet.remaining());
      CHECK(Messages::dispatch(packet.bytes(), log));
    }
    CHECK(log.text == "ping 1;chat abc;bye;move 2;chat ;ping 2;");
  }
}

TEST_CASE("pack fails for a message that can never be sent") {
  std::array<std::byte, 6> buffer{};
  packet_writer packet(buffer);
  const Queue queue{Ping{1}, Chat{"too long"}, Bye{}};
  const auto first = Messages::pack(packet, queue);
  CHECK((first && first.count() == 1));
  CHECK(hex(packet.bytes()) == "000100");

  packet.rewind();
  const auto second = Messages::pack(packet, std::span(queue).subspan(1));
  CHECK(second.error().code == errc::buffer_too_small);
  CHECK((second.count() == 0 && packet.size() == 0));

  const auto invalid = Messages::pack(packet, Queue{Bye{}, Move{9}});
  CHECK(invalid.error().path() == "Move.step");
  CHECK(invalid.count() == 1);
  CHECK(hex(packet.bytes()) == "03");
  CHECK(summary(Messages::pack(packet, Queue{})) == "0 bits");
}

TEST_CASE("read takes one message, and does not move after a failure") {
  const auto data = from_hex("00 0700  02 07");
  packet_reader packet(data);
  Log log;
  CHECK(summary(Messages::read(packet, log)) == "24 bits");
  CHECK(Messages::read(packet, log).error().path() == "Move.step");
  CHECK(packet.position() == 3);
  CHECK(log.text == "ping 7;");
}

TEST_CASE("a bad id is an error that says so") {
  CHECK(dispatch_error("").code == errc::none);
  CHECK(dispatch_error("03 04").code == errc::unknown_type);
  CHECK(dispatch_error("03 04").message() ==
        "message_set: message id 4 is unknown; the last in the set is 3 (at bit 8)");
  CHECK(dispatch_error("ac 02").message() ==
        "message_set: message id 300 is unknown; the last in the set is 3 (at bit 0)");
  CHECK(dispatch_error("03 80").code == errc::truncated);
  CHECK(dispatch_error("03 80").message() == "message_set: the packet ends without a whole message id (at bit 8)");
  CHECK(dispatch_error("80 00").message() == "message_set: the message id is malformed (at bit 0)");
  CHECK(dispatch_error("ff ff ff ff 7f").message() == "message_set: the message id is malformed (at bit 0)");
  CHECK(dispatch_error("00 01").code == errc::truncated);
}

TEST_CASE("a handler refuses a message with false or a failed result, and may read on") {
  const auto data = from_hex("02 01 0900  00 0100  00 0000  02 01");
  packet_reader packet(data);
  Ping extra;
  const overloaded handlers{[](const Ping& ping) { return ping.number != 0; },
                            [&](const Move& /*move*/) { return packet.read(extra); }, [](const auto& /*other*/) {}};
  CHECK(summary(Messages::dispatch(packet, handlers)) == "Ping: the handler rejected the message (at bit 56)");
  CHECK(extra.number == 9);
  REQUIRE(packet.position() == 7);

  std::array<std::uint8_t, 3> refused{};
  REQUIRE(packet.read(refused));
  CHECK(Messages::dispatch(packet, handlers).error().code == errc::truncated);
  CHECK(packet.position() == 10);
}

TEST_CASE("a catch-all does not take messages from their own handlers") {
  std::string seen;
  const auto data = from_hex("00 0100  01 00  03");
  const auto ping = [&](const Ping& /*ping*/) { seen += 'p'; };
  const auto chat = [&](Chat&& message) { seen += std::move(message).text + 'c'; };
  CHECK(Messages::dispatch(data, overloaded{ping, chat, [&](auto& /*other*/) { seen += '-'; }}));
  CHECK(Messages::dispatch(data, overloaded{ping, chat, [&](const auto& /*other*/) { seen += '-'; }}));
  CHECK(seen == "pc-pc-");
}

struct Level {
  std::uint8_t value = 0;
};
BITFLECT_STRUCT((Level, after_decode([](const Level& self, const int& most) { return self.value <= most; })),
                (value, omit_if([](std::uint8_t level, const int& most) { return level > most; })));

TEST_CASE("the context and the limits reach each message") {
  using Levels = bitflect::message_set<Level>;
  const int high = 5;
  const int low = 2;
  std::array<std::byte, 8> buffer{};
  packet_writer packet(buffer);
  REQUIRE(Levels::pack(packet, std::array{Level{3}, Level{6}}, bitflect::with_context(high)));
  CHECK(hex(packet.bytes()) == "0001030000");
  const auto ignore = [](const Level& /*level*/) {};
  CHECK(Levels::dispatch(packet.bytes(), ignore, bitflect::with_context(high)));
  CHECK(Levels::dispatch(packet.bytes(), ignore, bitflect::with_context(low)).error().code == errc::rejected);

  bitflect::limits tight;
  tight.max_decoded_bytes = 1;
  const auto chat = from_hex("01 14" + std::string(40, '6'));
  CHECK(Messages::dispatch(chat, Log{}, tight).error().code == errc::too_large);
}

TEST_CASE_TEMPLATE("an engine's dialect encodes the values, and leaves the ids alone", Dialect, bitflect::unity::ngo,
                   bitflect::unreal::ue4) {
  using Pair = bitflect::message_set<Bye, Chat>;
  std::array<std::byte, 16> buffer{};
  packet_writer<Dialect> packet(buffer);
  REQUIRE(Pair::pack(packet, std::array<Pair::any, 2>{Chat{"hi"}, Bye{}}));
  CHECK(hex(packet.bytes()) == "01" + support::hex_of<Dialect>(Chat{"hi"}) + "00");
  Log log;
  CHECK(Pair::dispatch<Dialect>(packet.bytes(), log));
  CHECK(log.text == "chat hi;bye;");
}

}  // namespace
