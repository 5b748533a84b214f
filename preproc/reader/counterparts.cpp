#include "counterparts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>

#include <unordered_map>

namespace gpupp::reader {
namespace {

using namespace clang;

const RecordDecl* same_instance(const ClassTemplateDecl& pattern, const TagDecl& instance) {
  for (const ClassTemplateSpecializationDecl* each : pattern.specializations())
    if (each->hasDefinition() && shared_name(*each) == shared_name(instance)) return each->getDefinition();
  return nullptr;
}

const DeclContext* same_scope(const DeclContext& scope, ASTContext& other) {
  if (scope.isTranslationUnit()) return other.getTranslationUnitDecl();
  const auto* named = dyn_cast<NamedDecl>(&scope);
  if (named == nullptr || named->getIdentifier() == nullptr) return nullptr;
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(named);
  if (instance != nullptr && shared_name(*instance).empty()) return nullptr;
  const DeclContext* outer = same_scope(*scope.getParent()->getRedeclContext(), other);
  if (outer == nullptr) return nullptr;
  for (const NamedDecl* found : outer->lookup(&other.Idents.get(named->getName()))) {
    if (instance != nullptr) {
      if (const auto* pattern = dyn_cast<ClassTemplateDecl>(found)) return same_instance(*pattern, *instance);
      continue;
    }
    if (const auto* record = dyn_cast<RecordDecl>(found)) return record->getDefinition();
    if (const auto* space = dyn_cast<NamespaceDecl>(found)) return space;
  }
  return nullptr;
}

}  // namespace

std::string symbol_of(const Decl& declaration) {
  return ASTNameGenerator(declaration.getASTContext()).getName(&declaration);
}

const std::string& shared_name(const TagDecl& type) {
  static std::unordered_map<const TagDecl*, std::string> known;
  const auto [entry, is_new] = known.try_emplace(&type);
  ASTContext& ast = type.getASTContext();
  if (is_new && ast.getLangOpts().CPlusPlus && !type.isInvalidDecl() && !type.isDependentType() &&
      type.isExternallyVisible()) {
    llvm::raw_string_ostream stream(entry->second);
    const std::unique_ptr<MangleContext> mangler(ItaniumMangleContext::create(ast, ast.getDiagnostics()));
    mangler->mangleCXXRTTIName(ast.getTagDeclType(&type), stream);
  }
  return entry->second;
}

const RecordDecl* definition_in(ASTContext& other, const RecordDecl& record) {
  return dyn_cast_or_null<RecordDecl>(same_scope(record, other));
}

}  // namespace gpupp::reader
