// The code of the guide: each way to annotate a type, and each way to call.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/bitflect.hpp>

namespace physics {
struct Spin {
  float axis[3];
  float rate;
};
}  // namespace physics

namespace bitflect::adapt {
BITFLECT_STRUCT(physics::Spin, axis, (rate, omit_default));
}

struct Ping {
  std::uint16_t sequence = 0;
  std::optional<std::uint16_t> ack;
};

class Entity {
 public:
  std::uint16_t id = 0;

 private:
  bool hidden_ = false;
  int frames_drawn_ = 0;
  BITFLECT_CLASS(Entity, id, hidden_, (frames_drawn_, skip));
};

class Player : public Entity {
 public:
  std::string name;
  int health = 100;
  bool is_dead = false;
  physics::Spin spin{};

  // clang-format off
  BITFLECT_CLASS((Player, base<Entity>, after_decode([](const Player& self) { return self.id != 0; })),
                 (name, omit_empty, max_size(15)),
                 is_dead,
                 (health, range(1, 100), unless("is_dead")),
                 spin);
  // clang-format on
};

static_assert(bitflect::flag_count<Player> == 3);
static_assert(bitflect::flag_index<Player, "is_dead"> == 2);

int main() {
  Player player;
  player.id = 7;
  player.name = "Ada";

  std::vector<std::byte> bytes;
  if (!bitflect::encode(player, bytes)) return 1;  // resizes the vector

  auto fresh = bitflect::decode<Player>(bytes);
  if (fresh) std::cout << fresh->name << " took " << fresh.bits() << " bits\n";

  bytes.resize(4);
  if (auto got = bitflect::decode_atomic(bytes, player); !got)  // player is as it was
    std::cout << got.error().message() << '\n';

  std::array<std::byte, 1200> datagram{};
  bitflect::packet_writer out(datagram);
  if (!out.write(Ping{1, 9}) || !out.write(player)) return 1;

  Ping ping;
  bitflect::packet_reader in(out.bytes());
  if (!in.read(ping) || !in.read(player) || !in.done()) return 1;
  std::cout << "a packet of " << out.size() << " bytes\n";

  player.health = 250;
  std::cout << bitflect::measure(player).error().message() << '\n';
}
