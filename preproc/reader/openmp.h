// OpenMP loops in reached code. They run in order, as with a team of one, but keep their private variables.
#pragma once

#include "reach.h"
#include "unit.h"

namespace clang {
class FunctionDecl;
}

namespace gpupp::reader {

/// The remark/2 terms for what the OpenMP loops of a function do otherwise than their code in order.
Terms openmp_remarks(const Unit& unit, const clang::FunctionDecl& function);

/// Those for the counters of OpenMP loops that a probe's lambda does not declare.
Terms counter_remarks(const Unit& unit, const clang::FunctionDecl& lambda);

/// Puts each OpenMP loop in a block that declares its private variables anew.
void give_private_copies(const Unit& unit, const Declarations& reached);

}  // namespace gpupp::reader
