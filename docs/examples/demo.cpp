// Reads and rewrites action requests from Unity's own code, then sends an effect context between two object maps.
#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fstream>
#include <initializer_list>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <bitflect/inspect.hpp>
#include <bitflect/unity.hpp>

#include "action_request.hpp"
#include "effect_context.hpp"
#include "hex.hpp"

namespace {

using bitflect::flag_index;
using bitflect::native;
using bitflect::unity::ngo;
using nlohmann::json;
using byte_string = std::vector<std::byte>;

void require(bool holds, const std::string& complaint) {
  if (!holds) throw std::runtime_error(complaint);
}

void require(const bitflect::result& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error().message());
}

// The file of samples

struct Sample {
  std::string name;
  ActionRequest written;  // What Unity's writer was given.
  ActionRequest read;     // What Unity's reader made of the bytes.
  byte_string bytes;
};

std::uint32_t parse_hex(const std::string& digits) {
  require(!digits.empty() && digits.find_first_not_of("0123456789abcdefx") == std::string::npos,
          '"' + digits + "\" is not hexadecimal");
  return static_cast<std::uint32_t>(std::stoul(digits, nullptr, 16));
}

float parse_float(const json& bits) { return std::bit_cast<float>(parse_hex(bits.get<std::string>())); }

Vec3 parse_vector(const json& axes) {
  return {parse_float(axes.at(0)), parse_float(axes.at(1)), parse_float(axes.at(2))};
}

ActionRequest parse_request(const json& value) {
  ActionRequest request;
  request.action_id = value.at("ActionID").get<std::int32_t>();
  request.position = parse_vector(value.at("Position"));
  request.direction = parse_vector(value.at("Direction"));
  if (const json& ids = value.at("TargetIds"); !ids.is_null()) {
    auto& targets = request.target_ids.emplace();
    for (const json& id : ids) targets.push_back(std::stoull(id.get<std::string>()));
  }
  request.amount = parse_float(value.at("Amount"));
  request.should_queue = value.at("ShouldQueue").get<bool>();
  request.should_close = value.at("ShouldClose").get<bool>();
  request.cancel_movement = value.at("CancelMovement").get<bool>();
  return request;
}

byte_string parse_bytes(const std::string& digits) {
  require(digits.size() % 2 == 0, "a hex string has an odd length");
  byte_string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2)
    bytes.push_back(static_cast<std::byte>(parse_hex(digits.substr(at, 2))));
  return bytes;
}

std::vector<Sample> load_samples(const std::string& path) {
  std::ifstream file(path);
  require(file.is_open(), "cannot open " + path);
  try {
    const json document = json::parse(file);
    std::vector<Sample> samples;
    for (const json& entry : document.at("vectors"))
      samples.push_back({entry.at("name").get<std::string>(), parse_request(entry.at("value")),
                         parse_request(entry.at(entry.contains("decoded") ? "decoded" : "value")),
                         parse_bytes(entry.at("hex").get<std::string>())});
    require(!samples.empty(), "it has no vectors");
    return samples;
  } catch (const std::exception& failure) {
    throw std::runtime_error(path + " is not a file of action requests: " + failure.what());
  }
}

// Output

void print_flags(std::initializer_list<std::pair<std::size_t, const char*>> members, const auto& word) {
  std::printf("  flag  member              in the message below\n");
  for (const auto& [flag, name] : members) std::printf("  %4zu  %-18s  %s\n", flag, name, word[flag] ? "set" : "-");
  std::printf("\n");
}

void print_bytes(const char* label, std::span<const std::byte> bytes) {
  constexpr std::size_t row = 20;
  std::printf("  %-10s %3zu bytes  ", label, bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += row)
    std::printf("%*s%s\n", at == 0 ? 0 : 24, "", hex(bytes.subspan(at, std::min(row, bytes.size() - at))).c_str());
  std::printf("\n");
}

void print_explanation(const bitflect::explanation& parts) {
  require(static_cast<bool>(parts), parts.message);
  std::istringstream lines(parts.text());
  for (std::string line; std::getline(lines, line);) std::printf("%s%s\n", line.empty() ? "" : "  ", line.c_str());
  std::printf("\n");
}

