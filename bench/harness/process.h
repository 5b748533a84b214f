#ifndef GPUPP_BENCH_PROCESS_H
#define GPUPP_BENCH_PROCESS_H

#include <functional>
#include <vector>

namespace bench {

/// Runs `work` in a child process and waits. False, with a message, if it threw or crashed.
/// The caller must not have used OpenCL or OpenMP: their threads do not survive a fork.
bool run_in_fresh_process(const std::function<void()>& work);

/// Processes that spin for as long as this lives.
class BusyCores {
 public:
  explicit BusyCores(int count);
  BusyCores(const BusyCores&) = delete;
  BusyCores& operator=(const BusyCores&) = delete;
  ~BusyCores();

 private:
  std::vector<int> processes_;
};

}  // namespace bench

#endif
