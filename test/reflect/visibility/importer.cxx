// Each of these would take four bytes without its annotation.
#include <bitflect/bitflect.hpp>
import game;

static_assert(bitflect::max_bytes<Hero> == 1);
static_assert(bitflect::max_bytes<Boxed<int>> == 1);
static_assert(bitflect::max_bytes<Door> == 1);
static_assert(bitflect::max_bytes<Spin> == 1);
