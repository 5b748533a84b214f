#include "downcasts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include <map>

#include "markers.h"

namespace gpupp::reader {
namespace {

using namespace clang;

void for_each_downcast(const Declarations& reached, llvm::function_ref<void(ASTContext&, CastExpr&)> visit) {
  for (Decl* each : reached) {
    const auto* function = dyn_cast<FunctionDecl>(each);
    if (function == nullptr || !function->doesThisDeclarationHaveABody() || function->isTemplated()) continue;
    walk(function->getBody(), [&](Stmt* part) {
      if (auto* cast = dyn_cast<CastExpr>(part); cast != nullptr && cast->getCastKind() == CK_BaseToDerived)
        visit(each->getASTContext(), *cast);
      return true;
    });
  }
}

const CXXRecordDecl* class_of(const Expr& object) {
  const QualType type = object.getType();
  return type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
}

/// `void* gpupp.node(void*, long)`, which has no effects.
FunctionDecl* node_marker(ASTContext& ast, bool is_for_classes) {
  static std::map<std::pair<const ASTContext*, bool>, FunctionDecl*> known;
  FunctionDecl*& marker = known[{&ast, is_for_classes}];
  if (marker != nullptr) return marker;
  const std::array<QualType, 2> types = {ast.VoidPtrTy, ast.LongTy};
  marker = FunctionDecl::Create(ast, ast.getTranslationUnitDecl(), {}, {}, &ast.Idents.get("gpupp.node"),
                                ast.getFunctionType(ast.VoidPtrTy, types, {}), nullptr, SC_Extern);
  llvm::SmallVector<ParmVarDecl*> parameters;
  for (const QualType type : types)
    parameters.push_back(ParmVarDecl::Create(ast, marker, {}, {}, nullptr, type, nullptr, SC_None, nullptr));
  marker->setParams(parameters);
  marker->setImplicit();
  marker->addAttr(ConstAttr::CreateImplicit(ast));
  if (is_for_classes) marker->addAttr(AsmLabelAttr::CreateImplicit(ast, class_cast, false));
  return marker;
}

Expr* marked(ASTContext& ast, Expr& pointer, FunctionDecl* marker, std::size_t type_id) {
  const auto converted = [&](Expr* value, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(ast, type, kind, value, nullptr, VK_PRValue, {});
  };
  const SourceLocation place = pointer.getExprLoc();
  Expr* callee =
      converted(DeclRefExpr::Create(ast, {}, {}, marker, false, place, marker->getType(), VK_LValue),
                ast.getPointerType(marker->getType()), CK_FunctionToPointerDecay);
  const std::array<Expr*, 2> arguments = {
      converted(&pointer, ast.VoidPtrTy, CK_BitCast),
      IntegerLiteral::Create(ast, llvm::APInt(64, type_id), ast.LongTy, place)};
  return converted(CallExpr::Create(ast, callee, arguments, ast.VoidPtrTy, VK_PRValue, place, {}),
                   pointer.getType(), CK_BitCast);
}

Expr* marked_object(ASTContext& ast, Expr& object, FunctionDecl* marker, std::size_t type_id) {
  const auto applied = [&](UnaryOperatorKind operation, Expr* operand, QualType type, ExprValueKind kind) {
    return UnaryOperator::Create(ast, operand, operation, type, kind, OK_Ordinary, object.getExprLoc(), false,
                                 {});
  };
  Expr* address = applied(UO_AddrOf, &object, ast.getPointerType(object.getType()), VK_PRValue);
  return applied(UO_Deref, marked(ast, *address, marker, type_id), object.getType(), VK_LValue);
}

bool makes_node(const CastExpr& cast) {
  const CXXRecordDecl* node = class_of(cast);
  return cast.isPRValue() && node->getIdentifier() != nullptr &&
         llvm::is_contained({"_Rb_tree_node", "_Hash_node", "_List_node", "_Fwd_list_node"}, node->getName());
}

/// Objects of other classes may have the same base, and other members at the same offsets.
bool chooses_class(const ASTContext& ast, const CastExpr& cast, const Types& types) {
  const CXXRecordDecl* base = class_of(*cast.getSubExpr());
  return base->isPolymorphic() && !types.has_whole(*base) &&
         !ast.getSourceManager().isInSystemHeader(class_of(cast)->getLocation());
}

}  // namespace

void mark_downcasts(const Declarations& reached, Types& types) {
  for_each_downcast(reached,
                    [&](ASTContext& /*ast*/, CastExpr& cast) { types.add_cast_to(*class_of(cast)); });
  static llvm::DenseSet<const CastExpr*> done;
  for_each_downcast(reached, [&](ASTContext& ast, CastExpr& cast) {
    const bool is_for_classes = chooses_class(ast, cast, types);
    if (!(is_for_classes || makes_node(cast)) || !done.insert(&cast).second) return;
    const auto mark = cast.getType()->isPointerType() ? marked : marked_object;
    cast.setSubExpr(
        mark(ast, *cast.getSubExpr(), node_marker(ast, is_for_classes), types.early_id(*class_of(cast))));
  });
}

llvm::SetVector<const CXXRecordDecl*> downcast_bases(const Declarations& reached) {
  llvm::SetVector<const CXXRecordDecl*> bases;
  for_each_downcast(reached, [&](ASTContext& /*ast*/, CastExpr& cast) {
    if (const CXXRecordDecl* base = class_of(*cast.getSubExpr()); base->isPolymorphic()) bases.insert(base);
  });
  return bases;
}

}  // namespace gpupp::reader
