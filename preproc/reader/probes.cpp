#include "probes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace gpupp::reader {
namespace {

using namespace clang;

void walk_function(FunctionDecl& function, llvm::function_ref<bool(Stmt*)> visit) {
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer* initialiser : constructor->inits()) walk(initialiser->getInit(), visit);
  walk(function.getBody(), visit);
}

void add_instance(const Unit& unit, FunctionDecl* function, CallExpr& call,
                  std::vector<Instance>& instances) {
  Instance instance;
  instance.function = function;
  for (const Probe& probe : unit.probes)
    if (probe.range.getBegin() == call.getBeginLoc()) instance.probe = &probe;
  if (instance.probe == nullptr) return;
  for (Expr* argument : llvm::drop_begin(call.arguments())) {
    auto* lambda = dyn_cast<LambdaExpr>(argument->IgnoreImplicit());
    if (lambda == nullptr || lambda->isGenericLambda() || !lambda->getCallOperator()->param_empty()) return;
    for (const LambdaCapture& capture : lambda->captures()) {
      if (capture.getCaptureKind() == LCK_ByCopy || capture.getCaptureKind() == LCK_StarThis) return;
      if (!capture.capturesVLAType())
        instance.captures.insert(capture.capturesThis() ? nullptr : capture.getCapturedVar());
    }
    instance.lambdas.push_back(lambda);
    instance.bodies.insert(lambda->getCallOperator());
  }
  instances.push_back(std::move(instance));
}

bool is_probe(const Unit& unit, const Stmt& statement) {
  const auto is_it = [&](const Probe& probe) { return probe.range.getBegin() == statement.getBeginLoc(); };
  return isa<CallExpr>(statement) && llvm::any_of(unit.probes, is_it);
}

/// The variables that a function names outside probes.
llvm::DenseSet<const Decl*> named_outside(const Unit& unit, FunctionDecl& function) {
  llvm::DenseSet<const Decl*> named;
  walk_function(function, [&](Stmt* statement) {
    if (const auto* name = dyn_cast<DeclRefExpr>(statement)) named.insert(name->getDecl());
    return !is_probe(unit, *statement);
  });
  return named;
}

/// The variables to which a pointer or a reference may lead when the probe runs.
llvm::DenseSet<const Decl*> shared_before(const Unit& unit, const Instance& instance) {
  llvm::DenseSet<const Decl*> shared;
  llvm::DenseSet<const Expr*> plain_uses;
  SourceLocation last = instance.probe->range.getBegin();
  walk_function(*instance.function, [&](Stmt* statement) {
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement) &&
        unit.holds(statement->getSourceRange(), last))
      last = statement->getEndLoc();
    if (isa<LabelStmt>(statement)) last = instance.function->getEndLoc();
    if (const auto* read = dyn_cast<ImplicitCastExpr>(statement);
        read && read->getCastKind() == CK_LValueToRValue)
      plain_uses.insert(read->getSubExpr());
    if (const auto* assignment = dyn_cast<BinaryOperator>(statement);
        assignment && assignment->isAssignmentOp())
      plain_uses.insert(assignment->getLHS());
    if (const auto* step = dyn_cast<UnaryOperator>(statement); step && step->isIncrementDecrementOp())
      plain_uses.insert(step->getSubExpr());
    if (const auto* name = dyn_cast<DeclRefExpr>(statement);
        name && !plain_uses.contains(name) && !unit.is_before(last, name->getLocation()))
      shared.insert(name->getDecl());
    return !is_probe(unit, *statement);
  });
  return shared;
}

