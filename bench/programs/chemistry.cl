#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "examples/chemistry.h" before fresh_cell

kernel void advance(global Cell* cells, int count, int side, int step, double tolerance) {
  int i = get_global_id(0);
  if (i < count) cells[i] = integrate(cells[i], reaction_time(i, side, step), tolerance);
}
