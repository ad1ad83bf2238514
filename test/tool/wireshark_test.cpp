// The generated dissector in the real tshark: its values and its verdicts are those of the tool.
#include <map>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <bitflect/snapshot.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/values.hpp>

#include "../../docs/examples/protocols/all.hpp"
#include "schema/values.hpp"
#include "support/capture.hpp"
#include "support/combinations.hpp"
#include "support/schema.hpp"
#include "support/tshark.hpp"
#include "tool/deltas/model_schema.hpp"

namespace {

using namespace support;
namespace detail = bitflect::detail;
namespace unreal = bitflect::unreal;
using detail::kind;
using detail::node;
using schema_ptr = std::shared_ptr<const detail::schema>;

/// The values of a message, by the names of their fields as docs/tools.md gives them.
class field_lister {
 public:
  void add(const node& type, const datum& value, const std::string& name) {
    if (value.is_null()) return;
    if (type.wrapped() != nullptr || (type.is_check() && type.type != kind::enumerator)) {
      add(type.wrapped() != nullptr ? *type.wrapped() : *type.value, value, name);
    } else if (type.is_record()) {
      add_members(type, value, open_.emplace(&type, name).first->second);
      if (open_[&type] == name && open_count_[&type] == 0) open_.erase(&type);
    } else if (type.type == kind::optional) {
      add(*type.value, needs_wrapping(*type.value) ? value.items[0] : value, name);
    } else if (type.type == kind::choice) {
      const node& held = *type.alternatives[value.items[0].bits];
      add(held, value.items[1],
          name + '.' + (held.is_record() ? clean(held.name) : std::to_string(value.items[0].bits)));
    } else if (bitflect::tool::is_byte_string(type)) {
      std::string digits;
      for (const datum& item : value.items) digits += hex(from_numbers({item.bits}));
      if (!digits.empty()) fields[name].push_back(datum::of(digits));
    } else if (type.is_container() && !type.is_text) {
      add_elements(type, value, name);
    } else if (!type.enumerators.empty()) {
      fields[name].push_back(type.type == kind::flags ? datum::of(detail::number_in(type, value))
                                                      : sort_value(type, value));
    } else if (value.has_parts() && !is_text(type)) {
      for (const datum& part : value.items)
        fields[name + '.' + (part.key.empty() ? std::to_string(&part - value.items.data()) : part.key)].push_back(part);
    } else {
      fields[name].push_back(value);
    }
  }

  std::map<std::string, std::vector<datum>> fields;

 private:
  static std::string clean(std::string name) {
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return name;
  }

  void add_members(const node& type, const datum& value, const std::string& name) {
    ++open_count_[&type];
    for (std::size_t i = 0; i < type.members.size(); ++i) {
      const detail::member_node& member = type.members[i];
      const datum& item = value.items[i];
      if (member.value == nullptr)
        fields[name + '.' + clean(member.name)].push_back(item);
      else
        add(*member.value, member.has_flag() && needs_wrapping(*member.value) && !item.is_null() ? item.items[0] : item,
            name + '.' + clean(member.name));
    }
    --open_count_[&type];
  }

  void add_elements(const node& type, const datum& value, const std::string& name) {
    for (const datum& item : value.items) {
      if (type.type != kind::map) {
        add(type.key != nullptr ? *type.key : *type.value, item, name);
      } else {
        add(*type.key, item.items[0], name + ".key");
        add(*type.value, item.items[1], name + ".value");
      }
    }
  }

