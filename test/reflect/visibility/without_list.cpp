// The other of the two files.
#include <bitflect/bitflect.hpp>

struct Spin {
  int rate;
};

static_assert(bitflect::max_bytes<Spin> == 4);
