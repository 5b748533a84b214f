#pragma once

#include <vector>

#include "preproc/engine/prolog/rule_engine.h"
#include "preproc/engine/source/mapped_text.h"
#include "preproc/engine/source/source_manager.h"

namespace gpupp {

/// A call's result as one text. A `#line` that a rule wrote is taken out, and sets the origin of what
/// follows.
MappedText map_pieces(const std::vector<prolog::Piece>& pieces, SourceManager& sources);

/// Appends a call's result, with the line breaks that a directive or a `//` comment at either end of it
/// needs.
void append_result(MappedText& target, const MappedText& result);

}  // namespace gpupp
