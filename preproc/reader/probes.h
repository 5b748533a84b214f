// The instances of probes, and what their lambdas capture.
#pragma once

#include "reach.h"
#include "types.h"
#include "unit.h"

namespace clang {
class FunctionDecl;
class LambdaExpr;
class ValueDecl;
}  // namespace clang

namespace gpupp::reader {

struct Instance {
  const Probe* probe = nullptr;
  clang::FunctionDecl* function = nullptr;  ///< the one that holds the call
  std::vector<clang::LambdaExpr*> lambdas;
  llvm::SetVector<const clang::ValueDecl*> captures;  ///< of all its lambdas; null stands for `this`
  Declarations bodies;                                ///< the lambdas' call operators
};

std::vector<Instance> find_instances(const Unit& unit);

/// The list of capture/3 terms.
Term capture_facts(const Unit& unit, const Instance& instance, Types& types);

/// The local variable that a name stands for at the probe, or null.
const clang::VarDecl* visible_local(const Unit& unit, const Instance& instance, llvm::StringRef name);

}  // namespace gpupp::reader
