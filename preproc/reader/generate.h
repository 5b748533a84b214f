// LLVM code for reached declarations, and for nothing else.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringMap.h>

#include <memory>

#include "errors.h"
#include "variables.h"

namespace clang {
class CXXRecordDecl;
}

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace gpupp::reader {

struct Undefined {
  std::string symbol, name;
  bool is_users = false;     ///< declared outside system headers and gpupp's
  bool has_default = false;  ///< a weak definition, which another source may replace
};

struct Generated {
  std::unique_ptr<llvm::Module> module;  ///< null if there are errors
  Errors errors;
  llvm::StringMap<Variable> variables;  ///< by symbol; only constants keep their initialisers
  std::vector<Undefined> undefined;     ///< functions
  /// Of the functions that have code, by symbol.
  llvm::StringMap<clang::Decl*> definitions;
  /// The classes with a reached virtual function, or from which the code casts down.
  llvm::SetVector<const clang::CXXRecordDecl*> bases;
  /// The unit's classes that are or derive from one of those, and the symbols of their vtables.
  llvm::MapVector<clang::CXXRecordDecl*, std::string> classes;
  std::vector<std::pair<std::string, std::string>>
      addressed;  ///< functions: the symbol, and C++ for the address
};

/// The function for a lambda of an instance. Its parameters are the addresses of the instance's captures.
std::string entry_name(std::size_t instance, std::size_t lambda);

/// `tag` keeps the file-local variables of different units apart.
Generated generate(const Unit& unit, Declarations roots, const std::vector<Instance>& instances,
                   const std::string& tag, llvm::LLVMContext& context);

/// The functions that a unit defines for other files, by symbol.
llvm::StringMap<clang::Decl*> exported_functions(const Unit& unit);

}  // namespace gpupp::reader
