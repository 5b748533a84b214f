// What the output relies on: which headers hold something for gpupp and must be inlined, and which branches
// the compiler must not take, because gpupp's decision chose or hid something there.
#pragma once

#include <set>
#include <string>

#include <vector>

#include "preproc/engine/preprocess/unit.h"

namespace gpupp {

class Reliance {
 public:
  Reliance(const Unit& unit, const SourceManager& sources);

  /// The segment holds something for gpupp.
  void add_construct(Index segment);
  /// The file must be inlined, whichever branches the compiler takes.
  void add_file(Index file);
  /// The output is right only if the compiler reads the segment too.
  void add_value(Index segment, Index user);
  /// The segment `user` was translated with the value that the macro has there.
  void add_macro(const std::string& name, Index user);
  /// The conditional lies in text that was replaced, so the compiler has no other branch left to take.
  void add_swallowed(Index conditional);
  /// Carries all that was added to the files that include those files.
  void finish();

  [[nodiscard]] bool is_inlined(Index file) const { return is_inlined_[file]; }
  [[nodiscard]] bool is_forbidden(Index branch) const { return is_forbidden_[branch]; }
  /// The compiler must take one of the conditional's branches.
  [[nodiscard]] bool needs_else(Index conditional) const { return needs_else_[conditional]; }
  [[nodiscard]] bool has_check(Index conditional) const { return has_check_[conditional]; }
  /// The macros on which the compiler disagrees with gpupp if it takes `branch` of the conditional, or for
  /// no_index none of its branches.
  [[nodiscard]] std::set<std::string> deciding_macros(Index conditional, Index branch) const;

 private:
  void add_check(Index conditional);
  void forbid(Index branch);
  void require(Index branch);
  [[nodiscard]] bool encloses(Index outer, Index inner) const;
  void follow_include(const Include& include);
  void fix_order(const std::vector<MacroChange>& changes);

  const Unit& unit_;
  const SourceManager& sources_;
  std::vector<bool> is_inlined_;
  std::vector<bool> is_forbidden_;
  std::vector<bool> is_required_;
  std::vector<bool> needs_else_;
  std::vector<bool> has_check_;
  std::vector<Index> taken_;      ///< For each conditional, the branch that the output is for.
  std::vector<Index> new_files_;  ///< Inlined, but their includers are not yet.
  std::set<const MacroChange*> followed_;
  std::set<std::string> ordered_macros_;
  std::vector<bool> is_ordered_;                          ///< For each file.
  std::vector<std::vector<const Include*>> includes_of_;  ///< For each file.
};

}  // namespace gpupp
