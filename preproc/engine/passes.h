// The meta passes, from an input file to the text for lowering.
//
// Preprocessing and scanning never depend on facts, so only expansion is repeated for each pass, and the
// output is put together once, from the last. If calls have asked for a reading, it is also put together
// for the reader, when all the others have been expanded.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/meta_result.h"
#include "preproc/engine/preprocess/preprocessor.h"
#include "preproc/engine/prolog/rule_engine.h"
#include "preproc/engine/source/diagnostics.h"

namespace gpupp {

struct MetaOptions {
  PreprocessOptions preprocess;
  prolog::Options rules;
  std::optional<int> passes;  ///< In place of #preproc_passes.
  bool trace = false;
  /// The offsets of what a later step will rewrite in a text. Like a call, that needs its header inlined and
  /// its branch checked.
  std::function<std::vector<std::size_t>(std::string_view)> find_later_syntax;
  /// The reader's facts about a text, as Prolog terms. Throws Error.
  std::function<std::string(const MetaResult&)> read;
  std::vector<std::string> other_sources;  ///< What `read` depends on besides the files in its facts.
};

struct Translation {
  MetaResult meta;
  std::vector<std::string> files_read;  ///< The input first, then headers and rule files.
};

/// `input` is a whole file or text of `sources`. Throws Error.
Translation run_meta_passes(Span input, const MetaOptions& options, SourceManager& sources,
                            Diagnostics& diagnostics);

}  // namespace gpupp
