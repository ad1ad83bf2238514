// Time and heap memory for each entity, in messages of 1,000 and of 100,000 entities.
#include <stdexcept>
#include <string>
#include <vector>

#include "codecs/library.hpp"
#include "harness/heap.hpp"
#include "harness/report.hpp"
#include "workloads/annotations.hpp"
#include "workloads/dice.hpp"

namespace bench {
namespace {

constexpr group growth{5, "growth", "Growth, for each entity"};
constexpr std::size_t few = 1'000;
constexpr std::size_t many = 100'000;

struct world {
  std::vector<effect> entities;
  bool operator==(const world&) const = default;
};

/// The same entities at either size, so that a branch predictor cannot learn the smaller messages.
corpus<world> worlds_of(std::size_t entities) {
  corpus<world> made{.messages = std::vector<world>(many / entities), .items = entities};
  dice roll;
  for (world& message : made.messages)
    for (std::size_t i = 0; i < entities; ++i) message.entities.push_back(roll.message<effect>());
  return made;
}

std::string heap_line(std::size_t entities) {
  const corpus<world> set = worlds_of(entities);
  std::vector<std::byte> buffer(entities * sizeof(effect));
  input bytes;
  world got;
  const auto decode = [&] {
    if (!library<>::decode(bytes, got)) throw std::runtime_error("a world did not survive the round trip");
  };
  const heap_use encoding = heap_use_of([&] { bytes = library<>::encode(set.messages[0], buffer); });
  const heap_use fresh = heap_use_of(decode);
  const heap_use warm = heap_use_of(decode);
  return "| " + std::to_string(entities) + " | " +
         fixed(static_cast<double>(fresh.bytes) / static_cast<double>(entities), 1) + " | " +
         std::to_string(encoding.allocations) + " | " + std::to_string(warm.allocations) + " |\n";
}

std::string heap_table() {
  return "| Entities | Heap bytes for each, decoding into a new object | Allocations, encoding into a span | "
         "Allocations, decoding into a warm object |\n|--:|--:|--:|--:|\n" +
         heap_line(few) + heap_line(many);
}

const registration rows([] {
  const char* row = "100,000 entities";
  add<library<>>(growth, row, ours, lazy_corpus<world>([] { return worlds_of(many); }));
  add<library<>>(growth, row, "itself at 1,000", lazy_corpus<world>([] { return worlds_of(few); }), 1 / 1.5);
  appendices().push_back({growth, heap_table});
});

}  // namespace
}  // namespace bench
