// Light in a slab of tissue, by Monte Carlo: how much is reflected, how much gets through, and at what depth
// the rest is absorbed. Photons live for very different times, and all add to the same tallies.
//
// usage: photons [PHOTONS]
#include <gpupp/devices.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include "arguments.h"
#include "gpu_parallelize.h"

struct Slab {
  double thickness;               // In cm.
  double absorption, scattering;  // Per cm.
  double anisotropy;              // The mean cosine of a deflection.
};

struct Tallies {
  long reflected = 0, transmitted = 0, collisions = 0;
  std::vector<long> absorbed = std::vector<long>(16);  // By depth.
};

// Henyey and Greenstein's phase function, inverted.
double deflection(double g, double uniform) {
  const double ratio = (1 - g * g) / (1 - g + 2 * g * uniform);
  return std::clamp((1 + g * g - ratio * ratio) / (2 * g), -1.0, 1.0);
}

// In a slab only the depth matters, and the cosine of the angle to its axis.
void follow_photon(const Slab& slab, int number, Tallies& tallies) {
  gpupp::random_engine random(1, number);
  const double extinction = slab.absorption + slab.scattering;
  std::exponential_distribution<double> free_path(extinction);
  std::bernoulli_distribution is_absorbed(slab.absorption / extinction);
  double depth = 0, cosine = 1;
  for (;;) {
    depth += cosine * free_path(random);
    if (depth < 0 || depth >= slab.thickness) break;
    tallies.collisions++;
    if (is_absorbed(random)) {
      tallies.absorbed[static_cast<int>(depth / slab.thickness * tallies.absorbed.size())]++;
      return;
    }
    const double turn = deflection(slab.anisotropy, random.uniform());
    const double sines = std::sqrt(std::max(0.0, (1 - cosine * cosine) * (1 - turn * turn)));
    cosine = cosine * turn + sines * std::cos(2 * M_PI * random.uniform());
  }
  if (depth < 0)
    tallies.reflected++;
  else
    tallies.transmitted++;
}

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1, "photons", 1000000, 1, 1 << 30);
  std::printf("%d photons on %s\n", n, gpupp::default_device_name());
  const Slab slab{0.02, 10, 90, 0.75};

  Tallies tallies;
  gpu for (int i = 0; i < n; i++) follow_photon(slab, i, tallies);

  long absorbed = 0;
  for (std::size_t layer = 0; layer < tallies.absorbed.size(); layer++) {
    const long count = tallies.absorbed[layer];
    std::printf("%5.1f um %9ld %s\n", 1e4 * slab.thickness * layer / tallies.absorbed.size(), count,
                std::string(3000 * count / n, '#').c_str());
    absorbed += count;
  }

  // Van de Hulst's tables give these shares for this slab (Multiple Light Scattering, 1980).
  bool is_right = tallies.reflected + tallies.transmitted + absorbed == n;
  const auto compare = [&](const char* name, long count, double published) {
    const double share = static_cast<double>(count) / n;
    std::printf("%s: %.5f, published %.5f\n", name, share, published);
    is_right = is_right && std::fabs(share - published) < 5 * std::sqrt(published * (1 - published) / n);
  };
  compare("reflected", tallies.reflected, 0.09739);
  compare("transmitted", tallies.transmitted, 0.66096);
  std::printf("%.2f collisions a photon\n", static_cast<double>(tallies.collisions) / n);
  std::puts(is_right ? "these are the published values" : "these are NOT the published values");
  return is_right ? 0 : 1;
}
