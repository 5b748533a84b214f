// Times the columns of a row by the wall clock, and checks their answers.
#ifndef GPUPP_BENCH_MEASURE_H
#define GPUPP_BENCH_MEASURE_H

#include <functional>
#include <string>
#include <vector>

#include "bench/harness/options.h"
#include "bench/harness/result.h"

namespace bench {

/// How long a column is timed: `first_calls` apart, then for `seconds` within the bounds on calls.
/// Very slow calls may stay below `least_calls`.
struct Effort {
  int first_calls;
  int least_calls;
  int most_calls;
  double seconds;
  bool spares_builds = false;  ///< A first call that builds kernels counts from the last of them.
};

/// Code that learns gets ten calls to do so, and is timed long enough to show its occasional probes.
inline constexpr Effort learning_effort{10, 12, 300, 0.2, true};
inline constexpr Effort fixed_effort{2, 6, 60, 0.05};
/// For calls that take seconds, on threads that are already running.
inline constexpr Effort slow_effort{0, 1, 6, 0.1};

struct Column {
  std::string name;
  std::string device;
  Effort effort = fixed_effort;
  /// The timed part. It returns when the work is complete. Steps count the column's calls from 0.
  std::function<void(int step)> call;
  std::function<void(int step)> prepare = [](int) {};  ///< Untimed, before each call.
  std::function<void()> poison = [] {};                ///< Spoils the outputs before a checked call.
  std::function<void(int step)> verify;                ///< Throws if the latest call's answer is wrong.
  double scale = 1;                                    ///< All iterations over those that `call` runs.
  std::string note;
};

double milliseconds(const std::function<void()>& work);

/// Returns once the OpenMP team answers promptly. Threads that wake from sleep may share a core for a while,
/// and until they part every barrier costs a time slice.
void wake_host_threads();

/// Points gpupp's next loops at a device (as GPUPP_DEVICE) and a balancing mode (as GPUPP_BALANCE).
void steer_gpupp(const std::string& device, const std::string& balance);

/// Such as "16 host threads".
std::string host_name();

/// Times the columns that the user picked, prints them, and adds them to the CSV file.
void measure(const Row& row, std::vector<Column> columns, const Options& options);

}  // namespace bench

#endif
