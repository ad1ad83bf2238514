// The bytes of models, their packets and snapshots, which every platform must write and read. They are recorded from
// g++ on x86-64, and once released they must never change: a later release reads what this one has stored.
//
// With the argument --print, the program prints snapshot_pins.hpp, which has the bytes of version 2.
#include <array>
#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <bitflect/snapshot.hpp>
#include <bitflect/values.hpp>

#include "pin.hpp"
#include "snapshot_pins.hpp"

namespace matrix {
namespace {

struct ship {
  float position = 0;
  std::int32_t speed = 0;
  std::optional<std::uint64_t> cargo;
  std::string name;
  bool operator==(const ship&) const = default;
};
BITFLECT_STRUCT(ship, position, speed, cargo, name);

struct sea {
  std::uint32_t time = 0;
  std::map<std::uint16_t, ship> ships;
  bool operator==(const sea&) const = default;
};
BITFLECT_STRUCT(sea, (time, bitflect::snapshot_time), ships);

sea sea_at(int tick) {
  sea made{static_cast<std::uint32_t>(50 * tick), {}};
  for (int id = tick / 4; id < tick / 4 + 3; ++id)
    made.ships[static_cast<std::uint16_t>(id)] = {
        static_cast<float>(tick * (id % 7 - 3)) / 4, id % 7 - 3,
        tick % 3 == 0 ? std::optional(std::uint64_t{0x0102030405060708}) : std::nullopt, id % 2 == 0 ? "ark" : ""};
  return made;
}

/// Of version 1. It was trained on ticks 0 to 40, with baselines 1 and 2 back.
constexpr const char* released_model_file =
    "62662d6d6f64656c01000000021487bb41fe3fd4de64b2eee80ce31e0301000000010000000000000000010100000240800001000100027f"
    "6b01000100010002687f03000301000003020401000200080001020304010203050005707f4c2d3400053d59497c7f00055e7f7b41490005"
    "3e5a49687f00054a7f3d1e260600000003000000000002000000000400000000000100010246580058587f50484848484040404040404040"
    "5858585858585858585858580000000000000000000000000000000000000000000000000000000000000000000000000000000000000101"
    "000000000000000001fe030300000000000200000000090300b8bd140001000301000200010202721d1d7f1d15150d0d0d0d050505050505"
    "05053a424a331d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d0000000000000000000000000000000000000000000000001d1d"
    "15150d0d0d0d05050505050505051d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d1d0172343434342c4a244924511c49"
    "1c551c491c5171757f7034343434343434343434343434343434343434343434343400000000000000000000000000000000000000000000"
    "000034342c2c242424241c1c1c1c1c1c1c1c3434343434343434343434343434343434343434343434343434343400000203000000000002"
    "000000000400000000000100010246550055557f4d454545453d3d3d693d3d3d3d5555555555555555555555555555555555555555555555"
    "5555555555000000000000000000000000000000000000000000000000000004040000000001909cb0500200000001909cb0500400000001"
    "909cb0500800009e8aaeaf87b70601888e982801000001000200010200466500313129292121212119191919191919193131313131313131"
    "31313131313131313131313131313131313131317f0000000000000000000000000000000000000000000000024632007f322a2a22222222"
    "1a1a1a1a1a1a1a1a323232323232323232323232323232323232323232323232323232325b00000000000000000000000000000000000000"
    "00000000000005040000000001888c90100200000001888c90100400000001888c9010080000b2e6cca990a5010184868808010000010002"
    "0001020046650031312929212121211919191919191919313131313131313131313131313131313131313131313131313131317f00000000"
    "00000000000000000000000000000000000000024632007f322a2a222222221a1a1a1a1a1a1a1a3232323232323232323232323232323232"
    "32323232323232323232325b00000000000000000000000000000000000000000000000106010004000d00320036003f000c20a0a020a0a0"
    "e6808080808003010002000003010000000100080001020100030203040007605d6d7f6565590007337d3f407f383b0007715e7f70667766"
    "000733653f407f383b0101000301000200010200027f4e00027f770000000100000003000000000264c8010200000000040000000264c801"
    "01000000640200010200464e004e4e46463e3e3e3e36363636363636364e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e4e"
    "4e7f7e0000000000000000000000000000000000000000000000463d003d3d35352d2d2d2d25252525252525253d3d3d3d3d3d3d3d3d3d3d"
    "3d3d3d3d3d3d3d3d3d3d3d3d3d3d3d3d3d7f7e000000000000000000000000000000000000000000000000";

bytes from_hex(const std::string& digits) {
  bytes data;
  for (std::size_t i = 0; i < digits.size(); i += 2) data.push_back(aligned(digits.substr(i, 2))[0]);
  return data;
}

std::string hex_of_file(const bitflect::model<sea>& model) {
  bytes file;
  for (const std::byte next : model.save()) file.push_back(std::to_integer<std::uint8_t>(next));
  return hex(file);
}

void pin_delta(const bitflect::model<sea>& model, const char* pinned) {
  bytes packet;
  sea received;
  expect_success("a model's delta", model.encode_delta(bitflect::trusted(sea_at(50)), sea_at(52), packet));
  expect_bytes("a model's delta", packet, from_hex(pinned));
  expect_success("a model's delta", model.decode_delta(from_hex(pinned), sea_at(50), received));
  expect(received == sea_at(52), "a model's delta decodes to its value");
}

/// No sender writes these any more. The second packet is lost, so the third is a change from the first.
void read_version_1(const bitflect::model<sea>& model, const std::array<const char*, 3>& pinned, const char* last_ack) {
  bitflect::snapshot_receiver<sea> receiver(model);
  bitflect::snapshot_receiver<sea> lucky_receiver(model);
  for (std::size_t i = 0; i < pinned.size(); ++i) {
    if (i != 1) expect_success("a snapshot of version 1", receiver.read(from_hex(pinned[i])));
    expect_success("a snapshot of version 1", lucky_receiver.read(from_hex(pinned[i])));
    expect(lucky_receiver.value() == sea_at(50 + static_cast<int>(i)), "a snapshot of version 1 gives its world");
  }
  expect(receiver.value() == sea_at(52), "snapshots of version 1 give their world after a loss");
  pin("an acknowledgement of version 1", receiver.ack(), from_hex(last_ack));
}

/// Besides births and deaths, one ship leaves and returns, and another grows too large for a packet.
sea stormy_sea_at(int tick) {
  sea made = sea_at(50 + tick);
  if (tick < 3 || tick > 6) made.ships[100] = {static_cast<float>(tick) / 100, 1, {}, "tug"};
  if (tick >= 4) made.ships[101].name = std::string(100, 'x') + (tick < 13 ? "" : "y");
  return made;
}

/// The packets of a stream and its last acknowledgement, in hex with a space after each. Except on a reliable link, the
/// second packet is lost and acknowledgements are a packet late.
std::string write_stream(const bitflect::model<sea>& model, bitflect::snapshot_link link) {
  constexpr int ticks = 16;
  bitflect::snapshot_history<sea> history;
  bitflect::snapshot_sender<sea> sender(history, model, link);
  bitflect::snapshot_receiver<sea> receiver(model);
  std::string text;
  bytes packet;
  for (int tick = 0; tick < ticks; ++tick) {
    history.push(stormy_sea_at(tick));
    packet.resize(80);
    packet.resize(sender.write(packet).bytes());
    text += hex(packet) + " ";
    const bitflect::snapshot_ack late = receiver.ack();
    if (tick != 1 || link.kind == bitflect::reliable.kind) expect_success("a snapshot", receiver.read(packet));
    sender.acknowledge(late);
  }
  expect(receiver.value() == stormy_sea_at(ticks - 1), "snapshots give their world");
  expect_success("an acknowledgement", write(receiver.ack(), packet));
  return text + hex(packet) + " ";
}

/// For each kind of link with no model and with `trained`, and then with a model of version 1.
std::vector<std::string> write_streams(const bitflect::model<sea>& trained, const bitflect::model<sea>& released) {
  std::vector<std::string> streams;
  for (const bitflect::model<sea>& model : {bitflect::model<sea>(), trained})
    for (const bitflect::snapshot_link link : {bitflect::snapshot_link(), bitflect::send_once, bitflect::reliable})
      streams.push_back(write_stream(model, link));
  streams.push_back(write_stream(released, {}));
  return streams;
}

void pin_version_2(const bitflect::model<sea>& released) {
  const bytes file = from_hex(pinned_model_file);
  const auto trained = bitflect::model<sea>::load(file);
  expect_success("the model file of version 2", trained);
  expect(hex_of_file(*trained) == pinned_model_file, "a model of version 2 saves the file that it has loaded");
  const std::vector<std::string> streams = write_streams(*trained, released);
  for (std::size_t i = 0; i < streams.size(); ++i)
    expect(streams[i] == pinned_streams.at(i), "a stream of version 2",
           streams[i] + "instead of " + pinned_streams.at(i));
}

void print_literal(std::string_view text, const char* ending) {
  constexpr std::size_t width = 112;
  for (std::size_t start = 0; start < text.size(); start += width) {
    const std::string line(text.substr(start, width));
    std::printf("    \"%s\"%s\n", line.c_str(), start + width < text.size() ? "" : ending);
  }
}

void print_pins(const bitflect::model<sea>& released) {
  bitflect::trainer<sea> trainer;
  for (int tick = 0; tick <= 40; ++tick) expect_success("training", trainer.add_next(sea_at(tick)));
  const bitflect::model<sea> trained = trainer.train();
  std::puts("// The bytes of version 2, as snapshots.cpp prints them.\n#pragma once\n\n#include <array>\n");
  std::puts("// clang-format off\ninline constexpr const char* pinned_model_file =");
  print_literal(hex_of_file(trained), ";");
  std::puts("\ninline constexpr std::array pinned_streams{");
  for (const std::string& stream : write_streams(trained, released)) print_literal(stream, ",");
  std::puts("};\n// clang-format on");
}

struct pose {
  std::array<float, 4> rotation{0, 0, 0, 1};
  double height = 0;
  float speed = 0;
  sea around;
};
BITFLECT_STRUCT(pose, (rotation, quaternion(9)), height, (speed, quantize(-3, 70, 0.01)), around);

/// One seed gives one value everywhere. Unlike the bytes above, a later release may give another.
void pin_random_values() {
  std::mt19937 generator(1);
  std::uint64_t digest = 0;
  for (int i = 0; i < 50; ++i) {
    bytes data;
    expect_success("a random value", write(bitflect::random_value<pose>(generator), data));
    for (const std::uint8_t byte : data) digest = 31 * digest + byte;
  }
  expect_number("random values", digest, 16026113400202373897U);
}

}  // namespace
}  // namespace matrix

