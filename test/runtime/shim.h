// A library that stands in front of the OpenCL loader. SHIM_DEVICE, a list of words, changes what devices
// say of themselves: gpu, two, no_double, small_memory.
#ifndef GPUPP_TEST_RUNTIME_SHIM_H
#define GPUPP_TEST_RUNTIME_SHIM_H

namespace shim {

/// From now on, the first call that has not failed before fails, once. A call is known by its call stack
/// and by how often that stack has been seen since arm().
void arm();
/// Gives the name of the call that failed, or null.
const char* disarm();

/// Handles that were created and not released.
long live_events();
long live_objects();

}  // namespace shim

#endif
