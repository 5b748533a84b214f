// The 3-D wave equation; wave.h has the loops.        usage: wave [POINTS_A_SIDE [STEPS]]
#include "wave.h"

#include <gpupp/devices.h>
#include <gpupp/resident.h>

#include <cstdio>

#include "arguments.h"

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1, "points a side", 96, 1, 1024);
  const int steps = size_argument(argc, argv, 2, "steps", 100, 1, 100000);
  std::printf("%d^3 points, %d steps, on %s\n", n, steps, gpupp::default_device_name());

  Wave wave(n);
  {
    // Residence goes by address, so it survives the swap of the two vectors in each step.
    gpupp::resident one(wave.u), other(wave.earlier);
    for (int step = 0; step < steps; step++) wave.advance();
  }

  const long wrong = wave.wrong_points(steps);
  std::printf("%ld points differ from the exact solution\n", wrong);
  return wrong == 0 ? 0 : 1;
}
