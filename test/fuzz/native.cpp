// Whole messages in the native dialect, byte-aligned and bit-packed, bounded and not.
#include <string_view>

#include "harness/message.hpp"
#include "harness/unusual_types.hpp"

namespace fuzz {
namespace {

struct aligned {
  std::vector<presence> players;
  containers rest;
  std::string_view view;
  std::vector<std::monostate> nothing;
  bool operator==(const aligned&) const = default;
};

struct packed : containers {
  bulk arrays;
  bool operator==(const packed&) const = default;
};
BITFLECT_STRUCT((packed, base<containers>), arrays);

template <class T>
constexpr auto one_spelling = check_message<T, bitflect::native, spellings::one>;

}  // namespace

std::vector<subject> subjects() {
  return {{one_spelling<presence>},
          {one_spelling<numbers>},
          {one_spelling<aligned>},
          {one_spelling<packed>},
          {one_spelling<foreign>},
          {one_spelling<node>},
          {check_message<std::vector<loose>, bitflect::native, spellings::many>},
          {check_message<paired, bitflect::native, spellings::many>}};
}

}  // namespace fuzz
