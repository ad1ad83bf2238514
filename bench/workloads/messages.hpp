// The three messages that every codec carries: an action request, an effect context and a wide update.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/members.hpp"

namespace bench {

struct vec3 {
  float x, y, z;
  bool operator==(const vec3&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) { take(m.x, m.y, m.z); }
};

struct hit_result {
  vec3 point, normal;
  float distance;
  bool blocking;
  bool operator==(const hit_result&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) { take(m.point, m.normal, m.distance, m.blocking); }
};

struct action {
  std::int32_t id;
  std::optional<vec3> position, direction;
  std::vector<std::uint64_t> targets;
  std::optional<float> amount;
  bool queue, close, cancel;
  bool operator==(const action&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.id, m.position, m.direction, m.targets, m.amount, m.queue, m.close, m.cancel);
  }
};

struct effect {
  std::optional<std::uint32_t> instigator, causer, ability, source;
  std::vector<std::uint32_t> actors;
  std::optional<hit_result> hit;
  std::optional<vec3> origin;
  bool blocked, critical;
  bool operator==(const effect&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.instigator, m.causer, m.ability, m.source, m.actors, m.hit, m.origin, m.blocked, m.critical);
  }
};

struct wide {
  // clang-format off
  std::optional<std::uint8_t> v0; std::optional<std::uint16_t> v1;
  std::optional<std::uint32_t> v2; std::optional<float> v3;
  std::optional<std::uint8_t> v4; std::optional<std::uint16_t> v5;
  std::optional<std::uint32_t> v6; std::optional<float> v7;
  std::optional<std::uint8_t> v8; std::optional<std::uint16_t> v9;
  std::optional<std::uint32_t> v10; std::optional<float> v11;
  std::optional<std::uint8_t> v12; std::optional<std::uint16_t> v13;
  std::optional<std::uint32_t> v14; std::optional<float> v15;
  std::optional<std::uint8_t> v16; std::optional<std::uint16_t> v17;
  std::optional<std::uint32_t> v18; std::optional<float> v19;
  std::optional<std::uint8_t> v20; std::optional<std::uint16_t> v21;
  std::optional<std::uint32_t> v22; std::optional<float> v23;
  std::optional<std::uint8_t> v24; std::optional<std::uint16_t> v25;
  std::optional<std::uint32_t> v26; std::optional<float> v27;
  std::optional<std::uint8_t> v28; std::optional<std::uint16_t> v29;
  std::optional<std::uint32_t> v30; std::optional<float> v31;
  // clang-format on
  bool b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15;
  bool operator==(const wide&) const = default;

  BENCH_INLINE static constexpr void list(auto& m, auto take) {
    take(m.v0, m.v1, m.v2, m.v3, m.v4, m.v5, m.v6, m.v7, m.v8, m.v9, m.v10, m.v11, m.v12, m.v13, m.v14, m.v15, m.v16,
         m.v17, m.v18, m.v19, m.v20, m.v21, m.v22, m.v23, m.v24, m.v25, m.v26, m.v27, m.v28, m.v29, m.v30, m.v31, m.b0,
         m.b1, m.b2, m.b3, m.b4, m.b5, m.b6, m.b7, m.b8, m.b9, m.b10, m.b11, m.b12, m.b13, m.b14, m.b15);
  }
};

}  // namespace bench

// For the peers whose generated code has a function for each member.
// clang-format off
#define BENCH_WIDE_NUMBERS(X) \
  X(v0) X(v1) X(v2) X(v3) X(v4) X(v5) X(v6) X(v7) X(v8) X(v9) X(v10) X(v11) X(v12) X(v13) X(v14) X(v15) \
  X(v16) X(v17) X(v18) X(v19) X(v20) X(v21) X(v22) X(v23) X(v24) X(v25) X(v26) X(v27) X(v28) X(v29) X(v30) X(v31)
#define BENCH_WIDE_BOOLS(X) \
  X(b0) X(b1) X(b2) X(b3) X(b4) X(b5) X(b6) X(b7) X(b8) X(b9) X(b10) X(b11) X(b12) X(b13) X(b14) X(b15)
// clang-format on
