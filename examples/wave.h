// The wave equation in a periodic cube, by second-order finite differences. A layer of ghost cells surrounds
// the n^3 points, and each step writes the next time level over the oldest one.
#ifndef GPUPP_EXAMPLES_WAVE_H
#define GPUPP_EXAMPLES_WAVE_H

#include <cmath>
#include <vector>

#include "gpu_parallelize.h"

constexpr double courant = 0.5;  // The time step over the grid spacing.

inline int point(int n, int x, int y, int z) { return (z * (n + 2) + y) * (n + 2) + x; }

// Copies the points opposite to the ghost cells at (a, b) of all six faces.
inline void fill_ghosts(double* u, int n, int a, int b) {
  u[point(n, 0, a, b)] = u[point(n, n, a, b)];
  u[point(n, a, 0, b)] = u[point(n, a, n, b)];
  u[point(n, a, b, 0)] = u[point(n, a, b, n)];
  u[point(n, n + 1, a, b)] = u[point(n, 1, a, b)];
  u[point(n, a, n + 1, b)] = u[point(n, a, 1, b)];
  u[point(n, a, b, n + 1)] = u[point(n, a, b, 1)];
}

inline double leapfrog(const double* u, double earlier, int n, int at) {
  const int row = n + 2, plane = row * row;
  const double around = u[at - 1] + u[at + 1] + u[at - row] + u[at + row] + u[at - plane] + u[at + plane];
  return 2 * u[at] - earlier + courant * courant * (around - 6 * u[at]);
}

// A plane wave that solves the difference equations exactly.
// Its value at a point is element (x + 2y + 3z) % n.
inline std::vector<double> plane_wave(int n, int step) {
  const double k = 2 * M_PI / n;
  const double omega = 2 * std::asin(courant * std::hypot(std::sin(k / 2), std::sin(k), std::sin(1.5 * k)));
  std::vector<double> values(n);
  for (int phase = 0; phase < n; phase++) values[phase] = std::sin(k * phase - omega * step);
  return values;
}

struct Wave {
  int n;
  std::vector<double> u, earlier;

  explicit Wave(int n) : n(n), u((n + 2) * (n + 2) * (n + 2)), earlier(u.size()) {
    const std::vector<double> now = plane_wave(n, 0), before = plane_wave(n, -1);
    for (int z = 1; z <= n; z++)
      for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++) {
          u[point(n, x, y, z)] = now[(x + 2 * y + 3 * z) % n];
          earlier[point(n, x, y, z)] = before[(x + 2 * y + 3 * z) % n];
        }
  }

  void advance() {
    collapse(2) gpu for (int b = 1; b <= n; b++) {
      for (int a = 1; a <= n; a++) {
        fill_ghosts(u.data(), n, a, b);
      }
    }

    collapse(3) gpu for (int z = 1; z <= n; z++) {
      for (int y = 1; y <= n; y++) {
        for (int x = 1; x <= n; x++) {
          const int at = point(n, x, y, z);
          earlier[at] = leapfrog(u.data(), earlier[at], n, at);
        }
      }
    }
    u.swap(earlier);
  }

  // How many points are not where the plane wave is after so many steps.
  long wrong_points(int steps) const {
    const std::vector<double> exact = plane_wave(n, steps);
    long wrong = 0;
    for (int z = 1; z <= n; z++)
      for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
          wrong += !(std::fabs(u[point(n, x, y, z)] - exact[(x + 2 * y + 3 * z) % n]) < 1e-9);
    return wrong;
  }
};

#endif
