// Layouts, hashes and flag words of structs with the engine's types.
#include <string>

#include <bitflect/inspect.hpp>
#include <bitflect/unreal.hpp>

#include "../../docs/examples/unreal_stand_in.hpp"
#include "support/wire.hpp"

namespace {

using namespace stand_in;
using bitflect::unreal::ue5;

struct context {
  TWeakObjectPtr<UObject> instigator;
  TSharedPtr<FHitResult> hit;
  TArray<TWeakObjectPtr<UObject>> actors;
  TArray<int> plain;
  FVector origin;
  FVector place;
  FGameplayTag tag;
  TSoftObjectPtr<UObject> asset;
  UObject* raw = nullptr;
  bool critical = false;
};
BITFLECT_STRUCT(context, instigator, hit, (actors, omit_empty, max_size(31)), plain, (origin, omit_default),
                (place, bitflect::unreal::net_quantize), tag, asset, raw, critical);

struct other {
  FVector origin;
};
BITFLECT_STRUCT(other, origin);

struct tagged {
  FGameplayTag tag;
};
BITFLECT_STRUCT(tagged, tag);

std::string encoding_of(const bitflect::type_layout& table, const std::string& path) {
  const auto found = std::ranges::find(table.rows, path, &bitflect::type_layout::row::path);
  return found != table.rows.end() ? found->encoding : "no such row";
}

TEST_CASE("a layout shows what the engine encodes as opaque") {
  const bitflect::type_layout table = bitflect::layout<context, ue5>();
  INFO(table.text());
  for (const char* member : {"instigator", "hit", "plain", "origin", "tag", "asset", "raw"})
    CHECK(encoding_of(table, std::string("context.") + member).find("opaque") != std::string::npos);
  CHECK(encoding_of(table, "context.actors").ends_with("at most 31"));
  CHECK(encoding_of(table, "context.place").starts_with("packed_vector"));
  // Without the engine, such a struct is sent by its members.
  CHECK(encoding_of(bitflect::layout<tagged, ue5>(), "tagged.tag.0") == "uint8");
}

TEST_CASE("it has a hash and a flag word") {
  CHECK(bitflect::schema_hash<context, ue5> != bitflect::schema_hash<other, ue5>);
  UObject object;
  context value;
  value.instigator = &object;
  value.origin = {1, 2, 3};
  value.critical = true;
  CHECK(bitflect::flag_word<ue5>(value).to_string() == "101001");
  CHECK(bitflect::flag_index<context, "asset", ue5> == 4);

  UPackageMap map;
  FBitWriter writer(map);
  bool success = false;
  REQUIRE(bitflect::unreal::net_serialize(value, writer, &map, success));
  CHECK(writer.Bits().starts_with("100101"));
}

}  // namespace
