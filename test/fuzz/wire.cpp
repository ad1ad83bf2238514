// The thirteen protocols of docs/examples/protocols, by their compiled codecs and by their schemas.
// Links: third_party::json
#include <fstream>
#include <string>

#include <nlohmann/json.hpp>

#include <bitflect/inspect.hpp>

#include "../../docs/examples/protocols/all.hpp"
#include "harness/message.hpp"

namespace fuzz {
namespace {

/// Elements may take no bits, and the fuzzer's own calls have the default limit on memory.
constexpr std::size_t most_decoded_bytes = 1 << 16;

template <class T, class Dialect>
bitflect::error check(const trial& input) {
  T value;
  bitflect::limits bounds = input.limits;
  bounds.max_decoded_bytes = std::min(bounds.max_decoded_bytes, most_decoded_bytes);
  const bitflect::result got = bitflect::decode<Dialect>(input.data, value, bounds);
  if (is_thorough()) {
    static const auto options = bitflect::detail::options_from(bitflect::limits{});
    static const auto schema = bitflect::detail::schema_of<T, Dialect, bitflect::detail::no_context>(&options);
    const auto given = bitflect::detail::options_from(bounds);
    const bitflect::errc code = explain_packet(*schema, input.data, {bounds, &given}).code;
    // Only compiled code knows what a codec allocates, or how deep it goes.
    require(code == got.error().code || !bitflect::detail::message<T, Dialect>::form.no_user_code,
            "the schema gives the same verdict");
  }
  return check_message<T, Dialect, spellings::many>({input.data, input.earlier, bounds});
}

/// Constants and sizes are hard to find by chance, so the tests' vectors are seeds.
std::vector<bytes> vectors_of(const std::string& name) {
  std::vector<bytes> packets;
  std::ifstream file("test/data/protocols/" + name + ".jsonl");
  for (std::string line; std::getline(file, line);) {
    const std::string digits = nlohmann::json::parse(line)["hex"];
    bytes& packet = packets.emplace_back();
    for (std::size_t i = 0; i < digits.size(); i += 2)
      packet.push_back(static_cast<std::byte>(std::stoi(digits.substr(i, 2), nullptr, 16)));
  }
  require(!packets.empty(), "it runs in the project's folder, where the vectors are");
  return packets;
}

}  // namespace

#define SUBJECT(name) \
  subject { check<protocols::name::message, protocols::name::dialect>, vectors_of(#name) }

std::vector<subject> subjects() {
  return {SUBJECT(asn1_uper_cam),
          SUBJECT(ble_heart_rate),
          SUBJECT(ble_indoor_bike),
          SUBJECT(minecraft_player_info),
          SUBJECT(mp4_trun),
          SUBJECT(mqtt_connect),
          SUBJECT(quake2_entity),
          SUBJECT(quake2_usercmd),
          SUBJECT(radiotap),
          SUBJECT(rtp),
          SUBJECT(telegram_fwd_header),
          SUBJECT(truetype_composite),
          SUBJECT(websocket_header)};
}

}  // namespace fuzz
