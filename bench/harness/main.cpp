// Runs the registered trials under Google Benchmark, then prints the report and saves it.
#include <exception>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "harness/report.hpp"

namespace {

std::string name_of(const bench::entry& entry) { return entry.table.name + ("/" + entry.row + "/" + entry.codec); }

void run(benchmark::State& state, bench::entry* entry) {
  try {
    if (!entry->started) entry->started = entry->start();
  } catch (const std::exception& error) {
    throw std::runtime_error(name_of(*entry) + ": " + error.what());
  }
  while (state.KeepRunning()) entry->started->run_round();
  const bench::figures best = entry->started->best();
  state.counters["bytes"] = best.bytes;
  state.counters["best_encode_ns"] = best.encode_ns;
  state.counters["best_decode_ns"] = best.decode_ns;
}

/// The tables take the place of a line for each repetition. --benchmark_out still gets those.
struct silent_reporter : benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override {}
};

void save(const std::string& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush)) throw std::runtime_error("cannot write " + path);
  std::cerr << "wrote " << path << '\n';
}

void report() {
  const auto results = bench::comparisons();
  std::string text = "## " BENCH_COMPILER "\n\nOn " BENCH_MACHINE ".\n";
  if (const std::string skipped = BENCH_SKIPPED; !skipped.empty())
    text += "\nSkipped, as not installed: " + skipped + ".\n";
  text += bench::tables(results);
  std::cout << text << std::endl;
  save(BENCH_OUTPUT ".md", text);
  save(BENCH_OUTPUT ".svg", bench::chart(results, BENCH_COMPILER "."));
}

}  // namespace

int main(int argc, char** argv) try {
  // The user's options come later, so they win.
  std::string repetitions = "--benchmark_repetitions=20";
  std::string interleaving = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments{argv[0], repetitions.data(), interleaving.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 1;

  for (bench::entry& entry : bench::entries())
    benchmark::RegisterBenchmark(name_of(entry).c_str(), run, &entry)->Iterations(1);
  silent_reporter reporter;
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) return 1;
  if (!bench::comparisons().empty()) report();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "bench: " << error.what() << '\n';
  return 1;
}
