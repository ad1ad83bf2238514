// A client's world whose type is known only by its schema. It is the counterpart of snapshot/client_world.hpp, on the
// same compiled half.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <bitflect/client.h>

#include "entity_table.hpp"
#include "flat_reader.hpp"

namespace bitflect::detail {

/// An error's code and its whole text.
struct client_error {
  explicit operator bool() const noexcept { return code != errc::none; }

  errc code = errc::none;
  std::string message{};
};

inline client_error error_of(const failure& problem) {
  return problem ? client_error{problem.code, problem.message()} : client_error{};
}

/// What the compiled half has reported about a world.
client_error error_of(report& failure, const schema& world);

class schema_receiver {
 public:
  /// The model's schema must be that of a world.
  explicit schema_receiver(const std::shared_ptr<const coding_model>& model);

  /// After a failure or an exception the world is as it was.
  client_error read(std::span<const std::byte> packet);

  [[nodiscard]] const bitflect_changes& changes() const noexcept { return changes_; }
  [[nodiscard]] snapshot_ack ack() const noexcept { return ack_of(*core_); }
  /// `none` if there is no such map.
  [[nodiscard]] std::size_t find_map(std::string_view name) const noexcept;
  /// `no_slot` if there is no such entity.
  [[nodiscard]] std::uint32_t find(std::size_t map, std::span<const flat_value> key) const;
  std::optional<flat_value> time_of(std::size_t map, std::uint32_t id);
  /// The tree that the schema's reader would give for the whole world.
  [[nodiscard]] datum world() const;

  limits bounds;

 private:
  struct world_map {
    const member_node* member;
    const read_plan* key;
    const read_plan* entity;
    entity_table entities{};
  };

  /// An update that has been read into `values_`.
  struct arrival {
    slot_update* update;
    std::size_t first_value;
    std::size_t key_values;
    std::size_t value_count;
  };

  /// A message that an entity gets if the packet is accepted.
  struct new_message {
    entity_table::entry* entity;
    std::span<const std::byte> bytes;
    std::size_t event;  ///< `none` if the entity has only moved to another slot.
  };

  client_error change_globals(opened_snapshot& packet);
  client_error change_map(std::size_t index, opened_snapshot& packet);
  client_error read_entity(const world_map& map, std::size_t& memory_left, arrival& next);
  client_error place(std::size_t index, const arrival& next);
  /// By the schema's reader, which also finds the cause of a failure. `entry` gets the key and the entity.
  failure read_entry(const world_map& map, std::span<const std::byte> message, std::size_t memory_left, datum& entry,
                     std::uint64_t& memory) const;
  [[nodiscard]] failure find_bad_key(const world_map& map, std::span<const slot_update> updates) const;
  [[nodiscard]] client_error refuse_entity(const world_map& map, const slot_update& update, errc code,
                                           const std::string& cause) const;
  [[nodiscard]] std::vector<flat_value> identity_of(const world_map& map, std::span<const flat_value> key) const;
  void add_event(bitflect_event_kind kind, std::size_t map, std::uint32_t id, std::span<const std::byte> message,
                 std::size_t first_value, std::size_t value_count);
  void keep(bool has_new_globals) noexcept;
  [[nodiscard]] datum globals() const;
  [[nodiscard]] datum entries_of(const world_map& map) const;

  std::shared_ptr<const schema> schema_;
  const message_node* root_;
  std::shared_ptr<receiver_core> core_;
  read_planner planner_;
  flat_reader reader_;
  std::deque<world_map> maps_;
  const read_plan* globals_plan_;
  const read_plan* time_plan_ = nullptr;
  std::optional<std::string> globals_;

  // These are about the last packet.
  limits packet_bounds_;
  std::vector<bitflect_event> events_;
  std::vector<std::byte> bytes_;
  flat_values values_;
  bitflect_changes changes_{};
  std::vector<arrival> arrivals_;
  std::vector<entity_table::entry*> departures_;
  std::vector<new_message> new_messages_;
  std::optional<std::string> new_globals_;
  flat_values time_;
};

}  // namespace bitflect::detail
