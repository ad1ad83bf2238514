// What hooks, codecs and handlers return, and what pack says of a message that will never fit.
#include <array>
#include <cstdint>
#include <string>
#include <system_error>

#include <bitflect/protocol.hpp>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;
using u8 = std::uint8_t;

std::error_code as_code(bool ok) { return ok ? std::error_code() : make_error_code(std::errc::invalid_argument); }
std::errc as_errc(bool ok) { return ok ? std::errc() : std::errc::invalid_argument; }
errc as_ours(bool ok) { return ok ? errc::none : errc::invalid_value; }

template <auto Verdict>
struct judged {
  struct small {
    static decltype(Verdict(true)) encode(auto& out, const u8& value) {
      return Verdict(value < 10 && bitflect::encode_value(out, value));
    }
    static decltype(Verdict(true)) decode(auto& in, u8& value) {
      return Verdict(bitflect::decode_value(in, value) && value < 10);
    }
  };

  u8 speed = 0;
  BITFLECT_CLASS((judged, after_decode([](const judged& self) { return Verdict(self.speed != 5); })),
                 (speed, with<small>));
};

template <auto Verdict>
void check_verdicts() {
  using move = judged<Verdict>;
  CHECK(hex_of(move{1}) == "01");
  CHECK(encode_error(move{10}).code == errc::invalid_value);
  CHECK(decode_error<move>("01").code == errc::none);
  CHECK(decode_error<move>("05").code == errc::rejected);
  CHECK(decode_error<move>("0a").code == errc::invalid_value);
  const auto handler = [](u8 number) { return Verdict(number == 1); };
  CHECK(bitflect::message_set<u8>::dispatch(from_hex("00 01"), handler));
  CHECK(bitflect::message_set<u8>::dispatch(from_hex("00 02"), handler).error().code == errc::rejected);
}

TEST_CASE("an error code from a hook, a codec or a handler means success when it is zero") {
  check_verdicts<as_code>();
  check_verdicts<as_errc>();
  check_verdicts<as_ours>();
}

TEST_CASE("pack fails for a message that does not fit behind the header, but not for a packet that has filled up") {
  using messages = bitflect::message_set<std::string>;
  std::array<std::byte, 16> buffer{};
  bitflect::packet_writer packet(buffer);
  const auto pack = [&](std::size_t size) { return messages::pack(packet, std::array{std::string(size, 'a')}); };
  REQUIRE(packet.write(std::uint32_t{1}));
  CHECK(pack(11).error().code == errc::buffer_too_small);
  CHECK(pack(8).count() == 1);
  const auto full = pack(8);
  CHECK((full && full.count() == 0));
  CHECK(pack(15).error().code == errc::buffer_too_small);
}

}  // namespace