/// Whether the code does more with `this` than to use members' values.
bool hands_on_this(Stmt* code) {
  llvm::DenseSet<const Expr*> subscripted;
  bool is_found = false;
  walk(code, [&](Stmt* part) {
    const auto* member = dyn_cast<MemberExpr>(part);
    const auto* address = dyn_cast<UnaryOperator>(part);
    const auto* decay = dyn_cast<ImplicitCastExpr>(part);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(part)) subscripted.insert(element->getBase());
    if ((address != nullptr && address->getOpcode() == UO_AddrOf) ||
        (decay != nullptr && decay->getCastKind() == CK_ArrayToPointerDecay && !subscripted.contains(decay)))
      walk(part, [&](Stmt* inner) { return !(is_found |= isa<CXXThisExpr>(inner)); });
    if (auto* given = dyn_cast<CXXDefaultInitExpr>(part)) is_found |= hands_on_this(given->getExpr());
    is_found |= isa<CXXThisExpr>(part);
    return member == nullptr || !isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts());
  });
  return is_found;
}

/// Whether its construction or a cleanup function may get at the variable without naming it.
bool has_hidden_name(const Unit& unit, const VarDecl& variable) {
  if (variable.hasAttr<CleanupAttr>()) return true;
  auto* start = const_cast<Expr*>(variable.getInit());
  if (start == nullptr || !variable.getType()->getBaseElementTypeUnsafe()->isRecordType()) return false;
  bool is_found = false;
  walk(start, [&](Stmt* part) {
    if (auto* given = dyn_cast<CXXDefaultInitExpr>(part)) is_found |= hands_on_this(given->getExpr());
    return true;
  });
  for (Decl* each : reach(uses_of(start).declarations))
    if (auto* method = dyn_cast<CXXMethodDecl>(each); method != nullptr && !method->isOverloadedOperator() &&
                                                      !unit.sources->isInSystemHeader(method->getLocation()))
      walk_function(*method, [&](Stmt* part) {
        is_found |= hands_on_this(part);
        return false;
      });
  return is_found;
}

/// Whether a vector in the variable may start with memory that others know: another's, or one that a
/// constructor of the user's has had.
bool may_adopt(const Unit& unit, const VarDecl& variable) {
  const auto* start =
      variable.hasInit() ? dyn_cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit()) : nullptr;
  return start == nullptr || !unit.sources->isInSystemHeader(start->getConstructor()->getLocation()) ||
         llvm::any_of(start->arguments(), [](const Expr* argument) {
           return argument->isXValue() && argument->getType()->isRecordType() &&
                  !argument->getType().isConstQualified();
         });
}

/// members(Names), if `this` serves only to name data members without being written.
std::optional<Term> plain_members(const Instance& instance) {
  Terms names;
  bool is_plain = true;
  for (LambdaExpr* lambda : instance.lambdas)
    walk(lambda->getBody(), [&](Stmt* statement) {
      if (isa<CXXThisExpr>(statement)) is_plain = false;
      const auto* member = dyn_cast<MemberExpr>(statement);
      if (member == nullptr || !member->isImplicitAccess() || member->hasQualifier()) return true;
      const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
      if (field == nullptr || field->isBitField() || field->getName().empty()) return true;
      if (!llvm::is_contained(names, atom(field->getName()))) names.push_back(atom(field->getName()));
      return false;
    });
  return is_plain ? std::optional(term("members", list(names))) : std::nullopt;
}

/// As the lambdas see it: a variable that a lambda around them has copied is const.
QualType captured_type(const Instance& instance, const ValueDecl* captured) {
  for (const LambdaExpr* lambda : instance.lambdas)
    for (const auto [capture, field] : llvm::zip(lambda->captures(), lambda->getLambdaClass()->fields()))
      if (capture.capturesVariable() ? capture.getCapturedVar() == captured
                                     : capture.capturesThis() && !captured)
        return field->getType()->getPointeeType();
  return {};
}

}  // namespace