  std::map<const node*, std::string> open_;
  std::map<const node*, int> open_count_;
};

/// tshark prints 15 digits of a real.
bool is_shown_as(const datum& value, const std::string& shown) {
  if (value.type == datum::form::boolean) return (value.bits != 0) == (shown == "1" || shown == "True");
  if (value.is_whole())
    return shown == to_json(value) || (shown.starts_with("0x") && std::stoull(shown, nullptr, 16) == value.bits);
  if (!value.is_number())
    return value.type != datum::form::text || value.text.find('\0') != std::string::npos || value.text == shown;
  const double number = std::strtod(shown.c_str(), nullptr);
  if (std::isnan(value.number())) return std::isnan(number);
  if (value.type == datum::form::single) return static_cast<float>(number) == static_cast<float>(value.number());
  return std::abs(value.number()) > 1e308 || std::abs(number - value.number()) <= 1e-14 * std::abs(value.number());
}

std::map<std::string, std::vector<datum>> fields_of(const detail::schema& source, const datum& value) {
  field_lister lister;
  if (!source.is_set) lister.add(*source.messages[0].value, value, "game");
  for (const datum& item : source.is_set ? value.items : std::vector<datum>{}) {
    const auto message = std::ranges::find(source.messages, item.items[0].text, &detail::message_node::name);
    lister.add(*message->value, item.items[1], "game." + message->name);
  }
  return lister.fields;
}

/// The packets, and copies that are cut short or have a bit changed.
std::vector<bytes> with_damage(std::vector<bytes> packets) {
  random_bits random{9};
  for (std::size_t i = 0, count = packets.size(); i < 4 * count; ++i) {
    bytes copy = packets[i % count];
    if (i % 4 == 0)
      copy.resize(1 + random.below(copy.size() + 1));
    else
      copy[random.below(i % 4 == 1 ? std::min<std::size_t>(3, copy.size()) : copy.size())] ^= std::byte{1}
                                                                                              << random.below(8);
    packets.push_back(copy);
  }
  return packets;
}

void check_packet(const detail::schema& source, const bytes& packet, const nlohmann::json& shown) {
  datum value;
  const detail::failure problem = decode_packet(source, packet, value);
  const std::string note = shown.value("_ws.expert.message", nlohmann::json{""})[0];
  INFO(source.name, " ", hex(packet), ": ", problem.text(), "; tshark: ", note);
  // The dissector does not check that a packet is the only spelling of its value in every way.
  if (problem.code == bitflect::errc::not_canonical && note.empty()) return;
  CHECK(static_cast<bool>(problem) == shown.contains("game.malformed"));
  CHECK(static_cast<bool>(problem) == !note.empty());
  if (problem) {
    const auto first_member = [](const std::string& path) {
      return path.substr(0, path.find_first_of(".[:", path.find_first_of(".:") + 1));
    };
    if (problem.code != bitflect::errc::not_canonical && problem.path.find('.') != std::string::npos)
      CHECK(first_member(note) == first_member(problem.path));
    return;
  }
  for (const auto& [name, values] : fields_of(source, value)) {
    const auto got = shown.value(name, std::vector<std::string>{});
    CHECK_MESSAGE(std::ranges::equal(values, got, is_shown_as), name, ": ", nlohmann::json(got).dump(), " in ",
                  to_json_line(value));
  }
}

void check_packets(const schema_ptr& source, const std::vector<bytes>& good) {
  const std::vector<bytes> packets = with_damage(good);
  std::set<std::string> names{"game.malformed"};
  for (const bytes& packet : packets)
    if (datum value; !decode_packet(*source, packet, value))
      for (const auto& [name, values] : fields_of(*source, value)) names.insert(name);
  const auto shown = tshark(source, packets).fields({names.begin(), names.end()});
  REQUIRE(shown.size() == packets.size());
  for (std::size_t i = 0; i < packets.size(); ++i) check_packet(*source, packets[i], shown[i]);
}

/// Small random packets, made by the schema alone.
std::vector<bytes> random_packets(const detail::schema& source) {
  std::vector<bytes> packets;
  for (std::uint64_t seed = 0; packets.size() < 30; ++seed) {
    bytes packet;
    if (make_random_packet(source, seed, 0, packet).empty() && !packet.empty() && packet.size() < 1500)
      packets.push_back(packet);
  }
  return packets;
}

template <class T, class Dialect = bitflect::native>
void check_type() {
  const schema_ptr source = detail::schema_of<T, Dialect>();
  check_packets(source, random_packets(*source));
}

// clang-format off
BOOST_DEFINE_FIXED_ENUM_CLASS(colour, std::uint8_t, red, green, blue)
enum class power : std::uint8_t { fly = 1, swim = 4, dig = 32 };
BOOST_DESCRIBE_ENUM(power, fly, swim, dig)
struct vec3 { float x = 0, y = 0, z = 1; };
BITFLECT_STRUCT(vec3, x, y, z);

struct shot {
  std::uint16_t id = 0;
  std::optional<float> aim;
  bool critical = false;
  colour team{};
  std::vector<std::uint8_t> flags;
};
BITFLECT_STRUCT(shot, id, (aim, quantize(0, 10, 0.1)), critical, team, (flags, omit_empty, max_size(3)));

struct numbers {
  std::int64_t wide = 0, folded = 0, ranged = 0;
  std::uint64_t natural = 0;
  double real = 0, grid = 0;
  float coarse = 0, turn = 0, usual = 1;
  vec3 direction;
  std::array<float, 4> rotation{0, 0, 0, 1};
  power powers{};
  bool on = false, echoed = false;
  std::uint8_t gated = 0, blocked = 0;
  std::optional<std::int8_t> late;
  unsigned field : 3 = 0;
};
BITFLECT_STRUCT(numbers, wide, (folded, varint), (ranged, range(-5000000000, 7)), natural, (real, finite), (grid, quantize(-3, 70, 0.001)),
    (coarse, half), (turn, angle(11)), (usual, omit_default), (direction, unit_vector(10)), (rotation, quaternion(9)), (powers, as_flags),
    on, (echoed, echo), (gated, gated_by("on")), (blocked, unless("on"), omit_default), (late, inline_flag, bitflect::inverted_flag), (field, bits(4)));

struct tree {
  std::string name;
  std::u16string wide;
  std::map<std::int8_t, vec3> places;
  std::set<std::uint16_t> ids;
  std::vector<bool> bools;
  std::array<std::optional<std::optional<std::uint8_t>>, 2> twice;
  std::variant<colour, vec3, double> choice;
  std::vector<tree> children;
};
BITFLECT_STRUCT(tree, (name, utf8, max_size(20)), wide, places, ids, bools, twice, choice, children);

struct save { bool hard = false; std::optional<shot> last; std::uint8_t level = 0; };
BITFLECT_STRUCT((save, extensible), hard, last, level);

struct block { bool on = false; std::int32_t wide = 0; };
BITFLECT_STRUCT((block, bitflect::unity::by_memcpy), on, wide);
struct request { std::int32_t id = 0; std::uint64_t wide = 0; std::string name; std::optional<block> extra; colour team{}; std::vector<std::uint16_t> targets; };
BITFLECT_STRUCT(request, (id, bitflect::unity::packed), (wide, bitflect::unity::packed), (name, max_size(20)), extra, team, (targets, omit_empty));

struct actor {
  vec3 place;
  unreal::vector velocity;
  std::array<float, 4> rotation{0, 0, 0, 1};
  float yaw = 0, fixed = 0;
  std::uint32_t below = 0, tag = 0;
  unreal::net_guid owner;
  unreal::net_token token;
  std::string name;
};
BITFLECT_STRUCT(actor, (place, unreal::net_quantize100), velocity, (rotation, unreal::net_quat), (yaw, unreal::compressed_rotator(16)),
    (fixed, unreal::fixed_point(3, 10)), (below, unreal::serialize_int(11)), (tag, unreal::tag_index(12, 5)), owner, token, name);

struct inputs { std::uint8_t tick = 0; std::vector<vec3> steps; };
BITFLECT_STRUCT(inputs, tick, (steps, bitflect::each_as_delta));
// clang-format on

TEST_CASE("the dissector agrees with the tool in the three dialects") {
  if (!has_tshark()) return;
  check_type<numbers>();
  check_type<tree>();
  check_type<request, bitflect::unity::ngo>();
  check_type<actor, unreal::ue4>();
  check_type<actor, unreal::ue5>();
}

TEST_CASE("it reads each message of a set") {
  if (!has_tshark()) return;
  const auto shots = random_packets(*detail::schema_of<shot, bitflect::native>());
  const auto trees = random_packets(*detail::schema_of<tree, bitflect::native>());
  std::vector<bytes> packets;
  for (std::size_t i = 0; i < shots.size(); ++i)
    packets.push_back(from_hex("01" + hex(shots[i]) + "00" + hex(trees[i]) + "01" + hex(shots[0])));
  check_packets(detail::schema_of<bitflect::message_set<tree, shot>, bitflect::native>(), packets);
}

TEST_CASE("an extensible struct may have fewer or more members than the schema knows") {
  if (!has_tshark()) return;
  const tshark capture(
      detail::schema_of<save, bitflect::native>(),
      {from_hex(hex_of(save{true, shot{7, {}, false, {}, {}}, 9})), from_hex("0101"), from_hex("1024ff")});
  CHECK(capture.output("-T fields -e game.hard -e game.last.id -e game.level -e game.malformed -Y 'game.level'")
            .find("\t7\t9\t\n") != std::string::npos);
  CHECK(capture.frames("game.hard == 1 && !game.level && !game.malformed") == "2\n");
  CHECK(capture.output("-V -Y 'game.level == 201'").find("Members that this schema does not know") !=
        std::string::npos);
}

struct highest_first {
  static constexpr bitflect::wire_format format{
      .byte_order = std::endian::big, .bit_order = bitflect::bit_order::highest_first, .has_lengths = true};
};

TEST_CASE("it agrees with the tool on every option of wire.hpp") {
  if (!has_tshark()) return;
  using combinations::together;
  check_type<together<boost::mp11::mp_push_back<combinations::for_deltas, combinations::sized>>, highest_first>();
  check_type<together<combinations::extensible_twins>, highest_first>();
}

#define CHECK_PROTOCOL(name) check_type<protocols::name::message, protocols::name::dialect>()

TEST_CASE("it agrees with the tool on declared protocols") {
  if (!has_tshark()) return;
  CHECK_PROTOCOL(asn1_uper_cam);
  CHECK_PROTOCOL(ble_heart_rate);
  CHECK_PROTOCOL(ble_indoor_bike);
  CHECK_PROTOCOL(minecraft_player_info);
  CHECK_PROTOCOL(mp4_trun);
  CHECK_PROTOCOL(mqtt_connect);
  CHECK_PROTOCOL(quake2_entity);
  CHECK_PROTOCOL(quake2_usercmd);
  CHECK_PROTOCOL(rtp);
  CHECK_PROTOCOL(telegram_fwd_header);
  CHECK_PROTOCOL(websocket_header);
}

std::vector<bytes> vectors_of(const std::string& protocol) {
  std::vector<bytes> packets;
  std::ifstream file(BITFLECT_TEST_DATA "/protocols/" + protocol + ".jsonl");
  for (std::string line; std::getline(file, line);)
    packets.push_back(from_hex(nlohmann::json::parse(line)["hex"].get<std::string>()));
  return packets;
}

/// Each pair has one of our fields, and Wireshark's own for the same value.
void compare_dissectors(const tshark& capture, const std::string& decode_as, const std::string& own,
                        const std::map<std::string, std::string>& pairs) {
  std::vector<std::string> names;
  for (const auto& [ours, theirs] : pairs) names.insert(names.end(), {"game." + ours, own + '.' + theirs});
  const auto by_ours = capture.fields(names, "-d " + decode_as + ",game");
  const auto by_theirs = capture.fields(names, "-d " + decode_as + ',' + own);
  const auto values = [](const nlohmann::json& packet, const std::string& name) {
    auto list = packet.value(name, std::vector<std::string>{});
    for (std::string& next : list)
      if (next.starts_with("0x")) next = std::to_string(std::stoull(next, nullptr, 16));
    return list;
  };
  for (const auto& [ours, theirs] : pairs) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < by_ours.size(); ++i) {
      count += values(by_ours[i], "game." + ours).size();
      CHECK_MESSAGE(values(by_ours[i], "game." + ours) == values(by_theirs[i], own + '.' + theirs), ours, ": ",
                    by_ours[i].dump(), by_theirs[i].dump());
    }
    CHECK_MESSAGE(count != 0, ours);
  }
}

