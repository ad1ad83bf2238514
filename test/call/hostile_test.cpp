// Input that is small on the wire and costly to decode is refused before it has filled much more than the limit.
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <variant>
#include <vector>

#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

#include "support/allocations.hpp"
#include "support/delta.hpp"

namespace {

using namespace support;
using bitflect::errc;
using bitflect::limits;

constexpr limits small{.max_decoded_bytes = 1 << 18};
constexpr std::size_t many = 1000;

struct stocked {
  std::vector<std::uint8_t> stock = std::vector<std::uint8_t>(2000);
};

struct cached {
  std::vector<std::uint8_t> cache = std::vector<std::uint8_t>(2000);
};
BITFLECT_STRUCT(cached, (cache, skip));

struct queued {
  std::deque<std::uint8_t> queue;
};
BITFLECT_STRUCT(queued, (queue, omit_default));

struct titled {
  std::string title = std::string(2000, 'x');
};
BITFLECT_STRUCT((titled, extensible), (title, omit_default));

/// Each member is a way to get many new objects for a few bits each.
struct hoard {
  std::vector<stocked> emptied;
  std::vector<cached> local;
  std::vector<queued> queues;
  std::vector<titled> defaults;
  std::vector<std::optional<cached>> optionals;
  std::vector<std::unique_ptr<cached>> pointers;
  std::vector<std::variant<bool, cached>> variants;
  std::vector<std::array<cached, 2>> arrays;
  std::map<std::uint16_t, cached> entries;
  std::vector<std::optional<std::array<std::uint8_t, 2000>>> absent;
};
BITFLECT_STRUCT(hoard, emptied, local, queues, defaults, optionals, pointers, variants, arrays, entries, absent);

constexpr std::size_t ways = 10;

hoard filled(std::size_t way) {
  hoard value;
  for (std::uint16_t i = 0; i < many; ++i) {
    if (way == 0) value.emptied.push_back({{}});  // NOLINT(modernize-use-emplace): that would keep the default
    if (way == 1) value.local.emplace_back();
    if (way == 2) value.queues.emplace_back();
    if (way == 3) value.defaults.emplace_back();
    if (way == 4) value.optionals.emplace_back(cached{});
    if (way == 5) value.pointers.push_back(std::make_unique<cached>());
    if (way == 6) value.variants.emplace_back(cached{});
    if (way == 7) value.arrays.emplace_back();
    if (way == 8) value.entries[i];
    if (way == 9) value.absent.emplace_back();
  }
  return value;
}

template <class Decode>
void check_stopped(const Decode& decode) {
  const std::size_t before = heap_bytes_so_far();
  const errc code = decode().error().code;
  const std::size_t asked = heap_bytes_so_far() - before;
  CHECK(code == errc::too_large);
  CHECK(asked < small.max_decoded_bytes * 5 / 4);
}

struct chain {
  std::vector<chain> next;
};
BITFLECT_STRUCT((chain, extensible), next);

chain chain_of(std::size_t depth) {
  chain first;
  for (chain* last = &first; depth > 1; --depth) last = &last->next.emplace_back();
  return first;
}

struct nothing {};
BITFLECT_STRUCT(nothing);

struct wrapper {
  std::array<nothing, 3> inner;
};

std::size_t box_encodes = 0;

struct box_codec {
  static bool encode(auto& out, const auto& value) {
    return ++box_encodes != 0 && bitflect::encode_value(out, value.items);
  }
  static bool decode(auto& in, auto& value) { return bitflect::decode_value(in, value.items); }
};

struct boxed;

struct box {
  std::vector<boxed> items;
};

struct boxed {
  box next;
};
BITFLECT_STRUCT(boxed, (next, with<box_codec>, omit_default));

struct colliding {
  std::size_t operator()(std::uint16_t /*key*/) const { return 0; }
};

struct numbers {
  std::vector<std::uint64_t> items;
};
BITFLECT_STRUCT(numbers, (items, max_size(4000), each(range(5, 5))));

}  // namespace

TEST_CASE("what constructors and defaults allocate counts against the limit, in messages and in deltas") {
  for (std::size_t way = 0; way < ways; ++way) {
    CAPTURE(way);
    const hoard value = filled(way);
    const bytes wire = from_hex(hex_of(value));
    const bytes change = delta_of(hoard{}, value);
    hoard received;
    check_stopped([&] { return bitflect::decode(wire, received, small); });
    received = {};
    check_stopped([&] { return bitflect::decode_delta(change, received, received, small); });
    CHECK(bitflect::decode(wire, received));
  }
}

TEST_CASE_TEMPLATE("a long default counts in an engine's dialect", Dialect, bitflect::unity::ngo,
                   bitflect::unreal::ue4) {
  const bytes wire = from_hex(hex_of<Dialect>(std::vector<titled>(many)));
  std::vector<titled> received;
  check_stopped([&] { return bitflect::decode<Dialect>(wire, received, small); });
}

TEST_CASE("nesting ends at the default depth in extensible structs and in deltas") {
  const limits deep{.max_depth = 129};
  CHECK(decode_error<chain>(hex_of(chain_of(128))).code == errc::none);
  CHECK(decode_error<chain>(hex_of(chain_of(129), deep)).code == errc::too_deep);

  chain received = chain_of(128);
  CHECK(bitflect::decode_delta(delta_of(received, chain_of(129), deep), received, received).error().code ==
        errc::too_deep);
}

TEST_CASE("each struct of no bits in an element counts as 16 bytes more") {
  constexpr std::size_t ten = 10 * (sizeof(wrapper) + std::size_t{4} * 16);
  CHECK(decode_error<std::vector<wrapper>>("0a", limits{.max_decoded_bytes = ten}).code == errc::none);
  CHECK(decode_error<std::vector<wrapper>>("0a", limits{.max_decoded_bytes = ten - 1}).code == errc::too_large);
}

TEST_CASE("comparing a user's codec with its default costs the same at each level of a type that contains itself") {
  const auto encodes_for = [](int levels) {
    std::string wire;
    for (int i = 0; i < levels; ++i) wire += "01 01";
    box_encodes = 0;
    CHECK(decode_error<boxed>(wire + "00").code == errc::none);
    return box_encodes;
  };
  CHECK(encodes_for(12) < 3 * encodes_for(6));
}

TEST_CASE("the hash tables of a message share one allowance of collisions") {
  // 1,000 keys pass 499,500 others, which is 179,500 beyond a table's own allowance. The sixth table exceeds 2^20.
  std::vector<std::uint16_t> keys(many);
  for (std::uint16_t i = 0; i < many; ++i) keys[i] = i;
  const auto error =
      decode_error<std::vector<std::unordered_set<std::uint16_t, colliding>>>(hex_of(std::vector(6, keys)));
  CHECK(error.code == errc::too_large);
  CHECK(error.path().starts_with("vector[5]"));
}

TEST_CASE("the messages of one dispatch share the limit on decoded data") {
  using messages = bitflect::message_set<numbers>;
  std::array<std::byte, 1200> buffer{};
  bitflect::packet_writer packet(buffer);
  REQUIRE(messages::pack(packet, std::vector(100, numbers{std::vector<std::uint64_t>(4000, 5)})).count() == 100);

  std::size_t handled = 0;
  check_stopped([&] { return messages::dispatch(packet.bytes(), [&](const numbers&) { ++handled; }, small); });
  CHECK(handled == small.max_decoded_bytes / (4000 * sizeof(std::uint64_t)));
}
