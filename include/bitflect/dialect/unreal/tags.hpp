// Ready-made types for Unreal's names and gameplay tags.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <bitflect/dialect/unreal/version.hpp>

namespace bitflect::unreal {

// clang-format off

/// An `FName`: `text` and `number`, or, while `text` is empty, an index into the engine's built-in names. The default
/// is None.
struct name {
  std::string text{};
  std::int32_t number = 0;  ///< 0 for no suffix, and k for the suffix `_(k-1)`.
  std::uint32_t index = 0;
  bool operator==(const name&) const = default;
};
BITFLECT_STRUCT(name,
    (text, omit_empty, inverted_flag, max_size(1024)),
    (number, when("text")),
    (index, unless("text"), packed));

/// A tag that has no index: a token, or else its name.
struct dynamic_tag {
  std::optional<net_token> token{};
  unreal::name name{};
  bool operator==(const dynamic_tag&) const = default;
};
BITFLECT_STRUCT(dynamic_tag, token, (name, unless("token")));

/// A fast-replicated `FGameplayTag` in a replay. Without fast replication a tag is a `name`.
struct replay_tag {
  std::uint32_t index = 0;
  std::optional<dynamic_tag> dynamic{};
  bool operator==(const replay_tag&) const = default;
};
BITFLECT_STRUCT(replay_tag, (dynamic, since(36), inverted_flag), (index, unless("dynamic"), packed));

/// A fast-replicated `FGameplayTag` on a live connection. Both numbers are settings of the project.
template <unsigned TotalBits, unsigned FirstSegment = 16>
struct live_tag {
  std::uint32_t index = 0;
  bool operator==(const live_tag&) const = default;
  BITFLECT_CLASS(live_tag, (index, tag_index(TotalBits, FirstSegment)));
};

/// An `FGameplayTagContainer`. `CountBits` is a setting of the project.
template <class Tag = replay_tag, unsigned CountBits = 6>
struct tag_container {
  std::vector<Tag> tags{};
  bool operator==(const tag_container&) const = default;
  BITFLECT_CLASS(tag_container, (tags, omit_empty, inverted_flag, count_bits(CountBits)));
};

// clang-format on

}  // namespace bitflect::unreal
