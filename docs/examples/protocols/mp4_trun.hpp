// The track run box of MP4, `trun`.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <bitflect/wire.hpp>

namespace protocols::mp4_trun {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "MP4", .byte_order = std::endian::big};
};

struct sample {
  std::optional<std::uint32_t> duration, size, flags;
  std::optional<std::int64_t> time_offset;
};

struct message {
  std::uint8_t version = 0;
  bool has_duration = false;
  bool has_size = false;
  bool has_flags = false;
  bool has_time_offset = false;
  std::optional<std::int32_t> data_offset;
  std::optional<std::uint32_t> first_sample_flags;
  std::vector<sample> samples;
};

// clang-format off
BITFLECT_STRUCT(sample,
    (duration, present_with(parent("has_duration"))),
    (size, present_with(parent("has_size"))),
    (flags, present_with(parent("has_flags"))),
    (time_offset, present_with(parent("has_time_offset")),
                  selector(parent("version")), choose(as<std::uint32_t>, as<std::int32_t>)));

BITFLECT_STRUCT(message,
    (box_size, size_of_all, bits(32)),
    (box_type, constant("trun")),
    (version, range(0, 1)),
    (box_flags, word(24)),
    (has_duration, bit(8)), (has_size, bit(9)), (has_flags, bit(10)), (has_time_offset, bit(11)),
    (sample_count, count_of("samples"), bits(32)),
    (data_offset, bit(0)),
    (first_sample_flags, bit(2)),
    samples);
// clang-format on

}  // namespace protocols::mp4_trun
