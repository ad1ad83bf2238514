// Misuses of a message set.
#include <bitflect/protocol.hpp>

struct Ping {
  int number = 0;
};
struct Bye {};
using Messages = bitflect::message_set<Ping, Bye>;

bitflect::result use([[maybe_unused]] bitflect::packet_writer<>& out, [[maybe_unused]] bitflect::packet_reader<>& in) {
#if defined(CASE_type_outside_the_set)  // error: this type is not in the message set
  return Messages::write(out, 5);

#elif defined(CASE_type_listed_twice)  // error: a message set takes one or more types, each once
  return bitflect::message_set<Ping, Ping>::write(out, Ping{});

#elif defined(CASE_missing_handler)  // error: the handlers cannot be called with this message
  return Messages::dispatch(in, [](const Ping&) {});

#elif defined(CASE_handler_returns_a_number)  // error: could mean success or failure
  return Messages::dispatch(in, [](const auto&) { return 22; });

#else
  return Messages::write(out, Bye{}) ? Messages::dispatch(in, [](const auto&) {}) : bitflect::result(0);
#endif
}
