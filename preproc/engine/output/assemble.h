// Puts the output together: the unit's text as it was written, with the last pass's edits, the headers that
// hold something for gpupp in place of their #include, and checks that the compiler takes gpupp's branches.
#pragma once

#include <vector>

#include "preproc/engine/meta_result.h"
#include "preproc/engine/output/edits.h"
#include "preproc/engine/output/reliance.h"
#include "preproc/engine/preprocess/include_search.h"

namespace gpupp {

/// `reliance` knows all but the conditionals that the edits cover. Throws Error.
MetaResult assemble(const Unit& unit, const std::vector<Edit>& edits, const prolog::OutsideLines& outside,
                    Reliance& reliance, const IncludeSearch& search, const SourceManager& sources);

}  // namespace gpupp
