#ifndef GPUPP_BENCH_FACTS_H
#define GPUPP_BENCH_FACTS_H

#include "bench/harness/options.h"

namespace bench {

/// Counts the device memory that balancing keeps, and the kernels that a second start of the program builds.
/// Runs its own child processes, and returns false if one fails.
bool measure_facts(const Options& options);

}  // namespace bench

#endif
