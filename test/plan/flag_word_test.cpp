// Flag words on both sides of each word size.
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "support/wire.hpp"

namespace {

using namespace support;
using bitflect::errc;

struct flags8 {
  bool a, b, c, d, e, f, g, h;
};
BITFLECT_STRUCT(flags8, a, b, c, d, e, f, g, h);

struct flags9 : flags8 {
  bool a;
};
BITFLECT_STRUCT((flags9, base<flags8>), a);

struct flags16 : flags9 {
  bool a, b, c, d, e, f, g;
};
BITFLECT_STRUCT((flags16, base<flags9>), a, b, c, d, e, f, g);

struct flags17 : flags16 {
  bool a;
};
BITFLECT_STRUCT((flags17, base<flags16>), a);

struct flags32 : flags17 {
  bool a, b, c, d, e, f, g, h, i, j, k, l, m, n, o;
};
BITFLECT_STRUCT((flags32, base<flags17>), a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);

struct flags33 : flags32 {
  bool a;
};
BITFLECT_STRUCT((flags33, base<flags32>), a);

struct flags56 : flags33 {
  bool a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w;
};
BITFLECT_STRUCT((flags56, base<flags33>), a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w);

struct flags57 : flags56 {
  bool a;
};
BITFLECT_STRUCT((flags57, base<flags56>), a);

struct flags64 : flags57 {
  bool a, b, c, d, e, f, g;
};
BITFLECT_STRUCT((flags64, base<flags57>), a, b, c, d, e, f, g);

struct flags65 : flags64 {
  bool a;
};
BITFLECT_STRUCT((flags65, base<flags64>), a);

struct packed57 : flags56 {
  bool last;
};
BITFLECT_STRUCT((packed57, base<flags56>, bit_packed), last);

struct reserved {
  std::optional<std::uint8_t> level;
  bool on;
  bool operator==(const reserved&) const = default;
};
BITFLECT_STRUCT((reserved, flag_bits(129), bit_packed), level, on);

template <class T>
void check_each_flag() {
  constexpr std::size_t count = sizeof(T);
  static_assert(bitflect::flag_count<T> == count && bitflect::max_bytes<T> == (count + 7) / 8);
  T got{};
  for (std::size_t flag = 0; flag < (count + 7) / 8 * 8; ++flag) {
    INFO("flag ", flag, " of ", count);
    bytes word((count + 7) / 8);
    word[flag / 8] = std::byte{1} << flag % 8;
    const bitflect::result outcome = bitflect::decode(word, got);
    CHECK(outcome.error().code == (flag < count ? errc::none : errc::stray_bits));
    if (flag >= count) continue;
    std::array<bool, count> members{};
    members[flag] = true;
    CHECK(hex(std::bit_cast<decltype(members)>(got)) == hex(members));
    bytes sent(word.size());
    CHECK(bitflect::encode(std::bit_cast<T>(members), std::span(sent)));
    CHECK(hex(sent) == hex(word));
  }
}

}  // namespace

TEST_CASE("setting one member sets only its flag, and the reverse") {
  check_each_flag<flags8>();
  check_each_flag<flags9>();
  check_each_flag<flags16>();
  check_each_flag<flags17>();
  check_each_flag<flags32>();
  check_each_flag<flags33>();
  check_each_flag<flags64>();
  check_each_flag<flags65>();
  check_each_flag<packed57>();
}

TEST_CASE("flag_bits widens the word with bits that must stay clear") {
  check_bytes(reserved{0x81, true}, "0300000000000000 0000000000000000 0201");
  CHECK(decode_error<reserved>("0000000000000000 0100000000000000 00").message() ==
        "reserved: flag 64 is set, but the type has 2 flags (at bit 64)");
  CHECK(decode_error<reserved>("0000000000000000 0000000000000000 01").code == errc::stray_bits);
}
