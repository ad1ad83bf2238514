// Each option of wire.hpp in each byte and bit order, in an extensible struct, in the tool and with random values.
#include "support/combinations.hpp"

#include <random>
#include <stdexcept>

#include <bitflect/values.hpp>

#include "inspect/diff.hpp"
#include "support/rows.hpp"
#include "tool/csharp/csharp.hpp"

namespace {

using namespace support;
using namespace combinations;
using bitflect::detail::schema_of;
using verdict = bitflect::detail::schema_diff::verdict;
namespace mp = boost::mp11;

struct big_with_lengths {
  static constexpr bitflect::wire_format format{
      .byte_order = std::endian::big, .bit_order = bitflect::bit_order::highest_first, .has_lengths = true};
};

/// Random values come back as they were sent, and the tool agrees with the compiled code on them and on damaged ones.
template <class T, class Dialect>
void check_random_values() {
  std::mt19937 generator(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same values in each run
  agreement by_schema = agreement_of<T, Dialect>();
  for (int i = 0; i < 40; ++i) {
    const std::string digits = hex_of<Dialect>(bitflect::random_value<T, Dialect>(generator));
    const auto received = bitflect::decode<T, Dialect>(from_hex(digits));
    REQUIRE(static_cast<bool>(received));
    CHECK(hex_of<Dialect>(*received) == digits);
    if (digits.size() < 400) by_schema.check_each_change(digits);
  }
}

TEST_CASE("every option works in another byte and bit order, and in an extensible struct") {
  check_random_values<together<mp::mp_push_back<for_deltas, sized>>, big>();
  check_random_values<together<extensible_twins>, big_with_lengths>();
}

TEST_CASE("the C# generator refuses by name what it cannot send") {
  mp::mp_for_each<mp::mp_transform<mp::mp_identity, not_for_csharp>>([]<class Type>(Type) {
    const auto source = schema_of<typename Type::type, bitflect::native>();
    std::string refusal;
    try {
      bitflect::tool::generate_csharp(*source, "Game");
    } catch (const std::runtime_error& error) {
      refusal = error.what();
    }
    CHECK_MESSAGE(refusal.starts_with(source->name + '.'), refusal);
  });
}

struct before_appending {
  u8 kind = 0;
  bool on = false;
};
BITFLECT_STRUCT((before_appending, extensible), kind, on);

TEST_CASE("a member with a condition can be appended to an extensible struct") {
  const auto now = bitflect::decode<extensible_by_mask>(from_hex(hex_of(before_appending{6, true})));
  REQUIRE(static_cast<bool>(now));
  CHECK((now->kind == 6 && now->on && now->x == 0 && !now->last));
  CHECK(bitflect::decode<before_appending>(from_hex(hex_of(extensible_by_mask{7, true, 1.5F, 3})))->kind == 7);
  CHECK(diff_schemas(*loaded(bitflect::schema_json<before_appending>()),
                     *loaded(bitflect::schema_json<extensible_by_mask>()), bitflect::detail::diff_direction::both_ways)
            .result == verdict::compatible);
}

}  // namespace
