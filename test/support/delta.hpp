// The properties that every delta must have, checked on values that change at random.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <bitflect/model.hpp>

#include "schema/codec.hpp"
#include "support/wire.hpp"

namespace support {

/// The delta from `baseline` to `value`, which must have one. The baseline may be trusted.
template <class Baseline, class T, class... Options>
bytes packet_from(const Baseline& baseline, const T& value, const Options&... options) {
  bytes data;
  const bitflect::result sent = bitflect::encode_delta(baseline, value, data, options...);
  REQUIRE_MESSAGE(static_cast<bool>(sent), summary(sent));
  data.shrink_to_fit();
  return data;
}

/// The same without a check, so that only the change counts.
template <class T, class... Options>
bytes delta_of(const T& baseline, const T& value, const Options&... options) {
  return packet_from(bitflect::trusted(baseline), value, options...);
}

/// The size of a delta, which must give the value back, with a check and without.
template <class T>
bitflect::result checked_delta(const T& baseline, const T& value) {
  T received = T();
  require_ok(bitflect::decode_delta(packet_from(baseline, value), baseline, received));
  CHECK(hex_of(received) == hex_of(value));
  bitflect::result got = bitflect::decode_delta(delta_of(baseline, value), baseline, received);
  REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
  CHECK(hex_of(received) == hex_of(value));
  return got;
}

/// A member that does not travel, and so takes no part in a comparison.
struct local {
  int value = 0;
  bool operator==(const local& /*other*/) const { return true; }
};

/// Changes a few things at a time, so that most of a value stays as it was.
struct stirrer : random_bits {
  bool now() { return below(rarity) == 0; }
  int number(int lo, int hi) { return lo + static_cast<int>(below(static_cast<std::size_t>(hi - lo) + 1)); }

  void flip(bool& value) { value = value != now(); }

  /// A step or a leap, within the bounds.
  template <class T>
  void move(T& value, int lo, int hi) {
    if (!now()) return;
    const auto near = static_cast<int>(value) + number(-2, 2);
    value = static_cast<T>(coin() && near >= lo && near <= hi ? near : number(lo, hi));
  }

  /// Empties an optional, or gives it `fresh`. Returns whether it holds a value.
  template <class Optional, class Fresh>
  bool toggle(Optional& value, Fresh fresh) {
    if (now() && (!value || coin())) value = value ? Optional() : Optional(std::move(fresh));
    return static_cast<bool>(value);
  }

  std::size_t rarity;
};

/// `T` has `==`, and a `stir(stirrer&)` that changes it. `Options` is the last argument of each call.
template <class T, class Options = bitflect::limits>
class delta_check {
 public:
  explicit delta_check(Options options = {}) : options_(options) {}

  /// Against the writer's own baseline and a decoded one: into a new object, into a used one, and in place. Against
  /// another baseline it gives the same or fails. A model's deltas are held to the same.
  void pairs(std::uint64_t count) {
    model_pairs(count / 2);
    T used;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
      CAPTURE(seed);
      const std::uint64_t age = seed % 7;
      T raw = aged(seed, age);
      const T value = aged(seed, age + seed % 3);
      const T expected = decoded(value);
      T copy = decoded(raw);
      const bool is_trusted = seed % 4 == 3;
      const bytes wire = is_trusted ? delta_of(raw, value, options_) : packet_from(raw, value, options_);
      const std::string size = summary(is_trusted ? bitflect::measure_delta(bitflect::trusted(raw), value, options_)
                                                  : bitflect::measure_delta(raw, value, options_));
      if (T wrong = decoded(aged(seed, age + 1 + seed % 2));
          !is_trusted && bitflect::decode_delta(wire, wrong, wrong, options_))
        REQUIRE((wrong == expected));
      for (T* baseline : {&raw, &copy}) {
        CAPTURE(baseline == &raw);
        T fresh;
        for (T* target : {&fresh, &used, baseline}) {
          CAPTURE(target == baseline);
          REQUIRE(summary(bitflect::decode_delta(wire, *baseline, *target, options_)) == size);
          REQUIRE((*target == expected));
        }
      }
    }
  }

  /// The reader gets nothing but deltas, while the writer's baseline is never rounded.
  void chain(std::uint64_t length) {
    T baseline;
    T value;
    T received = decoded(baseline);
    for (std::uint64_t step = 0; step < length; ++step) {
      CAPTURE(step);
      stir(value, step);
      REQUIRE(bitflect::decode_delta(packet_from(baseline, value, options_), received, received, options_));
      REQUIRE((received == decoded(value)));
      stir(baseline, step);
    }
  }

