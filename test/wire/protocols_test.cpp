// The protocols of docs/examples/protocols, against bytes that other implementations wrote.
#include <cstddef>
#include <fstream>
#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>

#include <nlohmann/json.hpp>

#include <bitflect/values.hpp>

#include "../../docs/examples/protocols/all.hpp"
#include "support/schema.hpp"

namespace {

using namespace support;
using json = nlohmann::json;
namespace detail = bitflect::detail;

/// A decoded value as JSON, with each struct's members by name. It takes nothing from the wire's description.
template <class T>
json json_of(const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<int>(value);
  } else if constexpr (detail::optional_like<T>) {
    return value ? json_of(*value) : json();
  } else if constexpr (detail::is_variant<T>) {
    return {{"index", value.index()}, {"held", std::visit([](const auto& held) { return json_of(held); }, value)}};
  } else if constexpr (requires { value.begin(); }) {
    json list = json::array();
    for (const auto& element : value) list.push_back(json_of(element));
    return list;
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return std::apply([](const auto&... parts) { return json::array({json_of(parts)...}); }, value);
  } else {
    json object = json::object();
    boost::mp11::mp_for_each<typename detail::members_of<T>::fields>(
        [&]<class Field>(Field) { object[Field::name] = json_of(typename Field::access{}(value)); });
    return object;
  }
}

/// Whether `got` has all that a vector says. Bytes are in hex there, and a key that it leaves out has no value.
bool agrees(const json& expected, const json& got) {
  if (expected.is_string() && got.is_array())
    return hex(got.get<std::vector<std::uint8_t>>()) == expected.get<std::string>();
  if (!expected.is_structured() || expected.type() != got.type()) return expected == got;
  bool is_equal = expected.is_object() || expected.size() == got.size();
  for (std::size_t i = 0; is_equal && expected.is_array() && i < expected.size(); ++i)
    is_equal = agrees(expected[i], got[i]);
  if (expected.is_array()) return is_equal;
  for (const auto& item : expected.items())
    is_equal = is_equal && got.contains(item.key()) && agrees(item.value(), got[item.key()]);
  for (const auto& item : got.items())
    is_equal = is_equal && (expected.contains(item.key()) || item.value().is_null() || item.value() == false);
  return is_equal;
}

/// Calls `check(hex, value)` for each vector in a file, and returns how many there are.
std::size_t for_each_vector(const std::string& path,
                            const std::function<void(const std::string&, const json&)>& check) {
  std::ifstream file(path);
  std::size_t count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const json vector = json::parse(line);
    check(vector["hex"], vector["value"]);
  }
  return count;
}

/// `reshape` gives a decoded value the names and the nesting that the vectors have.
template <class Message, class Dialect>
void check_vectors(const std::string& name, void (*reshape)(json&) = nullptr) {
  Message used;
  const auto check = [&](const std::string& digits, const json& expected) {
    INFO(digits);
    const bytes wire = from_hex(digits);
    const bitflect::result got = bitflect::decode<Dialect>(wire, used);
    REQUIRE_MESSAGE(static_cast<bool>(got), summary(got));
    CHECK(hex_of<Dialect>(used) == digits);
    CHECK(bitflect::measure<Dialect>(used).bytes() == wire.size());
    json value = json_of(used);
    if (reshape != nullptr) reshape(value);
    CHECK_MESSAGE(agrees(expected, value), value.dump(), " is not ", expected.dump());
  };
  CHECK(for_each_vector(BITFLECT_TEST_DATA "/protocols/" + name + ".jsonl", check) == 6);
  if (for_each_vector(BITFLECT_SHARED_DIR "/protocols/" + name + ".jsonl", check) == 0)
    MESSAGE("skipped: the shared vectors are absent");

  if constexpr (bitflect::detail::message<Message, Dialect>::form.no_user_code) {
    agreement by_schema = agreement_of<Message, Dialect>();
    for_each_vector(BITFLECT_TEST_DATA "/protocols/" + name + ".jsonl",
                    [&](const std::string& digits, const json& /*value*/) { by_schema.check_each_change(digits); });
    random_bits random{1};
    std::set<std::size_t> sizes;
    for (int i = 0; i < 40; ++i) {
      const std::string digits = hex_of<Dialect>(bitflect::random_value<Message, Dialect>(random));
      CHECK(by_schema.json.encode(by_schema.json.decode(digits)) == digits);
      sizes.insert(digits.size());
    }
    CHECK(sizes.size() > 3);
  }
}

#define CHECK_VECTORS(name, ...) \
  check_vectors<protocols::name::message, protocols::name::dialect>(#name __VA_OPT__(, ) __VA_ARGS__)

void move_key(json& from, const std::string& key, json& to) {
  to = from[key];
  from.erase(key);
}

}  // namespace

TEST_CASE("protocols whose members are those of their vectors") {
  CHECK_VECTORS(asn1_uper_cam);
  CHECK_VECTORS(ble_heart_rate);
  CHECK_VECTORS(ble_indoor_bike);
  CHECK_VECTORS(mp4_trun);
  CHECK_VECTORS(quake2_entity);
  CHECK_VECTORS(quake2_usercmd);
  CHECK_VECTORS(radiotap);
  CHECK_VECTORS(rtp);
  CHECK_VECTORS(websocket_header);
}

TEST_CASE("MQTT has the will's quality of service in the flags of the packet") {
  CHECK_VECTORS(mqtt_connect, [](json& value) {
    if (value["will"].is_null()) {
      CHECK(value["will_qos"] == 0);
      value.erase("will_qos");
      return;
    }
    move_key(value, "will_qos", value["will"]["qos"]);
    move_key(value, "will_retain", value["will"]["retain"]);
  });
}

TEST_CASE("one byte of actions governs every Minecraft player") {
  CHECK_VECTORS(minecraft_player_info, [](json& value) {
    json grouped;
    move_key(value, "players", grouped["players"]);
    grouped["actions"] = value;
    value = grouped;
  });
}

TEST_CASE("a Telegram peer's tag gives its kind") {
  CHECK_VECTORS(telegram_fwd_header, [](json& value) {
    for (json& member : value)
      if (member.is_object())
        member = {{"kind", std::array{"user", "chat", "channel"}.at(member["index"])}, {"id", member["held"]["id"]}};
  });
}

TEST_CASE("a TrueType component's flags give its arguments their width and sign") {
  CHECK_VECTORS(truetype_composite, [](json& value) {
    for (json& part : value["components"]) {
      part["arg1"] = part["args"][0];
      part["arg2"] = part["args"][1];
      part.erase("args");
      if (!part["transform"].is_null()) part["transform"] = json(part["transform"]["held"]);
    }
    move_key(value["components"].back(), "instructions", value["instructions"]);
  });
}
