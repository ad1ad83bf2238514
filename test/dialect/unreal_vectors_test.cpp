// The Unreal dialect against captured payloads, which are not part of the project and are read if they are there.
#include <array>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <bitflect/unreal.hpp>

#include "support/unreal.hpp"

namespace {

using namespace support;
using namespace bitflect::unreal;
using bitflect::bits;
using nlohmann::json;

using tags = tag_container<replay_tag, 7>;

struct movement_and_more {
  rep_movement<> movement;
  std::array<std::uint8_t, 4> numbers{};
  std::array<bool, 10> truths{};
};
BITFLECT_STRUCT(movement_and_more, movement, numbers, truths);

/// Gives a value in the vectors' notation, in which an absent member has no key.
struct notation {
  static json of(const auto& plain) { return plain; }
  static json of(const net_guid& guid) { return guid.value; }
  static json of(const vector& v) { return {v.x, v.y, v.z}; }
  static json of(const rotator& r) { return {r.pitch, r.yaw, r.roll}; }
  static json of(const tags& container) { return of(container.tags); }
  static json of(const effect_context_handle<>& handle) { return handle.context ? of(*handle.context) : json(); }

  template <class T, auto Option>
  static json of(const coded<T, Option>& holder) {
    return of(holder.value);
  }

  template <class T>
  static json of(const std::optional<T>& maybe) {
    return maybe ? of(*maybe) : json();
  }

  template <class T>
  static json of(const std::vector<T>& elements) {
    json list = json::array();
    for (const T& element : elements) list.push_back(of(element));
    return list;
  }

  static json of(const name& n) {
    return n.text.empty() ? json{{"index", n.index}} : json{{"text", n.text}, {"number", n.number}};
  }

  static json of(const replay_tag& tag) {
    if (!tag.dynamic) return {{"index", tag.index}};
    const std::optional<net_token>& token = tag.dynamic->token;
    if (!token) return {{"name", of(tag.dynamic->name)}};
    return {{"token", token->value}, {"authority", int{token->authority}}};
  }

  static json of(const prediction_key& key) {
    return present({{"server_initiated", key.server_initiated},
                    {"current", only_if(key.current != 0, key.current)},
                    {"base", only_if(key.base != 0, key.base)}});
  }

  static json of(const hit_result& hit) {
    return present(
        {{"blocking", hit.blocking_hit},
         {"start_penetrating", hit.start_penetrating},
         {"time", hit.time},
         {"location", of(hit.location)},
         {"normal", of(hit.normal)},
         {"impact_point", only_if(hit.repeats_location || hit.impact_point != hit.location, of(hit.impact_point))},
         {"impact_normal", only_if(hit.repeats_normal || hit.impact_normal != hit.normal, of(hit.impact_normal))},
         {"trace_start", of(hit.trace_start)},
         {"trace_end", of(hit.trace_end)},
         {"penetration_depth", only_if(hit.penetration_depth != 0, hit.penetration_depth)},
         {"item", only_if(hit.item != -1, hit.item)},
         {"phys_material", of(hit.physical_material)},
         {"actor", of(hit.actor)},
         {"component", of(hit.component)},
         {"bone", of(hit.bone_name)},
         {"face_index", only_if(hit.face_index != -1, hit.face_index)},
         {"element_index", of(hit.element_index)}});
  }

  template <unsigned Location, unsigned Rotation, unsigned Velocity>
  static json of(const rep_movement<Location, Rotation, Velocity>& movement) {
    return present({{"sleep", movement.asleep},
                    {"location", of(movement.location)},
                    {"rotation", of(movement.rotation)},
                    {"velocity", of(movement.linear_velocity)},
                    {"angular", of(movement.angular_velocity)},
                    {"server_frame", of(movement.server_frame)},
                    {"physics_handle", of(movement.physics_handle)},
                    {"acceleration", of(movement.acceleration)}});
  }

  static json of(const movement_and_more& sequence) {
    json list = json::array({of(sequence.movement)});
    for (const std::uint8_t number : sequence.numbers) list.push_back(number);
    for (const bool truth : sequence.truths) list.push_back(truth);
    return list;
  }

  static json of(const effect_context& context) {
    return present({{"instigator", of(context.instigator)},
                    {"effect_causer", of(context.effect_causer)},
                    {"ability_cdo", of(context.ability)},
                    {"source_object", of(context.source_object)},
                    {"actors", only_if(!context.actors.empty(), of(context.actors))},
                    {"hit_result", of(context.hit)},
                    {"world_origin", of(context.world_origin)}});
  }

