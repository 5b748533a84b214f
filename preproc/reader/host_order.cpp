#include "host_order.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

#include "types.h"

namespace gpupp::reader {
namespace {

using namespace clang;

/// In a template's instance, Clang forgets that `T{a, b}` is a list.
bool has_braces(const ASTContext& ast, const CXXConstructExpr& construction) {
  const SourceLocation closer = construction.getParenOrBraceRange().getEnd();
  return construction.isListInitialization() ||
         (closer.isValid() && *ast.getSourceManager().getCharacterData(closer) == '}');
}

/// The operands of a call in the order that g++ evaluates them, or none if Clang's order is the same.
std::vector<Stmt**> operands_in_order(const ASTContext& ast, Expr& expression) {
  std::vector<Stmt**> slots;
  const auto* construction = dyn_cast<CXXConstructExpr>(&expression);
  auto* call = dyn_cast<CallExpr>(&expression);
  if (call == nullptr && (construction == nullptr || has_braces(ast, *construction))) return slots;
  for (Stmt*& child : expression.children()) slots.push_back(&child);
  std::reverse(slots.begin() + (call != nullptr ? 1 : 0), slots.end());
  if (call == nullptr) return slots;

  const unsigned builtin = call->getBuiltinCallee();
  if (builtin != 0 && !ast.BuiltinInfo.isLibFunction(builtin) &&
      !ast.BuiltinInfo.isPredefinedLibFunction(builtin))
    return {};
  if (const auto* operation = dyn_cast<CXXOperatorCallExpr>(call)) {
    if (operation->isAssignmentOp() || llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_AmpAmp,
                                                           OO_PipePipe, OO_Comma, OO_ArrowStar, OO_Subscript},
                                                          operation->getOperator()))
      return {};
    if (operation->getOperator() == OO_Call) std::rotate(slots.begin() + 1, slots.end() - 1, slots.end());
  }
  // The object, or the pointer to the function, comes first.
  Expr* callee = call->getCallee()->IgnoreParens();
  if (isa<MemberExpr>(callee) && isa<CXXMemberCallExpr>(call))
    slots[0] = &*callee->child_begin();
  else if (call->getDirectCallee() != nullptr || !callee->getType()->isPointerType())
    slots.erase(slots.begin());
  return slots;
}

/// g++ copies a plain struct only when it makes the call, so what counts is finding the original.
Stmt** without_plain_copy(Stmt** slot) {
  const auto* copy = dyn_cast<CXXConstructExpr>(*slot);
  const auto* read = dyn_cast<ImplicitCastExpr>(*slot);
  const bool is_plain = copy != nullptr ? copy->getNumArgs() == 1 && copy->getConstructor()->isTrivial()
                                        : read != nullptr && read->getCastKind() == CK_LValueToRValue &&
                                              read->getType()->isRecordType();
  return is_plain ? &*(*slot)->child_begin() : slot;
}

bool is_same_at_any_time(const Expr& operand) {
  const Expr* bare = operand.IgnoreParenImpCasts();
  if (isa<DeclRefExpr>(bare) && operand.isGLValue() && !isa<MaterializeTemporaryExpr>(operand)) return true;
  const CXXRecordDecl* record = operand.isPRValue() ? operand.getType()->getAsCXXRecordDecl() : nullptr;
  return isa<IntegerLiteral, FloatingLiteral, StringLiteral, CXXBoolLiteralExpr, CXXThisExpr>(bare) ||
         (record != nullptr && record->isParamDestroyedInCallee());
}

class Reorderer {
 public:
  explicit Reorderer(ASTContext& ast) : ast_(ast) {}

