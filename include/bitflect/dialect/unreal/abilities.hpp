// Ready-made types for Unreal's gameplay ability system.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <bitflect/dialect/unreal/physics.hpp>
#include <bitflect/dialect/unreal/tags.hpp>

namespace bitflect::unreal {

// clang-format off

/// An `FPredictionKey`. A `current` of 0 is no key, and a `base` of 0 is no base.
struct prediction_key {
  std::int16_t current = 0;
  std::int16_t base = 0;
  bool server_initiated = false;
  bool operator==(const prediction_key&) const = default;
};
BITFLECT_STRUCT((prediction_key, inline_flags, flag_order("current", "base", "server_initiated")),
    (current, omit_default),
    (base, omit_default, when("current"), until(34)),
    server_initiated);

/// An `FGameplayEffectContext`. A game's own derives from it and names it with `base<>`. The width of the count of
/// `actors` is unverified, and one other reader takes it to be 5.
template <class HitResult = hit_result, unsigned ActorCountBits = 6>
struct basic_effect_context {
  std::optional<net_guid> instigator{};
  std::optional<net_guid> effect_causer{};
  std::optional<net_guid> ability{};
  std::optional<net_guid> source_object{};
  std::vector<net_guid> actors{};
  std::optional<HitResult> hit{};
  std::optional<vector> world_origin{};

  bool operator==(const basic_effect_context&) const = default;

  BITFLECT_CLASS(basic_effect_context,
      instigator, effect_causer, ability, source_object,
      (actors, omit_empty, max_size(31), count_bits(ActorCountBits)),
      hit, world_origin);
};

using effect_context = basic_effect_context<>;

/// An `FGameplayEffectContextHandle` in a game whose contexts are of type `Context`.
template <class Context = effect_context>
struct effect_context_handle {
  std::shared_ptr<Context> context;
  BITFLECT_CLASS(effect_context_handle, context);
};

/// An `FGameplayCueParameters`.
template <class Tags = tag_container<>, class Context = effect_context>
struct cue_parameters {
  Tags source_tags{};
  Tags target_tags{};
  std::optional<float> normalized_magnitude{};
  std::optional<float> raw_magnitude{};
  effect_context_handle<Context> effect_context{};
  std::optional<vector> location{};
  std::optional<vector> normal{};
  std::optional<net_guid> instigator{};
  std::optional<net_guid> effect_causer{};
  std::optional<net_guid> source_object{};
  std::optional<net_guid> attach_component{};
  std::optional<net_guid> physical_material{};
  std::optional<std::uint8_t> effect_level{};
  std::optional<std::uint8_t> ability_level{};

  BITFLECT_CLASS(cue_parameters,
      source_tags, target_tags, normalized_magnitude, raw_magnitude,
      (effect_context, omit_default),
      (location, net_quantize10),
      (normal, net_quantize_normal),
      instigator, effect_causer, source_object, attach_component, physical_material,
      (effect_level, bits(5)),
      (ability_level, bits(5)));
};

// clang-format on

}  // namespace bitflect::unreal
