// A game's effect context, derived from an engine class with protected members and bit-fields.
#pragma once

#include <cstdint>

#include <bitflect/bitflect.hpp>

#include "engine.hpp"

/// A reference travels as its network id. The call's context is the `engine::ObjectMap`.
template <>
struct bitflect::codec<engine::ObjectRef> {
  static constexpr std::uint64_t min_bits = 32, max_bits = 32;

  static bool encode(auto& out, const engine::ObjectRef& reference) {
    return bitflect::encode_value(out, out.context().id_of(reference));
  }

  static bool decode(auto& in, engine::ObjectRef& reference) {
    std::uint32_t id = 0;
    if (!bitflect::decode_value(in, id)) return false;
    reference = in.context().find(id);
    return id == 0 || !reference.expired() || in.fail(bitflect::errc::invalid_value, "no object has the id {}", id);
  }
};

class GameEffectContext : public engine::EffectContext {
 public:
  bool is_blocked_hit = false;
  bool is_critical_hit = false;

  // clang-format off
  BITFLECT_CLASS((GameEffectContext, after_decode([](auto& self) { self.refresh_cache(); })),
      (instigator_, omit_if(engine::is_gone), present_if([](auto& self) { return self.replicate_instigator_; })),
      (effect_causer_, omit_if(engine::is_gone), present_if([](auto& self) { return self.replicate_effect_causer_; })),
      (ability_, omit_if(engine::is_gone)),
      (source_object_, omit_if(engine::is_gone), present_if([](auto& self) { return self.replicate_source_object_; })),
      (actors_, omit_empty, max_size(31)),
      hit_result_,
      (has_world_origin_, flag),
      (world_origin_, gated_by("has_world_origin_")),
      is_blocked_hit, is_critical_hit,
      (replicate_instigator_, skip), (replicate_effect_causer_, skip), (replicate_source_object_, skip),
      (ability_level_, skip), (cached_credit_, skip));
  // clang-format on
};
