// Sends a plain message and a delta, and also uses the feature that a USE_ macro names.
#include <array>
#include <cstddef>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <bitflect/inspect.hpp>
#include <bitflect/replay.hpp>
#include <bitflect/snapshot.hpp>
#include <bitflect/values.hpp>

namespace {

struct world {
  std::map<int, std::string> names;
  std::vector<int> scores;
  bool operator==(const world&) const = default;
};
BITFLECT_STRUCT(world, names, scores);

bool use_feature([[maybe_unused]] const world& value) {
#if defined(USE_SNAPSHOT)
  bitflect::snapshot_history<world> history;
  bitflect::snapshot_sender<world> sender(history);
  bitflect::snapshot_receiver<world> receiver;
  history.push(value);
  std::array<std::byte, 1200> buffer{};
  const auto sent = sender.write(buffer);
  return sent && receiver.read(std::span(buffer).first(sent.bytes()));
#elif defined(USE_MODEL)
  return bitflect::model<world>().hash() != 0;
#elif defined(USE_INSPECT)
  return !bitflect::layout<world>().rows.empty();
#elif defined(USE_VALUES)
  return !bitflect::to_json(value).empty();
#elif defined(USE_REPLAY)
  std::ostringstream file;
  return static_cast<bool>(bitflect::replay_writer<world>(file).write(value, {}));
#else
  return true;
#endif
}

}  // namespace

int main() {
  const world first{{{1, "ann"}}, {3}};
  const world second{{{1, "ann"}, {2, "bob"}}, {3, 4}};
  std::vector<std::byte> packet;
  world received;
  if (!bitflect::encode(first, packet) || !bitflect::decode(packet, received)) return 1;
  if (!bitflect::encode_delta(first, second, packet) || !bitflect::decode_delta(packet, received, received)) return 1;
  return received == second && use_feature(second) ? 0 : 1;
}