std::vector<Instance> find_instances(const Unit& unit) {
  // Each call has instantiated gpupp_probe with closure types, which know the function that they are in.
  llvm::SetVector<FunctionDecl*> functions;
  llvm::DenseMap<const Decl*, FunctionDecl*> callers;
  for (NamedDecl* found : unit.ast->getTranslationUnitDecl()->lookup(&unit.ast->Idents.get("gpupp_probe"))) {
    const auto* pattern = dyn_cast<FunctionTemplateDecl>(found);
    if (pattern == nullptr) continue;
    for (FunctionDecl* callee : pattern->specializations()) {
      if (callee->getNumParams() < 2) continue;
      CXXRecordDecl* closure = callee->getParamDecl(1)->getType().getNonReferenceType()->getAsCXXRecordDecl();
      auto* caller = closure != nullptr ? dyn_cast<FunctionDecl>(closure->getDeclContext()) : nullptr;
      if (caller == nullptr || caller->isDependentContext()) continue;
      functions.insert(caller);
      callers[callee] = caller;
    }
  }
  std::vector<Instance> instances;
  for (FunctionDecl* function : functions)
    walk(function->getBody(), [&](Stmt* statement) {
      auto* call = dyn_cast<CallExpr>(statement);
      if (call != nullptr && callers.lookup(call->getCalleeDecl()) == function)
        add_instance(unit, function, *call, instances);
      return true;
    });
  return instances;
}

Term capture_facts(const Unit& unit, const Instance& instance, Types& types) {
  const llvm::DenseSet<const Decl*> outside = named_outside(unit, *instance.function);
  const llvm::DenseSet<const Decl*> shared = shared_before(unit, instance);
  Terms facts;
  for (const ValueDecl* captured : instance.captures) {
    const QualType type = captured_type(instance, captured);
    const auto* variable = dyn_cast_or_null<VarDecl>(captured);
    // A structured binding names a part of something else, as a reference does.
    const bool is_reference =
        captured != nullptr && (variable == nullptr || variable->getType()->isReferenceType());
    Terms traits;
    if (is_reference) traits.emplace_back("reference");
    const CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    const bool may_change = record != nullptr && record->hasDefinition() && record->hasMutableFields();
    if (type.isConstant(*unit.ast) && !may_change) traits.emplace_back("const");
    if (variable != nullptr && is_constant(*variable)) traits.emplace_back("constant");
    const bool is_own = variable != nullptr && !is_reference && !variable->isInitCapture() &&
                        variable->getDeclContext() == instance.function && !has_hidden_name(unit, *variable);
    if (is_own && !outside.contains(variable) && !type.isDestructedType())
      traits.emplace_back("confined");
    else if (is_own && !shared.contains(variable))
      traits.emplace_back("unshared");
    if (is_own && type.isDestructedType() && may_adopt(unit, *variable)) traits.emplace_back("adopts");
    if (captured == nullptr)
      if (const auto members = plain_members(instance)) traits.push_back(*members);
    const QualType whole = is_reference || captured == nullptr ? types.referent(type) : type;
    if (whole != type) traits.emplace_back("derived");
    facts.push_back(term("capture", captured ? atom(captured->getName()) : "this", types.id(*unit.ast, whole),
                         list(traits)));
  }
  return list(facts);
}

const VarDecl* visible_local(const Unit& unit, const Instance& instance, StringRef name) {
  const SourceLocation probe = instance.probe->range.getBegin();
  for (DeclContext* scope = instance.function; scope != nullptr; scope = scope->getParent()) {
    auto* function = dyn_cast<FunctionDecl>(scope);
    if (function == nullptr) continue;
    const VarDecl* found = nullptr;
    for (const ParmVarDecl* parameter : function->parameters())
      if (parameter->getName() == name) found = parameter;
    walk(function->getBody(), [&](Stmt* statement) {
      if (const auto* declarations = dyn_cast<DeclStmt>(statement))
        for (const Decl* each : declarations->decls())
          if (const auto* variable = dyn_cast<VarDecl>(each))
            if (variable->getName() == name && unit.is_before(variable->getLocation(), probe))
              found = variable;
      return !isa<LambdaExpr>(statement) && unit.holds(statement->getSourceRange(), probe);
    });
    if (found != nullptr) return found;
  }
  return nullptr;
}

}  // namespace gpupp::reader
