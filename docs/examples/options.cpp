// Prints the start of each row of the tables of options: a member list, its members, and the bytes that they give.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/describe/enum.hpp>

#include <bitflect/delta.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/wire.hpp>

#include "hex.hpp"

using std::array, std::map, std::optional, std::string, std::variant, std::vector;
using u8 = std::uint8_t;

enum class Key : u8 { jump = 1, fire = 16 };
BOOST_DESCRIBE_ENUM(Key, jump, fire)

constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr bool is_negative(int number) { return number < 0; }

bool print_page(std::string_view page) { return static_cast<bool>(std::cout << "# " << page << '\n'); }

template <class Message, class Dialect>
bool print_row(std::string_view list, std::string_view members) {
  std::vector<std::byte> bytes;
  const bitflect::result sent = bitflect::encode<Dialect>(Message{}, bytes);
  const std::string outcome = sent ? '`' + hex(bytes) + '`' : "Error";
  std::cout << "| `" << list << "` | `" << members << "` | " << outcome << " |\n";
  return true;
}

#define EXPAND(...) __VA_ARGS__
#define TEXT_OF(...) #__VA_ARGS__
#define JOIN(a, b) a##b
#define ROW_NAME(line) JOIN(row_, line)
#define ANNOTATE(...) BITFLECT_STRUCT(__VA_ARGS__)
#define DECLARE(label, members, ...)                                                      \
  namespace ROW_NAME(__LINE__) {                                                          \
  struct M {                                                                              \
    EXPAND members;                                                                       \
  };                                                                                      \
  ANNOTATE(__VA_ARGS__);                                                                  \
  [[maybe_unused]] const bool is_printed = print_row<M, dialect>(label, TEXT_OF members); \
  }

// A row for options of the member `x`; for a whole list; and for an option of the type.
#define ON_X(members, ...) DECLARE(#__VA_ARGS__, members, M, (x, __VA_ARGS__))
#define LIST(members, ...) DECLARE(#__VA_ARGS__, members, M, __VA_ARGS__)
#define ON_TYPE(members, option, ...) DECLARE(#option, members, (M, option), __VA_ARGS__)

// clang-format off
namespace usual {

using dialect = bitflect::native;
[[maybe_unused]] const bool is_started = print_page("docs/options.md");

LIST((bool x = true), x)
LIST((optional<u8> x = 7), x)
LIST((int x = 9), (x, flag))
LIST((int x = 9), (x, omit_default))
LIST((string x), (x, omit_empty))
LIST((int x = -1), (x, omit_if(is_negative)))
LIST((bool a = false; u8 x = 7), a, (x, present_if(&M::a)))
LIST((bool a = true; u8 x = 7), a, (x, gated_by("a")))
LIST((u8 a = 7, x = 7), a, (x, bitflect::same_as("a")))
LIST((bool a = true; u8 x = 7), a, (x, when("a")))
LIST((bool a = true; u8 x = 7), a, (x, unless("a")))
LIST((u8 a = 7, x = 9), a, (x, skip))

ON_X((int x = 103), range(100, 107))
ON_X((int x = -1), bits(4))
ON_X((unsigned x = 300), varint)
ON_X((float x = 1.5), half)
ON_X((float x = 2.5), quantize(0, 10, 0.1))
ON_X((float x = 1), quantize_bits(0, 1, 6))
ON_X((float x = 3.14F), angle(8))
ON_X((float x = -90), angle_degrees(8))
ON_X((array<float, 3> x{0, 0, 1}), unit_vector(8))
ON_X((array<float, 4> x{0, 0, 0, 1}), quaternion(9))
ON_X((int x = 99), range(0, 7), clamp)
ON_X((float x = infinity), finite)
ON_X((string x = "\xff"), utf8)
ON_X((Key x = Key::fire), as_flags)
ON_X((variant<int, u8> x = u8{7}), bitflect::reserve_bits(12))

ON_X((string x = "hi"), max_size(300))
ON_X((string x = "hi"), bitflect::count_bits(32))
ON_X((vector<string> x{"hi"}), each(max_size(300)))
ON_X((map<int, u8> x{{1, 7}}), keys(varint))
ON_X((vector<u8> x{7, 7, 7}), bitflect::each_as_delta)
ON_X((array<float, 2> x{}), axis(1, half))

LIST((u8 a = 7; bool x = true), (a, before_flags), x)
LIST((u8 a = 7; bool x = true), a, (x, inline_flag))
LIST((bool x = true), (x, bitflect::inverted_flag))
LIST((bool a = true, x = true), a, (x, bitflect::always_sent))
LIST((bool x = true), (x, echo))

ON_TYPE((bool a = true), flag_bits(16), a)
ON_TYPE((bool a = true, b = false), bitflect::flag_order("b"), a, b)
ON_TYPE((bool a = true, b = true), inline_flags, a, b)
ON_TYPE((optional<u8> a = 7), bit_packed, a)
ON_TYPE((u8 a = 7), extensible, a)

}  // namespace usual

