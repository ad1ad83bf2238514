// Holds the C interface to the C++ calls, for the tests and the fuzzer. Each comparison gives how they differ, or
// nothing.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <bitflect/client.h>
#include <bitflect/inspect.hpp>
#include <bitflect/snapshot.hpp>

#include "../../src/client/schema_coder.hpp"
#include "../../src/schema/compact/compact.hpp"

namespace twins {

namespace detail = bitflect::detail;

template <class T>
using owned = std::unique_ptr<T, void (*)(T*)>;

template <class T, class Dialect = bitflect::native>
owned<bitflect_schema> open_schema(bitflect_error* error = nullptr) {
  const auto file = detail::compact_schema(*detail::schema_of<T, Dialect>());
  return {bitflect_schema_open(file.data(), file.size(), error), bitflect_schema_close};
}

/// Both readers of flat values must accept the same packets, and give the same values.
inline std::string compare_readers(detail::schema_coder& coder, std::span<const std::byte> packet,
                                   bitflect::error& fault) {
  const detail::failure quick = coder.decode(packet);
  const std::vector<detail::flat_value> values(coder.values.from(0).begin(), coder.values.from(0).end());
  const detail::failure slow = coder.decode_slowly(packet);
  fault.code = slow.code;
  fault.bit_offset = slow.bit;
  if (quick.code != slow.code) return "only the schema's reader refuses it: " + slow.message();
  return slow || std::ranges::equal(values, coder.values.from(0)) ? "" : "the values differ";
}

template <class World>
class receivers {
 public:
  explicit receivers(const bitflect::model<World>& model, std::span<const std::byte> file = {})
      : typed(model),
        plain(bitflect_receiver_open(schema().get(), file.data(), file.size(), nullptr), bitflect_receiver_close) {
    bitflect_receiver_set_limits(plain.get(), bounds.max_decoded_bytes, 0);
  }

  std::string read(std::span<const std::byte> packet) {
    kinds events;
    outcome = typed.read(packet, events, bounds);
    bitflect_error error{};
    const int code = bitflect_receiver_read(plain.get(), packet.data(), packet.size(), &error);
    const std::string expected = outcome ? "" : outcome.error().message();
    // C reads a map in the world's other members before it refuses the entries, and so may name another fault.
    if (code != 0 && expected.find("an entity is not in a slot") != std::string::npos) return "";
    if (code != static_cast<int>(outcome.error().code) || expected != &error.message[0])
      return "C++ says \"" + expected + "\" and C says \"" + &error.message[0] + '"';

    std::string told;
    const bitflect_changes& changes = *bitflect_receiver_changes(plain.get());
    for (const bitflect_event& next : std::span(changes.events, changes.event_count))
      if (next.kind <= BITFLECT_REMOVED) told += std::string_view("acr")[next.kind];
    if (told != events.told) return "the events are " + told + ", not " + events.told;

    std::array<std::byte, BITFLECT_MAX_ACK_BYTES> ack{};
    const auto decoded = bitflect::decode<bitflect::snapshot_ack>(
        std::span(ack).first(bitflect_receiver_ack(plain.get(), ack.data(), ack.size())));
    return decoded && *decoded == typed.ack() ? "" : "the acknowledgements differ";
  }

  [[nodiscard]] std::string json() const { return bitflect_receiver_json(plain.get()); }

  bitflect::snapshot_receiver<World> typed;
  owned<bitflect_receiver> plain;
  bitflect::result outcome{0};

 private:
  /// A forged packet can claim as many slots as the limits allow, which by default is more than the fuzzer's memory.
  static constexpr bitflect::limits bounds{.max_decoded_bytes = 1 << 20};

  struct kinds {
    void added(const auto& /*key*/, const auto& /*entity*/) { told += 'a'; }
    void changed(const auto& /*key*/, const auto& /*before*/, const auto& /*after*/) { told += 'c'; }
    void removed(const auto& /*key*/, const auto& /*entity*/) { told += 'r'; }

    std::string told;
  };

  static const owned<bitflect_schema>& schema() {
    static const auto opened = open_schema<World>();
    return opened;
  }
};

}  // namespace twins
