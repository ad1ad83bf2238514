// A buffer grows when a message has run out of room, and not when a user's codec says `buffer_too_small`.
#include <cstddef>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/model.hpp>

namespace {

using bitflect::errc;

struct label {
  std::string text;
  int* runs = nullptr;  ///< Counts the calls of the codec's `encode`.
};

/// It refuses a long label in the very words of a writer whose buffer is full.
struct label_codec {
  static constexpr std::size_t field_size = 8;

  static bool encode(auto& out, const label& value) {
    // Giving another error ends the test before a library that still retries has used all memory.
    if (value.runs != nullptr && ++*value.runs > 6) return false;
    if (value.text.size() > field_size)
      return out.fail(errc::buffer_too_small, "the message does not fit the buffer of {} bytes", field_size);
    return bitflect::encode_value(out, value.text);
  }
  static bool decode(auto& in, label& value) { return bitflect::decode_value(in, value.text); }
};

struct sign {
  std::string story;
  label title;
};
BITFLECT_STRUCT(sign, story, (title, with<label_codec>));

TEST_CASE("a codec's own buffer_too_small is returned after one try") {
  int runs = 0;
  const sign bad{"", {"much too long", &runs}};
  std::vector<std::byte> packet;
  bitflect::error failure;
  SUBCASE("by a model") { failure = bitflect::model<sign>().encode_delta({}, bad, packet).error(); }
  SUBCASE("by a trainer") { failure = bitflect::trainer<sign>().add({}, bad); }
  SUBCASE("by a packet that grows") { failure = bitflect::packet_writer(packet).write(bad).error(); }
  CHECK(failure.code == errc::buffer_too_small);
  CHECK(failure.path() == "sign.title");
  CHECK(runs == 1);
  CHECK(packet.capacity() < 1000);
}

TEST_CASE("the room still grows for a large value with a codec") {
  const sign large{std::string(100000, 'a'), {"short"}};
  std::vector<std::byte> packet;
  sign received;
  SUBCASE("in a model") {
    const bitflect::model<sign> untrained;
    REQUIRE(untrained.encode_delta({}, large, packet));
    REQUIRE(untrained.decode_delta(packet, {}, received));
  }
  SUBCASE("in a packet") {
    REQUIRE(bitflect::packet_writer(packet).write(large));
    REQUIRE(bitflect::decode(packet, received));
  }
  CHECK(received.story == large.story);
  CHECK(received.title.text == "short");
}

}  // namespace
