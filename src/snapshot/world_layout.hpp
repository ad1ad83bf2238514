// A world as its maps of entities, and its clock.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <bitflect/snapshot/runtime.hpp>

#include "../model/coding.hpp"

namespace bitflect::detail {

/// The numbers of the `snapshot_time` member.
struct world_time {
  bool operator==(const world_time&) const = default;

  std::array<std::uint32_t, 2> numbers{};
  bool is_known = false;
};

/// Where a number lies in an encoding that always has the same shape.
struct number_place {
  std::uint32_t index;
  std::uint32_t bit;
  std::uint32_t mask;
  std::uint32_t sign;      ///< The highest bit, if the number has a sign.
  std::uint32_t inverted;  ///< 1 for a flag that travels as its opposite.
};

struct map_layout {
  std::size_t record = 0;
  const record_type* type = nullptr;
  map_form form;
  std::vector<number_place> places;  ///< In the order of the wire. It is empty unless each number has a fixed place.
  std::uint32_t fixed_bits = 0;
};

struct world_layout {
  world_layout(std::shared_ptr<const record_layout> given, std::span<const map_form> forms);

  /// The index of the map that stands for the world's other members.
  [[nodiscard]] std::size_t globals() const noexcept { return maps.size() - 1; }

  /// A time as one number, for predictions. That of a float or a double is in 1,024ths.
  [[nodiscard]] std::uint32_t now(const world_time& time) const noexcept;

  /// These read and overwrite the time in the numbers of the world's other members.
  [[nodiscard]] world_time time_in(const std::uint32_t* numbers) const noexcept;
  void set_time(std::uint32_t* numbers, const world_time& time) const noexcept;

  /// It covers all that the coding of a packet depends on.
  [[nodiscard]] std::uint64_t hash_with(const coding_model& model) const;

  std::shared_ptr<const record_layout> records;
  std::vector<map_layout> maps;
};

/// The maps of a world of which only the schema is known.
std::vector<map_form> maps_in_schema(const record_layout& layout);

/// The tables that snapshots use.
inline const coding_model& snapshot_tables(const coding_model& model) noexcept {
  return model.is_trained || model.untrained == nullptr ? model : *model.untrained;
}

/// Those of one map in one packet.
inline const coding_model& snapshot_tables(const coding_model& model, bool is_untrained) noexcept {
  return is_untrained && model.untrained != nullptr ? *model.untrained : snapshot_tables(model);
}

/// The time between two states, in 16 bits. From 32768 on, only its ten highest bits are kept.
class short_gap {
 public:
  short_gap() = default;
  explicit short_gap(std::uint32_t gap) noexcept : bits_(narrow<std::uint16_t>(gap)) {
    if (gap < is_rounded) [[likely]]
      return;
    const unsigned dropped = bits_for(gap) - kept_bits;
    bits_ = narrow<std::uint16_t>(is_rounded | dropped << kept_bits | gap >> dropped);
  }

  [[nodiscard]] std::uint32_t value() const noexcept {
    if (bits_ < is_rounded) [[likely]]
      return bits_;
    return (bits_ & ((1U << kept_bits) - 1)) << ((bits_ - is_rounded) >> kept_bits);
  }

 private:
  static constexpr std::uint32_t is_rounded = 0x8000;
  static constexpr unsigned kept_bits = 10;

  std::uint16_t bits_ = 0;
};

/// Whether a baseline that is `elapsed` old, and came `gap` after the state before it, says where an entity is going.
constexpr bool has_trend(std::uint32_t elapsed, std::uint32_t gap) noexcept {
  return elapsed != 0 && elapsed <= 16 * std::uint64_t{gap};
}

/// The chance that a sender still has the state from which a trend is taken.
inline constexpr std::uint32_t trend_chance = frequency_total - frequency_total / 64;

}  // namespace bitflect::detail
