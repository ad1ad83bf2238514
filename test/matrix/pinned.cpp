// The bytes that every platform must write and read. They are spelt out from the specifications, field by field.
// Only the digest and the long hashes are recorded from g++ on x86-64: they show agreement, and the unit tests the
// rest.
#ifdef __MINGW32__
#include <windows.h>
// Microsoft's own headers add this one.
#define small char
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <numbers>
#include <string>
#include <vector>

#include <bitflect/delta.hpp>
#include <bitflect/protocol.hpp>

#include "messages.hpp"
#include "pin.hpp"

namespace matrix {
namespace {

using bitflect::errc;

template <class T>
void pin_in_both_modes(const char* what, const T& value, const std::string& fields) {
  pin(what, value, aligned(fields));
  pin(what, shifted<T>{5, value}, packed("3:5 " + fields));
}

/// The two floats' bits are arguments, so that other tests can put a NaN there.
std::string number_fields(const std::string& single, const std::string& checked) {
  return "8:-2 32:-0x01020304 64:0x0807060504030201 32:" + single + " 64:0xc004000000000000 16:0x0403 2:2 3:5 3:6 " +
         "64:0x0201 6:32 32:1000 ff ff ff ff ff 1f 05 16:0x3e00 32:" + checked + " 16:-2 12:0xabc";
}

void exact_values() {
  pin_in_both_modes("numbers", numbers{}, number_fields("0x3fc00000", "0x3e800000"));
  pin_in_both_modes("containers",
                    containers{"g\xc3\xa9",
                               u"a\u20ac",
                               {0x0201, 0x0403},
                               {1, 0x100, 0x10000},
                               {{0x0201, true}},
                               {true, false, true},
                               {1, -2},
                               {{1, 2}, {256, 3}},
                               {{256, 0}, {1, 1}, {1, 256}},
                               {7, true, 8},
                               described{1, 2}},
                    "03 67 c3 a9  02 16:0x61 16:0x20ac  3:2 16:0x0201 16:0x0403  03 32:1 32:0x100 32:0x10000 "
                    "01 1:1 16:0x0201  03 3:5  32:0x3f800000 32:0xc0000000  02 16:1 02 16:256 03 "
                    "03 16:1 16:256 16:1 16:1 16:256 16:0  07 1:1 1:1 08  2:2 16:2 16:1");
  pin("presence", presence{1, true, 0x0201, {}, 4, "", true, 7, 9, 0, 1, -1, 5, 1},
      aligned("01 9:0x1bb 1:1 16:0x0201 04 07 09 8:-1 1:1 05"));
  pin("pointers and a view", indirect{std::make_unique<burn>(), std::make_shared<u16>(u16{0x0504}), "hi"},
      aligned("2:3 1:1 01 16:0x0302 16:0x0504 02 68 69"));
}

void narrowed_values() {
  narrowed value{-1, -2, 77, std::numbers::pi_v<float>};
  std::string fields = "3:3 40:-2 8:77 8:128 10:1022 10:511 2:3 9:255 9:255 9:255 8:86";
  // Ten groups of eight for the block path, and six values after them.
  for (int code = 1; code <= 256; code += 3) {
    value.heights.push_back(static_cast<float>(code - 128) / 16);
    fields.append(" 9:").append(std::to_string(code));
  }
  pin("narrowed values", value, packed(fields));
}

void engines() {
  pin<unity::ngo>("Unity",
                  for_unity{-1,
                            0x1000000000000000,
                            "\xc3\xa9\xf0\x9f\x8e\xae",
                            L"g\U0001f3ae",
                            "\xc3\xbf",
                            "\xc3\xa9",
                            {0x0201},
                            team::blue,
                            1,
                            {true, 0x0302, 5, 6}},
                  aligned("32:3 09 09 64:0x1000000000000000  32:3 16:0xe9 16:0xd83c 16:0xdfae "
                          "32:3 16:0x67 16:0xd83c 16:0xdfae  32:1 ff  32:2 c3 a9  32:1 16:0x0201  05 32:0x3f800000 "
                          "01 00 16:0x0302 32:0 64:5 06 56:0"));

  const for_unreal value{true,
                         3,
                         128,
                         {3},
                         "Hi",
                         "a\xc3\xa9",
                         {9},
                         {-1, 0, 1},
                         {0, 90, 0},
                         {0x123},
                         {0.25, -8, 7},
                         {1.5, -0.5, 0},
                         {-0.5, 0.5, -0.5, 0.5},
                         {9, true}};
  const std::string start =
      "1:1 32:1 5:3 01 02 06  32:3 48 69 00  32:-3 16:0x61 16:0xe9 16:0  6:1 09  16:1 16:0x8000 16:0xffff "
      "1:0 1:1 8:64 1:0  4:3 1:1 6:0x12  8:18 1:1 ";
  pin<unreal::ue4>("Unreal 4", value,
                   packed(start + "32:0x3e800000 32:0xc1000000 32:0x40e00000  5:3 5:31 5:11 5:16 "
                                  "32:0xbf000000 32:0x3f000000 32:0xbf000000"));
  pin<unreal::ue5>("Unreal 5", value,
                   packed(start + "64:0x3fd0000000000000 64:0xc020000000000000 64:0x401c000000000000 "
                                  "6:5 1:1 5:15 5:-5 5:0 "
                                  "64:0xbfe0000000000000 64:0x3fe0000000000000 64:0xbfe0000000000000"));
}

void versions() {
  pin("an extensible struct", save{5, true, 6}, aligned("0c 05 0d"));
  save got{0, false, 0};
  expect(read(aligned("09 05 01"), got) && got == save{5, true, 3}, "an older writer's struct");
  expect(read(aligned("14 05 fd 0f"), got) && got == save{5, true, 6}, "a newer writer's struct");
}

using messages = bitflect::message_set<u16, item>;

void message_sets() {
  const bytes pinned = aligned("01 1:1 16:0x0201 00 16:7");
  std::array<u8, 16> datagram{};
  bitflect::packet_writer packet(datagram);
  expect(messages::write(packet, item{0x0201, true}) && messages::write(packet, u16{7}), "writing a message set");
  expect_bytes("a message set", bytes(datagram.data(), datagram.data() + packet.size()), pinned);
  std::vector<messages::any> got;
  expect_success("dispatch", messages::dispatch(pinned, [&](const auto& message) { got.emplace_back(message); }));
  expect(got == std::vector<messages::any>{item{0x0201, true}, u16{7}}, "the dispatched messages");
}

void hashes() {
  using bitflect::schema_hash;
  using all = bitflect::message_set<numbers, containers, presence, indirect, narrowed, world, soldier, save>;
  expect_number("a byte's hash", schema_hash<u8>, 0x2dedf996a38353b0);
  expect_number("the native hash", schema_hash<all>, 0xc6d39f45d6c87c72);
  expect_number("Unity's hash", schema_hash<for_unity, unity::ngo>, 0xc311a5080d80f31c);
  expect_number("Unreal 4's hash", schema_hash<for_unreal, unreal::ue4>, 0xbe4b6ea86721cf96);
  expect_number("Unreal 5's hash", schema_hash<unreal::cue_parameters<>, unreal::ue5>, 0x8572dfe766f59409);
}

/// Applies the delta to `held`, and returns it.
template <class T>
bytes send_delta(const T& baseline, const T& value, T& held) {
  bytes data(4096);
  data.resize(bitflect::encode_delta(bitflect::trusted(baseline), value, std::span(data)).bytes());
  expect_success("a delta", bitflect::decode_delta(data, T(held), held));
  return data;
}

void deltas() {
  const soldier before{50, false, {}, {1, 2, 3}};
  const soldier after{52, true, 7, {1, 2, 3, 9}};
  soldier held = before;
  expect_bytes("a delta", send_delta(before, after, held), packed("1:1 4:15 1:1 2:3 07 1:1 1:1 3:2 2:3 2:3 3:0 09"));
  expect(held == after, "the value after a delta");
}

/// Its numbers are multiples of 2^-16, so no platform's arithmetic can change the inputs themselves.
class world_maker {
 public:
  world next() {
    world made;
    for (std::size_t key = 0; key < 12; ++key) {
      // Four components that tie for the largest, or two.
      const int lead = key % 2 == 0 ? 32768 : -46341;
      const int rest = key % 2 == 0 ? -32768 : 0;
      const int spread = 1 << key / 2;
      const body placed{{around(43691, 99), around(-21845, 99), around(-43691, 99)},
                        {around(lead, spread), around(rest, spread), around(lead, spread), around(rest, spread)},
                        around(0, 1 << 23) * 4,
                        around(0, 1 << 2 * key)};
      if (below(8) != 0) made.bodies[static_cast<u8>(key)] = placed;
    }
    for (int count = 40 + below(9); count > 0; --count) made.heights.push_back(around(160, 400) * 4096);
    return made;
  }

