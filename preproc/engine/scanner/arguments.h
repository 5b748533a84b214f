// The arguments of the call that replaces a match.
#pragma once

#include <cstdint>
#include <vector>

#include "preproc/engine/scanner/scanner.h"
#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {

// Reads the gid, the target and the captures of `match`.
std::vector<Value> evaluate_arguments(const std::vector<Argument>& arguments, const Match& match,
                                      std::uint64_t seed);

}  // namespace gpupp::scanner
