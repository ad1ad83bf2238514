// Saves and loads a value through the stand-ins for Unreal's archives.
#pragma once

#include <cstdint>
#include <string>

#include <doctest/doctest.h>

#include "../../docs/examples/aura_context.hpp"

namespace support::archive {

using bitflect::errc;
using stand_in::FArchive;
using stand_in::FBitReader;
using stand_in::FBitWriter;
using stand_in::UPackageMap;

inline UPackageMap objects;

/// A field as the archive shows it: low bit first.
inline std::string field(std::uint64_t value, unsigned width) {
  std::string bits;
  for (unsigned bit = 0; bit < width; ++bit) bits += (value >> bit & 1U) != 0 ? '1' : '0';
  return bits;
}

struct Outcome {
  bool returned;
  bool success;
  bool archive_failed;
  bitflect::error error;
  std::string bits;
};

template <class T, class Archive, class... Options>
Outcome call(T& value, Archive& archive, const Options&... options) {
  bool success = false;
  const auto result = bitflect::unreal::net_serialize(value, archive, &objects, success, options...);
  return {result, success, archive.IsError(), result.error(), ""};
}

template <class T, class... Options>
Outcome save(T& value, const Options&... options) {
  FBitWriter writer(objects);
  Outcome outcome = call<T, FArchive>(value, writer, options...);
  outcome.bits = writer.Bits();
  return outcome;
}

template <class T, class... Options>
Outcome load(T& value, const std::string& bits, const Options&... options) {
  FBitReader reader(objects, bits);
  Outcome outcome = call<T, FArchive>(value, reader, options...);
  if (outcome.success) CHECK(reader.GetBitsLeft() == 0);
  return outcome;
}

inline void check_refused(const Outcome& outcome, errc code, const std::string& path) {
  CHECK(!outcome.returned);
  CHECK(!outcome.success);
  CHECK(outcome.archive_failed);
  CHECK(outcome.error.code == code);
  CHECK(outcome.error.path() == path);
}

}  // namespace support::archive
