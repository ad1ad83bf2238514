// A seeded simulation of 901 cubes at 60 Hz. Those that move are kicked, then bounce, slide and tumble until they
// have nearly stopped, and are kicked again.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include <bitflect/bitflect.hpp>

namespace bench {

struct place {
  float x, y, z;
};

struct turn {
  float x, y, z, w;
};

struct cube {
  place position;
  turn rotation;
  bool touched;
};
BITFLECT_STRUCT(cube,
                (position, axis(0, quantize(-256, 256, 0.002)), axis(1, quantize(-256, 256, 0.002)),
                 axis(2, quantize(0, 32, 0.002))),
                (rotation, quaternion(9)), touched);

using cubes = std::vector<cube>;

class cube_world {
 public:
  static constexpr std::size_t count = 901;
  static constexpr float tick = 1.0F / 60;

  /// A kick gives up to `kick` metres a second along each axis, and as many radians a second about each.
  cube_world(double moving_share, float kick) : kick_(kick) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = i / 30;
      state_.push_back({{2.0F * static_cast<float>(i % 30), 2.0F * static_cast<float>(row), rest_height},
                        normalised({any(), any(), any(), any()}),
                        false});
      if (std::bernoulli_distribution(moving_share)(random_)) moving_.push_back({i, {}, {}});
    }
  }

  const cubes& advance() {
    for (motion& next : moving_) move(state_[next.index], next);
    return state_;
  }

 private:
  static constexpr float rest_height = 0.25F;

  struct motion {
    std::size_t index;
    place speed, spin;
  };

  float any() { return std::uniform_real_distribution<float>(-1, 1)(random_); }

  static turn normalised(turn q) {
    const float length = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / length, q.y / length, q.z / length, q.w / length};
  }

  void move(cube& body, motion& now) {
    auto& [index, v, w] = now;
    if (std::hypot(v.x, v.y) < 0.2F) {
      v = {kick_ * any(), kick_ * any(), kick_ * std::abs(any())};
      w = {kick_ * any(), kick_ * any(), kick_ * any()};
      body.touched = !body.touched;
    }
    v.z -= 9.8F * tick;
    body.position = {body.position.x + v.x * tick, body.position.y + v.y * tick, body.position.z + v.z * tick};
    if (body.position.z <= rest_height) {
      constexpr float friction = 0.98F;
      body.position.z = rest_height;
      v = {v.x * friction, v.y * friction, v.z < -1 ? -0.4F * v.z : 0};
      w = {w.x * friction, w.y * friction, w.z * friction};
    }
    const turn q = body.rotation;
    constexpr float half = tick / 2;
    body.rotation = normalised(
        {q.x + half * (w.x * q.w + w.y * q.z - w.z * q.y), q.y + half * (w.y * q.w + w.z * q.x - w.x * q.z),
         q.z + half * (w.z * q.w + w.x * q.y - w.y * q.x), q.w - half * (w.x * q.x + w.y * q.y + w.z * q.z)});
  }

  std::mt19937_64 random_{901};
  float kick_;
  cubes state_;
  std::vector<motion> moving_;
};

}  // namespace bench
