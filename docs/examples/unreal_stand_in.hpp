// Stands in for Unreal's types, with their names but simpler encodings. Nothing here knows of bitflect.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace stand_in {

struct UObject {
  std::uint8_t Id = 0;
};

/// Id 0 is no object, and neither is an id that has not arrived yet.
struct UPackageMap {
  UObject* Find(std::uint8_t Id) { return Id >= 1 && Id <= Objects.size() ? &Objects[Id - 1U] : nullptr; }

  std::array<UObject, 4> Objects{{{1}, {2}, {3}, {4}}};
};

/// Its public members are all that the adapter may ask of an archive.
class FArchive {
 public:
  [[nodiscard]] bool IsSaving() const { return !bLoading; }
  [[nodiscard]] bool IsLoading() const { return bLoading; }
  [[nodiscard]] bool IsError() const { return bError; }
  void SetError() { bError = true; }

  void SerializeBits(void* Data, std::int64_t Count) {
    auto* const Bytes = static_cast<unsigned char*>(Data);
    const auto Size = static_cast<std::size_t>(Count);
    if (Size > End - Position) SetError();
    for (std::size_t Bit = 0; Bit < Size; ++Bit) {
      unsigned char& Byte = Bytes[Bit / 8];
      const auto Mask = static_cast<unsigned char>(1U << Bit % 8);
      if (bLoading && Bit % 8 == 0) Byte = 0;
      if (bError) continue;
      if (!bLoading) Stream += (Byte & Mask) != 0 ? '1' : '0';
      if (bLoading && Stream[Position] == '1') Byte |= Mask;
      ++Position;
    }
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  FArchive& operator<<(T& Number) {
    std::conditional_t<std::is_same_v<T, bool>, std::uint32_t, T> Wire = Number;
    SerializeBits(&Wire, 8 * sizeof Wire);
    Number = static_cast<T>(Wire);
    return *this;
  }

  FArchive& operator<<(UObject*& Object) {
    std::uint8_t Id = Object != nullptr ? Object->Id : 0;
    *this << Id;
    if (bLoading) Object = Map->Find(Id);
    return *this;
  }

 protected:
  FArchive(UPackageMap& InMap, bool bInLoading, std::string Bits, std::size_t InEnd)
      : Map(&InMap), Stream(std::move(Bits)), End(InEnd), bLoading(bInLoading) {}

  UPackageMap* Map;
  std::string Stream;  ///< A character for each bit.
  std::size_t Position = 0;
  std::size_t End;
  bool bLoading;
  bool bError = false;
};

struct FBitWriter : FArchive {
  explicit FBitWriter(UPackageMap& InMap, std::size_t MaxBits = 4096) : FArchive(InMap, false, "", MaxBits) {}
  [[nodiscard]] const std::string& Bits() const { return Stream; }
};

struct FBitReader : FArchive {
  FBitReader(UPackageMap& InMap, const std::string& Bits) : FArchive(InMap, true, Bits, Bits.size()) {}
  [[nodiscard]] std::int64_t GetBitsLeft() const { return static_cast<std::int64_t>(End - Position); }
};

template <class T>
class TOptional {
 public:
  [[nodiscard]] bool IsSet() const { return bSet; }
  [[nodiscard]] const T& GetValue() const { return Value; }
  T& GetValue() { return Value; }
  T& Emplace() {
    bSet = true;
    return Value = T();
  }
  void Reset() { bSet = false; }

  friend FArchive& operator<<(FArchive& Ar, TOptional& Self) {
    Ar << Self.bSet;
    return Self.bSet ? Ar << Self.Value : Ar;
  }

 private:
  T Value = T();
  bool bSet = false;
};

template <class T>
class TSharedPtr {
 public:
  TSharedPtr() = default;
  explicit TSharedPtr(T* Owned) : Object(Owned) {}
  [[nodiscard]] bool IsValid() const { return Object != nullptr; }
  [[nodiscard]] bool IsUnique() const { return Object.use_count() == 1; }
  [[nodiscard]] T* Get() const { return Object.get(); }
  void Reset() { Object.reset(); }

 private:
  std::shared_ptr<T> Object;
};

template <class T>
class TWeakObjectPtr {
 public:
  TWeakObjectPtr(T* Target = nullptr) : Object(Target) {}  // NOLINT(google-explicit-constructor)
  [[nodiscard]] bool IsValid() const { return Object != nullptr; }
  [[nodiscard]] T* Get() const { return Object; }
  void Reset() { Object = nullptr; }

