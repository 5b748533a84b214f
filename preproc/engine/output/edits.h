// The last pass's replacements, carried from the visible text back to the unit's text.
#pragma once

#include <vector>

#include "preproc/engine/expand/expander.h"

namespace gpupp {

struct Edit {
  Range range;  ///< In the unit's text.
  MappedText text;
  bool passes_source = false;
};

/// In text order, and not overlapping. A [fact] target gives an edit for each comment in it.
std::vector<Edit> make_edits(const Unit& unit, const VisibleText& visible, const PassResult& pass);

}  // namespace gpupp
