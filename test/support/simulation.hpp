// Plays a realm over a bad link, and compares the client with a simple record of what it may hold.
//
// A twin of the server differs in all that the client may not see, and must write the same bytes. A broken promise is
// thrown as a std::logic_error, which costs far less than millions of assertions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "bad_link.hpp"
#include "realm.hpp"

namespace support {

inline void promise(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("not true: ") + claim);
}

inline void promise_success(const bitflect::result& outcome) {
  if (!outcome) throw std::logic_error(outcome.error().message());
}

/// The states that one thing has had, each with its first tick. An empty one means that it was absent.
template <class State>
class timeline {
 public:
  void note(std::size_t tick, const std::optional<State>& state) {
    if (state != last()) changes_.emplace_back(tick, state);
  }

  [[nodiscard]] const std::optional<State>& last() const { return changes_.back().second; }

  [[nodiscard]] const std::optional<State>& at(std::size_t tick) const {
    return std::prev(std::ranges::upper_bound(changes_, tick, {}, &change::first))->second;
  }

  /// Whether it has had the state, at or after the one that the last call found.
  bool advance_to(const std::optional<State>& state) {
    while (found_ < changes_.size() && changes_[found_].second != state) ++found_;
    return found_ < changes_.size();
  }

 private:
  using change = std::pair<std::size_t, std::optional<State>>;

  std::vector<change> changes_{1};
  std::size_t found_ = 0;
};

/// What the client may hold of one map.
template <class Map>
class ledger {
 public:
  void note(std::size_t tick, const Map& map, player viewer, auto is_visible) {
    for (const auto& entry : map) records_[entry.first];
    has_failure = false;
    for (auto& [key, record] : records_) {
      std::optional<entity> state = find(map, key);
      if (state) state = seen_by(viewer, *state);
      const bool is_shown = state && is_visible(number_of(key));
      const bool has_failed = state && !is_encodable(*state);
      if (!has_failed) record.last_good = state;
      record.real.note(tick, state);
      record.offered.note(tick, is_shown ? record.last_good : std::nullopt);
      record.is_failing = is_shown && has_failed;
      has_failure = has_failure || record.is_failing;
    }
  }

  void check_past(const Map& held, auto time_of) {
    for (const auto& entry : held) promise(records_.contains(entry.first), "the server has had the key");
    for (auto& [key, record] : records_) {
      const std::optional<entity> state = find(held, key);
      promise(record.offered.advance_to(state), "an entity is in a state that it was offered in, and never goes back");
      const std::optional<std::uint32_t> time = time_of(key);
      promise(time.has_value() == state.has_value(), "just the entities that the client holds have a time");
      if (time) promise(record.real.at(realm_game::tick_at(*time)) == state, "the server had the state at its time");
    }
  }

  /// A sender knows the last good state of a hero only if it has seen that. Where entities are hidden, one that fails
  /// does not come into view, since its last good state may have been hidden.
  [[nodiscard]] bool is_current(const Map& held, bool hides) const {
    return std::ranges::all_of(records_, [&](const auto& entry) {
      const auto& [key, record] = entry;
      const bool may_lag = std::is_same_v<entity, hero> || (hides && !held.contains(key));
      return (record.is_failing && may_lag) || find(held, key) == record.offered.last();
    });
  }

  bool has_failure = false;  ///< An entity that the client may see cannot be encoded.

 private:
  using entity = typename Map::mapped_type;

  struct entity_record {
    timeline<entity> real;
    timeline<entity> offered;
    std::optional<entity> last_good;
    bool is_failing = false;
  };

  static std::optional<entity> find(const Map& map, const typename Map::key_type& key) {
    const auto found = map.find(key);
    return found != map.end() ? std::optional(found->second) : std::nullopt;
  }

  std::map<typename Map::key_type, entity_record> records_;
};

/// Builds a realm's maps from a listener's calls alone.
struct realm_mirror {
  auto& map_of(const hero& /*entity*/) { return world.heroes; }
  auto& map_of(const rock& /*entity*/) { return world.rocks; }
  auto& map_of(const sign& /*entity*/) { return world.signs; }

  void added(const auto& key, const auto& entity) {
    promise(map_of(entity).emplace(key, entity).second, "an added entity is new");
  }
  void changed(const auto& key, const auto& before, const auto& after) {
    promise(std::exchange(map_of(after).at(key), after) == before, "a change starts from the last state");
    promise(before != after, "a change changes something");
  }
  void removed(const auto& key, const auto& entity) {
    promise(map_of(entity).at(key) == entity, "a removal has the last state");
    map_of(entity).erase(key);
  }