  friend FArchive& operator<<(FArchive& Ar, TWeakObjectPtr& Self) { return Ar << Self.Object; }

 private:
  T* Object;
};

template <class T>
class TArray {
 public:
  TArray() = default;
  TArray(std::initializer_list<T> Values) : Items(Values) {}
  [[nodiscard]] std::int32_t Num() const { return static_cast<std::int32_t>(Items.size()); }
  [[nodiscard]] std::size_t Max() const { return Items.capacity(); }
  void SetNum(std::int32_t Count) { Items.resize(static_cast<std::size_t>(Count)); }
  void Reset() { Items.clear(); }
  T& operator[](std::int32_t Index) { return Items[static_cast<std::size_t>(Index)]; }
  const T& operator[](std::int32_t Index) const { return Items[static_cast<std::size_t>(Index)]; }

  /// The count takes 16 bits, which tells this route from any of bitflect's.
  friend FArchive& operator<<(FArchive& Ar, TArray& Self) { return Self.Serialize(Ar, 16); }

  FArchive& Serialize(FArchive& Ar, int CountBits) {
    std::int32_t Count = Ar.IsSaving() ? Num() : 0;
    Ar.SerializeBits(&Count, CountBits);
    SetNum(Count);
    for (T& Item : Items) Ar << Item;
    return Ar;
  }

 private:
  std::vector<T> Items;
};

/// `<<` sends three floats. `NetSerialize` sends three signed bytes, and reports a component that does not fit.
struct FVector {
  bool NetSerialize(FArchive& Ar, UPackageMap* /*Map*/, bool& bOutSuccess) {
    bOutSuccess = true;
    for (float* Component : {&X, &Y, &Z}) {
      const bool bFits = Ar.IsLoading() || std::abs(*Component) <= 127;
      auto Wire = static_cast<std::int8_t>(bFits && Ar.IsSaving() ? *Component : 0);
      Ar << Wire;
      if (Ar.IsLoading()) *Component = Wire;
      bOutSuccess = bOutSuccess && bFits;
    }
    return true;
  }
  friend FArchive& operator<<(FArchive& Ar, FVector& Self) { return Ar << Self.X << Self.Y << Self.Z; }
  bool operator==(const FVector&) const = default;

  float X = 0;
  float Y = 0;
  float Z = 0;
};

struct FHitResult {
  bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) {
    Ar.SerializeBits(&bBlockingHit, 1);
    return Location.NetSerialize(Ar, Map, bOutSuccess);
  }

  bool bBlockingHit = false;
  FVector Location;
};

struct FGameplayTag {
  [[nodiscard]] bool IsValid() const { return Index != 0; }
  bool NetSerialize(FArchive& Ar, UPackageMap* /*Map*/, bool& bOutSuccess) {
    Ar.SerializeBits(&Index, 5);
    bOutSuccess = true;
    return true;
  }

  std::uint8_t Index = 0;
};

class FGameplayEffectContext {
 public:
  virtual ~FGameplayEffectContext() = default;
  virtual bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) = 0;

  void AddInstigator(UObject* InInstigator, UObject* InEffectCauser) {
    Instigator = InInstigator;
    EffectCauser = InEffectCauser;
    bReplicateInstigator = bReplicateEffectCauser = true;
    CachedInstigator = InInstigator;
  }
  void AddHitResult(const FHitResult& Hit) { HitResult = TSharedPtr<FHitResult>(new FHitResult(Hit)); }
  [[nodiscard]] const UObject* GetCachedInstigator() const { return CachedInstigator; }
  [[nodiscard]] const FHitResult* GetHitResult() const { return HitResult.Get(); }

 protected:
  TWeakObjectPtr<UObject> Instigator;
  TWeakObjectPtr<UObject> EffectCauser;
  TWeakObjectPtr<UObject> AbilityCDO;
  TWeakObjectPtr<UObject> SourceObject;
  TArray<TWeakObjectPtr<UObject>> Actors;
  TSharedPtr<FHitResult> HitResult;
  FVector WorldOrigin;
  std::int32_t AbilityLevel = 1;
  UObject* CachedInstigator = nullptr;
  std::uint8_t bHasWorldOrigin : 1 = false;
  std::uint8_t bReplicateInstigator : 1 = false;
  std::uint8_t bReplicateEffectCauser : 1 = false;
  std::uint8_t bReplicateSourceObject : 1 = false;
};

}  // namespace stand_in
