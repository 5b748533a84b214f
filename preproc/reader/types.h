// The type/4 facts.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>

#include <cstdint>

#include "terms.h"

namespace clang {
class ASTContext;
class CXXRecordDecl;
class NamedDecl;
class QualType;
class RecordDecl;
class TagDecl;
}  // namespace clang

namespace gpupp::reader {

/// The qualified name, without template arguments and inline or unnamed namespaces.
std::string plain_name(const clang::NamedDecl& declaration);

/// A type has one number, however many sources have it.
class Types {
 public:
  /// Adds facts for the type and for all that it is made of or points to.
  std::size_t id(const clang::ASTContext& ast, clang::QualType type);
  /// The same for a defined class, before all sources are known. Its facts wait for complete_from().
  std::size_t early_id(const clang::RecordDecl& record);
  const Terms& facts() const { return facts_; }

  /// A class that one of the sources only declares will be taken from another, as the `Impl` of a pimpl, the
  /// handle of a C library, or a template that only the other instantiates.
  void complete_from(std::vector<clang::ASTContext*> sources);
  /// The code casts a base to this class.
  void add_cast_to(const clang::CXXRecordDecl& derived);

  /// Whether the class is a `Base<Derived>` that is cast to its `Derived`.
  [[nodiscard]] bool has_whole(const clang::RecordDecl& base) const { return whole_of(base) != nullptr; }
  /// What a reference to `type` stands for: `Derived`, for such a base at its start.
  [[nodiscard]] clang::QualType referent(clang::QualType type) const;

 private:
  struct Whole {
    const clang::CXXRecordDecl* derived;  // null if there are several
    std::int64_t offset;
  };

  void add_wholes(const clang::CXXRecordDecl& derived, const clang::CXXRecordDecl& part, std::int64_t offset);
  [[nodiscard]] const Whole* whole_of(const clang::RecordDecl& base) const;
  [[nodiscard]] const clang::RecordDecl* definition_of(const clang::RecordDecl& record) const;
  [[nodiscard]] std::string identity(const clang::TagDecl& type) const;
  /// The number, and whether it is new.
  std::pair<std::size_t, bool> enter(const clang::ASTContext& ast, clang::QualType type);
  void describe(std::size_t number, const clang::ASTContext& ast, clang::QualType type);
  Term shape(const clang::ASTContext& ast, clang::QualType type);
  Terms fields(const clang::RecordDecl& record);

  std::vector<clang::ASTContext*> sources_;
  std::vector<std::pair<std::size_t, const clang::RecordDecl*>> waiting_;
  llvm::StringMap<Whole> wholes_;  // by the base's identity
  llvm::StringSet<> cast_from_;    // by plain name
  llvm::StringMap<std::size_t> ids_;
  llvm::DenseMap<const void*, std::size_t> known_;  // spares most types the making of a key for ids_
  Terms facts_;
};

}  // namespace gpupp::reader
