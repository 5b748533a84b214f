// Light preprocessing: follows quoted includes, object-like macros, conditionals and meta directives, and
// changes no text.
#pragma once

#include <string>
#include <vector>

#include "preproc/engine/preprocess/include_search.h"
#include "preproc/engine/preprocess/unit.h"
#include "preproc/engine/source/source_manager.h"

namespace gpupp {

struct PreprocessOptions {
  IncludeSearch search;
  std::vector<std::string> predefinitions;  ///< -D and -U, each as a #define or #undef line.
  std::string prelude;                      ///< The path of a file to read before the input, or empty.
};

/// `input` is a whole file or text of `sources`. Throws Error.
Unit preprocess(SourceManager& sources, Span input, const PreprocessOptions& options);

}  // namespace gpupp
