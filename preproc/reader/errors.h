// Which of Clang's errors matter. Clang drops what it cannot read, often with no trace in the syntax tree, so
// an error counts if it lies in the text of something reached, or of an invalid declaration that this text
// names.
#pragma once

#include "reach.h"
#include "unit.h"

namespace gpupp::reader {

using Errors = llvm::SetVector<const Error*>;

/// Empty only if code can be generated for all of `reached`.
Errors errors_affecting(const Unit& unit, const Declarations& reached);

/// The errors within a probe, and those that may have cost it all its instances.
Errors errors_of_probe(const Unit& unit, const Probe& probe, bool has_instances);

Term error_fact(const Unit& unit, const Error& error);

}  // namespace gpupp::reader
