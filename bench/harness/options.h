#ifndef GPUPP_BENCH_OPTIONS_H
#define GPUPP_BENCH_OPTIONS_H

#include <string>
#include <vector>

namespace bench {

/// The names that the user picked; none means all.
struct Choice {
  std::vector<std::string> names;
  [[nodiscard]] bool has(const std::string& name) const;
};

struct Options {
  Choice workloads;
  Choice modes;
  Choice columns;
  std::vector<int> sizes = {14, 16, 18, 20, 22, 24};  ///< As powers of two.
  std::string device = "opencl";
  std::string balance = "auto";
  std::string hand_options;
  double patience = 1;
  int busy_cores = 0;
  bool full_openmp = false;
  bool small = false;
  bool help = false;
  std::string output = "benchmark";
  std::string saved_csv;
};

extern const char* const usage;

/// Throws std::invalid_argument for wrong usage.
Options parse_options(const std::vector<std::string>& arguments, const std::vector<std::string>& workloads);

}  // namespace bench

#endif
