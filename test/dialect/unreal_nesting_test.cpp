// The limits hold across a NetSerialize or an operator<< that calls net_serialize again.
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <bitflect/unreal.hpp>

#include "../../docs/examples/unreal_stand_in.hpp"

namespace {

using namespace stand_in;
using bitflect::errc;
using bitflect::unreal::net_serialize;

struct FChain {
  bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess);

  std::vector<std::uint8_t> Load;
  std::unique_ptr<FChain> Next;
  BITFLECT_CLASS(FChain, (Load, omit_empty), Next);
};

bool FChain::NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) {
  return net_serialize(*this, Ar, Map, bOutSuccess);
}

struct FLink {
  std::unique_ptr<FLink> Next;
  BITFLECT_CLASS(FLink, Next);
};

FArchive& operator<<(FArchive& Ar, FLink& Self) {
  bool bSuccess = true;
  net_serialize(Self, Ar, static_cast<UPackageMap*>(nullptr), bSuccess);
  return Ar;
}

template <class T>
bitflect::error transfer(T& value, FArchive&& archive, const bitflect::limits& bounds = {}) {
  UPackageMap map;
  bool success = true;
  return net_serialize(value, archive, &map, success, bounds).error();
}

TEST_CASE("depth counts across nested calls, in reading and in writing") {
  UPackageMap map;
  FLink links;
  const bitflect::error error = transfer(links, FBitReader(map, std::string(100000, '1')));
  CHECK(error.code == errc::too_deep);
  CHECK(error.path().starts_with("FLink.Next.Next"));
  CHECK(transfer(links, FBitWriter(map)).code == errc::too_deep);
  CHECK(transfer(links, FBitReader(map, std::string(127, '1') + '0')).code == errc::none);
  CHECK(transfer(links, FBitWriter(map)).code == errc::none);

  FChain chain;
  CHECK(transfer(chain, FBitReader(map, "010100"), {.max_depth = 3}).code == errc::none);
  CHECK(transfer(chain, FBitReader(map, "010100"), {.max_depth = 2}).code == errc::too_deep);
}

TEST_CASE("nested calls share the limit on decoded data") {
  UPackageMap map;
  FChain chain;
  chain.Next = std::make_unique<FChain>();
  chain.Load.resize(200);
  chain.Next->Load.resize(200);
  FBitWriter writer(map);
  bool success = true;
  REQUIRE(chain.NetSerialize(writer, &map, success));
  CHECK(transfer(chain, FBitReader(map, writer.Bits()), {.max_decoded_bytes = 600}).code == errc::none);
  CHECK(transfer(chain, FBitReader(map, writer.Bits()), {.max_decoded_bytes = 350}).code == errc::too_large);
}

}  // namespace
