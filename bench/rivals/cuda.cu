#include <cmath>
#include <memory>
#include <stdexcept>

#include "bench/rivals/cuda.h"

// The text that every other column runs.
namespace {
#define inline __device__ inline
#include "bench/workloads/fresh_bodies.h"
#include "examples/cells.h"
#undef inline

enum class Work { random, lognormal, level, photon, oscillator, tracer };

template <Work work>
__global__ void plain(const float* __restrict__ x, float* __restrict__ y, int n, int step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int steps;
  if (i >= n) return;
  if (work == Work::random) y[i] = react(redrawn(x[i], step), &steps);
  if (work == Work::lognormal) y[i] = react(lognormal(x[i], step), &steps);
  if (work == Work::level) y[i] = react(level(x[i]), &steps);
  if (work == Work::photon) y[i] = photon_dose(x[i], step, &steps);
  if (work == Work::oscillator) y[i] = oscillate(x[i], step, &steps);
  if (work == Work::tracer) y[i] = trace_pixel(i, x[i], step, &steps);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

std::shared_ptr<float> allocate(std::size_t bytes) {
  float* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

}  // namespace

bench::CudaKernel bench::cuda_kernel(const std::string& workload, const std::vector<float>& x) {
  void (*kernel)(const float*, float*, int, int) = nullptr;
  if (workload == "random") kernel = plain<Work::random>;
  if (workload == "lognormal") kernel = plain<Work::lognormal>;
  if (workload == "level") kernel = plain<Work::level>;
  if (workload == "photon") kernel = plain<Work::photon>;
  if (workload == "oscillator") kernel = plain<Work::oscillator>;
  if (workload == "tracer") kernel = plain<Work::tracer>;
  cudaDeviceProp properties;
  if (kernel == nullptr || cudaGetDeviceProperties(&properties, 0) != cudaSuccess) return {};
  const int n = static_cast<int>(x.size());
  const std::size_t bytes = n * sizeof(float);
  const std::shared_ptr<float> in = allocate(bytes), out = allocate(bytes);
  check(cudaMemcpy(in.get(), x.data(), bytes, cudaMemcpyHostToDevice));
  return {properties.name,
          [=](int step) {
            constexpr int group = 128;
            kernel<<<(n + group - 1) / group, group>>>(in.get(), out.get(), n, step);
            check(cudaGetLastError());
            check(cudaDeviceSynchronize());
          },
          [=] {
            check(cudaMemset(out.get(), 0xff, bytes));
            check(cudaDeviceSynchronize());
          },
          [=](std::vector<float>& y) { check(cudaMemcpy(y.data(), out.get(), bytes, cudaMemcpyDeviceToHost)); }};
}
