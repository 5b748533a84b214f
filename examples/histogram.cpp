// A histogram of random numbers: a counter-based generator, a range-for and a tally.
// usage: histogram [SAMPLES]
#include <gpupp/devices.h>

#include <array>
#include <cstdio>
#include <string>
#include <vector>

#include "arguments.h"
#include "gpu_parallelize.h"

constexpr int bins = 16;

// The sum of four uniform numbers, which is roughly normal. It depends on i alone, whenever it is drawn.
inline double draw_sample(int i) {
  double sum = 0;
  for (int draw = 0; draw < 4; draw++) sum += gpupp::random_uniform(2024, i, draw);
  return sum;
}

inline int bin_of(double x) { return x < 4 ? (int)(x * bins / 4) : bins - 1; }

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1, "samples", 1000000, 1, 1 << 28);
  std::printf("%d samples on %s\n", n, gpupp::default_device_name());

  std::vector<double> samples(n);
  gpu for (int i = 0; i < n; i++) {
    samples[i] = draw_sample(i);
  }

  std::array<int, bins> count{};
  gpu for (double x : samples) {
    count[bin_of(x)]++;
  }

  for (int bin = 0; bin < bins; bin++)
    std::printf("%4.2f %9d %s\n", 4.0 * bin / bins, count[bin],
                std::string(300.0 * count[bin] / n, '#').c_str());

  std::array<int, bins> expected{};
  for (int i = 0; i < n; i++) expected[bin_of(draw_sample(i))]++;
  std::puts(count == expected ? "the answer is the serial loops'" : "the answer is NOT the serial loops'");
  return count == expected ? 0 : 1;
}
