// Tells the compiled half of a sender what one client sees: it runs the game's lists, interest and predicates.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <bitflect/snapshot/history.hpp>
#include <bitflect/snapshot/visible.hpp>

namespace bitflect::detail {

struct no_interest {};

template <class T>
concept interest_argument = !call_argument<std::remove_cvref_t<T>> && !is_visible_lists<std::remove_cvref_t<T>>;

template <class World>
using last_lists = mp::mp_rename<mp::mp_transform<last_list, entity_maps<World>>, std::tuple>;

/// A weight that is too small for a float must not hide its entity.
template <class Weight>
float as_weight(const Weight& given) {
  if constexpr (std::is_floating_point_v<Weight> && sizeof(Weight) > sizeof(float)) {
    using floats = std::numeric_limits<float>;
    return given > 0 ? static_cast<float>(std::clamp<Weight>(given, floats::min(), floats::max())) : 0;
  } else {
    return static_cast<float>(given);
  }
}

template <class Map, class Interest>
float weight_of([[maybe_unused]] Interest& interest, [[maybe_unused]] const typename Map::world& world,
                [[maybe_unused]] const typename Map::key_type& key,
                [[maybe_unused]] const typename Map::mapped_type& entity) {
  if constexpr (std::is_invocable_r_v<float, Interest&, decltype(key), decltype(entity)>) {
    return detail::as_weight(interest(key, entity));
  } else if constexpr (std::is_invocable_r_v<float, Interest&, map_id<typename Map::world>, decltype(key),
                                             decltype(entity)>) {
    return detail::as_weight(interest(Map::id_in(world), key, entity));
  } else {
    static_assert(
        sizeof(Map) == 0,
        "bitflect: the interest must be a function float(key, entity) or float(map, key, entity) that takes the "
        "entities of each map");
    return 0;
  }
}

/// Whether the entity's own flags say all that the viewer decides, so that it need not be encoded for each viewer.
template <class Map, class Codec = typename Map::entity_codec>
constexpr bool do_flags_tell_all() {
  if constexpr (std::is_same_v<Codec, struct_codec<typename Map::mapped_type, native>> &&
                !any_codec<may_ask_viewer, typename Map::key_codec>()) {
    using walk = typename Codec::template steps<>;
    const auto asks_inside = []<std::size_t I>(constant<I>) {
      if constexpr (walk::table.members[I].exists())
        return any_codec<may_ask_viewer, typename walk::members::template at<I>::codec>();
      else
        return false;
    };
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return !(asks_inside(constant<I>{}) || ...);
    }(std::make_index_sequence<walk::plan_type::member_count>{});
  } else {
    return false;
  }
}

/// `Lists` is a `visible_lists` or `all_t`, and `Interest` may be `no_interest`.
template <class World, class Lists, class Interest, class Context>
class view_writer {
 public:
  /// Raises the compile error for a misuse.
  static constexpr bool is_sound() {
    if constexpr (!is_world<World>())
      return false;
    else if constexpr (!passes<has_lists || has_interest, hiding_finding<World>>())
      return false;
    else if constexpr (!passes<has_interest, interest_finding<World>>())
      return false;
    else if constexpr (!passes<has_viewer, viewer_finding<World>>())
      return false;
    else
      return passes<has_lists, lists_finding<World, Lists>>();
  }

  view_writer(history_data<World>& shared, snapshot_call& call, const Lists& lists, Interest& interest,
              const call_options<Context>& options) noexcept
      : history_(&shared), call_(&call), lists_(&lists), interest_(&interest), options_(&options) {}

  bool update(last_lists<World>& last, report& failure) {
    if (!are_lists_complete()) {
      failure.start(errc::invalid_value, 0, "visible must name each map of entities once");
      return false;
    }
    if (!update_globals(failure)) return false;
    bool ok = true;
    detail::for_each_map<World>(
        [&]<class Map>(Map) { ok = ok && update_map<Map>(std::get<Map::index>(last), failure); });
    return ok;
  }

