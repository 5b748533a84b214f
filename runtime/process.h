// States of the process in which a device or host threads cannot be used.
#ifndef GPUPP_RUNTIME_PROCESS_H
#define GPUPP_RUNTIME_PROCESS_H

#include "runtime/start/errand.h"

namespace gpupp::detail {

/// Opens a device ahead of the first loop. Finish it before any use of the drivers.
Errand& early_start();

void note_drivers_started();
/// Call when a driver may have loaded more of itself. It does so up to a kernel's first launch.
void note_drivers_loaded();

/// Whether this is a child that was forked after the drivers had started. It lacks their threads.
bool is_forked_from_drivers();
inline constexpr const char* drivers_are_lost =
    "a child that was forked after its parent started OpenCL cannot use a device; bring resident arrays to "
    "the "
    "host before the fork";

/// False in such a child, and once the process is so far into its exit that a driver may have destroyed its
/// compiler. PoCL then crashes.
bool can_use_drivers();

/// Whether this is a child of a process that had threads. OpenMP would wait for ever for those that were its.
bool is_forked_from_threads();

/// Whether the calling thread rounds as a device does.
bool rounds_to_nearest();

}  // namespace gpupp::detail

#endif
