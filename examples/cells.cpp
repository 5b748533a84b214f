// An adaptive ODE step in many cells, a few of them stiff: the kind of loop that gpupp is for.
//
//   gpupp cells.cpp > out.cpp
//   g++ -O2 out.cpp $(gpupp --cflags --libs) -o cells && ./cells [CELLS]
#include "cells.h"

#include <gpupp/devices.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "arguments.h"
#include "gpu_parallelize.h"

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1, "cells", 1 << 15, 1, 1 << 28);
  std::vector<float> stiffness(n), left(n);
  std::vector<int> cost(n);
  std::mt19937 random(1);
  for (float& k : stiffness) k = draw_stiffness(random);

  std::printf("%d cells on %s\n", n, gpupp::default_device_name());
  for (int call = 1; call <= 6; call++) {
    const auto start = std::chrono::steady_clock::now();

    gpu for (int i = 0; i < n; i++) left[i] = react(stiffness[i], &cost[i]);

    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("call %d: %.2f ms\n", call, time.count());
  }

  for (int i = 0; i < n; i += 1 + n / 20000) {
    int steps;
    const float expected = react(stiffness[i], &steps);
    if (std::fabs(left[i] - expected) <= 1e-3f * expected && std::abs(cost[i] - steps) <= steps / 300)
      continue;
    std::printf("cell %d: %g in %d steps, but serially %g in %d\n", i, left[i], cost[i], expected, steps);
    return 1;
  }
  std::puts("the answer is the serial loop's");
}
