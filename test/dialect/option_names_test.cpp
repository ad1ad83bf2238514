// Every option takes `bitflect::`, and one using-directive reaches them all.
#include <cstdint>

#include <doctest/doctest.h>

#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>

namespace {

struct Sample {
  std::uint32_t id, owner, count;
};

using namespace bitflect::option;
BITFLECT_STRUCT((Sample, partial), (id, unreal::packed), (owner, same_as("id"), bitflect::serialize_int(8)),
                (count, since(3), omit_if(is_zero)));

TEST_CASE("the dialects' options need no more qualifier than the others") {
  CHECK(bitflect::flag_count<Sample, bitflect::unreal::ue5> == 2);
}

}  // namespace
