// What the meta passes hand to lowering.
#pragma once

#include <vector>

#include "preproc/engine/macro_table.h"
#include "preproc/engine/source/mapped_text.h"

namespace gpupp {

/// The lines between an active `#pragma plan common begin` (or `gpu begin`) and its `end`.
struct PlanBlock {
  enum class Kind { common, gpu };
  Kind kind;
  Span span;
};

struct MetaResult {
  /// The last pass's text. Meta directives and definitions are gone; `#pragma plan` lines are still there.
  /// It holds no `#line` but the user's own. It starts with a byte order mark if the input does.
  MappedText text;
  /// The branches in `text` that gpupp took for inactive, without their #if, #else and #endif lines; sorted.
  /// Conditionals in generated text are not followed.
  std::vector<Range> inactive;
  MacroTable macros;
  Location start = no_location;  ///< Of the input file; only the command line's macros come before it.
  /// In `text`, where the input's first line is: after the byte order mark and the lines of write_outside/2.
  std::size_t first_line = 0;
};

}  // namespace gpupp