int main(int argc, char** argv) {
  using namespace matrix;
  const auto trained = bitflect::model<sea>::load(from_hex(released_model_file));
  expect_success("the model file of version 1", trained);
  if (argc == 2 && std::string_view(argv[1]) == "--print") {
    print_pins(*trained);
    return failures == 0 ? 0 : 1;
  }
  expect(hex_of_file(*trained) == released_model_file, "a model of version 1 saves the file that it has loaded");
  pin_delta({}, "475429e00a3627b9a8dab160d1f83c1bb76810");
  pin_delta(*trained, "c91e88");
  read_version_1({},
                 {"2b6df40400000001cd65152031abac856c85ea53280a31b3c9f8d5f2a2b643771c71ac1e056c720920d1214f2b53c0",
                  "2b6d2a7a804090291016d3c38019ad0f57b29f98dd1b69a5a019ad0a591603f2ffeb69a5a019ad0a591603f2ffe0",
                  "2b6deb4d80419209ca0f84a1de0010943bc0031ac56c56c73db840"},
                 "03000158e465d3");
  read_version_1(*trained,
                 {"de64398500000001c2be5ea40679275c1b247dc2dfc473cb8539eb7679b994506765328a682ee0",
                  "de64667d804084202b5a80", "de6486268041a3283e31cf404bcd80"},
                 "030001446f8e7e");
  pin_version_2(*trained);
  pin_random_values();
  return exit_code();
}
