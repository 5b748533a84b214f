// Memory that may not be there. The operating system does the reading, and reports a bad address instead of
// raising a signal.
#ifndef GPUPP_RUNTIME_DATA_READABLE_H
#define GPUPP_RUNTIME_DATA_READABLE_H

#include <sys/uio.h>

#include <span>

#include "runtime/call.h"

namespace gpupp::detail {

/// Copies at most IOV_MAX sources end to end. Gives the number of bytes before the first bad address.
std::size_t read_until_fault(void* to, std::span<const iovec> sources);

/// Copies the pages that can be read, and leaves the others' places as they are.
void read_what_is_there(std::byte* to, Bytes from);

/// Of `extent`, the stretch of readable memory at `pointer`, or else the first one. Empty if there is none.
Bytes readable_part(Bytes extent, const void* pointer);

}  // namespace gpupp::detail

#endif
