// Packets of 16 messages, alone or from a message set, where each side hands a new value to a handler that keeps it.
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <bitflect/protocol.hpp>

#include "codecs/plain_stream.hpp"
#include "harness/registry.hpp"

namespace bench {
namespace {

constexpr group packets{10, "packets", "Packets of 16 messages"};
constexpr std::size_t queue_size = 16;

template <bool Grows>
struct packet_by_hand {
  template <class T>
  [[gnu::noinline, gnu::flatten]] input encode(const std::vector<T>& queue, output out) {
    constexpr std::ptrdiff_t largest_message = 160;
    plain_writer writer{out.data()};
    growing.clear();
    for (const T& message : queue) {
      if (out.data() + out.size() - writer.at < largest_message) return {};
      std::byte* const start = writer.at;
      writer.put(message);
      if (Grows) growing.insert(growing.end(), start, writer.at);
    }
    return Grows ? input(growing) : input(out.data(), writer.at);
  }

  template <class T>
  [[gnu::noinline, gnu::flatten]] static bool decode(input in, std::vector<T>& queue) {
    queue.resize(queue_size);
    plain_reader reader(in);
    for (std::size_t i = 0; reader.ok && reader.at != reader.end; ++i) {
      if constexpr (std::is_same_v<T, any_message>) {
        reader.by_id([&]<class Message>(std::type_identity<Message>) {
          Message message;
          reader.get(message);
          queue[i % queue_size] = std::move(message);
        });
      } else {
        reader.get(queue[i % queue_size]);
      }
    }
    return reader.ok;
  }

  std::vector<std::byte> growing;
};

template <bool Grows>
struct library_packet {
  using set = bitflect::message_set<ping, mover<>, spell>;

  template <class T>
  [[gnu::noinline]] input encode(const std::vector<T>& queue, output out) {
    auto packet = Grows ? bitflect::packet_writer(growing, plain_room) : bitflect::packet_writer(out);
    for (const T& message : queue) {
      if constexpr (std::is_same_v<T, any_message>) {
        if (!set::write(packet, message)) return {};
      } else {
        if (!packet.write(message)) return {};
      }
    }
    return packet.bytes();
  }

  template <class T>
  [[gnu::noinline]] static bool decode(input in, std::vector<T>& queue) {
    queue.resize(queue_size);
    std::size_t count = 0;
    if constexpr (std::is_same_v<T, any_message>) {
      const auto keep = [&]<class Message>(Message&& message) {
        queue[count++ % queue_size] = std::forward<Message>(message);
      };
      return static_cast<bool>(set::dispatch(in, keep));
    } else {
      for (bitflect::packet_reader packet(in); !packet.done();)
        if (!packet.read(queue[count++ % queue_size])) return false;
      return true;
    }
  }

  std::vector<std::byte> growing;
};

template <bool Grows = false>
void add_row(const char* row, auto make) {
  const auto queues = repeating_traffic([make](two_dice& roll) { return roll.many(queue_size, make); });
  add<library_packet<Grows>>(packets, row, ours, queues);
  add<packet_by_hand<Grows>>(packets, row, "hand-written", queues);
}

const registration rows([] {
  const auto any_mover = [](two_dice& roll) { return roll.any_mover(); };
  add_row("entities", any_mover);
  add_row<true>("entities, in a growing vector", any_mover);
  add_row("a set of pings", [](two_dice& roll) { return any_message(ping{roll.values->any<std::uint16_t>()}); });
  add_row("a set of entities", [](two_dice& roll) { return any_message(roll.any_mover()); });
  add_row("a set with lists", [](two_dice& roll) { return any_message(roll.any_spell()); });
});

}  // namespace
}  // namespace bench
