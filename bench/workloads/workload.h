// A workload computes y[i], and perhaps cost[i], from x and the number of the call.
#ifndef GPUPP_BENCH_WORKLOAD_H
#define GPUPP_BENCH_WORKLOAD_H

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using Loop = void (*)(int n, int step, const float* x, float* y, int* cost);

struct Arrays {
  std::vector<float> x;
  std::vector<float> y;
  std::vector<int> cost;

  [[nodiscard]] int size() const { return static_cast<int>(y.size()); }
  void run(Loop loop, int step) { loop(size(), step, x.data(), y.data(), cost.data()); }
  /// Fills the outputs with values that no workload gives.
  void poison();
};

/// Throws if the outputs are not those of this step.
using Verify = std::function<void(int step)>;

/// gpupp keeps a history for each loop in the program, so every column has a copy of the loop to itself.
enum Site {
  copies_site,
  resident_site,
  copies_off_site,
  resident_off_site,
  device_site,
  host_site,
  site_count
};

struct Workload {
  std::string name;
  const char* expression = "";   ///< OpenCL C for y[i].
  const char* refill = nullptr;  ///< The macro that selects its part of rivals/refill.cl, if it has one.
  bool stores_cost = false;      ///< cost[i] is an output.
  bool changes = false;          ///< The answer depends on the step.
  bool heavy = false;            ///< Bound by arithmetic, so that the host's time is in proportion to n.
  bool split_only = false;       ///< It has no other rows.
  double outliers = 0;           ///< The share of answers that fused multiply-add may change altogether.

  std::vector<float> (*input)(int n) = nullptr;
  void (*iteration)(int i, int n, int step, const float* x, float* y, int* cost) = nullptr;
  Loop openmp_dynamic = nullptr;
  Loop openmp_static = nullptr;
  std::array<Loop, site_count> annotated{};
  Loop split = nullptr;                              ///< With optimized(auto), if the workload has that row.
  std::vector<std::pair<std::string, Loop>> chunks;  ///< With several values of CHUNK, likewise.

  /// The first step that has the same answer as `step`.
  [[nodiscard]] int first_like(int step) const { return changes ? step : 0; }
  [[nodiscard]] Arrays make_arrays(int n) const;
};

std::vector<Workload> all_workloads();

}  // namespace bench

#endif
