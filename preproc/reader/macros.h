// Which macros, as they stand at the start of a file, can change a stretch of its text.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "unit.h"

namespace gpupp::reader {

class Macros {
 public:
  explicit Macros(const Unit& unit);

  /// Each macro's name, with its state as a term.
  std::map<std::string, Term> deciding(const std::vector<clang::SourceRange>& text) const;

 private:
  class Search;

  const Unit& unit_;
  std::map<clang::FileID, std::vector<const Conditional*>> conditionals_;
  llvm::StringMap<std::vector<clang::SourceLocation>> skipped_definitions_;  // #undef too
  std::multimap<clang::SourceLocation, std::string> pasted_;
};

}  // namespace gpupp::reader
