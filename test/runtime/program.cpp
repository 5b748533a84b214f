// One loop for conditions.sh, run as the argument says. It prints where it ran, or the error.
#include <sys/single_threaded.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "gpu_parallelize.h"

namespace shim {
__attribute__((weak)) void await_background(bool until_end);
}

namespace {

void run(int n) {
  std::vector<double> values(n, 1);
  std::vector<unsigned char> mirrored(n);
  std::vector<int> cost(n);
  long total = 0;
  optimized(0.7) vectorized(NULL, 64)
      gpu<int i, int n, _global double values[], _global unsigned char mirrored[], _pivot int cost[],
          reduction(+) long total> for (int i = 0; i < n; i++) {
    for (int k = 0; k < i % 9; k++) values[i] += 0.5;
    mirrored[n - 1 - i] = i;
    cost[i] = i % 9;
    total += i;
  }
  bool is_right = total == n * (n - 1L) / 2;
  for (int i = 0; i < n; i++) is_right &= values[i] == 1 + 0.5 * (i % 9) && mirrored[n - 1 - i] == i % 256;
  if (!is_right) {
    std::puts("wrong result");
    std::_Exit(1);
  }
}

long resident_pages() {
  long size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident;
}

// Constructed before the runtime and the driver start, so destroyed after their own static objects.
struct AtExit {
  bool is_wanted = false;
  ~AtExit() {
    if (!is_wanted) return;
    run(300);
    int sum = 0;
    vectorized(NULL, 64) gpu<int i, reduction(+) int sum>
    for (int i = 0; i < 100; i++) {
      sum += i;
    }
    std::printf("%d at exit\n", sum);
  }
} at_exit;

}  // namespace

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "";
  const std::string moment = argc > 2 ? argv[2] : "";
  if (mode == "start") return std::puts(__libc_single_threaded ? "late start" : "early start") < 0;
  if (moment == "while-opening" || moment == "after-opening") shim::await_background(moment == "after-opening");
  if (mode == "return") return 0;
  if (mode == "thread-exits") std::thread(std::exit, 0).join();
  at_exit.is_wanted = mode == "at-exit" || mode == "only-at-exit";
  if (mode == "only-at-exit") return 0;
  for (int call = 0; call < 4; call++) run(mode == "large" ? 100000 : 300);
  if (mode == "threads") {
    std::vector<std::thread> threads;
    for (int n : {100, 300, 301, 900})
      threads.emplace_back([n] {
        for (int call = 0; call < 20; call++) run(n);
      });
    for (std::thread& thread : threads) thread.join();
  }
  if (mode == "repeat") {
    const int calls = std::atoi(argv[2]);
    for (int call = 0; call < calls / 5; call++) run(300);
    const long pages = resident_pages();
    for (int call = 0; call < calls; call++) run(300);
    std::printf("grew by %ld pages\n", resident_pages() - pages);
  }
  std::printf("ran on %s\n", gpupp::default_device_name());
} catch (const gpupp::error& failure) {
  std::printf("error: %s\n", failure.what());
}
