#include "reach.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecursiveASTVisitor.h>

#include <unordered_map>

#include "candidates.h"

namespace gpupp::reader {
namespace {

using namespace clang;

Decl* definition_of(Decl* declaration) {
  Decl* definition = nullptr;
  if (auto* function = dyn_cast<FunctionDecl>(declaration)) definition = function->getDefinition();
  if (auto* tag = dyn_cast<TagDecl>(declaration)) definition = tag->getDefinition();
  if (auto* variable = dyn_cast<VarDecl>(declaration)) definition = variable->getInitializingDeclaration();
  return definition != nullptr ? definition : declaration->getCanonicalDecl();
}

bool is_static(const BindingDecl& binding) {
  const auto* whole = dyn_cast_or_null<VarDecl>(binding.getDecomposedDecl());
  return whole != nullptr && whole->hasGlobalStorage();
}

class UseFinder : public RecursiveASTVisitor<UseFinder> {
 public:
  Uses found;

  void search(Decl* declaration) {
    owner_ = dyn_cast<DeclContext>(declaration);
    ast_ = &declaration->getASTContext();
    found.has_errors = declaration->isInvalidDecl();
    if (declaration->isTemplated()) return;
    if (auto* function = dyn_cast<FunctionDecl>(declaration)) {
      search_function(function);
    } else if (auto* record = dyn_cast<RecordDecl>(declaration)) {
      for (FieldDecl* field : record->fields()) {
        search_declarator(field);
        TraverseStmt(field->getBitWidth());
      }
      if (auto* derived = dyn_cast<CXXRecordDecl>(record); derived != nullptr && derived->hasDefinition())
        for (const CXXBaseSpecifier& base : derived->bases()) TraverseCXXBaseSpecifier(base);
    } else if (auto* variable = dyn_cast<VarDecl>(declaration)) {
      search_declarator(variable);
      if (is_constant(*variable)) TraverseStmt(variable->getInit());
      // Clang has dropped the initialiser.
      found.has_errors |= !variable->hasInit() && !isa<ParmVarDecl>(variable) &&
                          variable->getType().isConstant(variable->getASTContext()) &&
                          variable->isThisDeclarationADefinition() == VarDecl::Definition;
    } else if (auto* binding = dyn_cast<BindingDecl>(declaration)) {
      TraverseType(binding->getType());
    } else {
      RecursiveASTVisitor::TraverseDecl(declaration);
    }
  }

  static bool shouldVisitImplicitCode() { return true; }

  // A local class or a lambda counts only as far as it is used.
  bool TraverseDecl(Decl* local) {
    if (local == nullptr || isa<RecordDecl>(local)) return true;
    found.has_errors |= local->isInvalidDecl();
    return RecursiveASTVisitor::TraverseDecl(local);
  }
  bool TraverseLambdaExpr(LambdaExpr* lambda) {
    for (Expr* initialiser : lambda->capture_inits()) TraverseStmt(initialiser);
    for (const LambdaCapture& capture : lambda->captures())
      if (lambda->isInitCapture(&capture)) TraverseDecl(capture.getCapturedVar());
    return VisitExpr(lambda);
  }
  bool TraverseParmVarDecl(ParmVarDecl* parameter) { return search_declarator(parameter); }

  bool VisitVarDecl(VarDecl* local) {
    if (auto* cleanup = local->getAttr<CleanupAttr>()) add(cleanup->getFunctionDecl());
    if (const auto* deduced = local->getType()->getContainedAutoType();
        deduced != nullptr && deduced->isDecltypeAuto() && local->hasInit())
      add_declared_type(*local->getInit()->IgnoreUnlessSpelledInSource());
    return add_destructor(local->getType());
  }
  bool VisitBindingDecl(BindingDecl* binding) { return TraverseDecl(binding->getHoldingVar()); }
  bool VisitExpr(Expr* expression) {
    found.has_errors |= expression->containsErrors();
    if (expression->getType().isNull()) return true;
    return add(expression->getType()->getPointeeOrArrayElementType()->getAsTagDecl());
  }
  bool VisitDeclRefExpr(DeclRefExpr* name) { return add_name(name->getDecl(), *name, name->isNonOdrUse()); }
  bool VisitMemberExpr(MemberExpr* member) {
    return add_name(member->getMemberDecl(), *member, member->isNonOdrUse());
  }
  bool VisitCallExpr(CallExpr* call) {
    const auto* member = dyn_cast<BinaryOperator>(call->getCallee()->IgnoreParens());
    const QualType pointer =
        (member != nullptr && member->isPtrMemOp() ? member->getRHS() : call->getCallee())->getType();
    if (ast_ == nullptr || call->getDirectCallee() != nullptr ||
        !(pointer->isFunctionPointerType() || pointer->isMemberFunctionPointerType()))
      return true;
    for (FunctionDecl* function : addressed_functions(*ast_))
      if (ast_->hasSameFunctionTypeIgnoringExceptionSpec(function->getType(), pointer->getPointeeType()))
        add(function);
    return true;
  }
  bool VisitCXXConstructExpr(CXXConstructExpr* call) { return add(call->getConstructor()); }
  bool VisitCXXInheritedCtorInitExpr(CXXInheritedCtorInitExpr* call) { return add(call->getConstructor()); }
  bool VisitCXXBindTemporaryExpr(CXXBindTemporaryExpr* temporary) {
    return add_destructor(temporary->getType());
  }
  bool VisitCXXNewExpr(CXXNewExpr* call) { return add(call->getOperatorNew()); }
  bool VisitCXXDeleteExpr(CXXDeleteExpr* call) {
    return add(call->getOperatorDelete()) && add_destructor(call->getDestroyedType());
  }
  bool VisitInitListExpr(InitListExpr* braces) { return TraverseStmt(braces->getArrayFiller()); }

