#include "fallback.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Lookup.h>

namespace gpupp::reader {
namespace {

using namespace clang;

class Fallback : public ExternalSemaSource {
 public:
  explicit Fallback(ASTContext& ast) : ast_(ast), name_(&ast.Idents.get("gpupp_fallback")) {}

  bool LookupUnqualified(LookupResult& result, Scope* /*scope*/) override {
    if (result.getLookupKind() != Sema::LookupOrdinaryName || result.isForRedeclaration()) return false;
    auto* space = ast_.getTranslationUnitDecl()->lookup(name_).find_first<NamespaceDecl>();
    return space != nullptr && result.getSema().LookupQualifiedName(result, space);
  }

 private:
  ASTContext& ast_;
  DeclarationName name_;
};

}  // namespace

void look_up_fallbacks(CompilerInstance& clang) {
  clang.createSema(TU_Complete, nullptr);
  clang.getSema().addExternalSource(new Fallback(clang.getASTContext()));
}

}  // namespace gpupp::reader