TEST_CASE("it agrees with Wireshark's own dissectors of RTP and MQTT") {
  if (!has_tshark()) return;
  compare_dissectors(tshark(detail::schema_of<protocols::rtp::message, protocols::rtp::dialect>(), vectors_of("rtp")),
                     "udp.port==7777", "rtp",
                     {{"marker", "marker"},
                      {"payload_type", "p_type"},
                      {"sequence", "seq"},
                      {"timestamp", "timestamp"},
                      {"ssrc", "ssrc"},
                      {"csrc", "csrc.item"},
                      {"csrc.count", "cc"},
                      {"extension.profile", "ext.profile"},
                      {"extension.words.count", "ext.len"}});
  compare_dissectors(tshark(detail::schema_of<protocols::mqtt_connect::message, protocols::mqtt_connect::dialect>(),
                            vectors_of("mqtt_connect"), "-T 50123,1883"),
                     "tcp.port==1883", "mqtt",
                     {{"remaining_length", "len"},
                      {"clean_session", "conflag.cleansess"},
                      {"will_qos", "conflag.qos"},
                      {"will_retain", "conflag.retain"},
                      {"keep_alive", "kalive"},
                      {"client_id", "clientid"},
                      {"will.topic", "willtopic"},
                      {"username", "username"},
                      {"password.present", "conflag.passwd"}});
}

