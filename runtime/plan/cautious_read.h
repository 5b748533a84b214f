#pragma once

#include <span>

#include "gpupp/plan_runtime.h"

namespace gpupp::plan {

/// Copies the slices end to end into `target`. One that lies outside the program's memory is left out and
/// marked, where a plain read would crash; one that is merely past its array is no error to a sanitizer.
void read_cautiously(std::span<Group::Slice> slices, Count element_bytes, unsigned char* target);

}  // namespace gpupp::plan
