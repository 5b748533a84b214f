#ifndef GPUPP_BENCH_ROWS_H
#define GPUPP_BENCH_ROWS_H

#include "bench/harness/options.h"

namespace bench {

/// Measures the chosen workloads, in the chosen modes, at 2^size iterations.
void measure_workloads(int size, Options options);

}  // namespace bench

#endif
