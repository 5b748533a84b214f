#ifndef GPUPP_RUNTIME_SPLIT_SPLIT_POINT_H
#define GPUPP_RUNTIME_SPLIT_SPLIT_POINT_H

#include "runtime/call.h"

namespace gpupp::detail {

/// How many items from the first hold `share` of the work: by the pivot's values on the host, else by count.
Count split_point(const Call& call, double share);

}  // namespace gpupp::detail

#endif