 private:
  static constexpr bool has_lists = is_visible_lists<Lists>;
  static constexpr bool has_interest = !std::is_same_v<Interest, no_interest>;
  static constexpr bool has_viewer = !std::is_same_v<Context, no_context>;
  using history = history_data<World>;

  template <bool Applies, class Finding>
  static constexpr bool passes() {
    if constexpr (Applies)
      return diagnose<World, Finding>();
    else
      return true;
  }

  /// Calls `visit(list)` for each list that is given for the map.
  template <class Map>
  void for_lists_of(auto visit) const {
    if constexpr (has_lists && Map::has_entities) {
      mp::mp_for_each<mp::mp_iota_c<mp::mp_size<Lists>::value / 2>>([&]<class I>(I) {
        if constexpr (std::is_same_v<listed_map<Lists, I::value>, typename Map::container>) {
          if (Map::id_in(history_->world) == std::get<2 * I::value>(lists_->arguments))
            visit(std::get<2 * I::value + 1>(lists_->arguments));
        }
      });
    } else {
      visit(all);
    }
  }

  /// The compiler cannot tell two maps of one type apart.
  [[nodiscard]] bool are_lists_complete() const {
    bool is_complete = true;
    detail::for_each_map<World>([&]<class Map>(Map) {
      std::size_t count = 0;
      for_lists_of<Map>([&](const auto& /*list*/) { ++count; });
      is_complete = is_complete && count == 1;
    });
    return is_complete;
  }

  view_change& start_view(view_change::kind how) const noexcept {
    view_change& view = *call_->view;
    view.how = how;
    view.has_weights = false;
    view.listed = 0;
    view.entered.clear();
    view.left.clear();
    return view;
  }

  static bool refuse_early_push(report& failure) {
    failure.start(errc::invalid_value, 0, "the world was pushed before main began, when its codecs could not run");
    return false;
  }

  bool update_globals([[maybe_unused]] report& failure) {
    start_view(view_change::kind::everything);
    is_shown_ = history_->is_shown;
    if constexpr (globals_ask_viewer<World>) {
      if constexpr (!has_viewer) static_cast<void>(history::globals_encoder::note);
      if (has_viewer || !history_->has_shared_globals) {
        if (!history::copies_globals) return refuse_early_push(failure);
        if (history_->is_copy_torn) {
          failure.start(errc::invalid_value, 0, "an exception has ended the last push; push again");
          return false;
        }
        is_shown_ = {};
        const viewer_states viewer{&globals_state, this};
        call_->update_view(history::globals_map, &viewer);
        return true;
      }
    }
    call_->update_view(history::globals_map, nullptr);
    return true;
  }

  static state_id globals_state(void* erased, entity_index entity) {
    auto& self = *static_cast<view_writer*>(erased);
    return self.state_of(
        history::globals_map, entity,
        detail::encode_globals(self.history_->world, *self.call_->encoding, self.is_shown_, *self.options_));
  }

  /// For a value that has just been encoded.
  state_id state_of(std::size_t map, entity_index entity, const result& encoded) const {
    if (!encoded) {
      call_->skip(encoded.error());
      return 0;
    }
    const std::span<const std::byte> bytes = call_->encoding->message();
    const state_id known = call_->find_variant(map, entity, bytes);
    return known != 0 ? known : call_->add_variant(map, entity, bytes);
  }

  template <class Map>
  struct map_viewer {
    static state_id state_of(void* erased, entity_index entity) {
      auto& [self, store, cursor] = *static_cast<map_viewer*>(erased);
      const auto encode = [&, &writer = *self, &from = *store] {
        return detail::encode_entry<Map>(from.key(entity), from.copy(entity), *writer.call_->encoding,
                                         *writer.options_);
      };
      if constexpr (do_flags_tell_all<Map>()) {
        const auto flags = Map::entity_codec::template steps<>::flags_of(cursor.in, store->copy(entity));
        const std::span<const std::byte> answers(detail::address_of(flags), sizeof flags);
        const state_id known = self->call_->find_variant(Map::index, entity, answers);
        return known != 0 ? known : self->add_state(Map::index, entity, encode(), answers);
      } else {
        return self->state_of(Map::index, entity, encode());
      }
    }

