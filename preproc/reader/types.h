// The type/4 facts.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>

#include "terms.h"

namespace clang {
class ASTContext;
class NamedDecl;
class QualType;
class RecordDecl;
}  // namespace clang

namespace gpupp::reader {

/// The qualified name, without template arguments and inline or unnamed namespaces.
std::string plain_name(const clang::NamedDecl& declaration);

class Types {
 public:
  /// Adds facts for the type and for all that it is made of or points to.
  std::size_t id(const clang::ASTContext& ast, clang::QualType type);
  const Terms& facts() const { return facts_; }

 private:
  Term shape(const clang::ASTContext& ast, clang::QualType type);
  Terms fields(const clang::RecordDecl& record);

  llvm::DenseMap<const void*, std::size_t> ids_;
  Terms facts_;
};

}  // namespace gpupp::reader
