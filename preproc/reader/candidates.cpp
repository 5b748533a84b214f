#include "candidates.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include <map>
#include <set>

namespace gpupp::reader {
namespace {

using namespace clang;

bool is_public(const Decl* member) {
  for (; member->getDeclContext()->isRecord(); member = cast<Decl>(member->getDeclContext()))
    if (member->getAccess() != AS_public ||
        cast<RecordDecl>(member->getDeclContext())->getIdentifier() == nullptr)
      return false;
  return !member->getDeclContext()->isFunctionOrMethod();
}

bool can_be_named(const FunctionDecl& function) {
  if (function.getIdentifier() == nullptr || function.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
      function.isTemplated() || function.isConsteval() || function.isMain() || function.isDeleted() ||
      function.isLocalExternDecl() || function.getMostRecentDecl()->getFriendObjectKind() != Decl::FOK_None)
    return false;
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function); method != nullptr && method->isVirtual())
    return false;
  return is_public(function.getCanonicalDecl());
}

class Survey : public RecursiveASTVisitor<Survey> {
 public:
  llvm::SetVector<CXXRecordDecl*> classes;
  std::vector<FunctionDecl*> functions;
  std::set<std::string> repeated_names;  // of a function's types
  bool has_plain_member_pointers = true;

  static bool shouldVisitTemplateInstantiations() { return true; }
  static bool shouldVisitImplicitCode() { return true; }

  bool TraverseDecl(Decl* each) {
    return each == nullptr ||
           each->getASTContext().getSourceManager().isInSystemHeader(each->getLocation()) ||
           RecursiveASTVisitor::TraverseDecl(each);
  }

  bool VisitCXXRecordDecl(CXXRecordDecl* record) {
    if (record->isCompleteDefinition() && !record->isDependentContext() && !record->isInvalidDecl() &&
        record->isPolymorphic() && !record->isAbstract())
      classes.insert(record);
    return true;
  }

  bool VisitTagDecl(TagDecl* type) {
    if (type->getDeclContext()->isFunctionOrMethod() && type->getIdentifier() != nullptr &&
        locals_.try_emplace({type->getDeclContext(), type->getIdentifier()}, type->getCanonicalDecl())
                .first->second != type->getCanonicalDecl())
      repeated_names.insert(type->getName().str());
    return true;
  }

  bool VisitCastExpr(CastExpr* cast) {
    if (cast->getType()->isMemberFunctionPointerType() &&
        llvm::is_contained({CK_BaseToDerivedMemberPointer, CK_DerivedToBaseMemberPointer},
                           cast->getCastKind()))
      has_plain_member_pointers = false;
    return true;
  }

