// A module whose interface annotates its types in each way.
module;
#include <bitflect/bitflect.hpp>
export module game;

export struct Hero {
  int health;
};
BITFLECT_STRUCT(Hero, (health, range(0, 100)));

export template <class T>
struct Boxed {
  T value;
};
BITFLECT_STRUCT(Boxed, (value, bits(3)));

export class Door {
  int state_ = 0;
  BITFLECT_CLASS(Door, (state_, range(0, 3)));
};

export struct Spin {
  int rate;
};
namespace bitflect::adapt {
BITFLECT_STRUCT(Spin, (rate, bits(8)));
}
