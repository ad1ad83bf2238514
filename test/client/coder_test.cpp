// The C interface's whole messages, and the compact schema.
#include <bit>
#include <set>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/values.hpp>

#include "schema/formatting.hpp"
#include "support/combinations.hpp"
#include "support/schema.hpp"
#include "tool/csharp/random_schema.hpp"
#include "twins.hpp"

namespace {

namespace detail = bitflect::detail;
using support::bytes;
using support::from_hex;

template <class T, class Dialect = bitflect::native>
struct coder {
  /// The values, or the error.
  std::string decode(const std::string& digits) {
    const bytes packet = from_hex(digits);
    std::size_t count = 0;
    const bitflect_value* const values =
        bitflect_coder_decode(held.get(), packet.data(), packet.size(), &count, &error);
    if (values == nullptr) return &error.message[0];
    std::string text;
    for (const bitflect_value& next : std::span(values, count))
      text += (text.empty() ? "" : " ") + std::to_string(next.whole);
    return text;
  }

  /// The packet in hex, or the error.
  std::string encode(const std::vector<bitflect_value>& values, const std::vector<std::uint8_t>& answers = {}) {
    std::size_t size = 0;
    const std::uint8_t* const packet =
        answers.empty() ? bitflect_coder_encode(held.get(), values.data(), values.size(), &size, &error)
                        : bitflect_coder_encode_with_answers(held.get(), values.data(), values.size(), answers.data(),
                                                             answers.size(), &size, &error);
    return packet != nullptr ? detail::hex_of(std::as_bytes(std::span(packet, size))) : &error.message[0];
  }

