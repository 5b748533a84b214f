// What a procedure asks of a device.
#ifndef GPUPP_RUNTIME_NEEDS_H
#define GPUPP_RUNTIME_NEEDS_H

#include <string>

#include "runtime/call.h"
#include "runtime/opencl/device.h"

namespace gpupp::detail {

inline bool can_fail(const Procedure& procedure) {
  return (procedure.needs & needs_failures) != 0 || procedure.failures.size > 0;
}

/// Procedure::needs, with what its types add.
unsigned all_needs(const Procedure& procedure);

/// Throws a Failure that names what the device lacks.
void require_abilities(const Device& device, const Procedure& procedure);

/// What to add to the driver's own words, if anything.
std::string why_launch_may_fail(const Device& device, const Procedure& procedure);

/// The most items of a work-group whose private memory the device can hold.
std::size_t items_that_fit(const Device& device, const Procedure& procedure);

}  // namespace gpupp::detail

#endif
