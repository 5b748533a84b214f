#ifndef GPUPP_BENCH_PROCESS_H
#define GPUPP_BENCH_PROCESS_H

#include <functional>

namespace bench {

/// Runs `work` in a child process and waits. False, with a message, if it threw or crashed.
/// The caller must not have used OpenCL or OpenMP: their threads do not survive a fork.
bool run_in_fresh_process(const std::function<void()>& work);

}  // namespace bench

#endif