  twins::owned<bitflect_coder> held{bitflect_coder_open(twins::open_schema<T, Dialect>().get(), nullptr),
                                    bitflect_coder_close};
  bitflect_error error{};
};

struct order {
  bool is_armed = false;
  std::optional<std::uint8_t> target = 4;
  std::uint8_t speed = 9;
  std::vector<std::uint8_t> path{1};
  std::uint8_t home = 0;
  std::uint8_t goal = 0;
};
BITFLECT_STRUCT(order, is_armed, (target, when("is_armed")), (speed, omit_default), (path, omit_empty, max_size(2)),
                home, (goal, bitflect::same_as("home")));

struct step {
  int length = 0;
};
BITFLECT_STRUCT(step, (length, range(0, 9), clamp));

TEST_CASE("a member that does not travel has the value that C++ gives it") {
  coder<order> orders;
  CHECK(orders.decode("00 07") == "0 1 4 9 0 7 7");
  CHECK(orders.decode("01 07") == "1 0 9 0 7 7");
  CHECK(orders.decode("1f 05 06 01 08 07 03") == "1 1 5 6 1 8 7 3");
  CHECK(orders.encode({{0}, {1}, {4}, {9}, {0}, {7}, {7}}) == "0007");
  CHECK(orders.encode({{1}, {1}, {5}, {6}, {1}, {8}, {7}, {3}}) == "1f050601080703");
}

TEST_CASE("the errors of a coder name the member") {
  coder<order> orders;
  CHECK(orders.decode("04 09 07") == bitflect::decode<order>(from_hex("04 09 07")).error().message());
  CHECK(orders.encode({{0}, {0}, {256}, {0}, {7}, {7}}) == "order.speed: 256 is outside the range 0 to 255");
  CHECK(orders.encode({{0}, {0}, {9}, {3}, {1}, {1}, {1}, {7}, {7}}) == "order.path: count 3 is over the limit of 2");
  CHECK(orders.encode({{0}, {0}, {9}, {std::int64_t{1} << 60}}) == "order.path[0]: the values end");
  CHECK(orders.encode({{0}, {0}, {9}, {0}, {7}, {7}, {7}}) == "1 values are left over");
  CHECK(coder<step>().encode({{-5}}) == "00");
}

struct report {
  std::uint8_t secret = 0;
  bool has_aim = false;
  std::uint8_t aim = 0;
  std::uint8_t lead = 0;
  std::uint8_t note = 0;
};
BITFLECT_STRUCT(report, (secret, present_if([](const report& self) { return self.secret % 2 == 1; })), has_aim,
                (aim, gated_by("has_aim"), present_if([](const report& self) { return self.aim < 100; })),
                (lead, gated_by("has_aim")), (note, when("has_aim")));

template <class Dialect = bitflect::native>
std::string compiled_hex(const auto& value) {
  bytes message;
  REQUIRE(bitflect::encode<Dialect>(value, message));
  return detail::hex_of(message);
}

TEST_CASE("a member with a predicate is encoded only with an answer, and then as C++ encodes it") {
  coder<report> reports;
  CHECK(reports.encode({{3}, {1}, {5}, {6}, {7}}) ==
        "report.secret: it has a C++ predicate, so it needs an answer to be encoded");
  CHECK(reports.encode({{3}, {1}, {5}, {6}, {7}}, {1}).starts_with("report.aim: "));
  CHECK(reports.encode({{3}, {1}, {5}, {6}, {7}}, {1, 1, 1}) == "1 answers of predicates are left over");
  CHECK(reports.encode({{3}, {1}, {5}, {6}, {7}}, {1, 1}) == compiled_hex(report{3, true, 5, 6, 7}));
  CHECK(reports.encode({{2}, {1}, {5}, {6}, {7}}, {0, 1}) == compiled_hex(report{2, true, 5, 6, 7}));
  CHECK(reports.encode({{3}, {1}, {200}, {6}, {7}}, {1, 0}) == compiled_hex(report{3, true, 200, 6, 7}));
}

struct push {
  std::array<float, 3> force{};
};
BITFLECT_STRUCT(push, (force, omit_if(bitflect::unity::is_near_zero)));

TEST_CASE("a coder leaves out a vector that Unity takes for zero") {
  for (const float x : {0.0F, 1e-6F, 1e-4F})
    CHECK(coder<push, bitflect::unity::ngo>().encode({{.real = x}, {.real = 0}, {.real = 0}}) ==
          compiled_hex<bitflect::unity::ngo>(push{{x, 0, 0}}));
}

struct by_last_digit {
  bool operator()(std::uint8_t a, std::uint8_t b) const { return a % 10 < b % 10; }
};

TEST_CASE("a coder refuses a key that is there twice, also where it cannot sort the keys") {
  coder<std::set<std::uint8_t, by_last_digit>> digits;
  CHECK(digits.encode({{2}, {11}, {2}}) == "020b02");
  CHECK(digits.encode({{3}, {11}, {2}, {11}}) == "set[#2]: the key is there twice");
}

struct chain {
  std::unique_ptr<chain> next;
};
BITFLECT_STRUCT(chain, next);

TEST_CASE("a long path is cut as C++ cuts it") {
  std::string digits;
  for (int i = 0; i < 40; ++i) digits += "01";
  CHECK(coder<chain>().decode(digits) == bitflect::decode<chain>(from_hex(digits)).error().message());
}

struct letter {
  std::variant<std::uint8_t, std::variant<step, std::string>> plain;
  std::variant<std::uint8_t, step> tagged;
};
BITFLECT_STRUCT(letter, plain, (tagged, bitflect::tags(3, 5), bitflect::selector(bits(8))));

TEST_CASE("an error inside a variant names the alternative, as in C++") {
  for (const std::string digits : {"01", "3d", "ff", "000afe", "000a"})
    CHECK(coder<letter>().decode(digits) == bitflect::decode<letter>(from_hex(digits)).error().message());
  CHECK(coder<letter>().decode("3d").starts_with("letter.plain[1][0].length: "));
}

TEST_CASE("a coder takes message sets, strings and an engine's dialect") {
  coder<bitflect::message_set<step, std::string>> set;
  CHECK(set.decode("00 03  01 01 41").starts_with("2 0 3 1 1 "));
  CHECK(set.encode({{2}, {0}, {3}, {1}, {1}, std::bit_cast<bitflect_value>(std::array<char, 8>{'A'})}) == "0003010141");
  CHECK(set.decode("02") == "message id 2 is unknown; the last in the set is 1 (at bit 0)");
  const bytes packet = from_hex("00 03");
  CHECK(support::parsed(bitflect_coder_json(set.held.get(), packet.data(), packet.size(), nullptr)) ==
        support::parsed(R"([{"type": "step", "value": {"length": 3}}])"));
  CHECK(coder<step, bitflect::unity::ngo>().decode("03000000") == "3");
}

TEST_CASE("a compact schema of version 1 opens") {
  const bytes file = from_hex(
      "896266736368656d6101b584e553ca11e384840a6a0f626974666c6563742d736368656d6106666f726d617429010776657273696f6e"
      "6a0473746570046e616d656a103037376339633464666536666161396604686173686a066e6174697665076469616c65637419010a62"
      "69745f7061636b65648c016a047374657004747970650576616c75656a10663833336333623134663564323363650a64656c74615f68"
      "6173688c016a076d656d62657273066368616e67650564656c74618c018c046a06737472756374046b696e642809666c61675f626974"
      "737c0184046a066c656e677468046e616d656a06616c776179730870726573656e63658c066a0572616e6765046b696e6428026c6f29"
      "09026869290404626974731901067369676e6564190105636c616d700576616c7565280764656661756c74076d656d626572738c026a"
      "076d656d62657273066368616e67657c0184018c036a046d6f7665066368616e676529040462697473290105636f756e740576616c75"
      "65076d656d626572730564656c74610473746570057479706573");
  CHECK(detail::hex_of(detail::compact_schema(*detail::schema_of<step, bitflect::native>())) == detail::hex_of(file));
  const twins::owned<bitflect_schema> schema(bitflect_schema_open(file.data(), file.size(), nullptr),
                                             bitflect_schema_close);
  REQUIRE(schema != nullptr);
  CHECK(bitflect_schema_hash(schema.get()) == bitflect::schema_hash<step>);
}

/// Returns how many of the damaged packets were good.
int check_random_packets(const std::shared_ptr<const detail::schema>& source, std::uint64_t seed, int count) {
  detail::schema_coder flat(source);
  support::random_bits random{seed};
  int accepted = 0;
  for (bytes packet; count-- != 0;) {
    if (!detail::make_random_packet(*source, random(), 0, packet).empty()) continue;
    bitflect::error fault;
    REQUIRE(twins::compare_readers(flat, packet, fault) == "");
    if (fault.code != bitflect::errc::none) continue;
    // A copy or a default may be spelt out in the first packet, but the values must be the same.
    const std::vector<detail::flat_value> values(flat.values.from(0).begin(), flat.values.from(0).end());
    bytes again;
    REQUIRE(detail::encode_flat(*source, values, {.sends_all = true}, again).text() == "");
    REQUIRE(flat.decode(again).text() == "");
    REQUIRE(flat.values.size() == values.size());
    for (int trial = 0; trial < 8 && !packet.empty(); ++trial) {
      bytes damaged = packet;
      damaged[random.below(damaged.size())] ^= std::byte{1} << random.below(8);
      REQUIRE(twins::compare_readers(flat, damaged, fault) == "");
      accepted += fault.code == bitflect::errc::none ? 1 : 0;
    }
  }
  return accepted;
}

TEST_CASE("the flat reader agrees with the schema's reader on random types") {
  int accepted = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    accepted += check_random_packets(support::loaded(support::schema_dice(seed).schema()), seed, 4);
  }
  CHECK(accepted > 200);
}

TEST_CASE("a coder takes each option of wire.hpp") {
  using all = boost::mp11::mp_append<combinations::for_deltas, combinations::extensible_twins>;
  CHECK(check_random_packets(detail::schema_of<combinations::together<all>, bitflect::native>(), 1, 20) > 10);
  CHECK(check_random_packets(detail::schema_of<combinations::sized, bitflect::native>(), 1, 20) > 10);
}

}  // namespace
