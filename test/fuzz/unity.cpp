// Messages in the dialect of Unity's Netcode for GameObjects.
#include <bitflect/unity.hpp>

#include "harness/message.hpp"
#include "harness/unusual_types.hpp"

namespace fuzz {
namespace {

namespace unity = bitflect::unity;

// clang-format off

struct padded {
  bool on = false;
  std::int64_t wide = 0;
  std::array<std::uint16_t, 3> parts{};
  stance pose = standing;
  bool operator==(const padded&) const = default;
};
BITFLECT_STRUCT((padded, unity::by_memcpy, after_decode([](const padded& self) { return self.parts[0] != 1; })),
    on, wide, parts, pose);

struct brought {
  unaligned header;
  moment seen;
  support::capped_list<std::uint16_t, 4> digits;
  std::vector<padded> blocks;
  bool operator==(const brought&) const = default;
};

struct texts {
  std::string plain, latin, fixed;
  std::u16string units;
  std::u32string points;
  bool operator==(const texts&) const = default;
};
BITFLECT_STRUCT(texts, (plain, max_size(40)), (latin, unity::one_byte), (fixed, unity::fixed_string(32)), units, points);

struct request {
  std::int16_t small = 0;
  std::uint32_t medium = 0;
  std::int64_t large = 0;
  bool urgent = false;
  vec3 direction{};
  float amount = 0;
  std::uint8_t level = 0;
  bitflect::flag_set<state> states;
  std::optional<padded> block;
  std::vector<bool> bools;
  std::map<std::uint8_t, std::vector<std::uint64_t>> groups;
  std::variant<colour, std::uint8_t, double> choice;
  tree root;
  bool operator==(const request&) const = default;
};
BITFLECT_STRUCT((request, inline_flags),
    (small, unity::packed), (medium, unity::packed), (large, unity::packed), urgent,
    (direction, omit_if(unity::is_near_zero)), (amount, omit_if(unity::is_zero)), (level, range(0, 100)), states,
    block, bools, groups, choice, root);

// clang-format on

template <class T>
constexpr auto check = check_message<T, unity::ngo, spellings::many>;

}  // namespace

std::vector<subject> subjects() { return {{check<presence>}, {check<texts>}, {check<request>}, {check<brought>}}; }

}  // namespace fuzz