 private:
  int below(int bound) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>(state_ >> 33U) % bound;
  }
  float around(int centre, int spread) { return static_cast<float>(centre - spread + below(2 * spread + 1)) / 65536; }

  std::uint64_t state_ = 1;
};

template <class T>
std::uint64_t check_of(const T& baseline) {
  bytes data(4096);
  expect_success("a checked delta", bitflect::encode_delta(baseline, baseline, std::span(data)));
  return data[0] | u32{data[1]} << 8U | u32{data[2]} << 16U | u32{data[3]} << 24U;
}

void checks_of_baselines() {
  expect_number("a soldier's check", check_of(soldier{52, true, 7, {1, 2, 3, 9}}), 3245132788);
  expect_number("a rounded world's check", check_of(world_maker().next()), 2356517636);
  expect_number("the check of a map of strings",
                check_of(std::map<int, std::string>{{-1, "eleven bytes"}, {2, "\xff"}}), 916870596);
}

/// The digest takes in each message, each delta and every number that is decoded.
void rounding() {
  std::uint64_t digest = 0;
  const auto add = [&](std::uint64_t word) { digest = std::rotl((digest ^ word) * 0x100000001b3, 29); };
  const auto add_floats = [&](std::span<const float> values) {
    for (const float value : values) add(std::bit_cast<u32>(value));
  };
  world_maker maker;
  world baseline;
  world held;
  for (int tick = 0; tick < 100; ++tick) {
    const world value = maker.next();
    bytes data;
    world got;
    expect(write(value, data) && read(data, got), "a rounded message");
    pin("a decoded message", got, data);
    for (const u8 byte : data) add(byte);
    for (const u8 byte : send_delta(baseline, value, held)) add(byte);
    expect(held == got, "a delta gives what the whole message does");
    for (const auto& entry : got.bodies) add_floats(std::bit_cast<std::array<float, 9>>(entry.second));
    add_floats(got.heights);
    baseline = value;
  }
  expect_number("the digest of rounded values", digest, 0x104ffb89bd6fc096);
}

template <class Dialect = bitflect::native, class T>
void expect_refused(const char* path, const T& value) {
  bytes data;
  const bitflect::result sent = write<Dialect>(value, data);
  expect(!sent && sent.error().path().find(path) != std::string::npos, path, "takes a number that is not finite");
}

void non_finite_numbers() {
  for (const u32 pattern : {0x7fc00001U, 0xffc00000U, 0x7f800000U, 0xff800000U}) {
    // The optimiser must not know the value, as it would not know one from a game.
    const volatile u32 hidden = pattern;
    const auto bad = std::bit_cast<float>(u32{hidden});
    expect_refused("checked", numbers{.checked = bad});
    expect_refused("radians", narrowed{.radians = bad});
    expect_refused("aim", narrowed{.aim = {1, bad, 0}});
    expect_refused("turn", narrowed{.turn = {0, bad, 0, 1}});
    expect_refused("heights[9]", narrowed{.heights = {0, 0, 0, 0, 0, 0, 0, 0, 0, bad, 0, 0, 0, 0, 0, 0, 0}});
    expect_refused<unreal::ue5>("position", for_unreal{.position = {bad, 0, 0}, .turn = {0, 0, 0, 1}});
    if ((pattern & 0x7fffffU) != 0) expect_refused("level", narrowed{.level = bad});

    numbers got;
    const std::string bits = std::to_string(pattern);
    expect(read(aligned(number_fields("0", bits)), got).error().code == errc::invalid_value, "finite in the reader");
    const bytes carried = aligned(number_fields(bits, "0"));
    bytes again;
    expect(read(carried, got) && write(got, again) && again == carried, "a plain float keeps its bits");
  }
}

/// Cut to a 32-bit `size_t`, each of these lengths would be a good one.
void huge_lengths() {
  indirect pointers;
  expect(!read(aligned("00 81 80 80 80 10 61"), pointers), "a count of 2^32 + 1 is refused");
  save saved;
  expect(!read(aligned("8c 80 80 80 80 01 05 0d"), saved), "a length of 2^35 + 12 is refused");
}

}  // namespace
}  // namespace matrix

int main() {
  using namespace matrix;
  for (const auto group : {exact_values, narrowed_values, engines, versions, message_sets, hashes, deltas,
                           checks_of_baselines, rounding, non_finite_numbers, huge_lengths})
    group();
  return exit_code();
}
