// What Microsoft's ABI lays out or signs in its own way. Each assertion holds on every platform, so compiling is the
// test.
#include <cstdint>
#include <optional>

#include <boost/describe/enum.hpp>

#include <bitflect/protocol.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

namespace abi {

using namespace bitflect::option;
using bitflect::schema_hash;

enum colour { red, green, blue };
enum slope { down = -1, level, up };
enum weapon { sword = 1, axe = 4 };
BOOST_DESCRIBE_ENUM(weapon, sword, axe)
enum turn { left = -1, right = 1 };
BOOST_DESCRIBE_ENUM(turn, left, right)
enum counted : int { one, two };

struct enums {
  colour plain;
  colour short_form;
  colour narrow;
  colour ranged;
  slope negative;
  weapon named;
  turn named_negative;
  counted fixed;
  colour field : 3;
};
BITFLECT_STRUCT(enums, plain, (short_form, varint), (narrow, bits(2)), (ranged, range(0, 2)), (negative, varint), named,
                named_negative, (fixed, varint), (field, bits(2)));

static_assert(!bitflect::detail::has_sign<colour> && !bitflect::detail::has_sign<weapon>);
static_assert(bitflect::detail::has_sign<slope> && bitflect::detail::has_sign<turn>);
static_assert(bitflect::detail::holdable<colour>::most == 3 && bitflect::detail::holdable<slope>::least == -2);

struct first_empty {};
struct second_empty {};
struct after_empty : second_empty {
  std::uint8_t inherited = 0;
};
BITFLECT_STRUCT(after_empty, inherited);

class mixed_fields : public first_empty, public after_empty {
 public:
  virtual ~mixed_fields() = default;
  BITFLECT_CLASS((mixed_fields, base<first_empty>, base<after_empty>), (small_, bits(3)), (large_, bits(5)),
                 (last_, flag), wide_, maybe_);

 private:
  std::uint8_t small_ : 3 = 0;
  std::uint32_t large_ : 5 = 0;
  std::uint8_t last_ : 1 = 0;
  double wide_ = 0;
  std::optional<std::uint16_t> maybe_;
};

class one_member {
 public:
  virtual ~one_member() = default;
  BITFLECT_CLASS(one_member, wide_);

 private:
  alignas(16) double wide_ = 0;
};

struct two_empty_bases : first_empty, second_empty {
  std::uint8_t small;
  std::uint32_t large;
};
BITFLECT_STRUCT((two_empty_bases, base<first_empty>, base<second_empty>), small, large);

struct in_memory : two_empty_bases {};
BITFLECT_STRUCT((in_memory, base<two_empty_bases>, unity::by_memcpy));

static_assert(bitflect::max_bytes<mixed_fields> == 13 && bitflect::max_bytes<one_member> == 8);
static_assert(bitflect::max_bytes<two_empty_bases> == 5 && bitflect::max_bytes<in_memory, unity::ngo> == 8);

// These are recorded from g++ on x86-64.
static_assert(schema_hash<enums> == 3406919668627450499U);
static_assert(schema_hash<enums, unity::ngo> == 15449637994122167196U);
static_assert(schema_hash<bitflect::message_set<mixed_fields, one_member, two_empty_bases>> == 17519874710114591908U);
static_assert(schema_hash<in_memory, unity::ngo> == 7795502630953815195U);

}  // namespace abi
