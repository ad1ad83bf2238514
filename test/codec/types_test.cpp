// Tuples, variants, text, views, derived types, and types that travel as others.
#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "support/wire.hpp"

namespace {

using bitflect::errc;
using support::check_bytes;
using support::decode_error;
using support::encode_error;
using support::from_hex;
using support::hex_of;
using u8 = std::uint8_t;
using Ticks = std::chrono::duration<std::int16_t, std::milli>;
using Choice = std::variant<std::monostate, u8, u8>;

struct Aligned {
  std::bitset<9> few;
  std::bitset<65> many;
  std::pair<bool, u8> pair;
  std::tuple<std::optional<u8>, std::tuple<>, Choice> tuple;
  Ticks wait{};
  std::u8string narrow;
  std::u16string wide;
  std::u32string widest;
  bool operator==(const Aligned&) const = default;
};

struct Packed {
  std::bitset<3> few;
  Choice choice;
  std::chrono::seconds wait{};
  std::pair<u8, u8> cell;
  bool operator==(const Packed&) const = default;
};
BITFLECT_STRUCT(Packed, few, (choice, omit_default), (wait, range(0, 3)), (cell, range(0, 15)));

struct Views {
  std::string_view text;
  std::span<const std::byte> blob;
};
BITFLECT_STRUCT(Views, (text, utf8), (blob, max_size(3)));

struct Context {
  virtual ~Context() = default;
  u8 level = 0;
};
BITFLECT_STRUCT(Context, level);
struct Critical : Context {
  u8 factor = 0;
};
BITFLECT_STRUCT((Critical, base<Context>), factor);
struct Unlisted : Critical {};

struct Handles {
  std::shared_ptr<Context> shared;
  std::unique_ptr<Context> unique;
};
BITFLECT_STRUCT(Handles, (shared, one_of<Context, Critical>), (unique, one_of<Critical, Context>));

std::unique_ptr<Critical> critical(u8 level, u8 factor) {
  auto made = std::make_unique<Critical>();
  made->level = level;
  made->factor = factor;
  return made;
}

struct Even {
  int value = 0;
  bool operator==(const Even&) const = default;
};

using Names = std::vector<std::string>;

struct by_index {
  using type = u8;
  static u8 to_wire(const std::string& name, const Names& names) { return name == names.at(0) ? 0 : 1; }
  static bool from_wire(u8 index, std::string& name, const Names& names) {
    if (index < names.size()) name = names[index];
    return index < names.size();
  }
};

}  // namespace

template <>
struct bitflect::sent_as<Even> {
  using type = int;
  static int to_wire(const Even& even) { return even.value; }
  static bool from_wire(int wire, Even& even) {
    even.value = wire;
    return wire % 2 == 0;
  }
};

namespace {

struct Converted {
  Even even;
  Names names;
  bool operator==(const Converted&) const = default;
};
BITFLECT_STRUCT(Converted, (even, omit_default, varint), (names, with<by_index>));

}  // namespace

TEST_CASE("bitsets, pairs, tuples, variants, durations and wide strings have their documented bytes") {
  Aligned value{0x101, 2, {true, 7}, {u8{8}, {}, Choice(std::in_place_index<2>, u8{9})}, Ticks(-2), u8"é", u"€", U"😀"};
  value.many.set(64);
  check_bytes(value, "0101  020000000000000001  01 07  01 08 02 09  feff  02 c3a9  01 ac20  01 00f60100");
  CHECK(hex_of(std::wstring(L"A")) == (sizeof(wchar_t) == 4 ? "0141000000" : "014100"));
}

TEST_CASE("in a bit-packed message they take only their bits, and options reach durations and pairs") {
  // The flag, 5 in 3 bits, index 1 in 2 and 0xff, 2 in 2, then 1 and 15 in 4 each.
  check_bytes(Packed{5, Choice(std::in_place_index<1>, u8{0xff}), std::chrono::seconds(2), {1, 15}}, "db bf f1");
  check_bytes(Packed{}, "00 00");
  CHECK(encode_error(Packed{0, {}, std::chrono::seconds(4), {}}).path() == "Packed.wait");
}

TEST_CASE("a variant's index past the last, and a bit past a bitset's end, are errors") {
  CHECK(decode_error<Packed>("31 00 00").code == errc::unknown_type);
  CHECK(decode_error<Aligned>("0002 000000000000000000 0000 0000 0000 00 00 00").code == errc::stray_bits);
  CHECK(decode_error<Aligned>("0000 000000000000000002 0000 0000 0000 00 00 00").code == errc::stray_bits);
}

