// Described enums, as_flags and flag_set.
#include <cstdint>
#include <ranges>
#include <vector>

#include <boost/describe/enum.hpp>

#include "support/codes.hpp"

namespace {

using namespace support;
using bitflect::errc;

enum class stance : std::uint8_t { stand = 1, crouch, prone };
BOOST_DESCRIBE_ENUM(stance, stand, crouch, prone)

/// Out of order, with gaps and an alias.
enum class score : std::int64_t { best = INT64_MAX, worst = INT64_MIN, par = 0, level = 0, under = -1, over = 70 };
BOOST_DESCRIBE_ENUM(score, best, worst, par, level, under, over)

enum class lone : std::uint8_t { only = 9 };
BOOST_DESCRIBE_ENUM(lone, only)

enum class action : std::int16_t { none = 0, queue = 1, close = 2, both = 3, cancel = 16, top = INT16_MIN };
BOOST_DESCRIBE_ENUM(action, none, queue, close, both, cancel, top)
BITFLECT_FLAG_OPERATORS(action);

using actions = bitflect::flag_set<action>;

struct aligned {
  stance body = stance::stand;
  score round = score::worst;
  actions wanted{};
  action raw = action::none;
  bool operator==(const aligned&) const = default;
};
BITFLECT_STRUCT(aligned, body, round, wanted, (raw, as_flags));

struct packed {
  aligned inner;
  lone constant = lone::only;
  bool operator==(const packed&) const = default;
};
BITFLECT_STRUCT((packed, bit_packed), inner, constant);

struct by_value {
  stance fixed = stance::stand;
  stance ranged = stance::stand;
  score varied = score::par;
  bool operator==(const by_value&) const = default;
};
BITFLECT_STRUCT(by_value, (fixed, bits(4)), (ranged, range(0, 15)), (varied, varint));

/// A value that is no enumerator.
template <class E>
constexpr E unnamed(int number) {
  return static_cast<E>(number);
}

}  // namespace

TEST_CASE("a described enum is its place among the distinct values, in ascending order") {
  check_bytes(aligned{}, "00 00 00 00");
  check_bytes(aligned{stance::crouch, score::under}, "01 01 00 00");
  check_bytes(aligned{stance::prone, score::level}, "02 02 00 00");
  check_bytes(aligned{stance::stand, score::over}, "00 03 00 00");
  check_bytes(aligned{stance::stand, score::best}, "00 04 00 00");
}

TEST_CASE("packed, enums and flags take only the bits that they need") {
  const packed value{{stance::prone, score::best, action::queue | action::top, action::close}};
  check_bytes(value, "3205");
  CHECK(summary(bitflect::measure(value)) == "13 bits");
}

TEST_CASE("a value or code that is no enumerator is an error that lists the names") {
  const char* const names = "stance (stand, crouch, prone)";
  for (const int bad : {0, 4, 255})
    check_error(encode_error(aligned{.body = unnamed<stance>(bad)}), errc::invalid_value, "body", names);
  check_error(encode_error(aligned{.round = unnamed<score>(-2)}), errc::invalid_value, "round", "-2 is not");
  check_error(encode_error(packed{{}, unnamed<lone>(0)}), errc::invalid_value, "constant", "(only)");
  for (const char* bad : {"03 00 00 00", "80 00 00 00"})
    check_error(decode_error<aligned>(bad), errc::invalid_value, "body", names);
  check_error(decode_error<packed>("1400"), errc::invalid_value, "inner.round", "code 5");
}

TEST_CASE("with bits, range or varint, a described enum is its value and is still checked") {
  check_bytes(by_value{stance::prone, stance::crouch, score::over}, "23 8c01");
  check_error(encode_error(by_value{.fixed = unnamed<stance>(4)}), errc::invalid_value, "fixed");
  check_error(encode_error(by_value{.ranged = unnamed<stance>(4)}), errc::invalid_value, "ranged");
  check_error(encode_error(by_value{.varied = unnamed<score>(4)}), errc::invalid_value, "varied");
  check_error(decode_error<by_value>("14 00"), errc::invalid_value, "fixed");
  check_error(decode_error<by_value>("41 00"), errc::invalid_value, "ranged");
  check_error(decode_error<by_value>("11 04"), errc::invalid_value, "varied");
}

TEST_CASE("flags travel without their gaps, in any combination") {
  check_bytes(aligned{.wanted = action::close | action::cancel, .raw = unnamed<action>(17)}, "00 00 06 05");
  check_bytes(aligned{.wanted = actions::full(), .raw = action::top}, "00 00 0f 08");
}

TEST_CASE("a bit that no enumerator has is an error in both directions") {
  check_error(encode_error(aligned{.wanted = unnamed<action>(5)}), errc::invalid_value, "wanted",
              "bit 2 is not a flag");
  check_error(encode_error(aligned{.raw = unnamed<action>(256)}), errc::invalid_value, "raw", "bit 8 is not a flag");
  check_error(decode_error<aligned>("00 00 10 00"), errc::invalid_value, "wanted", "queue, close");
  check_error(decode_error<aligned>("00 00 00 80"), errc::invalid_value, "raw");
}

TEST_CASE("a flag_set answers questions at compile time") {
  constexpr actions some{action::queue, action::cancel};
  static_assert(some.bits() == 17 && actions::full().bits() == 0x8013);
  static_assert(actions::from_bits(17) == some && actions::from_bits(0x8013) == actions::full());
  static_assert(!actions::from_bits(4) && !actions::from_bits(0x10001));
  static_assert(some.test(action::queue) && some.test(action::none) && !some.test(action::both));
  static_assert(some.any() && some.any(action::both) && !some.any(action::close) && !actions().any());
  static_assert(some.all(some) && !some.all() && actions::full().all());
  static_assert(actions().empty() && !some.empty() && some.size() == 2 && some && !actions());
  static_assert((some | action::both).bits() == 19 && (some & action::both).bits() == 1);
  static_assert((some ^ action::both).bits() == 18 && (~some).bits() == 0x8002 && some != action::queue);
  static_assert((action::queue | action::close) == action::both && (action::both & action::close) == action::close);
  static_assert((action::both ^ action::close) == action::queue && (~action::top).bits() == 19);
  static_assert(std::ranges::forward_range<actions> && *some.begin() == action::queue);
  CHECK(~actions(unnamed<action>(4)) == actions::full());
}

TEST_CASE("a flag_set's changes return the set") {
  static_assert(actions().add(action::both).remove(action::queue).toggle(action::cancel).bits() == 18);
  static_assert(actions().set(action::both, true).set(action::close, false).bits() == 1);
  static_assert(actions::full().clear().remove(action::queue).empty());
  actions flags = action::queue;
  CHECK((flags |= action::both).bits() == 3);
  CHECK((flags ^= action::close | action::cancel).bits() == 17);
  CHECK((flags &= action::both).bits() == 1);
  CHECK(&flags.toggle(action::queue) == &flags);
  CHECK(flags.empty());
}

TEST_CASE("a flag_set lists and prints its flags, lowest first") {
  const actions flags{action::top, action::both};
  CHECK(std::vector<action>(flags.begin(), flags.end()) == std::vector{action::queue, action::close, action::top});
  auto place = flags.begin();
  CHECK(*place++ == action::queue);
  CHECK(*place == action::close);
  CHECK(flags.to_string() == "queue|close|top");
  CHECK(actions().to_string() == "none");
  CHECK(bitflect::flag_set<stance>().to_string() == "0");
  CHECK(actions(unnamed<action>(5)).to_string() == "queue|4");
}
