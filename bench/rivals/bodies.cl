// The workloads' functions, for the hand-written kernels and for Boost.Compute.
#include "examples/cells.h"
#include "bench/workloads/bodies.h"
