// Another source may be compiled with -fopenmp or without. Where nobody has said which, the code that a loop
// reaches must mean the same both ways.
#pragma once

#include "reach.h"
#include "unit.h"

namespace clang {
class FunctionDecl;
}

namespace gpupp::reader {

/// Whether `variable` can stand for the copies that OpenMP gives each of `loops`: nothing sees what they
/// leave in it, and they see nothing of its earlier value.
bool can_stand_for_copies(const clang::FunctionDecl& function, const clang::ValueDecl& variable,
                          llvm::ArrayRef<clang::Stmt*> loops);

/// Whether one of the user's files spells a macro that -fopenmp defines.
bool asks_for_openmp(const Unit& unit);

/// The remark/2 terms for what `root` reaches and is not the same in `plain`, which was read without
/// `_OPENMP`. Call it before code is generated for `root`.
Terms macro_doubts(const Unit& unit, clang::Decl* root, const Unit& plain);

}  // namespace gpupp::reader
