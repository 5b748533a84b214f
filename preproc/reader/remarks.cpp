#include "remarks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

#include "openmp.h"

namespace gpupp::reader {
namespace {

using namespace clang;

/// A variable, or with `true` what it points to. `this` is the null variable.
using Object = std::pair<const ValueDecl*, bool>;
using Objects = llvm::SetVector<Object, std::vector<Object>, std::set<Object>>;

std::optional<Object> object_of(const Expr* expression);

std::optional<Object> pointee_of(const Expr* pointer) {
  pointer = pointer->IgnoreParenCasts();
  if (isa<CXXThisExpr>(pointer)) return Object(nullptr, true);
  if (const auto* address = dyn_cast<UnaryOperator>(pointer);
      address != nullptr && address->getOpcode() == UO_AddrOf)
    return object_of(address->getSubExpr());
  std::optional<Object> object = object_of(pointer);
  if (object && !pointer->getType()->isArrayType()) object->second = true;
  return object;
}

/// The variable that an lvalue is, or is a part of.
std::optional<Object> object_of(const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) return Object(name->getDecl(), false);
  if (const auto* member = dyn_cast<MemberExpr>(expression))
    return (member->isArrow() ? pointee_of : object_of)(member->getBase());
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression)) return pointee_of(element->getBase());
  const auto* operation = dyn_cast<UnaryOperator>(expression);
  return operation != nullptr && operation->getOpcode() == UO_Deref ? pointee_of(operation->getSubExpr())
                                                                    : std::nullopt;
}

class Changes {
 public:
  Objects of(const Stmt* code, bool follows_calls = true) {
    Objects changed;
    const auto add = [&](std::optional<Object> object) { return object && changed.insert(*object); };
    walk(const_cast<Stmt*>(code), [&](Stmt* part) {
      if (const auto* step = dyn_cast<UnaryOperator>(part); step && step->isIncrementDecrementOp())
        add(object_of(step->getSubExpr()));
      if (const auto* assignment = dyn_cast<BinaryOperator>(part); assignment && assignment->isAssignmentOp())
        add(object_of(assignment->getLHS()));
      // An object that is given a reference may write through it later.
      if (const auto* construction = dyn_cast<CXXConstructExpr>(part); construction && follows_calls)
        for (const Expr* argument : construction->arguments())
          if (argument->isLValue() && !argument->getType().isConstQualified()) add(object_of(argument));
      if (const auto* call = dyn_cast<CallExpr>(part); call && follows_calls)
        for (const std::optional<Object>& object : of_call(*call)) add(object);
      return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(part);
    });
    return changed;
  }

 private:
  std::vector<std::optional<Object>> of_call(const CallExpr& call) {
    const FunctionDecl* callee =
        call.getDirectCallee() != nullptr ? call.getDirectCallee()->getDefinition() : nullptr;
    std::vector<std::optional<Object>> changed;
    const auto behind = [](const Expr* argument) {
      return (argument->isGLValue() ? object_of : pointee_of)(argument);
    };
    if (callee == nullptr) {
      for (const Expr* argument : call.arguments())
        if (argument->isLValue() ? !argument->getType().isConstQualified()
                                 : argument->getType()->isPointerType() &&
                                       !argument->getType()->getPointeeType().isConstQualified())
          changed.push_back(behind(argument));
      return changed;
    }
    if (known_.try_emplace(callee).second) known_[callee] = of(callee->getBody());
    const auto* method = dyn_cast<CXXMethodDecl>(callee);
    const unsigned skipped =
        isa<CXXOperatorCallExpr>(call) && method != nullptr && !method->isExplicitObjectMemberFunction() ? 1
                                                                                                         : 0;
    for (const auto& [variable, is_pointee] : known_[callee]) {
      const auto* parameter = dyn_cast_or_null<ParmVarDecl>(variable);
      if (variable == nullptr && method != nullptr && !method->getParent()->isLambda()) {
        const auto* member_call = dyn_cast<CXXMemberCallExpr>(&call);
        if (member_call != nullptr || skipped == 1)
          changed.push_back(behind(member_call ? member_call->getImplicitObjectArgument() : call.getArg(0)));
      } else if (variable == nullptr || variable->getDeclContext() != callee ||
                 (isa<VarDecl>(variable) && cast<VarDecl>(variable)->isStaticLocal())) {
        changed.emplace_back(Object(variable, is_pointee));
      } else if (parameter != nullptr && parameter->getFunctionScopeIndex() + skipped < call.getNumArgs()) {
        const Expr* argument = call.getArg(parameter->getFunctionScopeIndex() + skipped);
        if (is_pointee || parameter->getType()->isReferenceType())
          changed.push_back((is_pointee ? pointee_of : object_of)(argument));
      }
    }
    return changed;
  }