TEST_CASE("views are sent as sequences, and arrive pointing into the packet") {
  const support::bytes packet = from_hex("02 6869 01 ff");
  Views views;
  REQUIRE(bitflect::decode(packet, views));
  CHECK(static_cast<const void*>(views.text.data()) == &packet[1]);
  CHECK(views.blob.data() == &packet[4]);
  CHECK(hex_of(views) == "02686901ff");
  CHECK(decode_error<Views>("03 6869").code == errc::truncated);
  CHECK(decode_error<Views>("00 04 00000000").code == errc::over_limit);
  const std::array<std::uint16_t, 2> numbers{1, 2};
  CHECK(hex_of(std::span<const std::uint16_t>(numbers)) == "0201000200");
}

TEST_CASE("utf8 accepts the ends of each well-formed range, and refuses their neighbours in both directions") {
  const auto check_text = [](const std::string& digits, errc expected) {
    CAPTURE(digits);
    const support::bytes raw = from_hex(digits);
    const Views views{{reinterpret_cast<const char*>(raw.data()), raw.size()}, {}};
    CHECK(encode_error(views).code == expected);
    CHECK(decode_error<Views>(support::hex(std::array{raw.size()}) + digits + "00").code == expected);
  };
  // Seven and eight ASCII bytes put the character on each side of the check that takes a word at a time.
  for (const std::string prefix : {"", "61616161616161", "6161616161616161"}) {
    for (const char* good :
         {"00", "7f", "c280", "dfbf", "e0a080", "ed9fbf", "ee8080", "efbfbf", "f0908080", "f48fbfbf"})
      check_text(prefix + good, errc::none);
    for (const char* bad :
         {"80", "c1bf", "c2", "c241", "e09fbf", "eda080", "edbfbf", "e282", "f08fbfbf", "f4908080", "f888808080", "ff"})
      check_text(prefix + bad, errc::invalid_value);
  }
}

TEST_CASE("a handle is the type's place in its list, then the members, and arrives as that type") {
  check_bytes(Handles{}, "00");
  check_bytes(Handles{critical(1, 2), critical(3, 4)}, "03  01 0102  00 0304");
  Handles got{std::make_shared<Context>(), critical(9, 9)};
  REQUIRE(bitflect::decode(from_hex("03  01 0102  01 05"), got));
  CHECK(dynamic_cast<Critical&>(*got.shared).factor == 2);
  CHECK(dynamic_cast<Critical*>(got.unique.get()) == nullptr);
  CHECK(got.unique->level == 5);
}

TEST_CASE("a type that is not listed is an error, even if its base is") {
  const bitflect::error error = encode_error(Handles{std::make_shared<Unlisted>(), nullptr});
  CHECK(error.code == errc::unknown_type);
  CHECK(error.path() == "Handles.shared");
  CHECK(decode_error<Handles>("02 02 00").code == errc::unknown_type);
}

TEST_CASE("a handle's object is reused only if it has the same type and is not shared") {
  const support::bytes packet = from_hex("03  01 0102  00 0304");
  Handles got{critical(7, 7), critical(8, 8)};
  const std::shared_ptr<Context> other_owner = got.shared;
  const Context* const unique = got.unique.get();
  REQUIRE(bitflect::decode(packet, got));
  CHECK(other_owner->level == 7);
  CHECK(got.shared->level == 1);
  CHECK(got.unique.get() == unique);
  got.unique = std::make_unique<Unlisted>();
  REQUIRE(bitflect::decode(packet, got));
  CHECK(dynamic_cast<Unlisted*>(got.unique.get()) == nullptr);
}

TEST_CASE("sent_as takes the options of its wire type, and a member's conversion may use the context") {
  const Names names{"ann", "bob"};
  const auto context = bitflect::with_context(names);
  check_bytes(Converted{{-2}, {"bob", "ann"}}, "01 03 02 0100", context);
  check_bytes(Converted{}, "00 00", context);
  CHECK(decode_error<Converted>("01 02 00", context).message() ==
        "Converted.even: from_wire refused the value (at bit 8)");
  CHECK(decode_error<Converted>("00 02 0002", context).path() == "Converted.names[1]");
}
