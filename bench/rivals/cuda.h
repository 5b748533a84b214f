// The workloads that have a refill by hand, as plain CUDA kernels. Built only where nvcc is found.
#ifndef GPUPP_BENCH_CUDA_H
#define GPUPP_BENCH_CUDA_H

#include <functional>
#include <string>
#include <vector>

namespace bench {

struct CudaKernel {
  std::string device;
  std::function<void(int step)> run;  ///< On resident arrays; returns when the work is complete.
  std::function<void()> poison;
  std::function<void(std::vector<float>& y)> fetch;
};

/// `run` is empty if there is no such kernel, or no CUDA device.
CudaKernel cuda_kernel(const std::string& workload, const std::vector<float>& x);

}  // namespace bench

#endif
