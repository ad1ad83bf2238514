// The compiled half of inspection, which works from a schema and knows no C++ type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <bitflect/core/limits.hpp>
#include <bitflect/core/result.hpp>
#include <bitflect/inspect/reports.hpp>
#include <bitflect/schema/datum.hpp>

namespace bitflect::detail {

/// Decodes a value that has a user's codec, between two bits of `input`. The result has the bits that it took.
using opaque_reader = result (*)(std::span<const std::byte> input, std::uint64_t first_bit, std::uint64_t end_bit,
                                 bool packed, const void* options);

/// What the caller gave to a call that reads packets.
struct reading_options {
  limits bounds{};
  const void* for_codecs = nullptr;   ///< The `options` of the opaque readers.
  bool quotes_wide_integers = false;  ///< Those of a type that a double cannot hold are printed as strings.
  bool marks_left_out = false;        ///< A member whose conditions do not hold is marked for `is_left_out`.
};

/// A schema as a type has described it.
struct description {
  datum document;
  std::vector<opaque_reader> readers;
};

struct schema;
struct node;
class profile_builder;
class record_reader;

BITFLECT_EXPORT std::shared_ptr<const schema> compile_schema(description source);
/// For a description without defaults and rows. The result tells where each bit travels, but cannot read a packet.
BITFLECT_EXPORT std::shared_ptr<const schema> compile_outline(description source);
BITFLECT_EXPORT std::string json_of(const schema& source);

/// The bits of the value of `type` that starts at `first_bit`, or `unbounded` if it cannot be read before `end_bit`.
BITFLECT_EXPORT std::uint64_t measure_by_schema(const schema& source, const node& type,
                                                std::span<const std::byte> input, std::uint64_t first_bit,
                                                std::uint64_t end_bit, bool packed);
using value_measurer = decltype(&measure_by_schema);

BITFLECT_EXPORT type_layout layout_of(const schema& source);
BITFLECT_EXPORT explanation explain_packet(const schema& source, std::span<const std::byte> packet,
                                           const reading_options& options = {});

/// Gathers a profile.
class profile_totals {
 public:
  BITFLECT_EXPORT explicit profile_totals(std::shared_ptr<const schema> source);
  BITFLECT_EXPORT profile_totals(profile_totals&& other) noexcept;
  BITFLECT_EXPORT profile_totals& operator=(profile_totals&& other) noexcept;
  BITFLECT_EXPORT ~profile_totals();

  BITFLECT_EXPORT bool add(std::span<const std::byte> packet, const reading_options& options = {});
  [[nodiscard]] BITFLECT_EXPORT bandwidth_profile report() const;

 private:
  std::unique_ptr<profile_builder> builder_;
};

BITFLECT_EXPORT void write_recording_head(std::ostream& out, const std::string& schema_json);
BITFLECT_EXPORT bool write_recorded_packet(std::ostream& out, std::span<const std::byte> packet);

struct timed_packet {
  std::span<const std::byte> bytes{};
  std::int64_t nanoseconds = 0;
  bool is_delta = false;
};

BITFLECT_EXPORT void write_replay_head(std::ostream& out, const schema& source);
BITFLECT_EXPORT bool write_timed_packet(std::ostream& out, const timed_packet& packet);

/// Reads a recording for a program whose type has the schema `own`.
class replay_file {
 public:
  BITFLECT_EXPORT replay_file(std::istream& in, const schema& own);

  BITFLECT_EXPORT bool next();

  timed_packet packet;
  std::string problem;

 private:
  void check_untimed_schema(std::string_view json, const schema& own);
  void check_timed_schema(std::span<const std::byte> record, const schema& own);

  std::shared_ptr<record_reader> records_;
  std::string schema_change_;  // Why deltas cannot be read, if they cannot.
  std::uint64_t packets_ = 0;
};

}  // namespace bitflect::detail
