// The ready-made Unreal types, against bits that are spelt out field by field.
#include <cstdint>
#include <memory>
#include <vector>

#include <bitflect/unreal.hpp>

#include "support/codes.hpp"
#include "support/unreal.hpp"

namespace {

using namespace support;
using namespace bitflect::unreal;
using bitflect::errc;

TEST_CASE("a replay's tag gains mode bits in version 36") {
  check_fields<version<35>>(replay_tag{.index = 5}, fields().small(5));
  check_fields<version<36>>(replay_tag{.index = 5}, fields().u(1, 1).small(5));
  check_fields<version<36>>(replay_tag{.dynamic = dynamic_tag{.token = net_token{9, true}}},
                            fields().u(1, 0).u(1, 1).small(9).u(1, 1));
  check_fields<version<36>>(replay_tag{.dynamic = dynamic_tag{.token = net_token{}}}, fields().u(2, 0b10).small(0));
  check_fields<version<36>>(replay_tag{.dynamic = dynamic_tag{.name = {.text = "A.B"}}},
                            fields().u(2, 0).u(1, 0).text("A.B").s(32, 0));
}

TEST_CASE("a live tag has a second segment only when it needs one, and an empty container is a set bit") {
  using split = tag_container<live_tag<10, 4>>;
  check_fields<ue4>(split{}, fields().u(1, 1));
  check_fields<ue4>(split{{{15}, {0x123}}}, fields().u(1, 0).u(6, 2).u(4, 15).u(1, 0).u(4, 3).u(1, 1).u(6, 0x12));
  check_error(encode_error<ue4>(split{{{1024}}}), errc::out_of_range, "index");
  check_fields<ue4>(live_tag<10>{0x123}, fields().u(10, 0x123));
}

TEST_CASE("a prediction key loses its base in version 34") {
  const prediction_key key{.current = 7, .base = -2};
  check_fields<version<33>>(prediction_key{.server_initiated = true}, fields().u(1, 0).u(1, 1));
  check_fields<version<33>>(key, fields().u(1, 1).u(1, 1).u(1, 0).s(16, 7).s(16, -2));
  check_fields<version<34>>(key, fields().u(1, 1).u(1, 0).s(16, 7), lossy);
}

TEST_CASE("movement gains two flags in version 25, and acceleration in 35") {
  const rep_movement<> movement{.asleep = true,
                                .location = {1, 0, 0},
                                .rotation = {0, 0, 45},
                                .linear_velocity = {0, -2, 0},
                                .angular_velocity = vector{0, 0, 1},
                                .server_frame = 6,
                                .physics_handle = 8,
                                .acceleration = vector{3, 0, 0}};
  const auto common = [](unsigned flags) {
    fields all_set = fields().u(flags, 15).scaled(8, 100, 0, 0).u(2, 0).u(1, 1).u(8, 32);
    return all_set.scaled(2, 0, -2, 0).scaled(2, 0, 0, 1);
  };
  CHECK(hex_of<version<24>>(movement) == common(2).in_hex());
  CHECK(hex_of<version<25>>(movement) == common(4).small(6).small(8).in_hex());
  CHECK(hex_of<version<34>>(movement) == common(4).small(6).small(8).in_hex());
  check_fields<version<35>>(movement, common(4).small(6).small(8).u(1, 1).scaled(3, 3, 0, 0));
}

/// A default hit result up to its actor.
fields default_hit(unsigned flag_count) {
  fields start = fields().u(flag_count, 0b11111100).f32(1).biased(5, 0, 0, 0, 0).s3(16, 0x8000, 0x8000, 0x8000);
  return start.biased(5, 0, 0, 0, 0).biased(5, 0, 0, 0, 0).small(0);
}

TEST_CASE("a hit result's flags mean omitted, and version 17 adds one") {
  check_fields<version<16>>(hit_result{}, default_hit(7).small(0).small(0).u(9, 1));
  check_fields<ue4>(hit_result{}, default_hit(8).small(0).small(0).u(9, 1));
}

TEST_CASE("a hit result's payload is not in the order of its flags") {
  const hit_result hit{.blocking_hit = true,
                       .time = 0.5F,
                       .location = {1, 0, 0},
                       .normal = {0, 0, 1},
                       .impact_point = {0, 1, 0},
                       .impact_normal = {-1, 0, 0},
                       .trace_start = {2, 0, 0},
                       .trace_end = {3, 0, 0},
                       .penetration_depth = 4,
                       .item = 5,
                       .physical_material = {6},
                       .actor = {7},
                       .component = {8},
                       .bone_name = {.index = 9},
                       .face_index = 10,
                       .element_index = 11};
  fields expected = fields().u(8, 1).f32(0.5F).biased(5, 0, 1, 0, 0).s3(16, 0x8000, 0x8000, 0xffff);
  expected.biased(5, 0, 0, 1, 0).s3(16, 1, 0x8000, 0x8000).biased(5, 1, 2, 0, 0).biased(5, 1, 3, 0, 0);
  check_fields<ue4>(hit, expected.f32(4).s(32, 5).small(6).small(7).small(8).u(1, 1).small(9).s(32, 10).u(8, 11));

  // The first byte is the flag word.
  CHECK(hex_of<ue4>(hit_result{.item = 0}).substr(0, 2) == "ec");
  CHECK(hex_of<ue4>(hit_result{.face_index = 0}).substr(0, 2) == "dc");
  CHECK(hex_of<ue4>(hit_result{.penetration_depth = 1}).substr(0, 2) == "bc");
}

TEST_CASE("an impact point that rounds to the location is sent again as it came") {
  const bytes sent = from_hex(hex_of<ue4>(hit_result{.location = {4, 0, 0}, .impact_point = {4.25, 0, 0}}));
  hit_result got;
  REQUIRE(bitflect::decode<ue4>(sent, got));
  CHECK(sent[0] == std::byte{0xf8});
  CHECK(got.impact_point == got.location);
  CHECK(hex_of<ue4>(got) == hex(sent));
}

struct instance_handle {
  net_guid actor{};
  net_guid manager{};
  std::int32_t instance = 0;
  bool operator==(const instance_handle&) const = default;
};

TEST_CASE("the hit result's actor and the width of the actor count can be replaced") {
  using hit = basic_hit_result<instance_handle>;
  basic_effect_context<hit, 5> context{.actors = {{8}}, .hit = hit{.actor = {{2}, {4}, -3}}};
  fields expected = fields().u(7, 0b0110000).u(5, 1).small(8);
  expected.u(8, 0xfc).f32(1).scaled(1, 0, 0, 0).s3(16, 0x8000, 0x8000, 0x8000).scaled(1, 0, 0, 0).scaled(1, 0, 0, 0);
  check_fields<ue5>(context, expected.small(0).small(2).small(4).s(32, -3).small(0).u(9, 1));
  context.actors.resize(32);
  check_error(encode_error<ue5>(context), errc::over_limit, "actors");
}

TEST_CASE("cue parameters have twelve flags, and a context behind its handle's bit") {
  cue_parameters<> cue;
  CHECK(hex_of<ue4>(cue) == fields().u(12, 0).u(1, 1).u(1, 1).in_hex());
  cue = {.source_tags = {{{.index = 3}}},
         .normalized_magnitude = 0.5F,
         .raw_magnitude = 6.0F,
         .effect_context = {std::make_shared<effect_context>(effect_context{.ability = net_guid{5}})},
         .location = vector{0.1, 0, 0},
         .normal = vector{1, 0, 0},
         .instigator = net_guid{10},
         .effect_causer = net_guid{12},
         .source_object = net_guid{14},
         .attach_component = net_guid{16},
         .physical_material = net_guid{17},
         .effect_level = 30,
         .ability_level = 31};
  fields expected = fields().u(12, 0xfff).u(1, 0).u(6, 1).small(3).u(1, 1).f32(0.5F).f32(6);
  expected.u(1, 1).u(7, 0b100).small(5).biased(5, 0, 1, 0, 0).s3(16, 0xffff, 0x8000, 0x8000);
  check_fields<ue4>(cue, expected.small(10).small(12).small(14).small(16).small(17).u(5, 30).u(5, 31));
}

struct lean_aura : effect_context {
  bool blocked = false;
  bool critical = false;
};
BITFLECT_STRUCT((lean_aura, base<effect_context>), blocked, critical);

TEST_CASE("the Aura context has the original's bits with echo, and 32 fewer for each true bool without") {
  check_bytes<ue5>(echoing_aura{}, "00 00");
  check_bytes<ue5>(echoing_aura{{}, false, true}, "00 03 00 00 00 00");

  const effect_context common{net_guid{10}, net_guid{12}, net_guid{13}, net_guid{14}, {{16}}, {}, vector{7, 8, 9}};
  for (unsigned truths = 0; truths < 4; ++truths) {
    const bool blocked = truths % 2 != 0;
    const bool critical = truths >= 2;
    fields expected = fields().u(7, 0b1011111).u(2, truths).small(10).small(12).small(13).small(14);
    expected.u(6, 1).small(16).f64(7).f64(8).f64(9);
    const lean_aura lean{common, blocked, critical};
    CHECK(hex_of<ue5>(lean) == expected.in_hex());
    CHECK(bitflect::measure<ue5>(lean).bits() == expected.size());
    if (blocked) expected.u(32, 1);
    if (critical) expected.u(32, 1);
    check_fields<ue5>(echoing_aura{common, blocked, critical}, expected);
  }
}

}  // namespace