  bool VisitDecltypeType(DecltypeType* type) { return add_declared_type(*type->getUnderlyingExpr()); }
  bool VisitTagType(TagType* type) { return add(type->getDecl()); }
  bool VisitTypedefType(TypedefType* type) { return add(type->getDecl()); }
  bool VisitUsingType(UsingType* type) { return TraverseType(type->getUnderlyingType()); }
  bool VisitTemplateSpecializationType(TemplateSpecializationType* type) {
    if (!type->isTypeAlias()) return add(type->getAsTagDecl());
    return add(type->getTemplateName().getAsTemplateDecl()) && TraverseType(type->getAliasedType());
  }

 private:
  bool add(Decl* used) {
    if (used != nullptr) found.declarations.insert(definition_of(used));
    return true;
  }

  bool add_value(ValueDecl* value) {
    DeclContext* context = value->getDeclContext();
    if (auto* method = dyn_cast<CXXMethodDecl>(value); method != nullptr && method->isVirtual())
      for (CXXRecordDecl* record : classes_from(*method->getParent()))
        add(method->getCorrespondingMethodInClass(record));
    if (isa<EnumConstantDecl, FieldDecl, IndirectFieldDecl>(value)) return add(cast<Decl>(context));
    const auto* variable = dyn_cast<VarDecl>(value);
    const bool is_own = context == owner_ && (variable == nullptr || variable->hasLocalStorage());
    if (auto* binding = dyn_cast<BindingDecl>(value); binding != nullptr && is_static(*binding))
      TraverseStmt(binding->getBinding());
    return is_own || add(value);
  }

  bool add_name(ValueDecl* value, const Expr& name, NonOdrUseReason reason) {
    const auto* variable = dyn_cast<VarDecl>(value);
    if (variable != nullptr && variable->hasGlobalStorage() && reason != NOUR_Unevaluated)
      found.statics.push_back({variable, name.getExprLoc()});
    return add_value(value);
  }

  bool add_declared_type(const Expr& operand) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&operand))
      found.declared_types.push_back({name->getDecl(), name->getLocation()});
    if (const auto* member = dyn_cast<MemberExpr>(&operand); member != nullptr && member->isImplicitAccess())
      found.declared_types.push_back({member->getMemberDecl(), member->getMemberLoc()});
    return true;
  }

  bool add_destructor(QualType type) {
    const CXXRecordDecl* record =
        type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return record == nullptr || !record->hasDefinition() || add(record->getDestructor());
  }

  bool search_declarator(DeclaratorDecl* declarator) {
    found.has_errors |= declarator->isInvalidDecl();
    if (const TypeSourceInfo* written = declarator->getTypeSourceInfo())
      TraverseTypeLoc(written->getTypeLoc());
    return TraverseType(declarator->getType());
  }

  void search_function(FunctionDecl* function) {
    TraverseType(function->getReturnType());
    for (ParmVarDecl* parameter : function->parameters()) search_declarator(parameter);
    if (!function->doesThisDeclarationHaveABody()) return;
    TraverseStmt(function->getBody());
    auto* method = dyn_cast<CXXMethodDecl>(function);
    if (method == nullptr) return;
    CXXRecordDecl* record = method->getParent();
    if (method->isLambdaStaticInvoker()) {
      add(record->getLambdaCallOperator());
      if (const FunctionTemplateDecl* generic = record->getDependentLambdaCallOperator())
        for (FunctionDecl* instance : generic->specializations()) add(instance);
    }
    if (auto* constructor = dyn_cast<CXXConstructorDecl>(method))
      for (CXXCtorInitializer* initialiser : constructor->inits()) TraverseStmt(initialiser->getInit());
    if (!isa<CXXConstructorDecl, CXXDestructorDecl>(method)) return;
    // Both set the table of virtual functions, and destroy the parts: a constructor when it throws.
    for (CXXMethodDecl* member : record->methods())
      if (member->isVirtual()) add(member);
    for (const FieldDecl* field : record->fields()) add_destructor(field->getType());
    for (const CXXBaseSpecifier& base : record->bases()) add_destructor(base.getType());
    for (const CXXBaseSpecifier& base : record->vbases()) add_destructor(base.getType());
  }

  const DeclContext* owner_ = nullptr;
  ASTContext* ast_ = nullptr;
};

}  // namespace

