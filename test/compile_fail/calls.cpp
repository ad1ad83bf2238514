// Calls and queries whose arguments cannot work.
#include <array>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include <bitflect/bitflect.hpp>

#include "round_trip.hpp"

struct Order {
  int id;
  bool urgent;
  std::vector<int> targets;
};
BITFLECT_STRUCT(Order, id, urgent, targets);

#if defined(CASE_max_bytes_unbounded)  // error: max_bytes needs a bounded type
// names: "targets"
std::array<std::byte, bitflect::max_bytes<Order>> packet;

#elif defined(CASE_max_bytes_recursive)  // error: max_bytes needs a bounded type
// names: "next"
struct Node {
  std::unique_ptr<Node> next;
};
BITFLECT_STRUCT(Node, next);
std::array<std::byte, bitflect::max_bytes<Node>> packet;

#elif defined(CASE_flag_index_without_flag)  // error: this member has no flag in the flag word
// names: "id"
constexpr auto number = bitflect::flag_index<Order, "id">;

#elif defined(CASE_flag_index_unknown_name)  // error: no member that is sent has this name
// names: "urgnet"
constexpr auto number = bitflect::flag_index<Order, "urgnet">;

#elif defined(CASE_pointer_as_a_message)  // error: this type cannot be sent
const bool used = round_trip<int*>();

#elif defined(CASE_buffer_of_ints)  // error: the buffer must be a writable span
auto use(const Order& order, std::vector<int>& buffer) { return bitflect::encode(order, buffer); }

#elif defined(CASE_const_buffer)  // error: the buffer must be a writable span
auto use(const Order& order, const std::vector<char>& buffer) { return bitflect::encode(order, buffer); }

#elif defined(CASE_input_of_ints)  // error: the input must be a span
auto use(const std::vector<int>& input, Order& order) { return bitflect::decode(input, order); }

#elif defined(CASE_decode_into_const)  // error: decode cannot write to a const value
auto use(const std::vector<char>& input, const Order& order) { return bitflect::decode(input, order); }

#elif defined(CASE_predicate_without_context)  // error: a predicate or hook cannot be called
struct Subject {
  int id;
};
BITFLECT_STRUCT(Subject, (id, present_if([](const Subject&, int& context) { return context != 0; })));
const bool used = round_trip<Subject>();

#elif defined(CASE_hook_without_context)  // error: a predicate or hook cannot be called
struct Subject {
  int id;
};
BITFLECT_STRUCT((Subject, after_decode([](Subject&, int& context) { ++context; })), id);
const bool used = round_trip<Subject>();

#elif defined(CASE_codec_without_context)  // errors: a codec needs a context
// The codec also fails in its own use of the context.
struct Subject {};
template <>
struct bitflect::codec<Subject> {
  static bool encode(auto& out, const Subject& /*value*/) { return bitflect::encode_value(out, out.context().id); }
  static bool decode(auto& /*in*/, Subject& /*value*/) { return true; }
};
const bitflect::result size = bitflect::measure(Subject{});

#elif defined(CASE_view_of_temporary)  // error: a view would point into a temporary buffer
const auto got = bitflect::decode<std::vector<std::string_view>>(std::vector<char>{});

#elif defined(CASE_element_without_default_constructor)  // error: decoding needs elements that have a default constructor
struct Id {
  explicit Id(int number) : value(number) {}
  int value;
};
BITFLECT_STRUCT(Id, value);
const auto got = bitflect::decode<std::vector<Id>>(std::array<char, 1>{});
#endif
