// A library that stands in front of the OpenCL loader. SHIM_DEVICE, a list of words, changes what devices
// say of themselves: gpu, two, no_double, no_atomics64, small_memory, old, wide (64 lanes), hasty (clFinish
// does not wait), host_buffers (as NVIDIA's), or the name of a call that always fails. A kernel whose
// arguments take more than the 1,024 bytes that OpenCL guarantees does not start. If SHIM_SOURCES names a
// folder, each program's source is written there.
#ifndef GPUPP_TEST_RUNTIME_SHIM_H
#define GPUPP_TEST_RUNTIME_SHIM_H

namespace shim {

/// From now on, the first call that has not failed before fails, once. A call is known by its call stack
/// and by how often that stack has been seen since arm().
void arm();
/// Gives the name of the call that failed, or null.
const char* disarm();

/// The next kernel will say in its event, and nowhere else, that it has failed.
void doom_next_kernel();

/// With the word `watched`, waits until a second thread has made a call, or until it has then ended and has
/// printed what it opened. With `slow`, its first call takes a while.
void await_background(bool until_end);

/// Handles that were created and not released.
long live_events();
long live_objects();

}  // namespace shim

#endif
