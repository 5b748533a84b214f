// The columns take turns in several rounds, each starting with another column, so that a machine that warms
// up or slows down favours none. Within a turn the calls are back to back: work that a call leaves running
// is paid for by the next.
#include "bench/harness/measure.h"

#include <CL/cl.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <numeric>

#include "bench/report/report.h"

namespace {

using Clock = std::chrono::steady_clock;
Clock::time_point last_build;

}  // namespace

// The linker sends this call here (--wrap). It is the last step of a build.
extern "C" {
decltype(clCreateKernel) __real_clCreateKernel;

cl_kernel __wrap_clCreateKernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = __real_clCreateKernel(program, name, status);
  last_build = Clock::now();
  return kernel;
}
}

namespace bench {
namespace {

constexpr int rounds = 3;

/// A turn of calls shorter than this starts with one that is not counted.
constexpr double short_milliseconds = 50;

/// The last check of every column uses this step, so that one reference answer serves all.
constexpr int closing_step = 1001;

class Timing {
 public:
  Timing(const Row& row, Column column) : column_(std::move(column)) {
    result_.row = row;
    result_.column = column_.name;
    result_.device = column_.device;
    result_.estimated = column_.scale != 1;
    result_.note = column_.note;
  }

  void start() {
    unless_failed([&] {
      while (step_ < column_.effort.first_calls) result_.first_calls.push_back(next_call());
    });
  }

  /// Goes on until `part` of the column's effort is spent.
  void take_turn(double part, double patience) {
    const Effort& effort = column_.effort;
    const auto wants_more = [&] {
      const auto calls = static_cast<double>(times_.size());
      const double spent = total() / column_.scale / (1000 * part * effort.seconds);
      if (calls < part * std::min(effort.least_calls, rounds)) return true;
      if (calls < part * effort.least_calls && spent < 4) return true;
      return calls < part * patience * effort.most_calls && spent < patience;
    };
    unless_failed([&] {
      // The column before leaves caches, clocks and OpenMP's threads in its own state.
      const bool is_short = !result_.first_calls.empty() && result_.first_calls.back() < short_milliseconds;
      if (is_short) next_call();
      while (wants_more()) times_.push_back(next_call());
    });
  }

  Result finish() {
    unless_failed([&] {
      if (step_ > 1) checked_call(closing_step);
      result_.calls = static_cast<int>(times_.size());
      result_.mean = total() / result_.calls;
      std::ranges::sort(times_);
      result_.median = (times_[times_.size() / 2] + times_[(times_.size() - 1) / 2]) / 2;
    });
    return result_;
  }

 private:
  void unless_failed(const std::function<void()>& work) {
    try {
      if (result_.fault.empty()) work();
    } catch (const std::exception& error) {
      result_.fault = "call " + std::to_string(step_) + ": " + error.what();
    }
  }

  [[nodiscard]] double timed_call(int step) const {
    const double whole = milliseconds([&] { column_.call(step); });
    if (!column_.effort.spares_builds || step >= column_.effort.first_calls) return whole;
    return std::min(whole, std::chrono::duration<double, std::milli>(Clock::now() - last_build).count());
  }

  double checked_call(int step) {
    column_.prepare(step);
    column_.poison();
    const double time = timed_call(step);
    column_.verify(step);
    return time;
  }

  double next_call() {
    const int step = step_++;
    if (step == 0) return column_.scale * checked_call(step);
    column_.prepare(step);
    return column_.scale * timed_call(step);
  }

  [[nodiscard]] double total() const { return std::accumulate(times_.begin(), times_.end(), 0.0); }

  Column column_;
  Result result_;
  std::vector<double> times_;
  int step_ = 0;
};

}  // namespace

double milliseconds(const std::function<void()>& work) {
  const auto start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

void wake_host_threads() {
  const auto meet = [] {
#pragma omp parallel
    {
#pragma omp barrier
    }
  };
  for (int tries = 0, prompt = 0; tries < 50 && prompt < 3; tries++)
    prompt = milliseconds(meet) < 0.2 ? prompt + 1 : 0;
}

void steer_gpupp(const std::string& device, const std::string& balance) {
  setenv("GPUPP_DEVICE", device.c_str(), 1);
  setenv("GPUPP_BALANCE", balance.c_str(), 1);
}

std::string host_name() { return std::to_string(omp_get_max_threads()) + " host threads"; }

void measure(const Row& row, std::vector<Column> columns, const Options& options) {
  std::vector<Timing> timings;
  for (Column& column : columns)
    if (options.columns.has(column.name)) timings.emplace_back(row, std::move(column));
  if (timings.empty()) return;

  for (Timing& timing : timings) timing.start();
  const std::size_t count = timings.size();
  for (int round = 0; round < rounds; round++)
    for (std::size_t turn = 0; turn < count; turn++)
      timings[(turn + round * count / rounds) % count].take_turn((round + 1.0) / rounds, options.patience);

  Results results;
  for (Timing& timing : timings) results.push_back(timing.finish());
  print_row(results);
  append_csv(options.output + ".csv", results);
}

}  // namespace bench
