// The code/5 term.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <functional>

#include "terms.h"

namespace llvm {
class Function;
}

namespace gpupp::reader {

/// What LLVM code does not know of its source.
struct CodeSource {
  std::function<bool(llvm::StringRef file)> is_system;
  std::function<Term(llvm::StringRef symbol)> variable;
  std::function<bool(llvm::StringRef symbol)> is_declared;  ///< whether a table is a variable of the source
  std::function<Terms()> remarks;                           ///< asked last
};

/// Of an entry and all that it reaches, which must be legalised. Gives loops a preheader and one latch.
Term code_fact(llvm::Function& entry, const CodeSource& source);

}  // namespace gpupp::reader
