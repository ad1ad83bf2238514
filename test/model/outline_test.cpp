// The records that a program makes from its C++ type are those that the tool makes from the schema's file.
#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

#include <bitflect/model.hpp>
#include <bitflect/unity.hpp>

#include "model/records.hpp"
#include "support/schema.hpp"

namespace {

namespace detail = bitflect::detail;

enum class mood : std::uint8_t { calm, angry };
BOOST_DESCRIBE_ENUM(mood, calm, angry);

struct branch {
  int weight = 3;
  std::vector<branch> branches;
};
BITFLECT_STRUCT(branch, (weight, omit_default), branches);

struct usual_kinds {
  std::uint32_t time = 0;
  bool is_alive = true;
  mood feeling = mood::angry;
  int level = 1;
  std::int64_t score = 0;
  float height = 0;
  float heading = 0;
  std::array<float, 3> aim{0, 0, 1};
  std::chrono::milliseconds age{};
  std::bitset<70> seen;
  std::optional<std::string> name;
  std::variant<int, std::tuple<double, std::uint8_t>> order;
  std::map<std::uint16_t, branch> trees;
  std::map<int, int, std::greater<>> ranks;
  std::unordered_map<std::string, int> counts;
  std::set<char> letters;
};
BITFLECT_STRUCT(usual_kinds, (time, bitflect::snapshot_time), is_alive, feeling, (level, range(1, 60), omit_default),
                (score, varint), (height, half), (heading, quantize(-4, 4, 0.01)), (aim, unit_vector(10)), age, seen,
                name, order, (trees, max_size(100)), ranks, counts, letters);

struct with_packed {
  std::array<std::int64_t, 20> numbers{};
};
BITFLECT_STRUCT(with_packed, (numbers, bitflect::unity::packed));

/// The packed numbers lie deep inside a type that holds itself.
struct packed_tree {
  std::vector<packed_tree> branches;
  std::map<int, std::optional<std::variant<int, with_packed>>> leaves;
};
BITFLECT_STRUCT(packed_tree, branches, leaves);

auto facts_of(const detail::number_field& field) {
  return std::tuple(field.path, field.width, field.is_signed, field.is_float);
}
auto facts_of(const detail::part_field& field) { return std::tuple(field.path, field.record); }
auto facts_of(const detail::record_op& op) { return std::tuple(op.what, op.is_packed, op.index, op.count, op.value); }

bool are_same(const auto& a, const auto& b) {
  return std::ranges::equal(a, b, [](const auto& x, const auto& y) { return facts_of(x) == facts_of(y); });
}

void check_same_records(const detail::record_layout& own, const detail::record_layout& from_file) {
  CHECK(own.entry_records == from_file.entry_records);
  CHECK(own.time_number == from_file.time_number);
  REQUIRE(own.records.size() == from_file.records.size());
  for (std::size_t i = 0; i < own.records.size(); ++i) {
    const detail::record_type& a = own.records[i];
    const detail::record_type& b = from_file.records[i];
    CHECK(are_same(a.numbers, b.numbers));
    CHECK(are_same(a.parts, b.parts));
    CHECK(are_same(a.ops, b.ops));
    CHECK(a.keys_ascend == b.keys_ascend);
  }
}

bool has_other_step(const detail::record_layout& layout) {
  for (const detail::record_type& record : layout.records)
    for (const detail::record_op& op : record.ops)
      if (op.what == detail::record_op::kind::other) return true;
  return false;
}

TEST_CASE_TEMPLATE("a type has the records of its schema file, and the schema's reader only if a step needs it", T,
                   usual_kinds, branch, with_packed, packed_tree, long double) {
  const detail::record_layout& own = *detail::layout_of_records<T>();
  check_same_records(own, *detail::lay_out_records(support::loaded(bitflect::schema_json<T>()), {}));
  CHECK(own.hashes.current == bitflect::schema_hash<T>);
  CHECK((own.measure != nullptr) == has_other_step(own));
}

TEST_CASE("a model codes a value that only the schema's reader can measure") {
  const bitflect::model<with_packed> untrained;
  with_packed value;
  value.numbers.fill(123456789);
  std::vector<std::byte> packet;
  with_packed received;
  REQUIRE(untrained.encode_delta(value, value, packet));
  REQUIRE(untrained.decode_delta(packet, value, received));
  CHECK(received.numbers == value.numbers);
  CHECK(2 * packet.size() < bitflect::measure(value).bytes());
}

}  // namespace
