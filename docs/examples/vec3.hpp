// A point or a direction. A plain aggregate needs no annotation.
#pragma once

struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};
