// Sends the two structs of game_structs.hpp through a stand-in for Unreal's archive.
#include <iostream>

#include "game_structs.ipp"

namespace {

using namespace stand_in;

template <class T>
bool send(T& Sent, T& Received, UPackageMap& Map) {
  bool bSuccess = false;
  FBitWriter Writer(Map);
  if (!Sent.NetSerialize(Writer, &Map, bSuccess) || !bSuccess) return false;
  std::cout << Writer.Bits().size() << " bits: ";
  FBitReader Reader(Map, Writer.Bits());
  return Received.NetSerialize(Reader, &Map, bSuccess) && bSuccess;
}

}  // namespace

int main() {
  UPackageMap Map;
  FGameEffectContext Context;
  FGameEffectContext ReceivedContext;
  Context.Knockback = {12.5, 0, -3};
  if (!send(Context, ReceivedContext, Map)) return 1;
  std::cout << "knockback " << ReceivedContext.Knockback.X << '\n';

  FAimTargetData Aim;
  FAimTargetData ReceivedAim;
  Aim.Kind = EAimKind::Direction;
  Aim.Direction = {0, 90, 0};
  if (!send(Aim, ReceivedAim, Map)) return 1;
  std::cout << "yaw " << ReceivedAim.Direction.Yaw << '\n';
}
