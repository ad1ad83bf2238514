// Containers of other libraries, and when a call allocates.
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <boost/static_string.hpp>

#include "support/allocations.hpp"
#include "support/wire.hpp"

namespace {

namespace bc = boost::container;
using bitflect::errc;
using support::allocations_in;
using support::check_bytes;
using support::decode_error;
using u8 = std::uint8_t;

struct Fixed {
  bc::static_vector<std::uint16_t, 3> ids;
  boost::static_string<300> name;
  std::optional<std::variant<u8, bc::static_vector<bool, 9>>> extra;
  bc::flat_set<u8, std::less<>, bc::static_vector<u8, 2>> tags;
  bool operator==(const Fixed&) const = default;
};

struct Growing {
  std::deque<u8> queue;
  std::list<u8> list;
  std::forward_list<u8> chain;
  bc::small_vector<u8, 2> small;
  bc::flat_map<u8, u8> flat;
  std::map<u8, std::string> tree;
  std::unordered_map<std::string, u8> table;
  bool operator==(const Growing&) const = default;
};

struct Pooled {
  std::pmr::vector<std::pmr::string> lines;
  std::pmr::map<std::pmr::string, std::pmr::string> notes;
};
BITFLECT_STRUCT(Pooled, lines, notes);

template <class T>
std::size_t allocations_of_round_trip(const T& sent, T& received) {
  std::array<std::byte, 2048> packet{};
  bool arrived = false;
  const std::size_t count = allocations_in([&] {
    const bitflect::result size = bitflect::encode(sent, packet);
    arrived = size && bitflect::measure(sent) && bitflect::decode(std::span(packet).first(size.bytes()), received);
  });
  CHECK(arrived);
  return count;
}

Fixed fixed() { return {{1, 2}, "hi", bc::static_vector<bool, 9>{true, false, true}, {8, 7}}; }

}  // namespace

TEST_CASE("a fixed capacity is a limit, and sizes the count") {
  check_bytes(fixed(), "01  02 0100 0200  0200 6869  01 03 05  02 0708");
  static_assert(bitflect::max_bytes<Fixed> == 1 + 7 + 302 + 4 + 3);
  CHECK(decode_error<Fixed>("00 04 0000 0000 0000 0000 0000 00").code == errc::over_limit);
  CHECK(decode_error<Fixed>("00 00 2d01").code == errc::over_limit);
  CHECK(decode_error<Fixed>("00 00 0000 03 010203").code == errc::over_limit);
}

TEST_CASE("a message of fixed-capacity containers never allocates, even to report an error") {
  Fixed received;
  CHECK(allocations_of_round_trip(fixed(), received) == 0);
  CHECK(received == fixed());
  const std::array<u8, 2> bad{0, 4};
  errc code = errc::none;
  CHECK(allocations_in([&] { code = bitflect::decode(bad, received).error().code; }) == 0);
  CHECK(code == errc::over_limit);
}

TEST_CASE("every sequence and map is a count, then its elements, and a small_vector may outgrow its buffer") {
  check_bytes(Growing{{1}, {2, 3}, {4, 5}, {6, 7, 8}, {{2, 0}, {1, 9}}, {{3, "a"}}, {{"b", 4}}},
              "01 01  02 0203  02 0405  03 060708  02 0109 0200  01 03 0161  01 0162 04");
}

TEST_CASE("containers that are warm are filled without allocating") {
  const Growing sent{{1}, {2, 3}, {4, 5}, {6, 7, 8}, {{2, 0}}, {{3, std::string(40, 'a')}}, {{"b", 4}, {"c", 5}}};
  Growing received;
  CHECK(allocations_of_round_trip(sent, received) > 0);
  CHECK(allocations_of_round_trip(sent, received) == 0);
  CHECK(received == sent);
}

TEST_CASE("an unordered container of more than 128 entries takes one allocation a call") {
  Growing sent;
  for (int i = 0; i < 128; ++i) sent.table[std::to_string(i)] = 1;
  Growing received = sent;
  CHECK(allocations_of_round_trip(sent, received) == 0);
  received.table["x"] = sent.table["x"] = 1;
  CHECK(allocations_of_round_trip(sent, received) == 3);
}

TEST_CASE("pmr containers take all their memory, for keys too, from their own resource") {
  const std::pmr::string text(40, 'a');
  const Pooled sent{{text, text}, {{text, text}}};
  std::array<std::byte, 2048> arena{};
  std::pmr::monotonic_buffer_resource pool(arena.data(), arena.size(), std::pmr::null_memory_resource());
  Pooled received{decltype(Pooled::lines)(&pool), decltype(Pooled::notes)(&pool)};
  std::pmr::memory_resource* const usual = std::pmr::set_default_resource(std::pmr::null_memory_resource());
  CHECK_NOTHROW(CHECK(allocations_of_round_trip(sent, received) == 0));
  std::pmr::set_default_resource(usual);
  CHECK(received.lines == sent.lines);
  CHECK(received.notes == sent.notes);
}
