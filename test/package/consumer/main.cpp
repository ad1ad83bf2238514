// A user's program: it needs the headers, Boost and the compiled library.
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <bitflect/bitflect.hpp>

namespace game {

struct Position {
  std::int16_t x, y;
};

struct Move {
  std::int32_t id = 0;
  std::optional<Position> target;
  bool running = false;
};
BITFLECT_STRUCT(Move, id, target, running);

}  // namespace game

int main() {
  const game::Move move{.id = 7, .target = game::Position{.x = 3, .y = 4}, .running = true};
  std::array<std::byte, bitflect::max_bytes<game::Move>> packet{};
  const auto sent = bitflect::encode(move, packet);
  if (!sent) {
    return 1;
  }

  game::Move received;
  const auto got = bitflect::decode(std::span(packet).first(sent.bytes()), received);
  if (!got || received.id != 7 || !received.target || received.target->y != 4 || !received.running) {
    return 2;
  }

  // Error text is compiled code, so this fails to link without the static library.
  const auto truncated = bitflect::decode(std::span(packet).first(1), received);
  return !truncated && !truncated.error().message().empty() ? 0 : 3;
}