  void rewrite(FunctionDecl& function) {
    rewritten(function.getBody());
    if (auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (CXXCtorInitializer* initialiser : constructor->inits()) rewrite(*initialiser);
  }

 private:
  void rewrite(CXXCtorInitializer& old) {
    auto* value = cast<Expr>(rewritten(old.getInit()));
    if (value == old.getInit()) return;
    const SourceLocation name = old.getMemberLocation(), left = old.getLParenLoc(),
                         right = old.getRParenLoc();
    if (old.isBaseInitializer())
      old = CXXCtorInitializer(ast_, old.getTypeSourceInfo(), old.isBaseVirtual(), left, value, right, {});
    else if (old.isDelegatingInitializer())
      old = CXXCtorInitializer(ast_, old.getTypeSourceInfo(), left, value, right);
    else if (old.isMemberInitializer())
      old = CXXCtorInitializer(ast_, old.getMember(), name, left, value, right);
    else
      old = CXXCtorInitializer(ast_, old.getIndirectMember(), name, left, value, right);
  }

  /// Trees share nodes: default arguments, and what instances of a template have in common.
  Stmt* rewritten(Stmt* statement) {
    static llvm::DenseMap<const Stmt*, Stmt*> done;
    if (statement == nullptr || isa<PseudoObjectExpr, OpaqueValueExpr, ConstantExpr>(statement))
      return statement;
    if (Stmt* known = done.lookup(statement)) return known;
    if (auto* comparison = dyn_cast<CXXRewrittenBinaryOperator>(statement))
      return rewritten(comparison->getSemanticForm());
    if (auto* given = dyn_cast<CXXDefaultArgExpr>(statement)) {
      auto* value = cast<Expr>(rewritten(given->getExpr()));
      return value == given->getExpr()
                 ? given
                 : CXXDefaultArgExpr::Create(ast_, given->getUsedLocation(), given->getParam(), value,
                                             given->getUsedContext());
    }
    if (auto* given = dyn_cast<CXXDefaultInitExpr>(statement)) {
      auto* value = cast<Expr>(rewritten(given->getExpr()));
      return value == given->getExpr()
                 ? given
                 : CXXDefaultInitExpr::Create(ast_, given->getUsedLocation(), given->getField(),
                                              given->getUsedContext(), value);
    }
    const auto* lambda = dyn_cast<LambdaExpr>(statement);
    for (Stmt*& child : statement->children())
      if (lambda == nullptr || child != lambda->getBody()) child = rewritten(child);
    Stmt* result = isa<Expr>(statement) ? ordered(*cast<Expr>(statement)) : statement;
    if (result != statement) done[statement] = result;
    return result;
  }

  /// Evaluates the operands beforehand, each into an opaque value that the call then uses.
  Expr* ordered(Expr& call) {
    std::vector<Stmt**> slots = operands_in_order(ast_, call);
    llvm::transform(slots, slots.begin(), without_plain_copy);
    llvm::erase_if(slots, [](Stmt** slot) { return is_same_at_any_time(*cast<Expr>(*slot)); });
    if (slots.size() < 2 ||
        llvm::none_of(slots, [&](Stmt** slot) { return cast<Expr>(*slot)->HasSideEffects(ast_); }))
      return &call;

    std::vector<Expr*> steps;
    for (Stmt** slot : slots) {
      auto* operand = cast<Expr>(*slot);
      const QualType type = operand->getType();
      // Clang passes the object itself, with no copy, for an argument that only reads one.
      const bool is_object = operand->isPRValue() && type->isRecordType();
      if (is_object) operand = new (ast_) MaterializeTemporaryExpr(type, operand, false);
      steps.push_back(new (ast_) OpaqueValueExpr(operand->getExprLoc(), type, operand->getValueKind(),
                                                 operand->getObjectKind(), operand));
      *slot = is_object ? ImplicitCastExpr::Create(ast_, type, CK_LValueToRValue, steps.back(), nullptr,
                                                   VK_PRValue, {})
                        : steps.back();
    }
    steps.push_back(&call);
    return PseudoObjectExpr::Create(ast_, &call, steps, steps.size() - 1);
  }

  ASTContext& ast_;
};

bool gives_one_value(Expr& initialiser, const Declarations& automatic) {
  bool uses_this = false;
  walk(&initialiser, [&](Stmt* part) { return !(uses_this |= isa<CXXThisExpr>(part)); });
  return !uses_this && llvm::all_of(reach(uses_of(&initialiser).declarations), [&](Decl* used) {
    const ASTContext& ast = used->getASTContext();
    if (const auto* function = dyn_cast<FunctionDecl>(used))
      return function->isDefined() || function->isTrivial() || function->hasAttr<ConstAttr>();
    const auto* variable = dyn_cast<VarDecl>(used);
    if (variable == nullptr) return !isa<ValueDecl>(used);
    return is_constant(*variable) || automatic.contains(used) ||
           (variable->hasGlobalStorage() && variable->getType().isConstant(ast) &&
            ast.getBaseElementType(variable->getType())->isArithmeticType());
  });
}

/// `static const double c = std::sqrt(2.0);` holds nothing that could not be computed again.
void make_caches_automatic(FunctionDecl& function, const Declarations& reached) {
  const ASTContext& ast = function.getASTContext();
  const QualType result = function.getReturnType();
  // No address of the variable may outlive the call.
  const bool returns_value = result->isVoidType() || result->isArithmeticType() || result->isEnumeralType();
  Declarations automatic;
  for (Decl* local : function.decls()) {
    auto* variable = dyn_cast<VarDecl>(local);
    // The sizes of the host's caches only tune Eigen's loops, and its defaults do as well.
    if (variable != nullptr && variable->getName() == "m_cacheSizes" &&
        plain_name(function) == "Eigen::internal::manage_caching_sizes")
      variable->setStorageClass(SC_None);
    if (variable == nullptr || !variable->isStaticLocal() || !variable->hasInit() ||
        variable->getTLSKind() != VarDecl::TLS_None ||
        !variable->getType().isConstantStorage(ast, true, false) || variable->getType()->isReferenceType() ||
        is_constant(*variable))
      continue;
    int addresses = 0;
    walk(function.getBody(), [&](Stmt* part) {
      const auto* read = dyn_cast<ImplicitCastExpr>(part);
      if (read != nullptr && read->getCastKind() == CK_LValueToRValue && isa<DeclRefExpr>(read->getSubExpr()))
        return false;
      addresses += isa<DeclRefExpr>(part) && cast<DeclRefExpr>(part)->getDecl() == variable ? 1 : 0;
      return true;
    });
    const auto shares_it = [&](Decl* other) {
      return other != &function && uses_of(other).declarations.contains(variable);
    };
    const bool may_escape = addresses > 0 && !returns_value &&
                            (result->isReferenceType() || !variable->getType()->isArithmeticType());
    if (may_escape || (addresses > 0 && result->isPointerType()) || llvm::any_of(reached, shares_it) ||
        !gives_one_value(*variable->getInit(), automatic))
      continue;
    variable->setStorageClass(SC_None);
    automatic.insert(variable);
  }
}

}  // namespace

void follow_host(const Unit& unit, const Declarations& reached) {
  for (Decl* each : reached) {
    auto* function = dyn_cast<FunctionDecl>(each);
    if (function == nullptr || !function->doesThisDeclarationHaveABody() || function->isTemplated()) continue;
    make_caches_automatic(*function, reached);
    if (unit.compiler.reads_arguments_backwards()) Reorderer(*unit.ast).rewrite(*function);
  }
}

}  // namespace gpupp::reader