  std::map<const FunctionDecl*, Objects> known_;
};

const ValueDecl* variable_read(const Stmt* code) {
  const auto* read = dyn_cast<ImplicitCastExpr>(code);
  const auto* name = read != nullptr && read->getCastKind() == CK_LValueToRValue
                         ? dyn_cast<DeclRefExpr>(read->getSubExpr()->IgnoreParens())
                         : nullptr;
  return name != nullptr ? name->getDecl() : nullptr;
}

bool reads(const Expr* code, const Object& object) {
  bool is_found = false;
  if (!object.second)
    walk(const_cast<Expr*>(code), [&](Stmt* part) {
      is_found |= variable_read(part) == object.first;
      return !is_found && !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(part);
    });
  return is_found;
}

bool is_negation(const Expr* operand) {
  operand = operand->IgnoreParenCasts();
  if (const auto* product = dyn_cast<BinaryOperator>(operand);
      product != nullptr && product->getOpcode() == BO_Mul)
    return is_negation(product->getLHS()) || is_negation(product->getRHS());
  const auto* sign = dyn_cast<UnaryOperator>(operand);
  return sign != nullptr && sign->getOpcode() == UO_Minus;
}

bool is_difference(const Expr* operand) {
  const auto* operation = dyn_cast<BinaryOperator>(operand->IgnoreParenImpCasts());
  return operation != nullptr && operation->getOpcode() == BO_Sub && operation->getType()->isIntegerType();
}

/// g++ turns -a + b and -(a - b) into b - a, a - (b - c) into a + (c - b), and puts a pointer before its
/// offset.
std::vector<const BinaryOperator*> swapped_by_gcc(const Stmt* code) {
  if (const auto* sign = dyn_cast<UnaryOperator>(code);
      sign != nullptr && sign->getOpcode() == UO_Minus && is_difference(sign->getSubExpr()))
    return {cast<BinaryOperator>(sign->getSubExpr()->IgnoreParenImpCasts())};
  const auto* operation = dyn_cast<BinaryOperator>(code);
  if (operation == nullptr || !operation->isAdditiveOp()) return {};
  const Expr *left = operation->getLHS(), *right = operation->getRHS();
  const bool is_sum = operation->getOpcode() == BO_Add;
  if (is_sum ? is_negation(left) || right->getType()->isPointerType()
             : is_negation(left) && is_negation(right))
    return {operation};
  if (!is_sum && is_difference(right) && operation->getType()->isUnsignedIntegerType())
    return {cast<BinaryOperator>(right->IgnoreParenImpCasts())};
  return {};
}

bool is_view_call(const Stmt* code, llvm::ArrayRef<StringRef> names) {
  const auto* call = dyn_cast<CallExpr>(code);
  const auto* method = call != nullptr ? dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()) : nullptr;
  return method != nullptr && method->getParent()->isInStdNamespace() &&
         llvm::is_contained({"span", "basic_string_view"}, method->getParent()->getName()) &&
         llvm::is_contained(names, method->getNameAsString());
}

/// Such a pointer may go on through the array that the view shows a part of.
bool takes_pointer_from_view(const Stmt& code) {
  const auto* address = dyn_cast<UnaryOperator>(&code);
  return address != nullptr && address->getOpcode() == UO_AddrOf
             ? is_view_call(address->getSubExpr()->IgnoreParens(), {"operator[]", "at", "front", "back"})
             : is_view_call(&code, {"data"});
}

class Remarker {
 public:
  explicit Remarker(const Unit& unit) : unit_(unit) {}
  Terms remarks;

