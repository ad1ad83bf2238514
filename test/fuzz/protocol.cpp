// Two versions of an extensible struct, each reading the other, and packets of a message set.
#include <algorithm>
#include <system_error>

#include <bitflect/protocol.hpp>

#include "harness/message.hpp"
#include "harness/unusual_types.hpp"

namespace fuzz {
namespace {

/// It declares no size, so at the end of a body the reader must try it to learn that it is missing.
struct undeclared {
  static bool encode(auto& out, std::uint8_t value) { return bitflect::encode_value(out, value); }
  static bool decode(auto& in, std::uint8_t& value) { return bitflect::decode_value(in, value); }
};

// clang-format off

struct old_item {
  std::uint8_t kind = 1;
  bool worn = false;
  std::optional<std::uint16_t> charges;
  bool operator==(const old_item&) const = default;
};
BITFLECT_STRUCT((old_item, extensible), (kind, before_flags), worn, charges);

struct new_item : old_item {
  std::uint8_t slot = 2;
  std::uint8_t gem = 4;
  bool has_gem = false;
  std::string name = "x";
  std::vector<new_item> contents;
  bool operator==(const new_item&) const = default;
};
BITFLECT_STRUCT((new_item, base<old_item>),
    (slot, when("worn"), range(0, 5)), (gem, gated_by("has_gem")), has_gem,
    (name, omit_default, bitflect::inverted_flag), contents);

/// Byte-aligned.
template <class Item>
struct save {
  Item held;
  std::vector<Item> items;
  std::uint8_t last = 0;
  bool operator==(const save&) const = default;
  BITFLECT_CLASS(save, (held, omit_default), items, last);
};

/// A later version has more alternatives in the same bits.
template <class... Alternatives>
struct growing {
  std::variant<std::uint8_t, moment, Alternatives...> choice;
  bitflect::flag_set<state> states;
  std::uint8_t last = 9;
  BITFLECT_CLASS((growing, extensible),
      (choice, bitflect::reserve_bits(3)), (states, bitflect::reserve_bits(5)), (last, with<undeclared>));
};

// clang-format on

using old_save = save<old_item>;
using new_save = save<new_item>;

template <class To, class From>
To as(const From& value) {
  return decoded<To>(encoded(value));
}

bitflect::error check_old(const trial& input) {
  const bitflect::error fault = check_message<old_save, bitflect::native, spellings::many>(input);
  if (fault.code == bitflect::errc::none) {
    const auto value = decoded<old_save>(input.data);
    require_equal(value, as<old_save>(as<new_save>(value)));
  }
  return fault;
}

bitflect::error check_new(const trial& input) {
  const bitflect::error fault = check_message<new_save, bitflect::native, spellings::many>(input);
  if (fault.code == bitflect::errc::none) {
    const auto value = decoded<new_save>(input.data);
    const old_save known{value.held, {value.items.begin(), value.items.end()}, value.last};
    require_equal(known, decoded<old_save>(input.data));
    require_equal(known, as<old_save>(value));
  }
  return fault;
}

/// The old reader gets the same value, or refuses an alternative that it lacks.
bitflect::error check_growth(const trial& input) {
  growing<stance, std::string> value;
  growing<> known;
  if (const bitflect::result got = bitflect::decode(input.data, value, input.limits); !got) return got.error();
  const bitflect::result got = bitflect::decode(input.data, known, input.limits);
  if (value.choice.index() >= 2) {
    require(got.error().code == bitflect::errc::unknown_type, "a new alternative is refused");
  } else {
    require_success(got);
    require_same(encoded(value), encoded(known));
  }
  return {};
}

using messages = bitflect::message_set<std::monostate, presence, numbers, std::string, colour>;

/// The messages that were handled pack into the bytes that were read, and into less room as a prefix of those.
bitflect::error check_packet(const trial& input) {
  std::vector<messages::any> queue;
  const auto keep = [&](const auto& message) { queue.emplace_back(message); };
  const auto keep_unless_blue = [&](colour message) {
    if (message != colour::blue) keep(message);
    return message != colour::blue ? std::errc() : std::errc::invalid_argument;
  };
  bitflect::packet_reader reader(input.data);
  const bitflect::result got = messages::dispatch(reader, bitflect::overloaded{keep, keep_unless_blue}, input.limits);
  require(static_cast<bool>(got) == reader.done(), "the reader stops before a bad message");

  for (const std::size_t room : {reader.position(), reader.position() / 2}) {
    bytes buffer(room);
    bitflect::packet_writer writer{std::span(buffer)};  // An empty vector itself would grow.
    const bitflect::pack_result packed = messages::pack(writer, queue);
    require(packed || packed.count() == 0, "only a first message that does not fit is an error");
    require((packed.count() == queue.size()) == (room == reader.position()), "all fit in the room that they had");
    require(packed.count() < queue.size() || writer.size() == room, "all fill the room that they had");
    require(std::equal(writer.bytes().begin(), writer.bytes().end(), input.data.begin()), "the bytes are the same");
  }
  return got.error();
}

}  // namespace

std::vector<subject> subjects() {
  new_item item{{7, true, 300}, 5, 9, true, "bag", {}};
  item.contents = {item, new_item()};
  const bytes nested = encoded(new_save{item, {item, new_item()}, 1});
  return {{check_old, {nested}},
          {check_new, {nested}},
          {check_message<std::pair<numbers, new_item>, bitflect::native, spellings::many>,
           {encoded(std::pair(numbers(), item))}},
          {check_growth},
          {check_packet, {{std::byte{0}, std::byte{3}, std::byte{1}, std::byte{'a'}, std::byte{4}, std::byte{1}}}}};
}

}  // namespace fuzz
