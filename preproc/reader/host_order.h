// Rewrites of the syntax tree that make Clang's code do what the user's compiler does.
#pragma once

#include "reach.h"
#include "unit.h"

namespace gpupp::reader {

/// Puts the arguments of calls in the compiler's order, and makes automatic the static constants that only
/// cache a computation. Each function is rewritten once.
void follow_host(const Unit& unit, const Declarations& reached);

}  // namespace gpupp::reader