  bool VisitCallExpr(CallExpr* call) {
    seen_.insert(call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  /// A std::function that is given a plain function calls it through handlers of the library's.
  void add_handlers(ASTContext& ast) {
    const auto* space =
        ast.getTranslationUnitDecl()->lookup(&ast.Idents.get("std")).find_first<NamespaceDecl>();
    if (space == nullptr) return;
    const auto* handlers =
        space->lookup(&ast.Idents.get("_Function_handler")).find_first<ClassTemplateDecl>();
    if (handlers == nullptr) return;
    for (const ClassTemplateSpecializationDecl* handler : handlers->specializations()) {
      const QualType held = handler->getTemplateArgs()[1].getAsType();
      if (llvm::any_of(functions, [&](const FunctionDecl* each) {
            return ast.hasSameType(ast.getPointerType(each->getType()), held);
          }))
        for (CXXMethodDecl* method : handler->methods())
          if (method->isStatic() && method->isDefined()) functions.push_back(method);
    }
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) {
    auto* function = dyn_cast<FunctionDecl>(name->getDecl());
    if (const auto* method = dyn_cast_or_null<CXXMethodDecl>(function);
        method != nullptr && method->isVirtual() && !seen_.contains(name))
      has_plain_member_pointers = false;
    if (function != nullptr && !seen_.contains(name) && name->isNonOdrUse() == NOUR_None &&
        can_be_named(*function) && seen_.insert(function->getCanonicalDecl()).second)
      functions.push_back(function);
    return true;
  }

 private:
  llvm::DenseSet<const void*> seen_;  // callees, and the functions that were found
  llvm::DenseMap<std::pair<const DeclContext*, const IdentifierInfo*>, const TagDecl*> locals_;
};

const Survey& survey_of(ASTContext& ast) {
  static std::map<const ASTContext*, Survey> known;
  const auto [entry, is_new] = known.try_emplace(&ast);
  if (is_new) {
    entry->second.TraverseAST(ast);
    entry->second.add_handlers(ast);
  }
  return entry->second;
}

}  // namespace

std::vector<CXXRecordDecl*> classes_from(const CXXRecordDecl& base) {
  std::vector<CXXRecordDecl*> found;
  for (CXXRecordDecl* record : survey_of(base.getASTContext()).classes)
    if (declaresSameEntity(record, &base) || record->isDerivedFrom(&base)) found.push_back(record);
  return found;
}

bool has_stream_buffer(ASTContext& ast) {
  return llvm::any_of(survey_of(ast).classes, [](const CXXRecordDecl* record) {
    return !record->forallBases(
        [](const CXXRecordDecl* base) { return base->getName() != "basic_streambuf"; });
  });
}

std::vector<FunctionDecl*> final_overriders(const CXXRecordDecl& record) {
  CXXFinalOverriderMap table;
  record.getFinalOverriders(table);
  std::vector<FunctionDecl*> found;
  for (const auto& [method, parts] : table)
    for (const auto& [part, overriders] : parts)
      for (const UniqueVirtualMethod& each : overriders)
        found.push_back(each.Method->isDefined() ? each.Method->getDefinition() : each.Method);
  return found;
}

const std::vector<FunctionDecl*>& addressed_functions(ASTContext& ast) { return survey_of(ast).functions; }

bool has_plain_member_pointers(ASTContext& ast) { return survey_of(ast).has_plain_member_pointers; }

std::string address_spelling(const FunctionDecl& function) {
  const ASTContext& ast = function.getASTContext();
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const QualType pointer =
      method != nullptr && method->isInstance()
          ? ast.getMemberPointerType(function.getType(), method->getParent()->getTypeForDecl())
          : ast.getPointerType(function.getType());
  stream << "static_cast<" << pointer.getCanonicalType().getAsString(policy) << ">(&::";
  function.printQualifiedName(stream, policy);
  return text + ")";
}

std::string class_spelling(const CXXRecordDecl& record) {
  if (record.getIdentifier() == nullptr || !is_public(record.getCanonicalDecl())) return "";
  PrintingPolicy policy = record.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  record.getNameForDiagnostic(stream, policy, true);
  // A template's arguments may be private or local.
  return llvm::StringRef(name).contains('<') ? "" : record.getKindName().str() + " ::" + name;
}

bool is_constructed(const CXXRecordDecl& record) {
  const auto is_used = [](const FunctionDecl* function) {
    return isa<CXXConstructorDecl>(function) && function->isUsed();
  };
  return llvm::any_of(record.decls(), [&](const Decl* member) {
    if (const auto* family = dyn_cast<FunctionTemplateDecl>(member))
      return llvm::any_of(family->specializations(), is_used);
    return isa<FunctionDecl>(member) && is_used(cast<FunctionDecl>(member));
  });
}

bool is_numbered_freely(ASTContext& ast, const std::string& name) {
  const llvm::StringRef text = name;
  return text.contains('$') || llvm::any_of(survey_of(ast).repeated_names, [&](const std::string& each) {
           return text.contains(std::to_string(each.size()) + each);
         });
}

}  // namespace gpupp::reader
