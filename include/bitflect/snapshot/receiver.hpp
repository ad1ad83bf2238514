// snapshot_receiver.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>

#include <bitflect/model/model.hpp>
#include <bitflect/snapshot/client_world.hpp>

namespace bitflect {

/// Keeps a client's copy of the world, from the packets of one `snapshot_sender`.
template <class World>
class snapshot_receiver {
 public:
  snapshot_receiver() : snapshot_receiver(model<World>()) {}
  explicit snapshot_receiver([[maybe_unused]] const model<World>& trained) {
    if constexpr (detail::is_world<World>()) {
      core_ = detail::make_receiver(detail::model_access::tables_of(trained), detail::map_forms<World>);
      world_ = std::make_shared<detail::client_world<World>>();
    }
  }
  snapshot_receiver(snapshot_receiver&&) noexcept = default;
  snapshot_receiver& operator=(snapshot_receiver&&) noexcept = default;
  ~snapshot_receiver() = default;

  /// Takes one whole packet. After a failure the world is as it was. A late or repeated packet gives
  /// `errc::out_of_date`.
  template <detail::input_buffer Input, detail::call_argument Options = detail::default_limits>
  result read(const Input& input, const Options& options = {}) {
    world_->forget_events();
    result outcome = take(detail::input_bytes(input), detail::options_from(options));
    world_->forget_events();
    return outcome;
  }

  /// Once the packet is accepted, calls the listener's `removed(key, entity)`, `added(key, entity)` and
  /// `changed(key, before, after)`. Each may take a `map_id` before the key. If one throws, the next `read` starts with
  /// the events that were left.
  template <detail::input_buffer Input, class Listener, detail::call_argument Options = detail::default_limits>
    requires(!detail::call_argument<std::remove_cvref_t<Listener>>)
  result read(const Input& input, Listener&& listener, const Options& options = {}) {
    announce(listener);
    result outcome = take(detail::input_bytes(input), detail::options_from(options));
    announce(listener);
    return outcome;
  }

  /// The newest world. Before the first packet it has no entities.
  [[nodiscard]] const World& value() const noexcept { return world_->value(); }

  [[nodiscard]] snapshot_ack ack() const noexcept { return detail::ack_of(*core_); }

  /// An optional of the `snapshot_time` member's type: a time at which the server had exactly the state that this
  /// client holds. It is empty for a key that the world lacks.
  template <class Container, class Owner, class Key>
  [[nodiscard]] auto time_of([[maybe_unused]] Container Owner::* map, [[maybe_unused]] const Key& key) const {
    using clock = detail::world_clock<World>;
    if constexpr (!clock::exists) {
      static_cast<void>(detail::refuse<detail::problem::no_snapshot_time, World>());
      return std::optional<int>();
    } else {
      const detail::encoded_time encoded = encoded_time_of(map, key);
      typename clock::type time{};
      const bool is_known =
          encoded.is_known && detail::decode_at<typename clock::message, detail::ending::with_input>(
                                  std::span(encoded.bytes).first(encoded.size), 0, time, detail::default_options);
      return is_known ? std::optional(time) : std::nullopt;
    }
  }

 private:
  void announce(auto& listener) {
    world_->tell(listener);
    world_->forget_events();
  }

  template <class Context>
  result take(std::span<const std::byte> bytes, detail::call_options<Context> options) {
    static_cast<void>(detail::diagnose<World, detail::context_finding<World, std::remove_const_t<Context>>>());
    options.limits.max_decoded_bytes = detail::memory_limit(options.limits, bytes.size());
    detail::report failure;
    detail::opened_snapshot* const packet = detail::open_snapshot(*core_, bytes, options.limits, failure);
    if (packet == nullptr) return failure.finish(detail::signature_of<World>());
    if (const result changed = world_->change(*core_, *packet, options); !changed) return changed;
    detail::accept_snapshot(*core_);
    return result(std::uint64_t{8} * bytes.size());
  }

  template <class Container, class Owner, class Key>
  detail::encoded_time encoded_time_of(Container Owner::* map, const Key& key) const {
    detail::encoded_time time;
    detail::visit_map(value(), map, [&]<class Map>(Map) {
      detail::with_key<typename Map::key_type>(key, [&](const auto& own) {
        const std::uint32_t slot = world_->template map<Map>().slot_of(own);
        if (slot != detail::no_slot) time = detail::time_of_slot(*core_, Map::index, slot);
      });
    });
    return time;
  }

  std::shared_ptr<detail::receiver_core> core_;
  std::shared_ptr<detail::client_world<World>> world_;
};

}  // namespace bitflect
