// Few uneven iterations get groups narrower than the lanes, and every result keeps its bits.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "gpu_parallelize.h"

namespace {

std::size_t narrowest = 0;

int chain_length(long value) {
  int length = 0;
  for (; value != 1; length++) value = value % 2 != 0 ? 3 * value + 1 : value / 2;
  return length;
}

auto results(int n, const char* balance) {
  setenv("GPUPP_BALANCE", balance, 1);
  std::vector<int> places(n), lengths(n), bins(8);
  for (int i = 0; i < n; i++) places[i] = n - 1 - i;
  float sum = 0;
  int longest = -1, where = -1;
  narrowest = 1024;
  gpu for (int i = 0; i < n; i++) {
    const int length = chain_length(i + 1);
    lengths[places[i]] = length;
    bins[length % 8]++;
    sum += 1.0F / static_cast<float>(length + 1);
    if (length > longest) {
      longest = length;
      where = i;
    }
  }
  return std::tuple(lengths, bins, sum, longest, where);
}

}  // namespace

// The runtime is linked statically, so this sees its launches.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* first,
                              const size_t* all, const size_t* group, cl_uint waits, const cl_event* list,
                              cl_event* event) {
  if (group != nullptr) narrowest = std::min(narrowest, *group);
  auto* next = reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(RTLD_NEXT, __func__));
  return next(queue, kernel, rank, first, all, group, waits, list, event);
}

int main() {
  bool is_right = true;
  for (const int n : {1, 7, 29, 125}) {
    const auto spread = results(n, "auto");
    const std::size_t spread_group = narrowest;
    const bool is_same = spread == results(n, "off");
    std::printf("%d iterations: groups of %zu, else %zu; same: %d\n", n, spread_group, narrowest, is_same);
    is_right &= is_same && std::get<0>(spread)[0] == chain_length(n) && spread_group < 32 && narrowest >= 32;
  }
  return is_right ? 0 : 1;
}
