#pragma once

#include <vector>

#include "preproc/engine/preprocess/directive.h"
#include "preproc/engine/preprocess/macro_definitions.h"
#include "preproc/engine/preprocess/unit.h"

namespace gpupp {

/// The conditionals that are open in one file. It records them, with their branches, in the unit.
class ConditionalStack {
 public:
  /// `outer` is the branch that holds the file's #include.
  ConditionalStack(Unit& unit, Index file, Index outer) : unit_(unit), file_(file), outer_(outer) {}

  static bool is_conditional(const Directive& directive);

  [[nodiscard]] Index branch() const { return open_.empty() ? outer_ : open_.back().branch; }
  [[nodiscard]] bool is_hidden() const { return is_hidden(branch()); }
  [[nodiscard]] std::size_t depth() const { return open_.size(); }

  /// False, after noting the file's fault, for an #else, #elif or #endif that has no place here.
  bool accepts(const Directive& directive);
  /// Gives the segment, less its range, of a directive that it accepts. Throws Error past a limit.
  Segment follow(const Directive& directive, const MacroDefinitions& macros);
  /// At the end of the file.
  void finish();

 private:
  struct Open {
    Index conditional;
    Location location;
    Index branch = no_index;
    bool is_settled = false;    ///< An earlier branch was chosen.
    bool is_undecided = false;  ///< An earlier condition could not be evaluated.
    bool is_certain = false;    ///< An earlier condition holds whatever the macros are.
  };

  [[nodiscard]] bool is_hidden(Index branch) const {
    return branch != no_index && unit_.branches[branch].state >= Branch::State::hidden;
  }
  void note_fault(const Error& error);
  Branch::State decide(const Directive& directive, bool is_constant, const MacroDefinitions& macros);

  Unit& unit_;
  Index file_;
  Index outer_;
  std::vector<Open> open_;
};

}  // namespace gpupp
