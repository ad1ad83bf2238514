// Ready-made types for Unreal's hit result and replicated movement.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <bitflect/dialect/unreal/tags.hpp>
#include <bitflect/dialect/unreal/version.hpp>

namespace bitflect::detail {

inline constexpr std::array movement_levels{unreal::packed_vector(1, 24), unreal::packed_vector(10, 27),
                                            unreal::packed_vector(100, 30)};

}  // namespace bitflect::detail

namespace bitflect::unreal {

// clang-format off

/// An `FHitResult`. From network version 19 the engine sends an instance handle for the actor, whose form is
/// unverified: `Actor` replaces the one reference that is assumed.
template <class Actor = net_guid>
struct basic_hit_result {
  bool blocking_hit = false;
  bool start_penetrating = false;
  float time = 1;
  vector location{};
  vector normal{};
  vector impact_point{};
  vector impact_normal{};
  vector trace_start{};
  vector trace_end{};
  float penetration_depth = 0;
  std::int32_t item = -1;
  net_guid physical_material{};
  Actor actor{};
  net_guid component{};
  name bone_name{};
  std::int32_t face_index = -1;
  std::optional<std::uint8_t> element_index{};

  // The engine compares before it rounds, so a message may hold an impact point that equals the location. The reader
  // notes that here, and the writer then gives the same bits again. Nothing else needs to touch these.
  bool repeats_location = false;
  bool repeats_normal = false;

  bool operator==(const basic_hit_result&) const = default;

  BITFLECT_CLASS(
      (basic_hit_result, flag_order("blocking_hit", "start_penetrating", "impact_point", "impact_normal", "item",
                                    "face_index", "penetration_depth")),
      blocking_hit, start_penetrating, time,
      (location, net_quantize),
      (normal, net_quantize_normal),
      (impact_point, same_as("location", "repeats_location"), inverted_flag, net_quantize),
      (impact_normal, same_as("normal", "repeats_normal"), inverted_flag, net_quantize_normal),
      (trace_start, net_quantize),
      (trace_end, net_quantize),
      (penetration_depth, omit_default, inverted_flag),
      (item, omit_default, inverted_flag),
      physical_material, actor, component, bone_name,
      (face_index, omit_default, inverted_flag),
      (element_index, since(17), inverted_flag),
      (repeats_location, skip), (repeats_normal, skip));
};

using hit_result = basic_hit_result<>;

/// An `FRepMovement`. The arguments are the settings of the actor's class: the decimals (0 to 2) of the location and
/// of the velocities, and the bits (8 or 16) of each angle. The defaults are a pawn's.
template <unsigned LocationDecimals = 2, unsigned RotationBits = 8, unsigned VelocityDecimals = 0>
  requires(LocationDecimals <= 2 && VelocityDecimals <= 2)
struct rep_movement {
  bool asleep = false;
  vector location{};
  rotator rotation{};
  vector linear_velocity{};
  std::optional<vector> angular_velocity{};  ///< Present for an actor that replicates its physics.
  std::optional<std::uint32_t> server_frame{};
  std::optional<std::uint32_t> physics_handle{};
  std::optional<vector> acceleration{};

  bool operator==(const rep_movement&) const = default;

  BITFLECT_CLASS(rep_movement,
      asleep,
      (location, detail::movement_levels[LocationDecimals]),
      (rotation, compressed_rotator(RotationBits)),
      (linear_velocity, detail::movement_levels[VelocityDecimals]),
      (angular_velocity, detail::movement_levels[VelocityDecimals]),
      (server_frame, since(25), packed),
      (physics_handle, since(25), packed),
      (acceleration, since(35), inline_flag, detail::movement_levels[VelocityDecimals]));
};

// clang-format on

}  // namespace bitflect::unreal