/// The best of several batches, which is the one that the rest of the machine disturbed least.
double nanoseconds_each(std::size_t messages, const auto& process) {
  constexpr std::size_t batches = 7;
  const std::size_t rounds = 4096 / messages + 1;
  auto best = std::chrono::steady_clock::duration::max();
  for (std::size_t batch = 0; batch < batches; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t round = 0; round < rounds; ++round)
      for (std::size_t i = 0; i < messages; ++i) require(process(i));
    best = std::min(best, std::chrono::steady_clock::now() - start);
  }
  return std::chrono::duration<double, std::nano>(best).count() / static_cast<double>(rounds * messages);
}

void print_cost_heading() { std::printf("  %-12s %8s %11s %11s\n", "a message", "bytes", "encode", "decode"); }

template <class Dialect, class T, class Options = bitflect::limits>
void print_cost(const char* label, const std::vector<T>& values, const Options& options = {}) {
  std::vector<byte_string> messages(values.size());
  std::size_t total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    require(bitflect::encode<Dialect>(values[i], messages[i], options));
    total += messages[i].size();
  }
  byte_string packet(total + 1024);
  T received;
  const double encoding = nanoseconds_each(
      values.size(), [&](std::size_t i) { return bitflect::encode<Dialect>(values[i], std::span(packet), options); });
  const double decoding = nanoseconds_each(
      values.size(), [&](std::size_t i) { return bitflect::decode<Dialect>(messages[i], received, options); });
  std::printf("  %-12s %8.1f %8.1f ns %8.1f ns\n", label,
              static_cast<double>(total) / static_cast<double>(values.size()), encoding, decoding);
}

// The action request

/// Floats are compared by their bits, as the samples hold NaN and -0.0.
bool identical(const ActionRequest& a, const ActionRequest& b) {
  const auto floats = [](const ActionRequest& r) {
    return std::bit_cast<std::array<std::uint32_t, 7>>(
        std::array{r.position.x, r.position.y, r.position.z, r.direction.x, r.direction.y, r.direction.z, r.amount});
  };
  return a.action_id == b.action_id && floats(a) == floats(b) && a.target_ids == b.target_ids &&
         a.should_queue == b.should_queue && a.should_close == b.should_close && a.cancel_movement == b.cancel_movement;
}

void check_sample(const Sample& sample) try {
  ActionRequest request;
  byte_string bytes;
  require(bitflect::decode<ngo>(sample.bytes, request));
  require(identical(request, sample.read), "it decodes to another value than in Unity");
  for (const ActionRequest& value : {request, sample.written}) {
    require(bitflect::encode<ngo>(value, bytes));
    require(bytes == sample.bytes, "Unity wrote " + hex(sample.bytes) + ", but bitflect wrote " + hex(bytes));
  }

  ActionRequest again;
  require(bitflect::encode(request, bytes));
  require(bitflect::decode(bytes, again));
  require(identical(again, request), "the native round trip changes it");
} catch (const std::runtime_error& failure) {
  throw std::runtime_error("sample " + sample.name + ": " + failure.what());
}

void show_action_requests(const std::vector<Sample>& samples) {
  std::vector<ActionRequest> requests;
  for (const Sample& sample : samples) {
    check_sample(sample);
    requests.push_back(sample.read);
  }
  std::printf("ActionRequest, from Unity's Boss Room sample\n\n");
  std::printf("  %zu messages written by Unity's code: each decodes to Unity's value, encodes back\n", samples.size());
  std::printf("  to the same bytes, and survives a native round trip.\n\n");

  using T = ActionRequest;
  print_flags({{flag_index<T, "position">, "position"},
               {flag_index<T, "direction">, "direction"},
               {flag_index<T, "target_ids">, "target_ids"},
               {flag_index<T, "amount">, "amount"},
               {flag_index<T, "should_queue">, "should_queue"},
               {flag_index<T, "should_close">, "should_close"},
               {flag_index<T, "cancel_movement">, "cancel_movement"}},
              bitflect::flag_word(requests.front()));

  byte_string bytes;
  require(bitflect::encode(requests.front(), bytes));
  print_bytes("unity::ngo", samples.front().bytes);
  print_bytes("native", bytes);
  print_explanation(bitflect::explain<T, ngo>(samples.front().bytes));

  print_cost_heading();
  print_cost<ngo>("unity::ngo", requests);
  print_cost<native>("native", requests);

  const auto refused = bitflect::decode<ngo>(parse_bytes("070000000400000000000020"), requests.front());
  require(!refused, "a count of 2^29 was accepted");
  std::printf("\n  12 bytes that make Unity's reader allocate 4 GiB:\n  %s\n\n", refused.error().message().c_str());
}

