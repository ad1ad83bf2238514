// Reads the files of bytes that Unity's own code wrote, and the action requests in them.
#pragma once

#include <bit>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <bitflect/unity.hpp>

namespace support::unity_data {

using bitflect::unity::ngo;
using nlohmann::json;

struct vector3 {
  float x, y, z;
};

struct request {
  std::int32_t id = 0;
  vector3 position{};
  vector3 direction{};
  std::optional<std::vector<std::uint64_t>> targets{};
  float amount = 0;
  bool should_queue = false;
  bool should_close = false;
  bool cancel_movement = false;
};
BITFLECT_STRUCT(request, (id, before_flags), (position, omit_if(bitflect::unity::is_near_zero)),
                (direction, omit_if(bitflect::unity::is_near_zero)), targets,
                (amount, omit_if(bitflect::unity::is_zero)), should_queue, should_close, cancel_movement);

inline std::string text_of(const json& node) { return node.get<std::string>(); }

inline float float_from(const json& node) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(std::stoul(text_of(node), nullptr, 16)));
}

inline vector3 vector_from(const json& node) { return {float_from(node[0]), float_from(node[1]), float_from(node[2])}; }

inline request request_from(const json& node) {
  request value{node["ActionID"].get<std::int32_t>(), vector_from(node["Position"]),
                vector_from(node["Direction"]),       {},
                float_from(node["Amount"]),           node["ShouldQueue"].get<bool>(),
                node["ShouldClose"].get<bool>(),      node["CancelMovement"].get<bool>()};
  if (!node["TargetIds"].is_null()) {
    std::vector<std::uint64_t>& targets = value.targets.emplace();
    for (const json& target : node["TargetIds"]) targets.push_back(std::stoull(text_of(target)));
  }
  return value;
}

/// Null when the file is absent.
inline json load(const char* path) {
  std::ifstream file(path);
  return file ? json::parse(file) : json();
}

/// One of the files of Unity's vectors that are too large to keep here. Null, with a message, when it is absent.
inline json load_shared(const std::string& name) {
  json all = load((BITFLECT_SHARED_DIR "/vectors/unity/" + name).c_str());
  if (all.is_null()) MESSAGE("skipped: the shared vectors are absent");
  return all;
}

}  // namespace support::unity_data
