// Replication with many clients, beside a hand-written server. It prints the tables of docs/performance.md.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

#include "by_hand.hpp"
#include "measure.hpp"
#include "with_bitflect.hpp"

namespace bench {
namespace {

using plain_server = with_bitflect<plain_kind>;

void print_scenes() {
  std::puts("| Scene | Server | A tick, µs | Against by hand | A read, µs | Bytes a packet | kB a sender |");
  std::puts("|---|---|--:|--:|--:|--:|--:|");
  for (const scene& setup : {arena, royale, mmo, rest}) {
    const auto model = train<plain_kind>(setup);
    const figures hand = measure<by_hand::replicator>(setup, {});
    const auto print = [&](const char* first, const char* name, const figures& row) {
      std::printf("| %s | %s | %.0f | %.2fx | %.1f | %.0f | %.0f |\n", first, name, row.tick, row.tick / hand.tick,
                  row.read, row.bytes, row.sender_kb);
    };
    print(setup.name, "By hand", hand);
    print("", "`update` and `visible`", measure<plain_server>(setup, {}, model));
    print("", "The same, untrained", measure<plain_server>(setup, {}, bitflect::model<level>()));
    print("", "The same, `reliable`", measure<plain_server>(setup, {.lost_percent = 0}, model, bitflect::reliable));
    print("", "`push` and an interest", measure<with_bitflect<plain_kind, false>>(setup, {}, model));
  }
}

template <class Kind>
double time_of_change(const scene& setup, const conditions& link = {}) {
  return measure<with_bitflect<Kind>>(setup, link, train<Kind>(setup)).tick_for_each_change;
}

/// The scene of a join has one client who sees everything, and ends before that client has it all.
void print_variations() {
  std::puts("| Variation | Arena | MMO |\n|---|--:|--:|");
  const double plain[] = {time_of_change<plain_kind>(arena), time_of_change<plain_kind>(mmo)};
  std::printf("| None, in ns for each entity that is sent | %.0f | %.0f |\n", 1000 * plain[0], 1000 * plain[1]);
  const auto print = [&](const char* name, double in_arena, double in_mmo) {
    std::printf("| %s | %.1fx | %.1fx |\n", name, in_arena / plain[0], in_mmo / plain[1]);
  };
  print("A string in each entity", time_of_change<string_kind>(arena), time_of_change<string_kind>(mmo));
  print("A list in each entity", time_of_change<list_kind>(arena), time_of_change<list_kind>(mmo));
  print("An owner-only member", time_of_change<owner_kind>(arena), time_of_change<owner_kind>(mmo));
  print("String keys", time_of_change<string_key_kind>(arena), time_of_change<string_key_kind>(mmo));

  const conditions full{.packet_bytes = 1200, .has_room = false};
  print("Packets of 1,200 bytes that are always full", time_of_change<plain_kind>({"", 64, 1000, 750, 1, 0, 120}, full),
        time_of_change<plain_kind>({"", 250, 20000, 8000, 20, 2, 50}, full));
  const conditions join{.warm_ticks = 1, .ticks = 150, .packet_bytes = 1200, .has_room = false};
  const auto model = train<plain_kind>(arena);
  print("A join of 20,000 entities",
        measure<plain_server>({"", 64, 20000, 0, 1, 0, 1000}, join, model).tick_for_each_change,
        measure<plain_server>({"", 1, 20000, 0, 1, 0, 1000}, join, model).tick_for_each_change);
}

void print_threads() {
  const auto model = train<plain_kind>(mmo);
  const double one = measure<plain_server>(mmo, {}, model).tick;
  const double two = measure<plain_server>(mmo, {.has_two_threads = true}, model).tick;
  std::printf("In the MMO, a tick on two threads is %.2f times as fast as on one.\n", one / two);
}

}  // namespace
}  // namespace bench

/// The arguments name the parts to run: scenes, variations and threads. With none, all run.
int main(int argc, char** argv) try {
  const std::vector<std::string_view> names(argv + 1, argv + argc);
  const auto run = [&](std::string_view name, void (*print)()) {
    if (!names.empty() && std::ranges::count(names, name) == 0) return;
    print();
    std::puts("");
    std::fflush(stdout);
  };
  run("scenes", bench::print_scenes);
  run("variations", bench::print_variations);
  run("threads", bench::print_threads);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