// The effect context

enum Id : std::uint8_t { mage = 1, staff, fireball, scroll, goblin, troll };

engine::ObjectMap make_world() {
  engine::ObjectMap world;
  for (const char* name : {"mage", "staff", "fireball", "scroll", "goblin", "troll"}) world.spawn(name);
  return world;
}

void show_effect_context() {
  const engine::ObjectMap server = make_world();
  const engine::ObjectMap client = make_world();
  const engine::HitResult hit{.blocking = true, .impact_point = {4, 0, 2}, .normal = {}};
  const Vec3 origin{1, 2, 3};

  GameEffectContext sent;
  sent.set_instigator(server.find(mage), server.find(staff));
  sent.set_ability(server.find(fireball));
  sent.set_source_object(server.find(scroll), /*replicate=*/false);
  sent.add_actor(server.find(goblin));
  sent.add_actor(server.find(troll));
  sent.set_hit_result(hit);
  sent.set_origin(origin);
  sent.is_critical_hit = true;

  byte_string bytes;
  GameEffectContext got;
  got.is_blocked_hit = true;  // Left from an earlier message; decoding must clear it.
  require(bitflect::encode(sent, bytes, bitflect::with_context(server)));
  require(bitflect::decode(bytes, got, bitflect::with_context(client)));

  require(client.id_of(got.instigator()) == mage && client.id_of(got.effect_causer()) == staff &&
              client.id_of(got.ability()) == fireball && got.source_object().expired() && got.actors().size() == 2 &&
              client.id_of(got.actors()[0]) == goblin && client.id_of(got.actors()[1]) == troll,
          "the effect context's references changed on the way");
  require(got.hit_result() != nullptr && *got.hit_result() == hit && got.origin() != nullptr &&
              *got.origin() == origin && !got.is_blocked_hit && got.is_critical_hit,
          "the effect context's values changed on the way");
  require(got.credit() == sent.credit(), "the effect context's hook did not run");

  std::printf("GameEffectContext, derived from an engine class with protected members and bit-fields\n\n");
  std::printf("  Sent from a server to a client: references became ids, then the client's own objects.\n");
  std::printf("  The hook rebuilt the cached credit, \"%s\".\n\n", got.credit().c_str());

  using T = GameEffectContext;
  print_flags({{flag_index<T, "instigator_">, "instigator_"},
               {flag_index<T, "effect_causer_">, "effect_causer_"},
               {flag_index<T, "ability_">, "ability_"},
               {flag_index<T, "source_object_">, "source_object_"},
               {flag_index<T, "actors_">, "actors_"},
               {flag_index<T, "hit_result_">, "hit_result_"},
               {flag_index<T, "world_origin_">, "world_origin_"},
               {flag_index<T, "is_blocked_hit">, "is_blocked_hit"},
               {flag_index<T, "is_critical_hit">, "is_critical_hit"}},
              bitflect::flag_word(sent, bitflect::with_context(server)));
  print_bytes("native", bytes);

  print_cost_heading();
  print_cost<native>("native", std::vector{sent}, bitflect::with_context(server));

  const engine::ObjectMap empty_world;
  const auto refused = bitflect::decode(bytes, got, bitflect::with_context(empty_world));
  require(!refused, "an unknown object was accepted");
  std::printf("\n  The same bytes at a client that lacks the objects:\n  %s\n", refused.error().message().c_str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: demo FILE, where FILE is like test/data/unity/action_request.json\n");
    return 2;
  }
  try {
    show_action_requests(load_samples(argv[1]));
    show_effect_context();
    std::printf("\nAll checks passed. Sizes and times are means over the messages, with warm caches.\n");
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "demo: %s\n", failure.what());
    return 1;
  }
}
