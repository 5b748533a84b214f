#include <algorithm>
#include <array>
#include <cstdio>

#include "bench/report/report.h"

namespace bench {
namespace {

void print_summary_line(const Results& results, const Row& row, const Result& hand, const auto& columns) {
  std::printf("%-11s %-8s %9s %9.3f", row.workload.c_str(), row.mode.c_str(),
              count_text(row.iterations).c_str(), hand.mean);
  for (const char* name : columns) {
    const Result* result = find(results, row, name);
    std::array<char, 32> ratio{"-"};
    if (result != nullptr)
      std::snprintf(ratio.data(), ratio.size(), "%s%.3g", result->estimated ? "~" : "",
                    hand.mean / result->mean);
    std::printf(" %*s", std::max(7, static_cast<int>(std::string(name).size())), ratio.data());
  }
  std::printf("\n");
}

}  // namespace

std::string devices_of(const Results& results) {
  std::string text;
  for (const Result& result : results)
    if (text.find(result.device) == std::string::npos && result.column != column::split)
      text += (text.empty() ? "" : " and ") + result.device;
  return text;
}

void print_row(const Results& results) {
  const Row& row = results.front().row;
  const Result* hand = find(results, row, column::hand);
  const Result& base = hand != nullptr ? *hand : results.front();
  std::printf("\n%s, %s, %s iterations, on %s\n", row.workload.c_str(), row.mode.c_str(),
              count_text(row.iterations).c_str(), devices_of(results).c_str());
  std::printf("  %-14s %9s %9s %7s %5s  %s\n", "", "mean ms", "median", "speed", "calls", "first calls, ms");
  for (const Result& result : results) {
    if (!result.fault.empty()) {
      std::printf("  %-14s FAILED: %s\n", result.column.c_str(), result.fault.c_str());
      continue;
    }
    std::printf("  %-14s %9.3f %9.3f %7.3g %5d ", result.column.c_str(), result.mean, result.median,
                base.mean / result.mean, result.calls);
    for (const double time : result.first_calls) std::printf(time < 100 ? " %.3g" : " %.0f", time);
    if (!result.note.empty()) std::printf(" (%s)", result.note.c_str());
    std::printf("\n");
  }
  std::fflush(stdout);
}

void print_summary(const Results& results) {
  const std::array columns = {column::gpupp,   column::unbalanced, column::pinned, column::sorted,
                              column::perfect, column::boost,      column::openmp};
  std::printf("\nSpeed over hand-written OpenCL (means; ~ is scaled from a part), on %s\n",
              devices_of(results).c_str());
  std::printf("%-11s %-8s %9s %9s", "workload", "mode", "size", "hand, ms");
  for (const char* name : columns) std::printf(" %7s", name);
  std::printf("\n");
  for (const Row& row : rows_of(results))
    if (const Result* hand = find(results, row, column::hand); hand != nullptr && row.mode != "chunk")
      print_summary_line(results, row, *hand, columns);
  for (const Result& result : results)
    if (!result.fault.empty())
      std::printf("FAILED %s, %s, %s, %s: %s\n", result.row.workload.c_str(), result.row.mode.c_str(),
                  count_text(result.row.iterations).c_str(), result.column.c_str(), result.fault.c_str());
}

}  // namespace bench
