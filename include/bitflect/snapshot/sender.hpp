// snapshot_history and snapshot_sender.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include <bitflect/model/model.hpp>
#include <bitflect/snapshot/runtime.hpp>
#include <bitflect/snapshot/world.hpp>

namespace bitflect {
namespace detail {

template <class World>
struct history_data {
  World world = World();
  result copying{0};
  std::shared_ptr<history_core> core = make_history(layout_of_records<World>(), map_facts<World>::schema_indices);
  history_view* view = &view_of(*core);
};

struct equal_interest {
  float operator()(const auto& /*key*/, const auto& /*entity*/) const { return 1; }
};

template <class Interest, class Key, class Entity>
float weight_of([[maybe_unused]] Interest& interest, [[maybe_unused]] const Key& key,
                [[maybe_unused]] const Entity& entity) {
  constexpr bool can_be_asked = std::is_invocable_r_v<float, Interest&, const Key&, const Entity&>;
  static_assert(can_be_asked,
                "bitflect: the interest must be a function float(key, entity) that takes the entities of each map");
  if constexpr (can_be_asked)
    return static_cast<float>(interest(key, entity));
  else
    return 0;
}

}  // namespace detail

template <class World>
class snapshot_sender;

/// The server's newest world, and the work that its senders share. One thread at a time may use it and its senders.
template <class World>
class snapshot_history {
 public:
  snapshot_history() {
    if constexpr (detail::is_world<World>()) data_ = std::make_shared<detail::history_data<World>>();
  }
  snapshot_history(snapshot_history&&) noexcept = default;
  snapshot_history& operator=(snapshot_history&&) noexcept = default;
  ~snapshot_history() = default;

  /// Copies `world`, with what its pointers own. If that fails, as for a cycle of pointers, `write` gives the error.
  void push([[maybe_unused]] const World& world, [[maybe_unused]] const limits& bounds = {}) {
    if constexpr (detail::is_world<World>()) {
      detail::idle_cursor copier(detail::options_from(bounds));
      data_->view->is_listed = false;
      data_->copying = detail::assign_value<detail::codec_for<World, native>>(copier.in, data_->world, world)
                           ? result(0)
                           : copier.state.failure.finish(detail::signature_of<World>());
    }
  }

 private:
  friend class snapshot_sender<World>;

  std::shared_ptr<detail::history_data<World>> data_;
};

/// Writes the packets for one client, and keeps track of what that client has.
template <class World>
class snapshot_sender {
 public:
  explicit snapshot_sender(const snapshot_history<World>& history, const model<World>& trained = {})
      : history_(history.data_), core_(detail::make_sender(history_->core, detail::model_access::tables_of(trained))) {}
  snapshot_sender(snapshot_sender&&) noexcept = default;
  snapshot_sender& operator=(snapshot_sender&&) noexcept = default;
  ~snapshot_sender() = default;

  /// Fills at most `buffer`, which is never resized. The entities that do not fit wait for a later packet.
  template <class Buffer, detail::call_argument Options = detail::default_limits>
  result write(Buffer&& buffer, const Options& options = {}) {
    return write(buffer, detail::equal_interest{}, options);
  }

  /// `interest(key, entity)` gives a weight: an entity with a larger one is sent sooner, and one with 0 is hidden.
  template <class Buffer, class Interest, detail::call_argument Options = detail::default_limits>
    requires(!detail::call_argument<std::remove_cvref_t<Interest>>)
  result write(Buffer&& buffer, Interest&& interest, const Options& options = {}) {
    if (!history_->copying) return history_->copying;
    const auto settings = detail::options_from(options);
    detail::idle_cursor cursor(settings);
    if (!history_->view->is_listed) list_entities(settings);
    history_->view->visible.clear();

    result outcome(0);
    detail::entity_state* const globals =
        state_of<detail::globals_message<World>, detail::globals_codec<World>::writer_decides>(
            history_->view->globals, history_->world, settings, outcome);
    if (globals == nullptr || !detail::for_each_map<World>([&]<class Map>(Map, std::size_t map) {
          return find_visible<Map>(history_->view->maps[map], interest, settings, cursor.in, outcome);
        }))
      return !outcome ? outcome : cursor.state.failure.finish(detail::signature_of<World>());

    const detail::written_snapshot written =
        detail::write_snapshot(*core_, globals, detail::output_bytes(buffer), settings.limits, cursor.state.failure);
    if (written.bytes != 0) return result(std::uint64_t{8} * written.bytes);
    detail::for_each_map<World>([&]<class Map>(Map, std::size_t map) {
      for (const detail::listed_entity& entity : history_->view->maps[map])
        if (&entity == written.too_large) return Map::blame(cursor.in, entry_of<Map>(entity).first);
      return true;
    });
    return cursor.state.failure.finish(detail::signature_of<World>());
  }

  /// Returns whether it was news. One that is old, damaged or forged is ignored.
  bool acknowledge(const snapshot_ack& ack) { return detail::take_ack(*core_, ack); }

 private:
  template <class Map>
  static const typename Map::entry& entry_of(const detail::listed_entity& entity) {
    return *static_cast<const typename Map::entry*>(entity.entry);
  }

  /// A key that cannot be encoded is an error only once its entity is to be sent.
  void list_entities(const auto& settings) {
    detail::for_each_map<World>([&]<class Map>(Map, std::size_t map) {
      for (const typename Map::entry& item : Map::of(std::as_const(history_->world))) {
        static_cast<void>(
            detail::encode_as_value<typename Map::key_message>(item.first, history_->view->scratch, settings));
        detail::list_entity(*history_->core, map, std::addressof(item));
      }
      return true;
    });
    detail::finish_listing(*history_->core);
  }

  /// Gives null and an `outcome` after a failure.
  template <class Message, bool MayAskViewer, class Context>
  detail::entity_state* state_of(detail::listed_entity& entity, const typename Message::type& value,
                                 const detail::call_options<Context>& settings, result& outcome) {
    constexpr bool is_shared = !MayAskViewer || std::is_same_v<Context, detail::no_context>;
    if (is_shared && entity.shared != nullptr) return entity.shared;
    if (const result encoded = detail::encode_as_value<Message>(value, history_->view->scratch, settings); !encoded)
      return outcome = encoded, nullptr;
    detail::entity_state* const state = detail::keep_state(*history_->core, entity);
    entity.shared = is_shared ? state : nullptr;
    return state;
  }

  template <class Map>
  bool find_visible(std::span<detail::listed_entity> entities, auto& interest, const auto& settings, auto& cursor,
                    result& outcome) {
    if constexpr (Map::info.has_predicate()) {
      if (!detail::special_step<typename Map::member>::is_present(cursor, history_->world)) return true;
    }
    using message = typename Map::entry_message;
    std::size_t count = 0;
    for (detail::listed_entity& entity : entities) {
      const typename Map::entry& item = entry_of<Map>(entity);
      const float weight = detail::weight_of(interest, item.first, item.second);
      if (!(weight > 0)) continue;
      detail::entity_state* const state =
          state_of<message, message::form.writer_decides>(entity, item, settings, outcome);
      if (state == nullptr) return false;
      if (entity.repeats_key)
        return cursor.fail(errc::invalid_value, "two keys have the same encoding") || Map::blame(cursor, item.first);
      history_->view->visible.push_back({&entity, state, weight});
      ++count;
    }
    return Map::map_codec::count::expect_within(cursor, count) || cursor.blame_member(Map::member::name);
  }

  std::shared_ptr<detail::history_data<World>> history_;
  std::shared_ptr<detail::sender_core> core_;
};

}  // namespace bitflect
