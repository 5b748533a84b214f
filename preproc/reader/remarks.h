// What only the syntax shows of reached code.
#pragma once

#include "reach.h"
#include "unit.h"

namespace gpupp::reader {

/// The remark/2 terms for OpenMP pragmas, unordered operands and probes in the functions among `reached`.
Terms remarks_on(const Unit& unit, const Declarations& reached);

/// Those for the jumps that leave a probe's lambda or its outermost loop, and for what g++ misreads there.
Terms body_remarks(const Unit& unit, const clang::Decl& lambda);

}  // namespace gpupp::reader
