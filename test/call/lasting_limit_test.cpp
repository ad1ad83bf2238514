// The limit on memory, for large inputs and for an object that lives through many messages.
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <string>
#include <unordered_map>
#include <vector>

#include <doctest/doctest.h>

#include "support/delta.hpp"

namespace {

using bitflect::errc;
using bitflect::limits;
using namespace support;

constexpr limits small{.max_decoded_bytes = 100'000};

struct Note {
  std::string text;
  std::vector<std::uint8_t> marks;
};
BITFLECT_STRUCT(Note, (text, omit_empty), (marks, omit_empty));

std::size_t capacity_of(const std::vector<Note>& notes) {
  std::size_t total = 0;
  for (const Note& note : notes) total += note.text.capacity() + note.marks.capacity();
  return total;
}

/// Only note `index` holds much. The others are empty or short.
std::vector<Note> notes_with(std::size_t index) {
  std::vector<Note> notes(100, index < 50 ? Note{} : Note{"a", {1}});
  notes[index] = {std::string(10'000, 'x'), std::vector<std::uint8_t>(10'000)};
  return notes;
}

/// It takes 64 times as much memory as input.
struct Row {
  std::uint64_t id = 0;
  std::array<char, 16'384> cache{};
  std::array<char, 248> text{};
};
BITFLECT_STRUCT(Row, id, (cache, skip), text);

class no_default_resource {
 public:
  no_default_resource() : before_(std::pmr::set_default_resource(std::pmr::null_memory_resource())) {}
  no_default_resource(const no_default_resource&) = delete;
  no_default_resource& operator=(const no_default_resource&) = delete;
  ~no_default_resource() { std::pmr::set_default_resource(before_); }

 private:
  std::pmr::memory_resource* before_;
};

}  // namespace

TEST_CASE("the default limit grows with the input, and lets a delta keep a large baseline") {
  const std::vector<Row> save(4500);
  bytes file;
  REQUIRE(bitflect::encode(save, file));
  std::vector<Row> loaded;
  CHECK(bitflect::decode(file, loaded, limits{.max_decoded_bytes = std::size_t{64} << 20U}).error().code ==
        errc::too_large);
  REQUIRE(bitflect::decode(file, loaded, limits{.max_depth = 8}));
  CHECK(bitflect::decode_delta(delta_of(save, save), loaded, loaded));
}

TEST_CASE("a delta in place fails where the full message would") {
  std::vector<Note> before(100);
  std::vector<Note> client = before;
  for (std::size_t step = 0;; ++step) {
    std::vector<Note> after = before;
    after.at(step).text.assign(10'000, 'x');
    const errc whole = decode_error<std::vector<Note>>(hex_of(after), small).code;
    REQUIRE(bitflect::decode_delta(delta_of(before, after), client, client, small).error().code == whole);
    if (whole == errc::too_large) break;
    before = after;
  }
}

TEST_CASE("capacity that is reused stays within the limit, through messages and through deltas") {
  std::vector<Note> by_message;
  std::vector<Note> by_delta = notes_with(0);
  bytes wire;
  for (std::size_t step = 1; step < 100; ++step) {
    REQUIRE(bitflect::encode(notes_with(step), wire));
    REQUIRE(bitflect::decode(wire, by_message, small));
    REQUIRE(bitflect::decode_delta(delta_of(notes_with(step - 1), notes_with(step)), by_delta, by_delta, small));
    REQUIRE(capacity_of(by_message) < 2 * small.max_decoded_bytes);
    REQUIRE(capacity_of(by_delta) < 2 * small.max_decoded_bytes);
  }
}

TEST_CASE("bad packets do not add up in one object") {
  std::vector<Note> notes;
  std::map<std::size_t, int> entries;
  bytes wire;
  for (std::size_t step = 99; step != 0; --step) {
    // It ends right after the large note.
    std::vector<Note> sent(100);
    sent[step - 1].text.assign(10'000, 'x');
    REQUIRE(bitflect::encode(sent, wire));
    wire.resize(wire.size() - (100 - step));
    CHECK(!bitflect::decode(wire, notes, small));
    REQUIRE(bitflect::encode(std::multimap<std::size_t, int>{{step, 0}, {step, 0}}, wire));
    CHECK(!bitflect::decode(wire, entries, small));
  }
  CHECK(capacity_of(notes) < 2 * small.max_decoded_bytes);
  CHECK(entries.size() == 1);
}

TEST_CASE_TEMPLATE("a delta in place counts a container once, and keeps to its memory resource", Map,
                   std::pmr::map<int, int>, std::pmr::unordered_map<int, int>, std::pmr::multimap<int, int>) {
  Map before;
  for (int i = 0; i < 1000; ++i) before.emplace(i, i);
  Map client = before;
  Map after = before;
  after.erase(3);
  after.emplace(-1, 1);
  after.emplace(5000, 1);
  const bytes wire = delta_of(before, after);
  const no_default_resource guard;
  CHECK(bitflect::decode_delta(wire, client, client, limits{.max_decoded_bytes = 41'000}));
  CHECK(client == after);
}
