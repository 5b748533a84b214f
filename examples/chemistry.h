// Stiff chemistry on a grid. A spherical front of heat spreads through a cube of cells, and in each cell
// Robertson's three reactions run at a speed that the temperature sets. Cold and burnt cells need one solver
// step in a time step, and cells in the front need about a hundred.
#ifndef GPUPP_EXAMPLES_CHEMISTRY_H
#define GPUPP_EXAMPLES_CHEMISTRY_H

#include <algorithm>
#include <cmath>
#include <vector>

#include "gpu_parallelize.h"

enum { species = 3 };

struct Cell {
  double y[species];  // Concentrations.
  double h;           // The step that the solver will try next.
};

inline void rates(const double y[species], double f[species]) {
  f[0] = -0.04 * y[0] + 1e4 * y[1] * y[2];
  f[2] = 3e7 * y[1] * y[1];
  f[1] = -f[0] - f[2];
}

inline void jacobian(const double y[species], double j[species][species]) {
  j[0][0] = -0.04, j[0][1] = 1e4 * y[2], j[0][2] = 1e4 * y[1];
  j[2][0] = 0, j[2][1] = 6e7 * y[1], j[2][2] = 0;
  for (int c = 0; c < species; c++) j[1][c] = -j[0][c] - j[2][c];
}

// LU decomposition in place. The diagonal ends up holding reciprocals.
inline void decompose(double w[species][species]) {
  for (int p = 0; p < species; p++) {
    w[p][p] = 1 / w[p][p];
    for (int r = p + 1; r < species; r++) {
      w[r][p] *= w[p][p];
      for (int c = p + 1; c < species; c++) w[r][c] -= w[r][p] * w[p][c];
    }
  }
}

inline void solve(double w[species][species], double b[species]) {
  for (int r = 1; r < species; r++)
    for (int c = 0; c < r; c++) b[r] -= w[r][c] * b[c];
  for (int r = species - 1; r >= 0; r--) {
    for (int c = r + 1; c < species; c++) b[r] -= w[r][c] * b[c];
    b[r] *= w[r][r];
  }
}

// One step of an L-stable Rosenbrock method of order 2. Gives its estimated error over the error allowed.
inline double try_step(const double y[species], double h, double tolerance, double next[species]) {
  double w[species][species], f0[species], f1[species], k1[species], k2[species], k3[species];
  jacobian(y, w);
  for (int r = 0; r < species; r++)
    for (int c = 0; c < species; c++) w[r][c] = (r == c) - h / (2 + M_SQRT2) * w[r][c];
  decompose(w);

  rates(y, f0);
  for (int s = 0; s < species; s++) k1[s] = f0[s];
  solve(w, k1);
  for (int s = 0; s < species; s++) next[s] = y[s] + 0.5 * h * k1[s];

  rates(next, f1);
  for (int s = 0; s < species; s++) k2[s] = f1[s] - k1[s];
  solve(w, k2);
  for (int s = 0; s < species; s++) {
    k2[s] += k1[s];
    next[s] = y[s] + h * k2[s];
  }

  rates(next, k3);
  for (int s = 0; s < species; s++) k3[s] -= (6 + M_SQRT2) * (k2[s] - f1[s]) + 2 * (k1[s] - f0[s]);
  solve(w, k3);

  double error = 0;
  for (int s = 0; s < species; s++) {
    const double allowed = tolerance * (1e-8 + std::fabs(next[s]));
    error = std::max(error, std::fabs(h / 6 * (k1[s] - 2 * k2[s] + k3[s])) / allowed);
  }
  return error;
}

// The cell after `duration` more of the mechanism's own time.
inline Cell integrate(Cell cell, double duration, double tolerance) {
  while (duration > 0) {
    double next[species];
    const double h = std::min(cell.h, duration);
    const double error = try_step(cell.y, h, tolerance, next);
    const double better = h * std::min(5.0, std::max(0.2, 0.8 / std::cbrt(error + 1e-30)));
    if (error > 1) {
      cell.h = better;
      continue;
    }
    for (int s = 0; s < species; s++) cell.y[s] = next[s];
    if (h == cell.h || better > cell.h) cell.h = better;
    duration -= h;
  }
  return cell;
}

// How much of the mechanism's time passes in a cell during one time step, by Arrhenius's law. The front
// starts at 0.3 of the cube's side from its centre and moves a quarter of a cell in each step.
inline double reaction_time(int index, int side, int step) {
  const int column = index % side, row = index / side % side, layer = index / side / side;
  const double x = column - 0.5 * side, y = row - 0.5 * side, z = layer - 0.5 * side;
  const double ahead = (std::sqrt(x * x + y * y + z * z) - (0.3 * side + 0.25 * step)) / 3;
  const double temperature = 1 + std::exp(-ahead * ahead);
  return 1e-9 * std::exp(80 * (1 - 1 / temperature));
}

constexpr Cell fresh_cell = {{1, 0, 0}, 1e-9};
constexpr double grid_tolerance = 1e-4;

// One time step for the cells numbered from `first` in a cube of side^3.
inline void advance_chemistry(std::vector<Cell>& cells, int first, int side, int step) {
  const int count = cells.size();
  gpu for (int i = 0; i < count; i++) {
    cells[i] = integrate(cells[i], reaction_time(first + i, side, step), grid_tolerance);
  }
}

// The largest relative error in a spread sample of cells. Temperature only sets the speed of a cell's clock,
// so the cell should be where one serial, more accurate integration over all of its time leads.
inline double chemistry_error(const std::vector<Cell>& cells, int side, int steps) {
  double worst = 0;
  for (std::size_t i = 0; i < cells.size(); i += cells.size() / 300 | 1) {
    double age = 0;
    for (int step = 0; step < steps; step++) age += reaction_time(i, side, step);
    const Cell exact = integrate(fresh_cell, age, grid_tolerance / 10);
    for (int s = 0; s < species; s++) {
      const double error = std::fabs(cells[i].y[s] - exact.y[s]) / (1e-8 + exact.y[s]);
      if (std::isnan(error)) return error;
      worst = std::max(worst, error);
    }
  }
  return worst;
}

#endif
