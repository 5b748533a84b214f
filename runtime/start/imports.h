// What a program may do to its process, as told by the functions that it imports.
#ifndef GPUPP_RUNTIME_START_IMPORTS_H
#define GPUPP_RUNTIME_START_IMPORTS_H

namespace gpupp::detail {

/// Whether the executable or a library imports something to which it could matter when drivers start, or on
/// which thread; or cannot be read. The compiler's own libraries and the OpenCL loader do not count: they act
/// only when the others ask.
bool has_risky_imports();

}  // namespace gpupp::detail

#endif
