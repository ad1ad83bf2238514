// The bit-packed player state against a hand-written bit packer.
#include <memory>

#include "codecs/bit_packer.hpp"
#include "codecs/library.hpp"
#include "harness/registry.hpp"
#include "workloads/player.hpp"

namespace bench {
namespace {

constexpr group packed{3, "packed", "Bit-packed"};

struct player_packer {
  static constexpr unsigned flag_count = 6;

  /// Calls `send(scale, member)` for each member, until one fails.
  static bool each_scaled(auto& state, auto send) {
    constexpr scale<-1000, 1000, 100> place;
    constexpr scale<-50, 50, 10> speed;
    return send(scale<0, 4095>{}, state.id) && send(place, state.x) && send(place, state.y) && send(place, state.z) &&
           send(scale<0, 360, 2>{}, state.heading) && send(scale<0, 100>{}, state.health) &&
           send(speed, state.speed_x) && send(speed, state.speed_y) && send(speed, state.speed_z) &&
           send(scale<-90, 90, 2>{}, state.pitch) && send(scale<0, 300>{}, state.ammo) &&
           send(scale<0, 11>{}, state.weapon);
  }

  [[gnu::noinline, gnu::flatten]] static input encode(const player& state, output out) {
    if (out.size() < sizeof state) return {};
    std::uint32_t flags = 0;
    unsigned bit = 0;
    each_member(state, [&]<class T>(const T& member) BENCH_INLINE {
      if constexpr (is_optional<T>) flags |= std::uint32_t{member.has_value()} << bit++;
    });
    bit_writer writer(out);
    writer.put_bits(flags, flag_count);
    const bool ok = each_scaled(state, [&]<class Scale, class T>(Scale, const T& member) BENCH_INLINE {
      if constexpr (is_optional<T>)
        return !member || writer.put<Scale>(*member);
      else
        return writer.put<Scale>(member);
    });
    return ok ? writer.finish() : input{};
  }

  [[gnu::noinline, gnu::flatten]] static bool decode(input in, player& state) {
    bit_reader reader(in);
    std::uint32_t flags = 0;
    unsigned bit = 0;
    const auto get = [&]<class Scale, class T>(Scale, T& member) BENCH_INLINE {
      if constexpr (is_optional<T>) {
        std::construct_at(&member);
        return (flags >> bit++ & 1) == 0 || reader.get<Scale>(member.emplace());
      } else {
        return reader.get<Scale>(member);
      }
    };
    return reader.get_bits(flags, flag_count) && each_scaled(state, get) && reader.is_done();
  }
};

const registration rows([] {
  for (const presence kind : {presence::random, presence::steady}) {
    const auto players = traffic(kind, any_player);
    const std::string row = std::string("player state") + suffix_of(kind);
    add<library<>>(packed, row, ours, players);
    add<player_packer>(packed, row, "bit packer", players, kind == presence::random ? 1.5 : 0);
  }
});

}  // namespace
}  // namespace bench
