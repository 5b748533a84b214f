// Stiff chemistry on a grid; chemistry.h has the solver and the loop.        usage: chemistry [SIDE [STEPS]]
#include "chemistry.h"

#include <gpupp/devices.h>
#include <gpupp/resident.h>

#include <cstdio>

#include "arguments.h"

// Robertson's problem as SUNDIALS 6.4.1 gives it with its example cvRoberts_dns: three lines of the example's
// output, which is good to about four digits, and the reference solution that the example checks itself
// against.
struct Published {
  double time;
  double y[species];
  double accuracy;
};
const Published published[] = {
    {0.4, {9.851641e-01, 3.386242e-05, 1.480205e-02}, 1e-3},
    {40, {7.158017e-01, 9.185037e-06, 2.841892e-01}, 1e-3},
    {4000, {1.832299e-01, 8.944378e-07, 8.167692e-01}, 1e-3},
    {4e10, {5.2083495894337328e-08, 2.0833399429795671e-13, 9.9999994791629776e-01}, 2e-5},
};

bool matches_published_values() {
  std::vector<double> times;
  for (const Published& point : published) times.push_back(point.time);
  std::vector<Cell> cells(times.size(), fresh_cell);

  gpu for (std::size_t i = 0; i < cells.size(); i++) {
    cells[i] = integrate(cells[i], times[i], 1e-8);
  }

  bool matches = true;
  for (std::size_t i = 0; i < cells.size(); i++) {
    const double* y = cells[i].y;
    std::printf("t = %-6g y = %.7e %.7e %.7e\n", times[i], y[0], y[1], y[2]);
    for (int s = 0; s < species; s++)
      matches = matches && std::fabs(y[s] / published[i].y[s] - 1) < published[i].accuracy;
  }
  std::puts(matches ? "these are the published values" : "these are NOT the published values");
  return matches;
}

int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 1, "side", 24, 1, 1024);
  const int steps = size_argument(argc, argv, 2, "steps", 24, 1, 100000);
  std::printf("%d^3 cells, %d steps, on %s\n", side, steps, gpupp::default_device_name());
  if (!matches_published_values()) return 1;

  std::vector<Cell> cells(side * side * side, fresh_cell);
  {
    gpupp::resident keep(cells);
    for (int step = 0; step < steps; step++) advance_chemistry(cells, 0, side, step);
  }

  double burnt = 0;
  for (const Cell& cell : cells) burnt += cell.y[2];
  const double error = chemistry_error(cells, side, steps);
  std::printf("%.2f%% burnt, largest relative error %.1e\n", 100 * burnt / cells.size(), error);
  return error < 2e-3 ? 0 : 1;
}