namespace declared {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "big-endian", .byte_order = std::endian::big};
};
[[maybe_unused]] const bool is_started = print_page("docs/existing-protocols.md");

LIST((bool x = true), (w, word(16)), x)
LIST((bool x = true), (w, word(8)), (x, bit(2)))
LIST((u8 x = 3), (w, word(8)), (x, bits_at(3, 2)))
LIST((optional<u8> a = 7, x = 9), a, (x, present_with("a")))
LIST((u8 x = 7), (c, constant("BM")), x)
LIST((int x = 7), (n, size_of_rest, bits(8)), x)
LIST((string x = "hi"), (n, count_of("x"), bits(16)), x)
LIST((variant<int, u8> x = u8{7}), (k, selector_of("x"), bits(16)), x)
LIST((u8 x = 7), x, (gap, align(4)))

ON_X((string x = "hi"), count(bits(16)))
ON_X((string x = "hi"), count(to_end))
ON_X((string x = "hi"), count(ended_by(0)))
ON_X((array<optional<u8>, 2> x{{{}, 7}}), flag_mask)
ON_X((int x = 7), bits(24))
ON_X((int x = 7), as<std::int16_t>)
ON_X((float x = 1.5), scale(8), bits(16))
ON_X((int x = 7), plain_varint)
ON_X((int x = 300), choose(bits(8), bits(16)))
ON_X((unsigned x = 300), escape(126, bits(16), bits(32)))
ON_X((variant<int, u8> x = u8{7}), tags(4, 9), selector(bits(8)))
ON_X((u8 x = 7), pad_to(2))
ON_X((string x = "hi"), fixed_bytes(4))

}  // namespace declared

namespace for_unity {

namespace unity = bitflect::unity;

using dialect = unity::ngo;
[[maybe_unused]] const bool is_started = print_page("docs/unity.md");

LIST((float x = -0.0F), (x, omit_if(unity::is_zero)))
LIST((array<float, 3> x{1e-6F}), (x, omit_if(unity::is_near_zero)))
LIST((int x = 300), (x, unity::packed))
LIST((string x = "hi"), (x, unity::one_byte))
LIST((string x = "hi"), (x, unity::fixed_string(64)))
ON_TYPE((u8 a = 7; short b = 9), unity::by_memcpy, a, b)

}  // namespace for_unity

namespace for_unreal {

using namespace bitflect::option;
namespace unreal = bitflect::unreal;

using dialect = unreal::ue4;
[[maybe_unused]] const bool is_started = print_page("docs/unreal.md");

ON_X((unsigned x = 5), serialize_int(10))
ON_X((unsigned x = 300), unreal::packed)
ON_X((int x = -1), packed_zigzag)
ON_X((vector<u8> x{7}), count(unreal::packed))
ON_X((vector<u8> x{7}), max_size(128))
ON_X((double x = 1), plain_vector)
ON_X((array<float, 3> x{1, 2, 3}), packed_vector(10, 24))
ON_X((array<float, 3> x{0, 0, 1}), fixed_point(1, 8))
ON_X((array<float, 3> x{0, 90, 0}), compressed_rotator(8))
ON_X((array<float, 4> x{0, 0, 0, 1}), net_quat)
ON_X((unsigned x = 7), tag_index(12, 7))
ON_X((u8 x = 7), since(17), until(34))

}  // namespace for_unreal
// clang-format on

int main() {}