TEST_CASE("fields can be filtered on, mark their bytes, and show flags, names and numbers") {
  if (!has_tshark()) return;
  const tshark capture(detail::schema_of<shot, bitflect::native>(),
                       {from_hex("aa" + hex_of(shot{7, 0.3F, true, colour::blue, {}})),
                        from_hex("aa" + hex_of(shot{8, {}, false, colour::red, {5}})), from_hex("aa0100")},
                       "-u 50123,7777", {"game", 7777, "to", 1});
  CHECK(capture.frames(R"(game.id == 7 && game.aim == 0.3 && game.team == "blue" && game.critical == 1)") == "1\n");
  CHECK(capture.frames("game.flags contains 05 && game.flags.count == 1 && game.aim.present == 0") == "2\n");
  CHECK(capture.frames("_ws.malformed") == "3\n");
  const std::string tree = capture.output("-T pdml");
  for (const char* part :
       {R"(name="game.id" showname="id: 7" size="3" pos="43")", "..1 = aim: present", ".1. = critical: true",
        "team: blue (2)", "shot.id: the input ends: 16 bits are needed and 13 are left"})
    CHECK_MESSAGE(tree.find(part) != std::string::npos, part, " is not in ", tree);
}

TEST_CASE("a byte string is one field, also where it does not start at a byte") {
  if (!has_tshark()) return;
  const tshark capture(detail::schema_of<shot, bitflect::native>(),
                       {from_hex(hex_of(shot{8, {}, false, colour::red, {0xc0, 0, 0xee}}))});
  CHECK(capture.output("-T fields -e game.flags -e game.flags.count") == "c000ee\t3\n");
}

