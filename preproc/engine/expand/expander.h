// One pass over the visible text, top to bottom: records modules and `const` lines, and expands the scanners'
// targets and the calls. A call's result is searched again, to a limited depth and size, so the pass ends.
// A call that asked for a reading in the pass before is postponed until all the others are expanded.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "preproc/engine/expand/modules.h"
#include "preproc/engine/expand/scanning.h"
#include "preproc/engine/expand/visible_text.h"
#include "preproc/engine/prolog/rule_engine.h"
#include "preproc/engine/source/diagnostics.h"

namespace gpupp {

struct Replacement {
  Range range;  ///< In the visible text.
  MappedText text;
  bool is_target = false;      ///< Of a scanner, so it stands on lines of its own.
  bool passes_source = false;  ///< The rules saw the raw text, and answer for its macros and conditionals.
  std::vector<std::string> macros;  ///< Those that numeric arguments used, besides the ones in `range`.
  std::vector<Range> constants;     ///< The `const` items that they used.
  bool wants_reading = false;
};

struct PassResult {
  std::vector<Replacement> replacements;  ///< In text order.
  std::vector<Range> fact_targets;
  ModuleTable modules;
};

struct PassContext {
  const Unit& unit;
  const VisibleText& visible;
  SourceManager& sources;
  Diagnostics& diagnostics;
  prolog::RuleEngine& rules;
  std::string trace_prefix;  ///< Empty for no trace.
  /// In the last pass, the replacements of the one before. Otherwise empty.
  const std::vector<Replacement>& before;
  /// Gives the rules the reading of the pass so far, on behalf of the first postponed call.
  std::function<void(const PassResult&, Location)> read;
};

/// Throws Error and prolog::RuleError.
PassResult expand_pass(const PassContext& context, const std::vector<Target>& targets);

/// The offsets in `text` of what would be calls of `modules`.
std::vector<std::size_t> find_calls(std::string_view text, const ModuleTable& modules);

}  // namespace gpupp
