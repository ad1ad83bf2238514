// The tool's readers of hex, JSON and recordings, and every command on a schema that has been tampered with.
// Links: bitflect_tool_parts
#include <algorithm>
#include <deque>
#include <sstream>
#include <stdexcept>

#include <bitflect/delta.hpp>
#include <bitflect/inspect.hpp>
#include <bitflect/replay.hpp>
#include <bitflect/unity.hpp>
#include <bitflect/unreal.hpp>
#include <bitflect/wire.hpp>

#include "harness/target.hpp"
#include "harness/types.hpp"
#include "inspect/diff.hpp"
#include "inspect/report_text.hpp"
#include "schema/codec.hpp"
#include "schema/sizes.hpp"
#include "tool/csharp/csharp.hpp"
#include "tool/deltas/delta_profiler.hpp"
#include "tool/deltas/model_schema.hpp"
#include "tool/dump_reader.hpp"
#include "tool/hex_reader.hpp"
#include "tool/html/html.hpp"
#include "tool/json_reader.hpp"
#include "tool/profiling.hpp"
#include "tool/recording_reader.hpp"
#include "tool/snapshots/sender_profiler.hpp"
#include "tool/wireshark/wireshark.hpp"

namespace fuzz {
namespace {

namespace detail = bitflect::detail;
namespace tool = bitflect::tool;
namespace unreal = bitflect::unreal;
using detail::datum;

// clang-format off

struct save {
  std::map<std::uint8_t, std::string> names;
  std::multiset<std::int8_t> bag;
  std::vector<bool> bools;
  std::optional<std::optional<std::uint8_t>> twice;
  std::variant<colour, double> choice;
  std::string text;
};
BITFLECT_STRUCT((save, extensible), names, bag, bools, twice, choice, (text, utf8));

struct block {
  bool on = false;
  std::int32_t wide = 0;
};
BITFLECT_STRUCT((block, bitflect::unity::by_memcpy), on, wide);

struct request {
  std::int32_t id = 0;
  std::string name;
  float amount = 0;
  std::optional<block> extra;
  std::vector<std::uint16_t> targets;
};
BITFLECT_STRUCT(request,
    (id, bitflect::unity::packed), name, (amount, omit_if(bitflect::unity::is_zero)), extra, (targets, omit_empty));

struct actor {
  vec3 place{};
  std::array<float, 4> rotation{0, 0, 0, 1};
  float yaw = 0, fixed = 0;
  std::uint32_t below = 0;
  unreal::live_tag<12, 5> tag;
  unreal::net_guid owner;
  std::string name;
};
BITFLECT_STRUCT(actor,
    (place, unreal::net_quantize100), (rotation, unreal::net_quat), (yaw, unreal::compressed_rotator(16)),
    (fixed, unreal::fixed_point(3, 10)), (below, unreal::serialize_int(11)), tag, owner, name);

struct drone {
  std::array<float, 4> turn{0, 0, 0, 1};
  std::optional<std::optional<float>> fuel;
};
BITFLECT_STRUCT(drone, turn, fuel);

struct swarm {
  std::uint8_t time = 0;
  std::map<std::uint8_t, drone> drones;
};
BITFLECT_STRUCT(swarm, (time, bitflect::snapshot_time), drones);

struct rfc {
  static constexpr bitflect::wire_format format{.byte_order = std::endian::big, .bit_order = bitflect::bit_order::highest_first, .canonical = true};
};

struct entry {
  std::optional<float> weight;
  std::uint16_t id = 0;
};
BITFLECT_STRUCT(entry,
    (head, bitflect::word(8)), (more, bitflect::more_follows),
    (weight, bitflect::present_with(bitflect::parent("on")), bitflect::scale(4), bits(8)),
    (id, bitflect::selector(bitflect::bits_at(1, 7)), bitflect::escape(127, bits(16))));

/// Each kind of row and of node that wire.hpp adds.
struct table {
  bool on = false;
  std::uint8_t level = 0;
  std::variant<std::uint8_t, std::string> body;
  std::array<std::optional<std::int16_t>, 3> stats;
  std::string name;
  std::vector<entry> entries;
  std::vector<std::uint8_t> list, rest;
};
BITFLECT_STRUCT(table,
    (flags, bitflect::word(16), bitflect::continued(7)), on, (level, bitflect::bits_at(1, 3), bitflect::needs("on")),
    (zero, bitflect::constant("\0")), (items, bitflect::count_of("list"), varint), (size, bitflect::size_of("rest"), bits(8)),
    (body, bitflect::selector("level"), bitflect::tags(0, 3)), (stats, bitflect::flag_mask), (name, bitflect::count(bitflect::ended_by(0))),
    (gap, bitflect::align(2)), (entries, bitflect::count(bitflect::while_more)), (list, bitflect::pad_to(2)), (rest, bitflect::count(bitflect::to_end)));

// clang-format on

const std::vector<std::shared_ptr<const detail::schema>>& schemas() {
  static const std::vector all{detail::schema_of<presence, bitflect::native>(),
                               detail::schema_of<numbers, bitflect::native>(),
                               detail::schema_of<loose, bitflect::native>(),
                               detail::schema_of<bitflect::message_set<tree, save>, bitflect::native>(),
                               detail::schema_of<request, bitflect::unity::ngo>(),
                               detail::schema_of<actor, unreal::ue4>(),
                               detail::schema_of<actor, unreal::ue5>(),
                               detail::schema_of<table, rfc>()};
  return all;
}

std::string text_of(const bytes& data) { return {reinterpret_cast<const char*>(data.data()), data.size()}; }

bytes bytes_of(std::string_view text) {
  const auto raw = std::as_bytes(std::span(text));
  return {raw.begin(), raw.end()};
}

void require_printable(std::string text) {
  std::erase(text, '\n');
  require(detail::printable(text) == text, "the text cannot steer a terminal");
}

/// A reader may refuse its input, but only in this way.
bitflect::error refusing(auto work) {
  try {
    work();
  } catch (const std::runtime_error& refusal) {
    require(*refusal.what() != '\0', "a refusal has a cause");
  }
  return {};
}

/// A count of elements that take no bits is held to a bound of its own, far above the fuzzer's memory limit.
bool has_free_elements(const detail::schema& source) {
  detail::size_finder sizes(source);
  return std::ranges::any_of(source.nodes, [&](const detail::node& type) {
    return type.is_container() && sizes.of(type.key != nullptr ? *type.key : *type.value, true).least == 0;
  });
}

bitflect::error check_hex(const trial& input) {
  return refusing([&] {
    const bytes packet = tool::read_hex(text_of(input.data));
    require_same(tool::read_hex(detail::hex_of(packet)), packet);
  });
}

bitflect::error check_dump(const trial& input) {
  constexpr std::size_t most_repeated = 4096;
  return refusing([&] {
    const bytes packet = tool::read_dump(text_of(input.data), most_repeated);
    require(packet.size() <= input.data.size() + most_repeated, "a dump's bytes are within its limit");
  });
}

bitflect::error check_json(const trial& input) {
  datum value;
  refusing([&] { value = tool::read_json(text_of(input.data)); });
  const std::string text = to_json(value);
  require_printable(text);
  require(tool::read_json(text) == value, "what is printed reads back the same");
  for (const auto& source : schemas()) {
    bytes packet;
    datum again;
    if (!encode_packet(*source, value, packet)) require(!decode_packet(*source, packet, again), "what encodes decodes");
  }
  return {};
}

bitflect::error check_recording(const trial& input) {
  return refusing([&] {
    std::istringstream file(text_of(input.data));
    tool::recording_reader recording(file, input.data.size() % 2 == 0);
    if (has_free_elements(*recording.schema())) return;
    const bool has_deltas = !recording.schema()->is_set && recording.schema()->format->name == "native" &&
                            bitflect::detail::find_opaque(*recording.schema()) == nullptr && input.data.size() % 4 < 2;
    std::optional<tool::delta_profiler> deltas;
    if (has_deltas) {
      const auto layout = tool::delta_layout(recording.schema());
      deltas.emplace(layout, bitflect::detail::untrained_model(layout), 1);
    }
    std::optional<tool::sender_profiler> sender;
    if (has_deltas && why_no_world(*recording.schema()).empty())
      sender.emplace(tool::snapshot_layout(recording.schema()), nullptr, tool::simulated_link{.back = 2});
    const auto note = [&](bool is_good) {
      require(recording.bytes_read() <= input.data.size(), "progress is inside the file");
      if (is_good && deltas) deltas->add(recording.packet());
      if (is_good && sender) sender->add(recording.packet(), recording.time());
    };
    const tool::profiled_packets found = tool::profile_packets(recording, recording.schema(), nullptr, note);
    require(static_cast<bool>(found.sample), "the sample is a good packet");
    require_printable(found.profile.text() + found.over_time.text());
    if (deltas) require_printable(deltas->report().text(bitflect::style::plain));
    if (sender && found.profile.packets != 0) require_printable(sender->report(found).profile.text());
  });
}

bitflect::error check_replay(const trial& input) {
  std::istringstream file(text_of(input.data));
  bitflect::replay_reader<std::vector<std::optional<std::uint8_t>>> reader(file);
  while (reader.next()) require(reader.packet().size() < input.data.size(), "a packet is inside the file");
  require_printable(reader.problem());
  return {};
}

void list_parts(datum& whole, std::vector<datum*>& parts) {
  for (datum& item : whole.items) {
    parts.push_back(&item);
    list_parts(item, parts);
  }
}

constexpr std::size_t edit_size = 5;
constexpr std::size_t recipe_size = 1 + 3 * edit_size;

/// Changes one part of a JSON value. Changing its text would seldom leave it well-formed.
void edit(datum& whole, std::span<const std::byte> how) {
  std::vector<datum*> parts;
  list_parts(whole, parts);
  if (parts.empty()) return;
  datum& part = *parts[detail::load<2>(&how[1]) % parts.size()];
  const std::uint64_t number = detail::load<2>(&how[3]);
  static constexpr std::array switches{"signed",  "single", "clamp",        "full_width", "marks_low",
                                       "text",    "echo",   "before_flags", "inline",     "leading",
                                       "repeats", "unless", "extensible",   "bit_packed", "refuses_default"};
  datum next = part;
  switch (detail::load<1>(how.data()) % 10) {
    case 1:
      next = datum::of(number % 70);
      break;
    case 2:
      next = datum::of((std::uint64_t{1} << number % 64) - number / 64 % 3);
      break;
    case 3:
      next = datum::of(static_cast<std::int64_t>(0 - number));
      break;
    case 4:
      next = datum::of(std::bit_cast<double>(number << 48U));
      break;
    case 5:
      next = datum::of(std::string(detail::kind_names[number % detail::kind_names.size()]));
      break;
    case 6:
      next = *parts[number % parts.size()];
      break;
    case 7:
      if (!next.items.empty()) next.items.erase(next.items.begin() + static_cast<int>(number % next.items.size()));
      break;
    case 8:
      next.add(switches[number % switches.size()], datum::of(true));
      break;
    default:
      return;
  }
  next.key = part.key;
  part = std::move(next);
}

void check_good_packet(const std::shared_ptr<const detail::schema>& source, std::span<const std::byte> packet,
                       const bitflect::type_layout& layout, const bitflect::explanation& parts) {
  datum value;
  require(!decode_packet(*source, packet, value), "what is explained decodes");
  datum text;
  require(!decode_packet(*source, packet, text, detail::keeping::text) && to_json(text) == to_json(value),
          "the text is that of the tree");
  bytes again;
  if (!encode_packet(*source, tool::read_json(to_json(value)), again)) decode_packet(*source, again, value);
  detail::profile_totals tally(source);
  require(tally.add(packet), "what decodes is counted");
  require_printable(tally.report().text());
  require(!tool::html_report({tally.report(), parts}, layout).empty(), "there is a page");
}

/// The input is a choice of schema, three edits to it, and a packet.
bitflect::error check_schema(const trial& input) {
  bitflect::error fault{};
  if (input.data.size() < recipe_size) return fault;
  const std::span<const std::byte> data = input.data;
  const detail::schema& original = *schemas()[detail::load<1>(data.data()) % schemas().size()];
  datum document = original.document;
  for (std::size_t at = 1; at < recipe_size; at += edit_size) edit(document, data.subspan(at, edit_size));
  std::string problem;
  const auto source = detail::load_schema({std::move(document), {}}, problem);
  if (source == nullptr) return fault;

  const bitflect::type_layout layout = layout_of(*source);
  require(detail::diff_schemas(*source, *source).result == detail::schema_diff::verdict::identical, "it equals itself");
  require(diff_schemas(original, *source, detail::diff_direction::old_to_new).result !=
                  detail::schema_diff::verdict::breaking ||
              diff_schemas(original, *source).result == detail::schema_diff::verdict::breaking,
          "what is compatible both ways is so one way");
  refusing([&] { require_printable(tool::generate_csharp(*source, "Game")); });
  if (data.size() % 8 == 0) require(!tool::generate_wireshark(source, {"game"}).empty(), "there is a dissector");
  if (has_free_elements(*source)) return fault;
  const bitflect::explanation parts = explain_packet(*source, data.subspan(recipe_size));
  require_printable(parts.text());
  if (parts) check_good_packet(source, data.subspan(recipe_size), layout, parts);
  fault.code = parts.code;
  fault.bit_offset = 8 * recipe_size + parts.bit_offset;
  return fault;
}

struct journal {
  std::vector<save> pages;
  std::deque<drone> trail;
};
BITFLECT_STRUCT(journal, pages, (trail, bitflect::each_as_delta));

/// The input is three edits to a schema, a baseline behind a byte of size, and a delta.
bitflect::error check_delta(const trial& input) {
  if (input.data.size() <= recipe_size) return {};
  const std::span<const std::byte> data = input.data;
  datum document = detail::schema_of<journal, bitflect::native>()->document;
  for (std::size_t at = 1; at < recipe_size; at += edit_size) edit(document, data.subspan(at, edit_size));
  std::string problem;
  const auto source = detail::load_schema({std::move(document), {}}, problem);
  if (source == nullptr || source->delta == nullptr || has_free_elements(*source)) return {};
  const auto rest = data.subspan(recipe_size + 1);
  const std::size_t size = std::min(std::to_integer<std::size_t>(data[recipe_size]), rest.size());
  datum baseline;
  if (decode_packet(*source, rest.first(size), baseline)) return {};
  datum value = baseline;
  if (decode_delta_packet(*source, rest.subspan(size), value)) return {};
  detail::packed_value again;
  if (!pack_delta(*source, baseline, value, again))
    require(decode_delta_packet(*source, again.bytes, baseline).code != bitflect::errc::truncated,
            "a delta that is written is read to its end");
  return {};
}

bytes journal_recipe() {
  journal baseline;
  baseline.pages.resize(2);
  for (save& page : baseline.pages) page.choice = colour::red;
  baseline.trail.assign(3, drone{{0.6F, 0, 0.8F, 0}, 1.1F});
  journal value = baseline;
  value.pages[1].text = "new";
  value.pages[1].names[4] = "four";
  value.trail.push_back({{0.8F, 0, 0.6F, 0}, 2.2F});
  bytes whole;
  bytes delta;
  require(bitflect::encode(baseline, whole) && bitflect::encode_delta(baseline, value, delta), "a journal is encoded");
  bytes recipe(recipe_size);
  recipe.push_back(static_cast<std::byte>(whole.size()));
  for (const bytes& part : {whole, delta}) recipe.insert(recipe.end(), part.begin(), part.end());
  return recipe;
}

/// The input is three edits to a world's schema, and then messages, each behind a byte of size.
bitflect::error check_world(const trial& input) {
  if (input.data.size() < recipe_size) return {};
  std::span<const std::byte> data = input.data;
  datum document = detail::schema_of<swarm, bitflect::native>()->document;
  for (std::size_t at = 1; at < recipe_size; at += edit_size) edit(document, data.subspan(at, edit_size));
  std::string problem;
  const auto source = detail::load_schema({std::move(document), {}}, problem);
  if (source == nullptr || has_free_elements(*source) || find_opaque(*source) != nullptr) return {};
  return refusing([&] {
    tool::sender_profiler sender(tool::snapshot_layout(source), nullptr, {});
    detail::profile_totals whole(source);
    for (data = data.subspan(recipe_size); !data.empty();) {
      const auto message = data.subspan(1, std::min(std::to_integer<std::size_t>(data[0]), data.size() - 1));
      if (whole.add(message)) sender.add(message, std::nullopt);
      data = data.subspan(1 + message.size());
    }
    if (whole.report().packets == 0) return;
    const bitflect::bandwidth_profile sent = sender.report({whole.report()}).profile;
    require(sent.rows[0].bits == 8 * sent.bytes, "the members add up to the packets");
    require_printable(sent.text());
  });
}

bytes swarm_recipe() {
  bytes recipe(recipe_size);
  for (std::uint8_t tick = 0; tick < 3; ++tick) {
    bytes message;
    const drone only{{0.6F, 0, tick == 1 ? -0.8F : 0.8F, 0}, 1.1F * static_cast<float>(tick)};
    require(static_cast<bool>(bitflect::encode(swarm{tick, {{7, only}}}, message)), "a world is encoded");
    recipe.push_back(static_cast<std::byte>(message.size()));
    recipe.insert(recipe.end(), message.begin(), message.end());
  }
  return recipe;
}

}  // namespace

std::vector<subject> subjects() {
  std::vector<bytes> recipes;
  std::vector<bytes> messages{bytes_of("\xef\xbb\xbf[-0, 1e300, 18446744073709551616, \"\\ud83d\\ude00\", null]\r\n")};
  for (std::size_t i = 0; i < schemas().size(); ++i) {
    // Zeros of the right length are a good packet of most.
    for (bytes zeros(1); zeros.size() < 80; zeros.emplace_back()) {
      datum value;
      if (decode_packet(*schemas()[i], zeros, value)) continue;
      messages.push_back(bytes_of(to_json_line(value)));
      break;
    }
    for (const std::size_t size : {4U, 16U, 32U})
      recipes.emplace_back(recipe_size + size)[0] = static_cast<std::byte>(i);
  }
  std::ostringstream file;
  bitflect::recorder<std::vector<std::optional<std::uint8_t>>> recording(file);
  for (const std::string_view packet : {"\x01\x01\x07", "\x09", "\x02\x01\x03\x01\x04"})
    recording.add(bytes_of(packet));
  std::ostringstream timed;
  bitflect::replay_writer<std::vector<std::optional<std::uint8_t>>> replay(timed);
  require(replay.write({7}, {}) && replay.write_delta({7}, {7, 9}, {}), "a replay is written");
  return {{check_schema, recipes},
          {check_hex,
           {bytes_of("{0x7, 0xAb}\r\n0a-0B:\\x0c 123\n4"), {std::byte{0xfe}, std::byte{0xff}, {}, std::byte{' '}}}},
          {check_dump,
           {bytes_of("00000000: 6162 00ff  ab..\n*\n00000008: 20                \n"),
            bytes_of("00000000: 01020304 3132  ....12\n"),
            bytes_of("00000000  00 01 02 03 04 05 06 07  61 62  |........ab|\n0000000a\n"),
            bytes_of("0000000 61 62  >ab<\n*\n0000010\n"), bytes_of("IP\n\t0x0000:  4500 00\n1 packet captured\n")}},
          {check_json, messages},
          {check_recording, {bytes_of(file.str()), bytes_of(file.str() + "\x09" + file.str()), bytes_of(timed.str())}},
          {check_replay, {bytes_of(file.str()), bytes_of(timed.str())}},
          {check_delta, {journal_recipe()}},
          {check_world, {swarm_recipe()}}};
}

}  // namespace fuzz