  void check(const realm& held) {
    world.time = held.time;
    world.news = held.news;
    promise(world == held, "the listener has heard of each change");
  }

  realm world;
};

/// One stretch of a simulation.
struct conditions {
  enum class view : std::uint8_t { everything, interest, lists, shuffled_lists, lists_and_interest };

  /// `choose(count)` gives a number below `count`. All zeros give a short, calm stretch.
  static conditions from(auto choose) {
    const auto one_of = [&](std::initializer_list<std::size_t> values) {
      return values.begin()[choose(values.size())];
    };
    conditions made;
    made.ticks = one_of({3, 10, 30, 30, 60, 150});
    made.room = one_of({1200, 1200, 48, 60, 100, 300, 30'000});
    made.game.keys = one_of({4, 8, 12, 12, made.ticks <= 30 ? 150U : 20U});
    made.game.moves = one_of({30, 0, 3, 100});
    made.game.births = one_of({10, 2, 50});
    made.game.deaths = one_of({0, 1, 1, 30});
    made.game.failures = one_of({0, 0, 3, 30});
    made.game.longest_text =
        one_of({20, 20, made.room / 25 + 50, 3 * made.room % 4000, made.room > 1000 ? 24'000U : 0U});
    made.how = static_cast<view>(choose(5));
    made.view_ticks = one_of({1000, 1, 5, 20});
    made.loss = one_of({0, 0, 5, 30, 60, 100});
    made.ack_loss = one_of({0, 0, 5, 30, 97, 100});
    made.least_delay = one_of({0, 0, 0, 2, 2, 8, 40, 70});
    made.jitter = one_of({0, 0, 2, 10});
    made.packets_a_tick = one_of({1, 1, 1, 2, 5});
    made.ticks_a_write = one_of({1, 1, 1, 1, 2, 7, 140});
    return made;
  }

  std::size_t ticks = 0;
  realm_game::rules game;
  view how = view::everything;
  std::size_t view_ticks = 1000;  ///< An entity may be hidden or shown after each so many.
  std::size_t room = 1200;
  std::size_t loss = 0;
  std::size_t ack_loss = 0;
  std::size_t least_delay = 0;  ///< In ticks, each way.
  std::size_t jitter = 0;
  std::size_t packets_a_tick = 1;
  std::size_t ticks_a_write = 1;
};

class simulation {
 public:
  simulation(std::uint64_t seed, bitflect::snapshot_link link, const bitflect::model<realm>& model)
      : game_(seed),
        random_{seed + 1},
        is_reliable_(link.kind == bitflect::reliable.kind),
        repeats_(link.kind == bitflect::snapshot_link().kind),
        sender_(history_, model, link),
        twin_sender_(twin_history_, model, link),
        bystander_(twin_history_, model, bitflect::reliable),
        receiver_(model),
        down_{{seed + 2}},
        up_{{seed + 3}} {}

  void play(const conditions& given) {
    now_ = given;
    for (std::size_t left = given.ticks; left != 0; --left) {
      game_.step(now_.game);
      tick();
    }
  }

  /// The game stands still, and the client must come to hold it: first over the bad link, and then with no failures.
  void settle() {
    now_.loss = std::min<std::size_t>(now_.loss, 30);
    now_.ack_loss = std::min<std::size_t>(now_.ack_loss, 97);
    now_.ticks_a_write = 1;
    now_.view_ticks = ~std::size_t{0};
    now_.room = std::max(now_.room, bitflect::measure(game_.world.signs).bytes() / 100);
    rest_until([&] { return is_current(); });
    game_.heal();
    now_ = {.game = now_.game, .how = now_.how, .view_ticks = now_.view_ticks};
    // Other members that are very large hold the time among their bytes, so they change on each tick.
    const std::size_t idle_size = game_.world.news.size() < 8000 ? 8 : 24;
    rest_until([&] { return is_current() && receiver_.value().time == game_.world.time && last_size_ <= idle_size; });
  }

 private:
  struct packet {
    std::vector<std::byte> bytes;
    std::size_t number = 0;
    std::uint32_t time = 0;
    bool has_all = false;  ///< No change had to wait.
    bool is_calm = false;  ///< The world's other members cannot still be on their way in parts.
  };

  static constexpr player viewer{1};
  /// No such entity is visible, and only the twin has any.
  static constexpr std::size_t first_ghost = 1000;

  [[nodiscard]] std::size_t tick_number() const { return realm_game::tick_at(game_.world.time); }

  [[nodiscard]] bool is_visible(std::size_t number) const {
    if (now_.how == conditions::view::everything) return true;
    return number < first_ghost &&
           random_bits{number << 32U | (tick_number() + number) / now_.view_ticks}.below(3) != 0;
  }

  template <class Map>
  ledger<Map>& ledger_of(Map realm::* /*member*/) {
    return std::get<ledger<Map>>(ledgers_);
  }

  void rest_until(auto is_settled) {
    std::size_t ticks = 0;
    do {
      promise(++ticks < 20'000, "a world at rest arrives, and then costs little");
      game_.pass_time();
      tick();
    } while (!is_settled());
  }

  void tick() {
    const bool is_writing = tick_number() % now_.ticks_a_write == 0;
    news_.note(tick_number(), game_.world.news);
    for_each_realm_map([&](auto member) {
      ledger_of(member).note(tick_number(), game_.world.*member, viewer,
                             [&](std::size_t number) { return is_visible(number); });
    });
    history_.push(game_.world);
    push_twin(is_writing);
    down_.loss = now_.loss;
    up_.loss = now_.ack_loss;
    down_.least_delay = up_.least_delay = now_.least_delay;
    down_.most_delay = up_.most_delay = now_.jitter;
    for (std::size_t i = 0; is_writing && i < now_.packets_a_tick; ++i) write(i == 0);

    for (const packet& next : down_.arrivals()) read(next);
    up_.send(receiver_.ack());
    for (const bitflect::snapshot_ack& ack : up_.arrivals()) {
      const bool is_news = sender_.acknowledge(ack);
      promise(twin_sender_.acknowledge(ack) == is_news, "the twin takes the same acknowledgements");
      if (is_news) newest_acknowledged_ = ack.sequence;
    }
  }

  /// The twin is given its entities one by one.
  void push_twin(bool is_writing) {
    realm twin = game_.world;
    for (auto& [key, entity] : twin.heroes)
      if (entity.owner != viewer.id) entity.ammo = static_cast<std::int32_t>(random_.below(3));
    for_each_realm_map([&](auto member) {
      if (is_writing && now_.how != conditions::view::everything) disturb_hidden(twin.*member);
      for (const auto& entry : twin_.*member)
        if (!(twin.*member).contains(entry.first)) twin_history_.remove(member, entry.first);
      for (const auto& [key, entity] : twin.*member) {
        const auto before = (twin_.*member).find(key);
        if (before == (twin_.*member).end() || before->second != entity) twin_history_.update(member, key, entity);
      }
    });
    twin_ = std::move(twin);
    twin_history_.push(twin_, bitflect::only_updates);
  }

  /// A client that later sees everything gets the last good state of an entity that fails, so those are left alone.
  void disturb_hidden(auto& map) {
    for (std::size_t number = 0; number < now_.game.keys; ++number) {
      if (is_visible(number) || realm_game::may_fail(number) || random_.coin()) continue;
      if (random_.coin())
        map.erase(key_in(map, number));
      else
        map[key_in(map, number)].x = static_cast<std::int32_t>(random_.below(realm_edge));
    }
    for (std::size_t count = random_.below(4); count != 0; --count)
      map[key_in(map, first_ghost + random_.below(9))].x = static_cast<std::int32_t>(random_.below(2 * realm_edge));
  }

  /// The visible keys, whether they have an entity or not.
  template <class Map>
  std::vector<typename Map::key_type> list_for(const Map& map) {
    std::vector<typename Map::key_type> keys;
    for (std::size_t number = 0; number < now_.game.keys; ++number)
      if (is_visible(number)) keys.push_back(key_in(map, number));
    std::ranges::sort(keys);
    if (now_.how == conditions::view::shuffled_lists && !keys.empty()) {
      keys.push_back(keys[random_.below(keys.size())]);
      std::swap(keys.front(), keys[random_.below(keys.size())]);
    }
    return keys;
  }

  bitflect::write_result write_view(bitflect::snapshot_sender<realm>& sender, std::vector<std::byte>& bytes) {
    const auto context = bitflect::with_context(viewer);
    const auto interest = [&](const auto& key, const auto& /*entity*/) {
      return is_visible(number_of(key)) ? static_cast<float>(1 + number_of(key) % 5) : 0.0F;
    };
    if (now_.how == conditions::view::everything) return sender.write(bytes, context);
    if (now_.how == conditions::view::interest) return sender.write(bytes, interest, context);
    const auto lists = bitflect::visible(&realm::heroes, list_for(twin_.heroes), &realm::rocks, list_for(twin_.rocks),
                                         &realm::signs, list_for(twin_.signs));
    if (now_.how == conditions::view::lists_and_interest) return sender.write(bytes, lists, interest, context);
    return sender.write(bytes, lists, context);
  }

  void write(bool is_first) {
    packet made{std::vector<std::byte>(now_.room), ++packets_written_, game_.world.time};
    std::vector<std::byte> twin_bytes(now_.room);
    const player other{2};
    if (random_.coin()) promise_success(bystander_.write(twin_bytes, bitflect::with_context(other)));
    const bitflect::write_result sent = write_view(sender_, made.bytes);
    const bitflect::write_result twin_sent = write_view(twin_sender_, twin_bytes);
    promise_success(sent);
    last_size_ = sent.bytes();
    made.bytes.resize(sent.bytes());
    twin_bytes.resize(twin_sent.bytes());
    promise(made.bytes == twin_bytes && sent.waiting() == twin_sent.waiting(), "nothing hidden changes a packet");

    bool has_failure = false;
    for_each_realm_map([&](auto member) { has_failure = has_failure || ledger_of(member).has_failure; });
    promise(!sent.skipped() == has_failure && !twin_sent.skipped() == has_failure,
            "just a visible entity that cannot be encoded is reported");
    if (sent.waiting() != 0 || 3 * sent.bytes() > now_.room) last_crowded_ = made.number;
    made.has_all = sent.waiting() == 0 && (is_first || is_reliable_);
    made.is_calm = is_reliable_ || last_crowded_ == 0 || newest_acknowledged_ > last_crowded_;
    if (is_reliable_)
      read(made);
    else
      down_.send(made);
  }

  void read(const packet& next) {
    const std::uint32_t time_before = receiver_.value().time;
    const bitflect::result got = receiver_.read(next.bytes, heard_);
    const realm& held = receiver_.value();
    heard_.check(held);
    if (next.number <= newest_read_)
      return promise(got.error().code == bitflect::errc::out_of_date, "a late packet is out of date");
    promise_success(got);
    newest_read_ = next.number;

    promise(held.time >= time_before && held.time <= next.time,
            "the world's time lies between the last and the packet's");
    if (held.time != 0)
      promise(news_.at(realm_game::tick_at(held.time)) == held.news, "the other members are those of the world's time");
    bool is_on_time = held.time == next.time;
    bool has_failure = false;
    for_each_realm_map([&](auto member) {
      has_failure = has_failure || ledger_of(member).has_failure;
      ledger_of(member).check_past(held.*member, [&](const auto& key) {
        const std::optional<std::uint32_t> time = receiver_.time_of(member, key);
        is_on_time = is_on_time && time.value_or(next.time) == next.time;
        return time;
      });
    });
    const bool is_none_lost = ++packets_read_ == next.number;
    if (!next.has_all || !(repeats_ || is_none_lost) || next.time != game_.world.time) return;
    promise(is_current(), "a packet after which nothing waits gives the whole view");
    promise(is_on_time || has_failure || !next.is_calm, "each entity has the world's time if nothing waits");
  }

  bool is_current() {
    bool holds_all = receiver_.value().news == game_.world.news;
    const bool hides = now_.how != conditions::view::everything;
    for_each_realm_map(
        [&](auto member) { holds_all = holds_all && ledger_of(member).is_current(receiver_.value().*member, hides); });
    return holds_all;
  }

  realm_game game_;
  random_bits random_;
  conditions now_;
  bool is_reliable_;
  bool repeats_;

  bitflect::snapshot_history<realm> history_;
  bitflect::snapshot_history<realm> twin_history_;
  realm twin_;
  bitflect::snapshot_sender<realm> sender_;
  bitflect::snapshot_sender<realm> twin_sender_;
  bitflect::snapshot_sender<realm> bystander_;
  bitflect::snapshot_receiver<realm> receiver_;
  bad_link<packet> down_;
  bad_link<bitflect::snapshot_ack> up_;
  std::size_t packets_written_ = 0;
  std::size_t packets_read_ = 0;
  std::size_t newest_read_ = 0;
  std::size_t newest_acknowledged_ = 0;
  std::size_t last_crowded_ = 0;
  std::size_t last_size_ = 0;

  realm_mirror heard_;
  timeline<std::string> news_;
  std::tuple<ledger<decltype(realm::heroes)>, ledger<decltype(realm::rocks)>, ledger<decltype(realm::signs)>> ledgers_;
};

}  // namespace support
