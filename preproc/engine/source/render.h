#pragma once

#include <string>

#include "preproc/engine/source/mapped_text.h"
#include "preproc/engine/source/source_manager.h"

namespace gpupp {

/// `text` with the `#line` directives that make a compiler name the origin of each line, whichever branches
/// of conditionals it takes. A line is broken where the source text of another line joins it.
std::string render_with_lines(const MappedText& text, const SourceManager& sources);

}  // namespace gpupp
