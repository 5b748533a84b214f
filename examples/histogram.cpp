// A histogram of random numbers: a counter-based generator, a range-for and atomic additions.
// usage: histogram [SAMPLES]
#include <gpupp/devices.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "arguments.h"
#include "gpu_parallelize.h"

#pragma plan common begin
constexpr int bins = 16;

// The sum of four uniform numbers, which is roughly normal. It depends on i alone, whenever it is drawn.
inline double draw_sample(int i) {
  double sum = 0;
  for (int draw = 0; draw < 4; draw++) sum += gpupp::random_uniform(2024, i, draw);
  return sum;
}

inline int bin_of(double x) { return x < 4 ? (int)(x * bins / 4) : bins - 1; }
#pragma plan common end

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1, "samples", 1000000, 1, 1 << 28);
  std::printf("%d samples on %s\n", n, gpupp::default_device_name());

  std::vector<double> samples(n);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<double> samples>
  for (int i = 0; i < n; i++) {
    samples[i] = draw_sample(i);
  }

  std::array<int, bins> count{};
  vectorized(NULL, 1024) gpu<_global const std::vector<double> samples, _global std::array<int, bins> count>
  for (double x : samples) {
    gpupp::atomic_add(count[bin_of(x)], 1);
  }

  for (int bin = 0; bin < bins; bin++)
    std::printf("%4.2f %9d %s\n", 4.0 * bin / bins, count[bin],
                std::string(300.0 * count[bin] / n, '#').c_str());

  std::array<int, bins> expected{};
  for (int i = 0; i < n; i++) expected[bin_of(draw_sample(i))]++;
  std::puts(count == expected ? "the answer is the serial loops'" : "the answer is NOT the serial loops'");
  return count == expected ? 0 : 1;
}