    view_writer* self;
    const entity_store<Map>* store;
    idle_cursor<Context> cursor;
  };

  state_id add_state(std::size_t map, entity_index entity, const result& encoded,
                     std::span<const std::byte> answers) const {
    if (encoded) return call_->add_variant(map, entity, answers);
    call_->skip(encoded.error());
    return 0;
  }

  template <class Map>
  bool update_map(last_list<Map>& last, [[maybe_unused]] report& failure) {
    const entity_store<Map>& store = history_->template store<Map>();
    const bool was_valid = last.forget();
    bool is_remembered = false;
    if (is_shown_[Map::index])
      for_lists_of<Map>([&](auto& list) { is_remembered = find_view<Map>(list, store, last, was_valid); });
    else
      start_view(view_change::kind::whole);

    bool is_shared = true;
    if constexpr (Map::asks_viewer) {
      if constexpr (!has_viewer) static_cast<void>(entity_store<Map>::encoder::note);
      is_shared = !has_viewer && store.has_shared_states();
      if constexpr (!entity_store<Map>::has_copies) {
        if (!is_shared) return refuse_early_push(failure);
      } else if (!is_shared) {
        map_viewer<Map> states{this, &store, idle_cursor<Context>(*options_)};
        const viewer_states viewer{&map_viewer<Map>::state_of, &states};
        report_refusal(store, call_->update_view(Map::index, &viewer));
      }
    }
    if (is_shared) report_refusal(store, call_->update_view(Map::index, nullptr));
    if (is_remembered) last.commit();
    return true;
  }

  template <class Map>
  void report_refusal(const entity_store<Map>& store, refused_entity refused) const {
    if (refused.entity == 0) [[likely]]
      return;
    const typename Map::key_type& key = store.key(refused.entity);
    const result cause = refused.cause == errc::over_limit
                             ? detail::entity_error<Map>(key, errc::over_limit,
                                                         "the client would see more entities than the limit of {}",
                                                         Map::form.most_entities)
                             : detail::entity_error<Map>(key, errc::invalid_value, "two keys have the same encoding");
    call_->skip(cause.error());
  }

  /// Fills the call's view. Returns whether `last` now holds the list.
  template <class Map, class List>
  bool find_view([[maybe_unused]] List& list, [[maybe_unused]] const entity_store<Map>& store,
                 [[maybe_unused]] last_list<Map>& last, [[maybe_unused]] bool was_valid) {
    constexpr bool is_all = std::is_same_v<std::remove_const_t<List>, all_t>;
    constexpr bool is_weighed = has_interest && Map::has_entities;
    view_change& view = start_view(is_all && !is_weighed ? view_change::kind::everything : view_change::kind::whole);
    view.has_weights = is_weighed;
    if constexpr (is_all && is_weighed) {
      const auto count = detail::narrow<entity_index>(store.statuses().size());
      for (entity_index entity = 1; entity < count; ++entity) offer<Map, is_weighed>(store, entity, view);
    } else if constexpr (!is_all && !is_weighed && last_list<Map>::is_possible) {
      last.compare(list, was_valid && !call_->needs_whole_view(Map::index), store, view);
      return true;
    } else if constexpr (!is_all) {
      for (const auto& given : list)
        detail::with_key<typename Map::key_type>(
            given, [&](const auto& key) { offer<Map, is_weighed>(store, store.find(key), view); });
    }
    return false;
  }

  template <class Map, bool IsWeighed>
  BITFLECT_DETAIL_INLINE void offer(const entity_store<Map>& store, entity_index entity, view_change& view) const {
    if (!store.statuses()[entity].is_alive) return;
    float weight = 1;
    if constexpr (IsWeighed)
      weight = detail::weight_of<Map>(*interest_, history_->world, store.key(entity), store.copy(entity));
    if (!(weight > 0)) return;
    sighting& seen = view.entered.emplace_back();
    seen.entity = entity;
    seen.weight = weight;
  }

  history* history_;
  snapshot_call* call_;
  const Lists* lists_;
  Interest* interest_;
  const call_options<Context>* options_;
  map_verdicts<World> is_shown_{};
};

}  // namespace bitflect::detail
