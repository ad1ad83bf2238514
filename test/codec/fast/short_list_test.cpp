// Bounded lists of every length, whose shortest are written without a branch.
#include <cstdint>
#include <numeric>
#include <vector>

#include <doctest/doctest.h>

#include "support/wire.hpp"

namespace {

template <class T>
struct Listed {
  std::vector<T> items;
  bool operator==(const Listed&) const = default;
  BITFLECT_CLASS(Listed, (items, omit_empty, max_size(13)));
};

TEST_CASE_TEMPLATE("a bounded list has the same bytes on both paths at each length", T, std::uint16_t, float, double) {
  Listed<T> value;
  for (std::size_t size = 0; size <= 13; ++size) {
    value.items.resize(size);
    std::iota(value.items.begin(), value.items.end(), T{1});
    CHECK(support::check_wire(value).size() / 2 == (size == 0 ? 1 : 2 + size * sizeof(T)));
  }
  value.items.resize(14);
  CHECK(support::encode_error(value).code == bitflect::errc::over_limit);
}

TEST_CASE("a large message reuses a vector's capacity, whatever the size before it") {
  support::bytes buffer;
  for (const std::size_t size : {5000U, 9000U, 4000U, 100U, 70000U, 69000U, 8000U}) {
    const std::vector<std::uint8_t> sent(size, static_cast<std::uint8_t>(size / 100));
    const bool has_room = size + 300 < buffer.capacity();
    const std::byte* const before = buffer.data();
    CHECK(bitflect::encode(sent, buffer).bytes() == bitflect::measure(sent).bytes());
    CHECK((bitflect::decode<std::vector<std::uint8_t>>(buffer).value() == sent));
    CHECK((!has_room || buffer.data() == before));
  }
}

}  // namespace