  void look_at(const FunctionDecl& function) {
    for (const Located& pragma : unit_.pragmas)
      if (unit_.holds(function.getBody()->getSourceRange(), pragma.place))
        add(term("pragma", atom(pragma.text)), pragma.place);
    llvm::append_range(remarks, openmp_remarks(unit_, function));
    if (unit_.sources->isInSystemHeader(function.getLocation())) return;
    const auto visit = [&](Stmt* part) {
      look_at(*part);
      return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(part);
    };
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer* initialiser : constructor->inits()) walk(initialiser->getInit(), visit);
    walk(function.getBody(), visit);
  }

 private:
  void add(const Term& what, SourceLocation place) {
    remarks.push_back(term("remark", what, unit_.place(place)));
  }

  void add_unordered(const Object& object, const Expr& where) {
    add(term("unordered", object.first != nullptr ? atom(object.first->getNameAsString()) : "this"),
        where.getExprLoc());
  }

  /// Of an operand of a long chain, without walking the chain again for each link.
  Objects changes(const Expr* operand) {
    const auto* link = dyn_cast<BinaryOperator>(operand->IgnoreParenImpCasts());
    if (link == nullptr || link->isAssignmentOp()) return changes_.of(operand);
    if (const auto known = chains_.find(link); known != chains_.end()) return known->second;
    Objects changed = changes(link->getLHS());
    changed.set_union(changes(link->getRHS()));
    return chains_[link] = changed;
  }

  void look_at(const Stmt& code) {
    if (isa<CXXTryStmt>(code)) add("handler", code.getBeginLoc());
    if (takes_pointer_from_view(code)) add("view_pointer", code.getBeginLoc());
    if (const auto* operation = dyn_cast<BinaryOperator>(&code);
        operation != nullptr && !operation->isAssignmentOp() && !operation->isLogicalOp() &&
        !operation->isCommaOp() && !operation->isShiftOp())
      for (const auto& [writer, reader] : {std::pair(operation->getLHS(), operation->getRHS()),
                                           std::pair(operation->getRHS(), operation->getLHS())})
        for (const Object& object : changes(writer))
          if (reads(reader, object)) add_unordered(object, *operation);
    if (unit_.compiler.is_gcc())
      for (const BinaryOperator* operation : swapped_by_gcc(&code)) {
        const Objects right = changes(operation->getRHS());
        for (const Object& object : changes(operation->getLHS()))
          if (right.contains(object)) add_unordered(object, *operation);
      }

    const auto* call = dyn_cast<CallExpr>(&code);
    if (call == nullptr) return;
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee != nullptr && callee->getIdentifier() != nullptr && callee->getName() == "gpupp_probe")
      add("probe", call->getBeginLoc());
    if (!unit_.compiler.reads_arguments_backwards() ||
        (isa<CXXOperatorCallExpr>(call) && cast<CXXOperatorCallExpr>(call)->getOperator() != OO_Call))
      return;
    // In f(i++, i), g++ reads i early or late, as the function takes its address somewhere or not.
    Objects changed;
    for (const Expr* argument : call->arguments()) {
      if (const ValueDecl* variable = variable_read(argument);
          variable != nullptr && changed.contains({variable, false}))
        add_unordered({variable, false}, *argument);
      changed.set_union(changes_.of(argument, false));
    }
  }

  const Unit& unit_;
  Changes changes_;
  std::map<const Expr*, Objects> chains_;
};

/// In a lambda, g++ 12 takes the variable's capture for its type.
bool deduces_from_capture(const Decl* declaration) {
  const auto* variable = dyn_cast<VarDecl>(declaration);
  if (variable == nullptr || !variable->hasInit() || variable->getType()->isReferenceType()) return false;
  const AutoType* deduced = variable->getType()->getContainedAutoType();
  const auto* name = dyn_cast<DeclRefExpr>(variable->getInit()->IgnoreUnlessSpelledInSource());
  return deduced != nullptr && deduced->isDecltypeAuto() && name != nullptr &&
         name->refersToEnclosingVariableOrCapture();
}

/// `depth` counts the loops and switches around the code, from the outermost loop.
void add_jumps(const Unit& unit, const Stmt* code, int depth, Terms& remarks) {
  if (code == nullptr || isa<LambdaExpr>(code)) return;
  if (isa<ReturnStmt>(code) || (isa<BreakStmt>(code) && depth == 1))
    remarks.push_back(term("remark", isa<ReturnStmt>(code) ? "jump(return)" : "jump(break)",
                           unit.place(code->getBeginLoc())));
  const bool is_loop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(code);
  if (is_loop || (isa<SwitchStmt>(code) && depth > 0)) depth++;
  for (const Stmt* child : code->children()) add_jumps(unit, child, depth, remarks);
}

}  // namespace

Terms remarks_on(const Unit& unit, const Declarations& reached) {
  Remarker remarker(unit);
  for (const Decl* each : reached)
    if (const auto* function = dyn_cast<FunctionDecl>(each);
        function != nullptr && !function->isTemplated() && function->doesThisDeclarationHaveABody() &&
        function->getBody() != nullptr)
      remarker.look_at(*function);
  return std::move(remarker.remarks);
}

Terms body_remarks(const Unit& unit, const Decl& lambda) {
  Terms remarks;
  add_jumps(unit, lambda.getBody(), 0, remarks);
  walk(lambda.getBody(), [&](Stmt* part) {
    if (auto* declarations = dyn_cast<DeclStmt>(part);
        declarations != nullptr && unit.compiler.is_gcc() &&
        llvm::any_of(declarations->decls(), deduces_from_capture))
      remarks.push_back(term("remark", "deduced_capture", unit.place(part->getBeginLoc())));
    return !isa<LambdaExpr>(part);
  });
  return remarks;
}

}  // namespace gpupp::reader
