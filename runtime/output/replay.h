// The host makes the calls that a device has recorded, so formats, locales and streams are its own.
#ifndef GPUPP_RUNTIME_OUTPUT_REPLAY_H
#define GPUPP_RUNTIME_OUTPUT_REPLAY_H

#include <cstdio>
#include <vector>

#include "gpupp/launch.h"

namespace gpupp::detail {

/// As in kernels/output.cl.
using OutputRecords = std::vector<unsigned long>;
inline constexpr int output_site_bits = 20;

inline bool prints(const Procedure& procedure) { return (procedure.needs & needs_output) != 0; }

/// The FILE or the std::ostream.
void* standard_stream(Stream stream);
/// The variable `stdout` or `stderr` itself.
std::FILE*& standard_file(Stream stream);

/// Whether the call changes how its stream formats what follows.
bool is_manipulator(const OutputSite& site);

/// Prints for the items below `end`, in their order. What a stream throws leaves as a BodyException.
void replay_output(const Procedure& procedure, const OutputRecords& records, Count end);

}  // namespace gpupp::detail

#endif