  /// Every prefix fails, and whatever a damaged delta decodes to can be encoded.
  void damage(std::uint64_t count) {
    random_bits random{count};
    T used;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
      CAPTURE(seed);
      const T baseline = decoded(aged(seed, 4));
      const bytes wire = delta_of(baseline, aged(seed, 5), options_);
      for (std::size_t size = 0; size < wire.size(); ++size)
        CHECK(bitflect::decode_delta(bytes(wire.data(), wire.data() + size), baseline, used, options_).error().code ==
              bitflect::errc::truncated);
      for (int round = 0; round < 24; ++round) {
        bytes changed = wire;
        changed[random.below(wire.size())] ^= std::byte{1} << random.below(8);
        T own = round % 4 == 0 ? decoded(baseline) : T();
        // A packet may go on after the delta, so more of them decode.
        changed.resize(wire.size() + random.below(2) * 16);
        if (bitflect::packet_reader(changed).read_delta(round % 4 == 0 ? own : baseline, own, options_))
          hex_of(own, options_);
      }
    }
  }

  /// The schema's reader gets the value from each delta, and its writer gives the same bytes.
  void by_schema(std::uint64_t count) {
    namespace detail = bitflect::detail;
    const auto schema = detail::schema_of<T, bitflect::native>();
    REQUIRE_MESSAGE(schema->delta != nullptr, schema->name);
    const auto tree_of = [&](const T& value) {
      detail::datum tree;
      REQUIRE_FALSE(decode_packet(*schema, from_hex(hex_of(value, options_)), tree));
      return tree;
    };
    for (std::uint64_t seed = 0; seed < count; ++seed) {
      CAPTURE(seed);
      const T baseline = aged(seed, seed % 7);
      const T value = aged(seed, seed % 7 + seed % 3);
      bytes wire = packet_from(baseline, value, options_);
      const detail::datum before = tree_of(baseline);
      const detail::datum after = tree_of(value);
      detail::datum got = before;
      REQUIRE(decode_delta_packet(*schema, wire, got).text() == "");
      REQUIRE(to_json_line(got) == to_json_line(after));
      REQUIRE(decode_delta_packet(*schema, delta_of(baseline, value, options_), got = before).text() == "");
      REQUIRE(got == after);
      detail::packed_value written;
      REQUIRE(pack_delta(*schema, before, after, written).text() == "");
      REQUIRE(hex(written.bytes) == hex(wire));
      wire.pop_back();
      CHECK(decode_delta_packet(*schema, wire, got = before).code == bitflect::errc::truncated);
    }
  }

 private:
  void model_pairs(std::uint64_t count) {
    bitflect::trainer<T> trainer;
    for (std::uint64_t seed = 0; seed < 40; ++seed)
      REQUIRE(trainer.add(aged(seed, 3), aged(seed, 4), options_).code == bitflect::errc::none);
    const bitflect::model<T> trained = trainer.train();
    for (std::uint64_t seed = 0; seed < count; ++seed) {
      CAPTURE(seed);
      const bitflect::model<T> model = seed % 4 == 0 ? bitflect::model<T>() : trained;
      T raw = aged(seed, seed % 7);
      const T value = aged(seed, seed % 7 + seed % 3);
      T copy = decoded(raw);
      bytes wire;
      REQUIRE(model.encode_delta(raw, value, wire, options_));
      CHECK(wire.size() <= bitflect::measure(value, options_).bytes() + 1);
      if (T wrong = decoded(aged(seed, seed % 7 + 1)); model.decode_delta(wire, wrong, wrong, options_))
        REQUIRE((wrong == decoded(value)));
      for (T* baseline : {&raw, &copy}) {
        const bitflect::result got = model.decode_delta(wire, *baseline, *baseline, options_);
        REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
        REQUIRE((*baseline == decoded(value)));
      }
    }
  }

  static void stir(T& value, std::uint64_t seed) {
    stirrer random{{seed}, 2 + seed % 5 * 3};
    value.stir(random);
  }

  /// A value is made again from its seed, since not every type can be copied.
  static T aged(std::uint64_t seed, std::uint64_t steps) {
    T value;
    for (std::uint64_t step = 0; step < steps; ++step) stir(value, seed * 101 + step);
    return value;
  }

  [[nodiscard]] T decoded(const T& value) const {
    bytes wire;
    T result;
    REQUIRE(bitflect::encode(value, wire, options_));
    REQUIRE(bitflect::decode(wire, result, options_));
    return result;
  }

  Options options_;
};

}  // namespace support
