// Sends an effect context through its NetSerialize, over a stand-in for Unreal's archive.
#include <iostream>

#include "aura_context.hpp"

int main() {
  using namespace stand_in;
  UPackageMap Map;
  bool bSuccess = false;

  FAuraEffectContext Sent;
  Sent.AddInstigator(Map.Find(1), Map.Find(2));
  Sent.bIsCriticalHit = true;
  FBitWriter Writer(Map);
  if (!Sent.NetSerialize(Writer, &Map, bSuccess) || !bSuccess) return 1;
  std::cout << Writer.Bits().size() << " bits, of which the flags are " << Writer.Bits().substr(0, 9) << '\n';

  FAuraEffectContext Received;
  FBitReader Reader(Map, Writer.Bits());
  if (!Received.NetSerialize(Reader, &Map, bSuccess) || !bSuccess) return 1;
  std::cout << "instigator " << +Received.GetCachedInstigator()->Id << ", critical " << Received.bIsCriticalHit << '\n';

  FBitReader Short(Map, Writer.Bits().substr(0, 12));
  FArchive& Ar = Short;
  const auto Result = bitflect::unreal::net_serialize(Received, Ar, &Map, bSuccess);
  if (!bSuccess) std::cout << Result.error().message() << '\n';
}
