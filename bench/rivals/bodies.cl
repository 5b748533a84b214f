// The workloads' functions, for the hand-written kernels and for Boost.Compute.
#include "examples/cells.h" before draw_stiffness
#include "bench/workloads/fresh_bodies.h" before GPUPP_BENCH_FRESH_BODIES_H
#include "bench/workloads/bodies.h"
