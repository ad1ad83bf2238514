// A type's layout, a good and a bad packet explained, and a profile of a thousand messages.
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <sstream>
#include <vector>

#include <bitflect/inspect.hpp>

struct Action {
  std::int32_t id = 0;
  std::optional<float> heading;
  std::vector<std::uint16_t> targets;
  float amount = 0;
  bool should_queue = false;
};
BITFLECT_STRUCT(Action, id, heading, (targets, omit_empty, max_size(31)), amount, should_queue);

int main() {
  std::vector<std::byte> packet;
  if (!bitflect::encode(Action{.id = 7, .heading = {}, .targets = {5, 6}, .should_queue = true}, packet)) return 1;

  std::cout << bitflect::layout<Action>().text() << '\n';
  std::cout << bitflect::explain<Action>(packet).text() << '\n';
  packet.resize(12);
  std::cout << bitflect::explain<Action>(packet).text() << '\n';

  std::ostringstream file;
  bitflect::recorder<Action> recorder(file);
  bitflect::profiler<Action> profiler;
  for (int i = 0; i < 1000; ++i) {
    Action action{.id = i % 200, .heading = {}, .targets = {}, .amount = i % 25 < 2 ? 12.5F : 0};
    if (i % 4 == 0) action.targets = {300, 40000};
    if (!bitflect::encode(action, packet) || !profiler.add(packet) || !recorder.add(packet)) return 1;
  }
  std::cout << profiler.report().text();
}
