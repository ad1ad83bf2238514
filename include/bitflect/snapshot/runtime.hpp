// The compiled half of a history and its senders. It works on the encodings of entities, and knows no C++ type.
//
// A world's maps are numbered in the order of its members. Its other members come after them, as a map of one entity.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/model/runtime.hpp>
#include <bitflect/snapshot/ack.hpp>

namespace bitflect::detail {

struct history_core;
struct sender_core;
struct write_room;

/// The most bytes of one entity's encoding.
inline constexpr std::size_t largest_state_bytes = std::size_t{16} << 20U;

/// An entity's place in its map of the history. It is used again after the entity has gone, and 0 is no entity.
using entity_index = std::uint32_t;
/// The one entity of the map that stands for the world's other members.
inline constexpr entity_index globals_entity = 1;

/// One encoding of an entity, in a `state_pool`. 0 is no state.
using state_id = std::uint32_t;

/// What the end of the tick will do to an entity.
enum class staging : std::uint8_t {
  untouched,
  nothing,  ///< It is on the list of staged entities, but its change was given up.
  update,   ///< It gets its `staged_state`, if it has one, and its other copy.
  failure,  ///< It could not be encoded. It keeps its state, and gets its other copy.
  no_copy,  ///< It could not even be copied.
  removal,
};

struct entity_status {
  state_id state = 0;  ///< The last good one, for all clients that it does not depend on.
  state_id staged_state = 0;
  std::uint64_t changed = 0;  ///< The tick.
  std::uint64_t born = 0;
  staging stage = staging::untouched;
  std::uint8_t copy = 0;  ///< Which of the typed half's two copies is the current one.
  bool is_alive = false;
  bool has_failed = false;
  bool has_old_copy = false;
};

/// What the typed half sees of one map.
struct entity_list {
  std::vector<entity_status> entities = std::vector<entity_status>(1);
  std::vector<entity_index> staged;
};

struct map_form {
  std::size_t member = 0;  ///< Its index among the schema's members of the world.
  std::uint64_t most_entities = unbounded;
  bool depends_on_viewer = false;
  bool keys_may_collide = false;  ///< Two different keys can have one encoding.
};

BITFLECT_EXPORT std::shared_ptr<history_core> make_history(std::shared_ptr<const record_layout> layout,
                                                           std::span<const map_form> maps);
BITFLECT_EXPORT entity_list& entities_of(history_core& history, std::size_t map) noexcept;
/// It is not alive until an update of it has been pushed.
BITFLECT_EXPORT entity_index add_entity(history_core& history, std::size_t map);
/// Replaces whatever was staged for the entity. `value` is null unless the stage is an update that has a state.
BITFLECT_EXPORT void stage_entity(history_core& history, std::size_t map, entity_index entity, staging stage,
                                  const encoded_value* value = nullptr);
BITFLECT_EXPORT void stage_failure(history_core& history, std::size_t map, entity_index entity, staging stage,
                                   const error& cause);
/// Makes all that is staged the newest world, or throws and changes nothing. `time` may be null.
BITFLECT_EXPORT void end_tick(history_core& history, const encoded_value* time);
/// That of an entity which has failed, or null.
BITFLECT_EXPORT const error* first_failure(const history_core& history) noexcept;

enum class link_kind : std::uint8_t { repeating, send_once, reliable };

BITFLECT_EXPORT std::shared_ptr<sender_core> make_sender(std::shared_ptr<history_core> history,
                                                         std::shared_ptr<const coding_model> model, link_kind link);
BITFLECT_EXPORT bool take_ack(sender_core& sender, const snapshot_ack& ack);

/// An entity that a client may see.
struct sighting {
  entity_index entity;
  float weight;
};

/// What a client sees of one map.
struct view_change {
  enum class kind : std::uint8_t {
    difference,  ///< What it saw before, with `entered` and without `left`.
    whole,       ///< Only `entered`, which may have an entity twice.
    everything,
  };

  kind how = kind::everything;
  bool has_weights = false;
  std::size_t listed = 0;  ///< The keys in the game's list, whether they are known or not.
  std::vector<sighting> entered;
  std::vector<entity_index> left;
};

/// Gives the state of an entity whose encoding depends on the viewer, or 0 after it has called `skip`.
struct viewer_states {
  state_id (*state_of)(void* self, entity_index entity);
  void* self;
};

/// An entity that the compiled half could not show. Only the typed half can name it.
struct refused_entity {
  entity_index entity = 0;
  errc cause = errc::none;
};

/// The writing of one packet. It borrows memory from the history, so that each thread has its own.
class snapshot_call {
 public:
  BITFLECT_EXPORT snapshot_call(sender_core& sender, result& skipped);
  snapshot_call(const snapshot_call&) = delete;
  snapshot_call& operator=(const snapshot_call&) = delete;
  BITFLECT_EXPORT ~snapshot_call();

  /// Whether a key of the last list may have become an entity's, so that a difference is not enough.
  [[nodiscard]] BITFLECT_EXPORT bool needs_whole_view(std::size_t map) const noexcept;
  /// Brings the sender's slots in line with `view`. `viewer` is null where all clients share the states.
  BITFLECT_EXPORT refused_entity update_view(std::size_t map, const viewer_states* viewer);

  /// The state that an earlier viewer with the same `answers` had, or 0.
  BITFLECT_EXPORT state_id find_variant(std::size_t map, entity_index entity, std::span<const std::byte> answers);
  /// Adds the state that is in `encoding`.
  BITFLECT_EXPORT state_id add_variant(std::size_t map, entity_index entity, std::span<const std::byte> answers);

  /// Keeps the first cause.
  void skip(const error& cause) noexcept {
    if (*skipped_) *skipped_ = result(cause);
  }

  /// Returns the packet's size, or 0 and a `failure`.
  BITFLECT_EXPORT std::size_t write(std::span<std::byte> buffer, report& failure);

  view_change* view = nullptr;
  encoded_value* encoding = nullptr;
  std::size_t waiting = 0;

 private:
  result* skipped_;
  sender_core* sender_;
  history_core* history_;
  write_room* room_;
};

}  // namespace bitflect::detail
