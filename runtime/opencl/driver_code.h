// Where the code of the drivers in use lies. The program may call them itself, and so hold their locks.
#pragma once

#include <cstdint>

#include "runtime/opencl/handles.h"

namespace gpupp::detail {

void note_driver_code(cl_device_id device);

/// Safe in a signal handler.
bool is_driver_code(std::uintptr_t instruction);

}  // namespace gpupp::detail