TEST_CASE("it finds the packets in ENet's datagrams, and joins their fragments") {
  if (!has_tshark()) return;
  const auto message = [](std::uint16_t id) { return from_hex(hex_of(shot{id, {}, false, {}, {}})); };
  const bytes header = from_hex("8000 1234 deadbeef");
  const bytes ping = from_hex("85ff0002");
  REQUIRE(message(9).size() == 3);
  const std::vector<bytes> datagrams{
      joined({header, enet_reliable(1, message(7)), ping, enet_reliable(1, message(8), 1)}), joined({header, ping}),
      joined({header, enet_fragment(0x88, 2, 2, message(9)), enet_fragment(0x88, 2, 0, message(9))}),
      joined({header, enet_fragment(0x88, 2, 1, message(9))}), from_hex("4000 0102")};
  bitflect::tool::dissector_options options{.name = "game", .port = 7777, .is_enet = true};
  const auto source = detail::schema_of<shot, bitflect::native>();
  const tshark capture(source, datagrams, "-u 50123,7777", options);
  CHECK(capture.output("-T fields -e game.id") == "7,8\n\n\n9\n\n");
  CHECK(capture.output("-2 -T fields -e game.id") == "7,8\n\n\n9\n\n");
  CHECK(capture.frames("game.malformed || game.undecoded") == "5\n");
  options.channel = 1;
  CHECK(tshark(source, datagrams, "-u 50123,7777", options).output("-T fields -e game.id") == "8\n\n\n\n\n");
}

TEST_CASE("what it cannot read is shown as bytes, with the reason") {
  if (!has_tshark()) return;
  const auto shown = tshark(detail::schema_of<inputs, bitflect::native>(), {from_hex(hex_of(inputs{3, {}}))})
                         .fields({"game.tick", "game.steps", "game.malformed"});
  CHECK(
      shown[0].dump() ==
      R"({"_ws.expert.message":["inputs.steps: its elements are deltas, which only the program can read"],"game.steps":["00"],"game.tick":["3"]})");
}

