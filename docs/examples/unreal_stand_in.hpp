// Stands in for Unreal's types, with their names but simpler encodings. Nothing here knows of bitflect.
#pragma once

#include <algorithm>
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
    const auto Size = static_cast<std::size_t>(bWholeBytes ? (Count + 7) / 8 * 8 : Count);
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

  /// Seven bits a byte, above a bit that says whether more follow.
  void SerializeIntPacked(std::uint32_t& Value) {
    std::uint64_t Rest = bLoading ? 0 : Value;
    Value = 0;
    for (unsigned Shift = 0, Byte = 1; (Byte & 1U) != 0 && Shift < 32; Shift += 7, Rest >>= 7U) {
      auto Wire = static_cast<std::uint8_t>(Rest << 1U | (Rest > 0x7f ? 1U : 0U));
      SerializeBits(&Wire, 8);
      Byte = Wire;
      Value |= Byte >> 1U << Shift;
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
  bool bWholeBytes = false;
};

struct FBitWriter : FArchive {
  explicit FBitWriter(UPackageMap& InMap, std::size_t MaxBits = 4096) : FArchive(InMap, false, "", MaxBits) {}
  [[nodiscard]] const std::string& Bits() const { return Stream; }
};

struct FBitReader : FArchive {
  FBitReader(UPackageMap& InMap, const std::string& Bits) : FArchive(InMap, true, Bits, Bits.size()) {}
  [[nodiscard]] std::int64_t GetBitsLeft() const { return static_cast<std::int64_t>(End - Position); }
};

/// A memory archive moves whole bytes in each call.
struct FMemoryWriter : FBitWriter {
  explicit FMemoryWriter(UPackageMap& InMap) : FBitWriter(InMap, 1U << 20U) { bWholeBytes = true; }
};

struct FMemoryReader : FBitReader {
  FMemoryReader(UPackageMap& InMap, const std::string& Bits) : FBitReader(InMap, Bits) { bWholeBytes = true; }
};

class FString {
 public:
  FString(const char16_t* Characters = u"") : Text(Characters) {}  // NOLINT(google-explicit-constructor)
  const char16_t* operator*() const { return Text.c_str(); }
  [[nodiscard]] std::int32_t Len() const { return static_cast<std::int32_t>(Text.size()); }
  [[nodiscard]] bool IsEmpty() const { return Text.empty(); }
  bool operator==(const FString&) const = default;

  /// A length that counts the terminator, and is negative if the characters take 16 bits.
  friend FArchive& operator<<(FArchive& Ar, FString& Self) {
    const bool bWide = std::ranges::any_of(Self.Text, [](char16_t Character) { return Character > 0x7f; });
    std::int32_t Length = Self.IsEmpty() ? 0 : (Self.Len() + 1) * (bWide ? -1 : 1);
    Ar << Length;
    Self.Text.resize(static_cast<std::size_t>(std::abs(Length)));
    for (char16_t& Character : Self.Text) {
      std::uint16_t Wire = Ar.IsSaving() ? Character : u'\0';
      Ar.SerializeBits(&Wire, Length < 0 ? 16 : 8);
      Character = Wire;
    }
    if (Length != 0) Self.Text.pop_back();
    return Ar;
  }

 private:
  std::u16string Text;
};

template <class Enum>
class TEnumAsByte {
 public:
  TEnumAsByte(Enum Given = {}) : Value(static_cast<std::uint8_t>(Given)) {}  // NOLINT(google-explicit-constructor)
  [[nodiscard]] Enum GetValue() const { return static_cast<Enum>(Value); }
  friend FArchive& operator<<(FArchive& Ar, TEnumAsByte& Self) { return Ar << Self.Value; }

 private:
  std::uint8_t Value;
};

/// `IsValid` says that the object is loaded, which here it never is.
template <class T>
class TSoftObjectPtr {
 public:
  TSoftObjectPtr() = default;
  explicit TSoftObjectPtr(FString InPath) : Path(std::move(InPath)) {}
  [[nodiscard]] bool IsValid() const { return false; }
  [[nodiscard]] bool IsNull() const { return Path.IsEmpty(); }
  [[nodiscard]] T* Get() const { return nullptr; }
  [[nodiscard]] FString ToString() const { return Path; }
  void Reset() { Path = {}; }
  friend FArchive& operator<<(FArchive& Ar, TSoftObjectPtr& Self) { return Ar << Self.Path; }

 private:
  FString Path;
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
  FVector(float InX = 0, float InY = 0, float InZ = 0)
      : X(InX), Y(InY), Z(InZ) {}  // NOLINT(google-explicit-constructor)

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
  bool operator==(const FVector& Other) const { return X == Other.X && Y == Other.Y && Z == Other.Z; }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
  union {
    struct {
      float X, Y, Z;
    };
    std::array<float, 3> XYZ;
  };
#pragma GCC diagnostic pop
};

struct FRotator {
  FRotator(double InPitch = 0, double InYaw = 0, double InRoll = 0)  // NOLINT(google-explicit-constructor)
      : Pitch(InPitch), Yaw(InYaw), Roll(InRoll) {}
  bool operator==(const FRotator&) const = default;

  /// For each angle, a bit that says whether it is not zero, and then 256ths of a turn.
  void SerializeCompressed(FArchive& Ar) {
    for (double* Angle : {&Pitch, &Yaw, &Roll}) {
      auto Code = static_cast<std::uint8_t>(Ar.IsSaving() ? std::lround(*Angle * 256 / 360) : 0);
      bool bNotZero = Code != 0;
      Ar.SerializeBits(&bNotZero, 1);
      if (bNotZero) Ar << Code;
      if (Ar.IsLoading()) *Angle = Code * 360.0 / 256;
    }
  }

  double Pitch, Yaw, Roll;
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

  /// Simpler than the engine's: the instigator, and the hit result if there is one.
  virtual bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOutSuccess) {
    bool bHasHit = HitResult.IsValid();
    Ar.SerializeBits(&bHasHit, 1);
    Ar << Instigator;
    if (Ar.IsLoading()) HitResult = TSharedPtr<FHitResult>(bHasHit ? new FHitResult : nullptr);
    bOutSuccess = true;
    return !bHasHit || HitResult.Get()->NetSerialize(Ar, Map, bOutSuccess);
  }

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

struct FGameplayAbilityTargetData {
  virtual ~FGameplayAbilityTargetData() = default;
};

template <class T>
struct TStructOpsTypeTraitsBase2 {};

template <class T>
struct TStructOpsTypeTraits : TStructOpsTypeTraitsBase2<T> {};

}  // namespace stand_in

// The engine's header tool reads these, and writes the struct's reflection.
#define USTRUCT(...)
#define UPROPERTY(...)
#define GENERATED_BODY()
