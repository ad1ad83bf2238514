// One of two files that disagree on whether a type has an annotation.
#include <bitflect/bitflect.hpp>

struct Spin {
  int rate;
};
namespace bitflect::adapt {
BITFLECT_STRUCT(Spin, (rate, bits(8)));
}

static_assert(bitflect::max_bytes<Spin> == 1);
