// A target is a most that a column may take, worked out from the other columns of its row. It is met only if
// it holds for the means and for the medians, so that neither a rare stall nor a rare probe decides it.
#include <algorithm>
#include <cstdio>
#include <functional>

#include "bench/harness/options.h"
#include "bench/report/report.h"

namespace bench {
namespace {

struct MissingColumn {};

/// The means or the medians of one row.
class Figures {
 public:
  Figures(const Results& results, const Row& row, double Result::*figure)
      : results_(results), row_(row), figure_(figure) {}

  double operator[](const char* column) const { return result(column).*figure_; }

  [[nodiscard]] const Result& result(const char* column) const {
    const Result* found = find(results_, row_, column);
    if (found == nullptr) throw MissingColumn{};
    return *found;
  }

  /// Source order, moving its data in the same way as the columns that reorder.
  [[nodiscard]] double source_order() const {
    return (*this)[row_.mode == "copies" ? column::pinned : column::hand];
  }

 private:
  const Results& results_;
  const Row& row_;
  double Result::*figure_;
};

using Formula = std::function<double(const Figures&)>;

struct Target {
  const char* text;
  Choice workloads;
  Choice modes;
  Formula taken;
  Formula allowed;
};

Formula time_of(const char* column, double factor = 1) {
  return [=](const Figures& row) { return factor * row[column]; };
}

double slowest_chunk(const Figures& row) {
  return std::max({row["chunk-1"], row["chunk-1024"], row["chunk-1000000"]});
}

double most_of_the_saving(const Figures& row) {
  return row.source_order() - 0.8 * (row.source_order() - row[column::perfect]);
}

double nearly_hand_written(const Figures& row) {
  return std::max(1.05 * row[column::hand], row[column::hand] + 0.005);
}

double better_side(const Figures& row) { return std::min(row[column::gpupp], row[column::host]); }

double better_openmp(const Figures& row) { return std::min(row[column::openmp], row[column::openmp_static]); }

double first_call(const Figures& row) { return row.result(column::gpupp).first_calls.at(0); }

double fifth_call(const Figures& row) { return row.result(column::gpupp).first_calls.at(4); }

std::vector<Target> all_targets() {
  using namespace column;
  const Choice any;
  const Choice both{{"copies", "resident"}};
  const Choice cells{{"cells", "cells-pivot"}};
  const Choice changing{{"drift", "periodic"}};
  const Choice resident{{"resident"}};
  const Choice program{{"program"}};
  return {
      {"5 times as fast as hand-written", cells, {{"copies"}}, time_of(gpupp), time_of(hand, 1.0 / 5)},
      {"8 times as fast as hand-written", cells, {{"resident"}}, time_of(gpupp), time_of(hand, 1.0 / 8)},
      {"4 times as fast as hand-written",
       {{"branches"}},
       {{"resident"}},
       time_of(gpupp),
       time_of(hand, 0.25)},
      {"80% of the time that perfect order saves", changing, both, time_of(gpupp), most_of_the_saving},
      {"ahead of sorting by last cost", changing, both, time_of(gpupp), time_of(sorted)},
      {"at most 5% or 0.005 ms behind hand-written",
       {{"uniform", "mandelbrot", "random", "gather", "level"}},
       both,
       time_of(gpupp),
       nearly_hand_written},
      {"half the hand-written time, whatever CHUNK is", any, {{"chunk"}}, slowest_chunk, time_of(hand, 0.5)},
      {"optimized(auto) at most 5% behind the better side",
       any,
       {{"split"}},
       time_of(column::split),
       [](const Figures& row) { return 1.05 * better_side(row); }},
      {"optimized(auto) ahead of both sides", {{"table"}}, {{"split"}}, time_of(column::split), better_side},
      {"host threads within 10% of OpenMP",
       any,
       {{"host"}},
       time_of(host),
       [](const Figures& row) { return 1.1 * better_openmp(row); }},
      {"fifth call within 10% of the steady state",
       {{"cells", "cells-pivot", "branches", "drift", "periodic"}},
       {{"resident"}},
       fifth_call,
       time_of(gpupp, 1.1)},
      {"5 times as fast as hand-written, on fresh costs",
       {{"random"}},
       resident,
       time_of(gpupp),
       time_of(hand, 1.0 / 5)},
      {"3.2 times as fast as hand-written",
       {{"photon", "oscillator"}},
       resident,
       time_of(gpupp),
       time_of(hand, 1 / 3.2)},
      {"1.7 times as fast as hand-written", {{"tracer"}}, resident, time_of(gpupp), time_of(hand, 1 / 1.7)},
      {"1.5 times as fast as hand-written",
       {{"lognormal"}},
       resident,
       time_of(gpupp),
       time_of(hand, 1 / 1.5)},
      {"first call at most 10% behind hand-written",
       {{"uniform", "mandelbrot", "gather", "level"}},
       resident,
       first_call,
       time_of(hand, 1.1)},
      {"first call within 10% of the steady state",
       {{"random", "lognormal", "photon", "oscillator", "tracer"}},
       resident,
       first_call,
       time_of(gpupp, 1.1)},
      {"25 times as fast as global atomics", {{"tally"}}, program, time_of(gpupp), time_of(hand, 1.0 / 25)},
      {"host threads within 10% of OpenMP's array reduction",
       {{"tally"}},
       program,
       time_of(host),
       time_of(openmp, 1.1)},
      {"a check at most doubles the time", {{"scatter"}}, program, time_of(gpupp), time_of(independent, 2)},
      {"80% of the hand-written speed", {{"pca"}}, program, time_of(gpupp), time_of(hand, 1 / 0.8)},
      {"twice as fast as hand-written", {{"chemistry"}}, program, time_of(gpupp), time_of(hand, 0.5)},
      {"within 5% of hand-written", {{"wave"}}, program, time_of(gpupp), time_of(hand, 1.05)},
      {"ahead of OpenMP", {{"odeint"}}, program, time_of(gpupp), time_of(openmp)},
      {"a second start builds no kernel", any, {{"facts"}}, time_of("rebuilt"), [](auto&) { return 0; }},
      {"balancing keeps at most 64 bytes an iteration",
       any,
       {{"facts"}},
       time_of("bytes"),
       [](auto&) { return 64; }},
  };
}

bool applies(const Target& target, const Row& row) {
  const bool any_size = row.mode == "host" || row.mode == "program";
  return target.workloads.has(row.workload) && target.modes.has(row.mode) &&
         (any_size || row.iterations == 1 << 20 || row.iterations == 1 << 22);
}

}  // namespace

void print_targets(const Results& results) {
  std::printf("\nTargets on %s: taken / allowed, by means and by medians (times in ms)\n",
              devices_of(results).c_str());
  int judged = 0;
  int met = 0;
  for (const Target& target : all_targets()) {
    const int judged_before = judged;
    for (const Row& row : rows_of(results)) {
      if (!applies(target, row)) continue;
      try {
        const Figures means(results, row, &Result::mean);
        const Figures medians(results, row, &Result::median);
        const bool mean_holds = target.taken(means) <= target.allowed(means);
        const bool holds = mean_holds && target.taken(medians) <= target.allowed(medians);
        if (judged++ == judged_before) std::printf("%s\n", target.text);
        met += holds ? 1 : 0;
        std::printf("  %-6s %-11s %-8s %-8s %.4g / %.4g, %.4g / %.4g\n", holds ? "met" : "MISSED",
                    row.workload.c_str(), row.mode.c_str(), count_text(row.iterations).c_str(),
                    target.taken(means), target.allowed(means), target.taken(medians),
                    target.allowed(medians));
      } catch (const MissingColumn&) {
        continue;  // The user left the column out, or the summary has reported its fault.
      }
    }
  }
  std::printf("%d of %d met\n", met, judged);
}

}  // namespace bench
