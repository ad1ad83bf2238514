// Replays: recordings with times, read back by the same and by later versions of a type.
#include <chrono>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>
#include <bitflect/replay.hpp>

#include "support/wire.hpp"
#include "tool/recording_reader.hpp"

namespace {

using namespace support;
using namespace std::chrono_literals;

// clang-format off
struct world { std::uint8_t tick = 0; float height = 0; };
struct extended { std::uint8_t tick = 0; float height = 0; int lives = 3; };
struct reordered { float height = 0; std::uint8_t tick = 0; };
struct unrelated { std::uint8_t team = 0; float score = 0; };
struct trimmed { std::uint8_t tick = 0; };
BITFLECT_STRUCT((world, extensible), tick, height);
BITFLECT_STRUCT((extended, extensible), tick, height, lives);
BITFLECT_STRUCT((reordered, extensible), height, tick);
BITFLECT_STRUCT((unrelated, extensible), team, score);
BITFLECT_STRUCT((trimmed, extensible), tick, bitflect::retired<float>("height"));
// clang-format on

/// Two whole worlds and a delta.
std::string match() {
  std::ostringstream file;
  bitflect::replay_writer<world> writer(file);
  require_ok(writer.write({1, 0.5F}, 16ms));
  require_ok(writer.write({2, 1.5F}, 33ms));
  require_ok(writer.write_delta({2, 1.5F}, {3, 1.5F}, 50ms));
  return file.str();
}

/// Each tick with its time in milliseconds, and then any problem.
template <class T>
std::string play(const std::string& content) {
  std::istringstream file(content);
  bitflect::replay_reader<T> reader(file);
  std::string seen;
  for (T value; reader.next();) {
    require_ok(reader.read_delta(value, value));
    if constexpr (requires { value.lives; }) CHECK(value.lives == 3);
    if constexpr (requires { value.tick; })
      seen += std::to_string(value.tick) + '@' + std::to_string(reader.time() / 1ms) + ' ';
  }
  CHECK_FALSE(reader.next());
  return seen + reader.problem();
}

std::string pinned(const char* name) {
  std::ostringstream content;
  content << std::ifstream(BITFLECT_TEST_DATA "/tool/" + std::string(name), std::ios::binary).rdbuf();
  return content.str();
}

TEST_CASE("a replay gives back each value with its time") {
  CHECK(play<world>(match()) == "1@16 2@33 3@50 ");
  CHECK(play<world>(pinned("timed.rec")) == "1@16 2@33 3@50 ");
}

TEST_CASE("a type that extends the old one reads its whole packets, and refuses its deltas by name") {
  CHECK(
      play<extended>(match()).starts_with("1@16 2@33 packet 3: it is a delta, which only the schema that wrote it can "
                                          "read; extended.lives: it was appended"));
  CHECK(play<trimmed>(match()).ends_with("both ends of a delta need the same version: it was retired"));
}

TEST_CASE("a replay of version 0.2 tells only how many members were retired") {
  CHECK(play<trimmed>(pinned("timed.rec")).ends_with("can read; trimmed has retired other members"));
}

TEST_CASE("another schema is refused by name") {
  CHECK(play<reordered>(match()).starts_with(
      "it was recorded as world in native, which reordered in native cannot read; reordered.tick: it moved"));
  CHECK(play<unrelated>(match()).ends_with("unrelated.team: it was renamed from tick; names do not travel"));
}

TEST_CASE("a recording without times opens with the same schema") {
  std::ostringstream file;
  REQUIRE(bitflect::recorder<world>(file).add(from_hex(hex_of(world{7, 1}))));
  CHECK(play<world>(file.str()) == "7@0 ");
  CHECK(play<extended>(file.str()).starts_with("it was recorded with another schema than that of extended in native"));
}

TEST_CASE("a bad file is a problem with its place") {
  const std::string whole = match();
  CHECK(play<world>(whole.substr(0, whole.size() - 1)) == "1@16 2@33 packet 3: the file ends inside it");
  CHECK(play<world>(whole.substr(0, 30)) == "the file ends inside its schema");
  CHECK(play<world>("{}").starts_with("this is not a recording"));
  CHECK(play<world>(whole + std::string("\1\0\0\0x", 5)).ends_with("packet 4: its record is damaged"));
  std::ifstream missing(BITFLECT_TEST_DATA "/no such file");
  CHECK(bitflect::replay_reader<world>(missing).problem() == "the file cannot be read");
}

TEST_CASE("read refuses a delta, and a stream that has failed is an error") {
  std::istringstream file(match());
  bitflect::replay_reader<world> reader(file);
  REQUIRE((reader.next() && reader.next() && reader.next()));
  world value;
  CHECK(reader.read(value).error().code == bitflect::errc::invalid_value);
  std::ofstream closed;
  CHECK(bitflect::replay_writer<world>(closed).write({}, 0s).error().code == bitflect::errc::buffer_too_small);
}

TEST_CASE("the tool reads the packets and the deltas of replays that follow one another") {
  std::istringstream file(match() + match());
  bitflect::tool::recording_reader recording(file, false);
  std::vector<double> times;
  std::string last;
  while (recording.next()) {
    times.push_back(recording.time().value_or(-1));
    last = hex(recording.packet());
  }
  CHECK(times == std::vector{0.016, 0.033, 0.05, 0.016, 0.033, 0.05});
  CHECK(last == hex_of(world{3, 1.5F}));
  CHECK(recording.left_out().starts_with("Counted as whole messages: 2 deltas of 12 bytes"));
}

TEST_CASE("the tool finds the baseline of a delta by its check, and leaves out one whose baseline is not in the file") {
  std::ostringstream out;
  bitflect::replay_writer<world> writer(out);
  const world first{1, 0.5F};
  REQUIRE(writer.write(first, 0s));
  for (std::uint8_t tick = 2; tick < 200; ++tick)
    REQUIRE(writer.write_delta(first, world{tick, tick % 2 == 0 ? 0.5F : 2.0F}, 1s));
  REQUIRE(writer.write_delta(world{222, 9.0F}, world{223, 9.0F}, 2s));
  std::istringstream file(out.str());
  bitflect::tool::recording_reader recording(file, false);
  std::uint8_t tick = 0;
  while (recording.next()) {
    ++tick;
    CHECK(hex(recording.packet()) == hex_of(world{tick, tick % 2 == 0 || tick == 1 ? 0.5F : 2.0F}));
  }
  CHECK(tick == 199);
  CHECK(recording.left_out().ends_with("packet 200: no recent packet is its baseline."));
}

}  // namespace