/// The first packets of a sender. Each after the second has a baseline.
std::vector<bytes> first_snapshots(bitflect::snapshot_link link, const bitflect::model<vec3>& model = {}) {
  bitflect::snapshot_history<vec3> history;
  bitflect::snapshot_sender<vec3> sender(history, model, link);
  bitflect::snapshot_receiver<vec3> receiver(model);
  std::vector<bytes> packets;
  for (int tick = 0; tick < 4; ++tick) {
    history.push({static_cast<float>(tick), 0, 0});
    bytes& packet = packets.emplace_back(100);
    packet.resize(sender.write(packet).bytes());
    require_ok(receiver.read(packet));
    if (tick != 0) sender.acknowledge(receiver.ack());
  }
  return packets;
}

/// The field `game.snapshot` of each packet. With `-2`, tshark goes over the packets twice, as Wireshark does.
std::string snapshot_kinds(const std::vector<bytes>& packets, const bitflect::tool::dissector_options& options) {
  const tshark capture(detail::schema_of<vec3, bitflect::native>(), packets, "-u 7777,50123", options);
  return capture.output("-2 -T fields -e game.snapshot");
}

TEST_CASE("snapshots are recognised from the first one of their link on") {
  if (!has_tshark()) return;
  std::vector<bytes> packets = first_snapshots({});
  packets.insert(packets.begin(), from_hex(hex_of(vec3{-1.1F, 2, 3})));
  CHECK(snapshot_kinds(packets, {"game", 7777}) == "\nopening\nopening\ndelta\ndelta\n");
  CHECK(snapshot_kinds(first_snapshots(bitflect::reliable), {"game", 7777}) ==
        "opening\nreliable\nreliable\nreliable\n");

  const tshark capture(detail::schema_of<vec3, bitflect::native>(), packets);
  CHECK(capture.frames("game.malformed").empty());
  CHECK(capture.frames("game.x") == "1\n");
  CHECK(capture.fields({"game.unread"})[4]["_ws.expert.message"][0].get<std::string>().starts_with("it is a snapshot"));
}

TEST_CASE("options make snapshots known that have a model, or whose start was not captured") {
  if (!has_tshark()) return;
  bitflect::trainer<vec3> trainer;
  for (int tick = 0; tick < 20; ++tick) require_ok(trainer.add_next({static_cast<float>(tick), 0, 0}));
  const bitflect::model<vec3> model = trainer.train();
  std::vector<bytes> packets = first_snapshots({}, model);
  bitflect::tool::dissector_options options{"game", 7777};
  CHECK(snapshot_kinds(packets, options) == "\n\n\n\n");
  options.model = bitflect::tool::read_model(
      bitflect::tool::snapshot_layout(detail::schema_of<vec3, bitflect::native>()), model.save());
  CHECK(snapshot_kinds(packets, options) == "opening\nopening\ndelta\ndelta\n");

  packets.erase(packets.begin(), packets.begin() + 2);
  CHECK(snapshot_kinds(packets, {.name = "game", .port = 7777, .sent_as = "snapshots"}) == "delta\ndelta\n");
}

TEST_CASE("names from a schema stay text") {
  if (!has_tshark()) return;
  std::string text = bitflect::schema_json<shot>();
  for (const std::string name : {"shot", "aim", "blue"})
    for (std::size_t at = 0; (at = text.find('"' + name + '"', at + 1)) != std::string::npos;)
      text.replace(at + 1, name.size(), name + R"(\"]]}; error('ran') --%s%n\n\u001b\u00e9)");
  std::string problem;
  const tshark capture(detail::load_schema({parsed(text), {}}, problem),
                       {from_hex(hex_of(shot{7, 1, true, colour::blue, {}}))});
  CHECK(capture.output("-V").find(R"(team: blue"]]}; error('ran') --%s%n\n\u001b)") != std::string::npos);
  CHECK_THROWS_WITH(bitflect::tool::generate_wireshark(detail::schema_of<shot, bitflect::native>(), {"My Game"}),
                    doctest::Contains("--name"));
}

}  // namespace