bool is_constant(const VarDecl& variable) {
  const Expr* initialiser = variable.getInit();
  if (initialiser == nullptr || isa<ParmVarDecl>(variable)) return false;
  ASTContext& ast = variable.getASTContext();
  if (variable.isInvalidDecl() || initialiser->isValueDependent())
    return variable.hasLocalStorage() ? variable.mightBeUsableInConstantExpressions(ast)
                                      : variable.getType().isConstant(ast);
  if (variable.hasLocalStorage() || variable.getType()->isReferenceType())
    return variable.isUsableInConstantExpressions(ast);
  return variable.getType().isConstantStorage(ast, true, false) &&
         !variable.getType().isVolatileQualified() && variable.getTLSKind() == VarDecl::TLS_None &&
         (!ast.getLangOpts().CPlusPlus || variable.evaluateValue() != nullptr);
}

const Uses& uses_of(Decl* declaration) {
  static std::unordered_map<const Decl*, Uses> known;
  const auto [entry, is_new] = known.try_emplace(declaration);
  if (is_new) {
    UseFinder finder;
    finder.search(declaration);
    entry->second = std::move(finder.found);
  }
  return entry->second;
}

Uses uses_of(Stmt* statement) {
  UseFinder finder;
  finder.TraverseStmt(statement);
  return std::move(finder.found);
}

Declarations reach(Declarations roots) {
  for (std::size_t next = 0; next < roots.size(); next++) roots.set_union(uses_of(roots[next]).declarations);
  return roots;
}

std::vector<SourceRange> text_of(const Decl* declaration) {
  std::vector<SourceRange> text;
  if (const auto* record = dyn_cast<CXXRecordDecl>(declaration)) {
    if (record->isLambda()) return text;
    if (const CXXRecordDecl* pattern = record->getTemplateInstantiationPattern()) record = pattern;
    SourceLocation from = record->getBeginLoc();
    for (const Decl* member : record->decls()) {
      const FunctionDecl* function = member->getAsFunction();
      if (function == nullptr || function->isImplicit() || function->isVirtualAsWritten()) continue;
      text.emplace_back(from, member->getBeginLoc());
      from = member->getEndLoc();
    }
    text.emplace_back(from, record->getEndLoc());
  } else if (const auto* variable = dyn_cast<VarDecl>(declaration); variable && !is_constant(*variable)) {
    // An error in the initialiser taints each use of the variable.
    const bool is_tainted = variable->hasInit() && variable->getInit()->containsErrors();
    text.push_back(is_tainted ? variable->getSourceRange() : variable->DeclaratorDecl::getSourceRange());
  } else {
    const auto* function = dyn_cast<FunctionDecl>(declaration);
    if (function != nullptr && function->isTemplateInstantiation())
      if (const FunctionDecl* pattern = function->getTemplateInstantiationPattern()) declaration = pattern;
    for (const Decl* each : declaration->redecls()) text.push_back(each->getSourceRange());
  }
  llvm::erase_if(text, [](SourceRange range) { return range.isInvalid(); });
  return text;
}

void walk(Stmt* statement, llvm::function_ref<bool(Stmt*)> visit) {
  if (statement == nullptr || !visit(statement)) return;
  if (auto* ordered = dyn_cast<PseudoObjectExpr>(statement)) {
    for (Expr* step : ordered->semantics())
      walk(isa<OpaqueValueExpr>(step) ? cast<OpaqueValueExpr>(step)->getSourceExpr() : step, visit);
    return;
  }
  for (Stmt* child : statement->children()) walk(child, visit);
}

}  // namespace gpupp::reader
