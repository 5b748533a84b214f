// The type/4 facts.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include <cstdint>

#include "terms.h"

namespace clang {
class ASTContext;
class CXXRecordDecl;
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

  /// A class that is only declared will be taken from here, as the `Impl` of a pimpl or the handle of a C
  /// library.
  void complete_from(clang::ASTContext& other) { others_.push_back(&other); }
  /// The code casts a base to this class.
  void add_cast_to(const clang::CXXRecordDecl& derived);

  /// What a reference to `type` stands for: `Derived`, for a `Base<Derived>` at its start that is cast to it.
  [[nodiscard]] clang::QualType referent(clang::QualType type) const;

 private:
  Term shape(const clang::ASTContext& ast, clang::QualType type);
  Terms fields(const clang::RecordDecl& record);
  [[nodiscard]] const clang::RecordDecl* definition_elsewhere(const clang::RecordDecl& record) const;

  std::vector<clang::ASTContext*> others_;
  llvm::SetVector<const clang::CXXRecordDecl*> cast_to_;
  llvm::StringSet<> cast_from_;  // by name, as each source has types of its own
  llvm::DenseMap<const void*, std::size_t> ids_;
  Terms facts_;
};

}  // namespace gpupp::reader
