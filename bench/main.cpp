// gpupp beside what a programmer would write instead. docs/benchmarks.md has the method.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "bench/harness/options.h"
#include "bench/harness/process.h"
#include "bench/programs/programs.h"
#include "bench/report/report.h"
#include "bench/workloads/facts.h"
#include "bench/workloads/rows.h"
#include "bench/workloads/workload.h"

namespace bench {
namespace {

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  for (const Workload& workload : all_workloads()) names.push_back(workload.name);
  for (const ExampleProgram& program : all_programs) names.emplace_back(program.name);
  return names;
}

/// Each size has a process to itself, so that gpupp starts without history, as in a user's program.
bool measure_all(const Options& options) {
#ifndef __OPTIMIZE__
  std::puts("This build is not optimised, so its figures mean nothing. Use bench/run.sh.");
#endif
  std::printf("Hand-written kernels are built with the options \"%s\".\n", options.hand_options.c_str());
  if (options.busy_cores > 0) std::printf("Other processes keep %d cores busy.\n", options.busy_cores);
  const BusyCores busy(options.busy_cores);
  start_csv(options.output + ".csv");
  const auto start = std::chrono::steady_clock::now();
  bool succeeded = true;
  for (const int size : options.sizes)
    succeeded &= run_in_fresh_process([&] { measure_workloads(size, options); });
  if (options.modes.has("program")) succeeded &= run_in_fresh_process([&] { measure_programs(options); });
  if (options.modes.has("facts")) succeeded &= measure_facts(options);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("\nThe run took %.0f s.\n", taken.count());
  return succeeded;
}

bool run(const Options& options) {
  const bool is_fresh = options.saved_csv.empty();
  const bool finished = !is_fresh || measure_all(options);
  const Results results = read_csv(is_fresh ? options.output + ".csv" : options.saved_csv);
  if (results.empty()) throw std::runtime_error("there are no results");
  print_summary(results);
  print_targets(results);
  draw_headline(results, options.output + ".svg");
  draw_sizes(results, options.output + "-sizes.svg");
  if (!finished) std::puts("FAILED: a part of the run ended early; its message is above.");
  return finished && std::ranges::all_of(results, [](const Result& result) { return result.fault.empty(); });
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    const bench::Options options = bench::parse_options({argv + 1, argv + argc}, bench::workload_names());
    if (!options.help) return bench::run(options) ? 0 : 1;
    std::fputs(bench::usage, stdout);
    return 0;
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "gpupp-bench: %s\n%s", error.what(), bench::usage);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpupp-bench: %s\n", error.what());
    return 1;
  }
}
