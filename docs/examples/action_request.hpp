// What a player of Unity's Boss Room sample sends to ask the server for an action.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <bitflect/unity.hpp>

#include "vec3.hpp"

struct ActionRequest {
  std::int32_t action_id = 0;
  Vec3 position;
  Vec3 direction;
  std::optional<std::vector<std::uint64_t>> target_ids;  // In C#, null and empty are different.
  float amount = 0;
  bool should_queue = false;
  bool should_close = false;
  bool cancel_movement = false;
};
// clang-format off
BITFLECT_STRUCT(ActionRequest,
                (action_id, before_flags),
                (position, omit_if(bitflect::unity::is_near_zero)),
                (direction, omit_if(bitflect::unity::is_near_zero)),
                target_ids,
                (amount, omit_if(bitflect::unity::is_zero)),
                should_queue, should_close, cancel_movement);
// clang-format on
