// Which declarations a piece of code depends on: functions, variables, classes, enums and typedefs.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

#include <vector>

namespace clang {
class Decl;
class Stmt;
class ValueDecl;
class VarDecl;
}  // namespace clang

namespace gpupp::reader {

using Declarations = llvm::SetVector<clang::Decl*>;

struct Mention {
  const clang::ValueDecl* named = nullptr;
  clang::SourceLocation place;
};

struct Uses {
  Declarations declarations;            ///< each by its definition, if there is one
  std::vector<Mention> statics;         ///< variables with static storage, in code that is evaluated
  std::vector<Mention> declared_types;  ///< names whose type `decltype` or `decltype(auto)` takes
  bool has_errors = false;
};

/// What one declaration uses directly. The first answer is kept, so later rewriting does not show.
const Uses& uses_of(clang::Decl* declaration);
Uses uses_of(clang::Stmt* statement);

/// The roots and all that they use, transitively.
Declarations reach(Declarations roots);

/// Whether the value of a variable is known without running the program.
bool is_constant(const clang::VarDecl& variable);

/// The stretches of source that decide what a declaration means to its users: a class without its
/// member functions, a variable that is no constant without its initialiser.
std::vector<clang::SourceRange> text_of(const clang::Decl* declaration);

/// Calls `visit` on a statement and on all below it, the bodies of lambdas included, until it returns false.
void walk(clang::Stmt* statement, llvm::function_ref<bool(clang::Stmt*)> visit);

}  // namespace gpupp::reader
