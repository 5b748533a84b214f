// Follows #define and #undef, and evaluates conditions with the macros that they give.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "preproc/engine/preprocess/directive.h"
#include "preproc/engine/preprocess/unit.h"

namespace gpupp {

class MacroDefinitions {
 public:
  MacroDefinitions(Unit& unit, const SourceManager& sources) : unit_(unit), sources_(sources) {}

  /// A #define or #undef that is the unit's latest segment. A malformed one is left to the compiler.
  void follow(const Directive& directive);
  /// Of an #if, #ifdef, #elif or the like. Nothing if it cannot be evaluated.
  [[nodiscard]] std::optional<bool> evaluate_condition(const Directive& directive) const;
  /// A function-like macro does not count, unless its name was an object-like macro before, as with -D.
  [[nodiscard]] bool is_defined(const std::string& name) const { return defined_.contains(name); }

 private:
  [[nodiscard]] bool is_fallback(const std::string& name) const;
  std::optional<std::string> expanded_value(Span body, Location location);

  Unit& unit_;
  const SourceManager& sources_;
  std::set<std::string> defined_;
  std::size_t value_bytes_ = 0;
};

}  // namespace gpupp
