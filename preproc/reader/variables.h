// How generated C++ can name a variable with static storage.
#pragma once

#include "probes.h"

namespace gpupp::reader {

struct Variable {
  const Unit* unit = nullptr;
  const clang::VarDecl* declaration = nullptr;
};

/// The variable/4 term for the code of `lambda`. Adds to `remarks` if only that lambda names the variable.
/// A variable without a declaration is one that Clang made up.
Term variable_fact(const Unit& main, const Instance& instance, clang::Decl* lambda,
                   const Declarations& reached, llvm::StringRef symbol, Variable variable, Types& types,
                   Terms& remarks);

}  // namespace gpupp::reader
