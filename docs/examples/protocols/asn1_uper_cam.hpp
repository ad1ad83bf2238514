// ASN.1 unaligned PER: the high-frequency vehicle container of an ETSI CAM, version 1.4.1.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include <bitflect/wire.hpp>

namespace protocols::asn1_uper_cam {

using namespace bitflect::option;

struct dialect {
  static constexpr bitflect::wire_format format{.name = "UPER",
                                                .byte_order = std::endian::big,
                                                .bit_order = bitflect::bit_order::highest_first,
                                                .alignment = bitflect::alignment::bits,
                                                .bool_bits = 1};
};

/// A value with its confidence, each between two bounds.
template <int Lo, int Hi, int LeastConfidence, int MostConfidence>
struct measured {
  std::int32_t value = 0;
  std::uint8_t confidence = 0;
  BITFLECT_CLASS(measured, (value, range(Lo, Hi)), (confidence, range(LeastConfidence, MostConfidence)));
};

using acceleration = measured<-160, 161, 0, 102>;

enum class drive_direction : std::uint8_t { forward, backward, unavailable };
enum class curvature_calculation : std::uint8_t { yaw_rate_used, yaw_rate_not_used, unavailable };

struct tolling_zone {
  std::int32_t latitude = 0;
  std::int32_t longitude = 0;
  std::optional<std::uint32_t> id;
};

struct message {
  measured<0, 3601, 1, 127> heading;
  measured<0, 16383, 1, 127> speed;
  drive_direction direction{};
  measured<1, 1023, 0, 4> length;
  std::uint8_t width = 1;
  asn1_uper_cam::acceleration acceleration;
  measured<-1023, 1023, 0, 7> curvature;
  curvature_calculation curvature_mode{};
  measured<-32766, 32767, 0, 8> yaw_rate;
  std::optional<std::array<bool, 7>> controls;
  std::optional<std::int8_t> lane;
  std::optional<measured<-511, 512, 1, 127>> steering;
  std::optional<asn1_uper_cam::acceleration> lateral, vertical;
  std::optional<std::uint8_t> performance;
  std::optional<tolling_zone> toll_zone;
};

// clang-format off
BITFLECT_STRUCT(tolling_zone,
    (extended, constant(0), bits(1)),
    (presence, word(1)),
    (latitude, range(-900000000, 900000001)),
    (longitude, range(-1800000000, 1800000001)),
    (id, range(0, 134217727)));

BITFLECT_STRUCT(message,
    (presence, word(7)),
    heading,
    speed,
    (direction, range(0, 2)),
    length,
    (width, range(1, 62)),
    acceleration,
    curvature,
    (curvature_mode_extended, constant(0), bits(1)),
    (curvature_mode, range(0, 2)),
    yaw_rate,
    controls,
    (lane, range(-1, 14)),
    steering,
    lateral,
    vertical,
    (performance, range(0, 7)),
    toll_zone);
// clang-format on

}  // namespace protocols::asn1_uper_cam
