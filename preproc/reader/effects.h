// What its declaration tells of a function whose definition no source has.
#pragma once

#include "terms.h"

namespace clang {
class FunctionDecl;
}

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace gpupp::reader {

void note_effects(const clang::FunctionDecl& declaration, llvm::Function& function);

/// The effects/3 terms for the functions that are still undefined.
Terms effect_facts(const llvm::Module& module);

}  // namespace gpupp::reader
