// How generated C++ can name a variable with static storage.
#pragma once

#include "probes.h"

namespace gpupp::reader {

struct Variable {
  const Unit* unit = nullptr;
  const clang::VarDecl* declaration = nullptr;
};

/// The variable/4 term for the code of `lambda`. Adds to `remarks` if a local can hide the variable from
/// all that the lambda has `reached`, in any source. A variable without a declaration is one that Clang made
/// up.
Term variable_fact(const Unit& main, const Instance& instance, clang::Decl* lambda,
                   const Declarations& reached, llvm::StringRef symbol, Variable variable, Types& types,
                   Terms& remarks);

/// A remark for each reference, array or class object from outside `lambda` whose declared type its text asks
/// for.
Terms declared_type_remarks(const Unit& main, const clang::Decl& lambda, const Declarations& reached);

}  // namespace gpupp::reader