  static json of(const echoing_aura& aura) {
    json members = of(static_cast<const effect_context&>(aura));
    if (aura.blocked) members["blocked"] = true;
    if (aura.critical) members["critical"] = true;
    return members;
  }

  static json of(const cue_parameters<tags>& cue) {
    return present({{"source_tags", of(cue.source_tags)},
                    {"target_tags", of(cue.target_tags)},
                    {"normalized_magnitude", of(cue.normalized_magnitude)},
                    {"raw_magnitude", of(cue.raw_magnitude)},
                    {"context", of(cue.effect_context)},
                    {"location", of(cue.location)},
                    {"normal", of(cue.normal)},
                    {"instigator", of(cue.instigator)},
                    {"effect_causer", of(cue.effect_causer)},
                    {"source_object", of(cue.source_object)},
                    {"attach_component", of(cue.attach_component)},
                    {"physical_material", of(cue.physical_material)},
                    {"effect_level", of(cue.effect_level)},
                    {"ability_level", of(cue.ability_level)}});
  }

 private:
  static json only_if(bool is_sent, const json& value) { return is_sent ? value : json(); }

  static json present(const json& members) {
    json kept = json::object();
    for (const auto& member : members.items())
      if (!member.value().is_null()) kept[member.key()] = member.value();
    return kept;
  }
};

/// The vector's own bits, moved down to bit 0.
std::string payload_of(const bitflect::bit_span& input) {
  fields payload;
  for (std::uint64_t bit = input.offset(); bit < input.offset() + input.length(); ++bit)
    payload.u(1, std::to_integer<unsigned>(input.bytes()[static_cast<std::size_t>(bit / 8)]) >> bit % 8);
  return payload.in_hex();
}

template <class T, unsigned Version>
void check_vector(const bitflect::bit_span& input, const json& expected) {
  const std::string length = std::to_string(input.length()) + " bits";
  T value{};
  CHECK(summary(bitflect::decode<version<Version>>(input, value)) == length);
  CHECK(notation::of(value) == expected);
  bytes again;
  CHECK(summary(bitflect::encode<version<Version>>(value, again)) == length);
  CHECK(hex(again) == payload_of(input));
}

/// One instantiation serves the network versions from `first` to `last`, in which the format of its kind is the same.
struct format {
  std::string kind;
  std::string parameters;
  unsigned first;
  unsigned last;
  void (*check)(const bitflect::bit_span&, const json&);
};

constexpr unsigned oldest = 6;
constexpr unsigned newest = 36;

template <class T, unsigned First = oldest, unsigned Last = newest>
format as(const char* kind, const char* parameters = "{}") {
  return {kind, parameters, First, Last, &check_vector<T, First>};
}

std::vector<format> formats() {
  using word = std::uint32_t;
  return {
      as<coded<word, bits(4)>>("uint", R"({"bits":4})"),
      as<coded<word, bits(5)>>("uint", R"({"bits":5})"),
      as<coded<word, bits(11)>>("uint", R"({"bits":11})"),
      as<coded<word, bits(16)>>("uint", R"({"bits":16})"),
      as<coded<word, bits(18)>>("uint", R"({"bits":18})"),
      as<coded<word, bits(23)>>("uint", R"({"bits":23})"),
      as<std::int16_t>("int", R"({"bits":16})"),
      as<std::int32_t>("int", R"({"bits":32})"),
      as<std::int64_t>("int", R"({"bits":64})"),
      as<bool>("bool32"),
      as<float>("float"),
      as<coded<std::uint64_t, packed>>("int_packed"),
      as<coded<word, serialize_int(2)>>("serialize_int", R"({"max":2})"),
      as<coded<word, serialize_int(3)>>("serialize_int", R"({"max":3})"),
      as<coded<word, serialize_int(8)>>("serialize_int", R"({"max":8})"),
      as<coded<word, serialize_int(15)>>("serialize_int", R"({"max":15})"),
      as<coded<word, serialize_int(20)>>("serialize_int", R"({"max":20})"),
      as<coded<word, serialize_int(128)>>("serialize_int", R"({"max":128})"),
      as<net_guid, oldest, 22>("netguid"),
      as<net_guid, 23>("netguid"),
      as<std::string>("fstring"),
      as<name>("fname"),
      as<coded<std::vector<net_guid>, bitflect::max_size(31)>, oldest, 22>("safe_array",
                                                                           R"({"max":31,"of":"netguid"})"),
      as<vector, oldest, 21>("vector"),
      as<vector, 27>("vector"),
      as<coded<std::array<double, 2>, plain_vector>, oldest, 21>("vector", R"({"n":2})"),
      as<coded<vector, net_quantize>, oldest, 22>("packed_vector", R"({"max_bits":20,"scale":1})"),
      as<coded<vector, net_quantize10>, oldest, 22>("packed_vector", R"({"max_bits":24,"scale":10})"),
      as<coded<vector, net_quantize100>, oldest, 22>("packed_vector", R"({"max_bits":30,"scale":100})"),
      as<coded<vector, net_quantize100>, 27>("packed_vector", R"({"max_bits":30,"scale":100})"),
      as<coded<vector, packed_vector(1, 24)>, oldest, 22>("packed_vector", R"({"max_bits":24,"scale":1})"),
      as<coded<vector, packed_vector(1, 24)>, 27>("packed_vector", R"({"max_bits":24,"scale":1})"),
      as<coded<float, fixed_point(1, 16)>>("fixed_float", R"({"bits":16,"max":1})"),
      as<coded<vector, net_quantize_normal>>("normal"),
      as<coded<rotator, compressed_rotator(16)>>("rotator", R"({"bits":16})"),
      as<coded<std::array<float, 4>, net_quat>, oldest, 21>("quat"),
      as<rep_movement<0, 8, 0>, oldest, 22>("rep_movement", R"({"loc":0,"rot":8,"vel":0})"),
      as<rep_movement<0, 16, 2>, oldest, 22>("rep_movement", R"({"loc":0,"rot":16,"vel":2})"),
      as<rep_movement<1, 8, 0>, oldest, 22>("rep_movement", R"({"loc":1,"rot":8,"vel":0})"),
      as<rep_movement<2, 16, 0>, oldest, 22>("rep_movement", R"({"loc":2,"rot":16,"vel":0})"),
      as<rep_movement<>, oldest, 22>("rep_movement", R"({"loc":2,"rot":8,"vel":0})"),
      as<rep_movement<>, 35>("rep_movement", R"({"loc":2,"rot":8,"vel":0})"),
      as<movement_and_more, oldest, 22>("sequence"),
      as<hit_result, oldest, 16>("hit_result"),
      as<hit_result, 17, 18>("hit_result"),
      as<prediction_key, oldest, 33>("prediction_key"),
      as<replay_tag, oldest, 35>("tag"),
      as<tags, oldest, 35>("tag_container", R"({"count_bits":7})"),
      as<tags, 36>("tag_container", R"({"count_bits":7})"),
      as<cue_parameters<tags>, oldest, 16>("cue_parameters", R"({"count_bits":7})"),
      as<effect_context, oldest, 16>("effect_context"),
      as<effect_context_handle<>, oldest, 16>("effect_context_handle"),
      as<echoing_aura, oldest, 16>("aura_context"),
      as<echoing_aura, 27>("aura_context"),
  };
}

const format* format_of(const json& entry, const std::vector<format>& known) {
  json parameters = entry.at("params");
  const unsigned number = parameters.value("netver", 17U);
  parameters.erase("netver");
  // There is one shape of sequence. Another would fail on its values.
  parameters.erase("items");
  for (const format& candidate : known)
    if (entry.at("kind") == candidate.kind && parameters.dump() == candidate.parameters && number >= candidate.first &&
        number <= candidate.last)
      return &candidate;
  return nullptr;
}

TEST_CASE("every Unreal vector decodes to its values and encodes back to its bits") {
  std::ifstream file(BITFLECT_SHARED_DIR "/vectors/unreal/vectors.json");
  if (!file) {
    std::cout << "Unreal vectors: skipped, as the file is not there\n";
    return;
  }
  const json entries = json::parse(file);
  const std::vector<format> known = formats();
  std::size_t ran = 0;
  for (const json& entry : entries) {
    const auto id = entry.at("id").get<std::string>();
    INFO(id);
    const format* found = format_of(entry, known);
    if (found == nullptr) {
      FAIL_CHECK("left out: ", id);
      continue;
    }
    const bytes data = from_hex(entry.at("hex").get<std::string>());
    found->check({data, entry.at("bit_offset").get<std::uint64_t>(), entry.at("bit_length").get<std::uint64_t>()},
                 entry.at("expected"));
    ++ran;
  }
  std::cout << "Unreal vectors: " << ran << " of " << entries.size() << " ran\n";
  CHECK(ran > 0);
}

}  // namespace
