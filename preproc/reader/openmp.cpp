#include "openmp.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "openmp_doubts.h"

namespace gpupp::reader {
namespace {

using namespace clang;

/// A word of a pragma, and what stands in the parentheses after it, without blanks.
struct Clause {
  StringRef name;
  std::string arguments;
};

struct Loop {
  SourceLocation place;  ///< of the pragma
  std::vector<Clause> clauses;
  Stmt* statement = nullptr;

  const Clause* clause(StringRef name) const {
    const auto found = llvm::find_if(clauses, [&](const Clause& each) { return each.name == name; });
    return found == clauses.end() ? nullptr : &*found;
  }
};

std::string without_blanks(StringRef text) {
  std::string result = text.str();
  llvm::erase_if(result, llvm::isSpace);
  return result;
}

std::vector<Clause> clauses_of(StringRef text) {
  std::vector<Clause> clauses;
  while (!(text = text.ltrim(" ,")).empty()) {
    const StringRef name = text.substr(0, text.find_first_of(" ,("));
    text = text.drop_front(name.size()).ltrim();
    std::size_t end = 0;
    for (int depth = 0; end < text.size() && (depth > 0 || (end == 0 && text[0] == '(')); end++)
      depth += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
    clauses.push_back({name, without_blanks(text.slice(1, end == 0 ? 0 : end - 1))});
    text = text.drop_front(end);
  }
  return clauses;
}

/// What stands before and after a clause's colon.
std::pair<StringRef, StringRef> at_colon(StringRef text) {
  for (std::size_t at = text.find(':'); at != StringRef::npos; at = text.find(':', at + 2))
    if (!text.substr(at).starts_with("::")) return {text.take_front(at), text.drop_front(at + 1)};
  return {text, ""};
}

/// As walk(), but for the bodies of lambdas, which are functions of their own.
void walk_own(Stmt* code, llvm::function_ref<void(Stmt*)> visit) {
  walk(code, [&](Stmt* part) {
    visit(part);
    auto* lambda = dyn_cast<LambdaExpr>(part);
    if (lambda != nullptr)
      for (Expr* capture : lambda->capture_inits()) walk_own(capture, visit);
    return lambda == nullptr;
  });
}

/// Outer loops come first.
std::vector<Loop> loops_of(const Unit& unit, const FunctionDecl& function) {
  std::vector<Loop> loops;
  if (unit.pragmas.empty()) return loops;
  walk_own(function.getBody(), [&](Stmt* part) {
    if (!isa<ForStmt, CXXForRangeStmt>(part)) return;
    for (const Pragma& pragma : unit.pragmas)
      if (pragma.next_for == part->getBeginLoc() &&
          (pragma.text.starts_with("omp simd") || pragma.text.starts_with("omp parallel for")))
        loops.push_back({pragma.place, clauses_of(pragma.text), part});
  });
  return loops;
}

/// The variable, or the member of `this`, that the code is a name of.
ValueDecl* named_by(Stmt* code) {
  if (auto* name = dyn_cast_or_null<DeclRefExpr>(code))
    return isa<VarDecl, BindingDecl>(name->getDecl()) ? name->getDecl() : nullptr;
  auto* member = dyn_cast_or_null<MemberExpr>(code);
  return member != nullptr && isa<FieldDecl>(member->getMemberDecl()) &&
                 isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
             ? member->getMemberDecl()
             : nullptr;
}

Stmt* body_of(Stmt* loop) {
  return isa<ForStmt>(loop) ? cast<ForStmt>(loop)->getBody() : cast<CXXForRangeStmt>(loop)->getBody();
}

llvm::SmallVector<Stmt*> statements_of(Stmt* code) {
  auto* block = dyn_cast<CompoundStmt>(code);
  return block != nullptr ? llvm::SmallVector<Stmt*>(block->body()) : llvm::SmallVector<Stmt*>{code};
}

/// The counter of a loop that does not declare it.
ValueDecl* outer_counter(Stmt* loop) {
  auto* init = isa<ForStmt>(loop) ? dyn_cast_or_null<Expr>(cast<ForStmt>(loop)->getInit()) : nullptr;
  if (init != nullptr) init = init->IgnoreImplicit();
  if (auto* call = dyn_cast_or_null<CXXOperatorCallExpr>(init))
    return named_by(call->getArg(0)->IgnoreParenImpCasts());
  auto* assignment = dyn_cast_or_null<BinaryOperator>(init);
  return assignment != nullptr ? named_by(assignment->getLHS()->IgnoreParens()) : nullptr;
}

/// None if `collapse` has no plain number.
std::optional<unsigned> depth_of(const Loop& loop) {
  unsigned depth = 1;
  const Clause* collapse = loop.clause("collapse");
  if (collapse != nullptr && StringRef(collapse->arguments).trim("()").getAsInteger(0, depth)) return {};
  return depth;
}

/// The loop and those that it collapses, or may.
std::vector<Stmt*> nest_of(const Loop& loop) {
  std::vector<Stmt*> nest{loop.statement};
  for (std::size_t level = 0; level < nest.size() && nest.size() < depth_of(loop).value_or(~0U); level++) {
    llvm::SmallVector<Stmt*> inner{body_of(nest.back())};
    while (!inner.empty() && nest.size() == level + 1) {
      Stmt* next = inner.pop_back_val();
      if (isa<CompoundStmt>(next)) llvm::append_range(inner, statements_of(next));
      if (isa<ForStmt, CXXForRangeStmt>(next)) nest.push_back(next);
    }
  }
  return nest;
}

/// What a clause means by `name`, if the loop uses that.
ValueDecl* listed_variable(const Loop& loop, StringRef name) {
  name.consume_front("::");
  llvm::SmallPtrSet<const Decl*, 8> own;
  ValueDecl* found = nullptr;
  walk_own(loop.statement, [&](Stmt* part) {
    if (auto* declarations = dyn_cast<DeclStmt>(part))
      own.insert(declarations->decl_begin(), declarations->decl_end());
    ValueDecl* variable = named_by(part);
    if (variable == nullptr || own.contains(variable)) return;
    const bool is_qualified = isa<DeclRefExpr>(part) && cast<DeclRefExpr>(part)->hasQualifier();
    if (name.contains("::") ? StringRef(variable->getQualifiedNameAsString()).ends_with(name)
                            : variable->getName() == name && (found == nullptr || !is_qualified))
      found = variable;
  });
  return found;
}

llvm::SmallVector<StringRef> names_in(const Clause& clause) {
  const auto [before, after] = at_colon(clause.arguments);
  llvm::SmallVector<StringRef> names;
  llvm::SplitString(clause.name == "linear" || after.empty() ? before : after, names, ",");
  return names;
}

using Variables = llvm::SetVector<ValueDecl*>;

Variables listed_as(const Loop& loop, StringRef kind) {
  Variables variables;
  for (const Clause& clause : loop.clauses)
    if (clause.name == kind)
      for (const StringRef name : names_in(clause))
        if (ValueDecl* variable = listed_variable(loop, name)) variables.insert(variable);
  return variables;
}

/// Those that the loop leaves as they were. Under `simd`, a counter ends as it does in order.
Variables private_variables(const Loop& loop) {
  Variables variables = listed_as(loop, "private");
  if (loop.clause("simd") == nullptr)
    for (Stmt* level : nest_of(loop))
      if (ValueDecl* counter = outer_counter(level);
          counter != nullptr && !listed_as(loop, "lastprivate").contains(counter))
        variables.insert(counter);
  return variables;
}

/// The class of a variable whose copy a constructor must start.
const CXXRecordDecl* constructed_class(const ValueDecl& variable) {
  const CXXRecordDecl* record =
      variable.getType().getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return record != nullptr && record->hasDefinition() && !record->hasTrivialDefaultConstructor() ? record
                                                                                                 : nullptr;
}

/// Null unless Clang has made all that a call without arguments needs.
CXXConstructorDecl* default_constructor(const CXXRecordDecl& record) {
  const auto is_ready = [](const ParmVarDecl* parameter) {
    return parameter->hasDefaultArg() && !parameter->hasUninstantiatedDefaultArg();
  };
  for (CXXConstructorDecl* constructor : record.ctors())
    if (llvm::all_of(constructor->parameters(), is_ready) && !constructor->isDeleted() &&
        (constructor->hasBody() ||
         (constructor->isUserProvided() && !constructor->isTemplateInstantiation())))
      return constructor;
  return nullptr;
}

bool is_in_template(const FunctionDecl& function) {
  for (const DeclContext* scope = &function; scope != nullptr; scope = scope->getParent())
    if (isa<FunctionDecl>(scope) && cast<FunctionDecl>(scope)->isTemplateInstantiation()) return true;
  return false;
}

/// The instances of a template may share code that names no local, so that cannot be rewritten for one.
bool can_copy(const FunctionDecl& function, const ValueDecl& variable) {
  const CXXRecordDecl* record = constructed_class(variable);
  return (record == nullptr || default_constructor(*record) != nullptr) &&
         (variable.getDeclContext()->isFunctionOrMethod() || !is_in_template(function));
}

/// Whether a statement adds `step` to the variable.
bool adds(const ASTContext& ast, Stmt* statement, const ValueDecl* variable, StringRef step) {
  const auto is_it = [&](Expr* operand) { return named_by(operand->IgnoreParenImpCasts()) == variable; };
  if (auto* unary = dyn_cast<UnaryOperator>(statement))
    return unary->isIncrementDecrementOp() && is_it(unary->getSubExpr()) &&
           step == (unary->isIncrementOp() ? "1" : "-1");
  auto* sum = dyn_cast<BinaryOperator>(statement);
  if (sum == nullptr || !sum->isAssignmentOp() || !is_it(sum->getLHS())) return false;
  if (sum->getOpcode() == BO_Assign) sum = dyn_cast<BinaryOperator>(sum->getRHS()->IgnoreParenImpCasts());
  if (sum == nullptr || !is_it(sum->getLHS())) return false;
  const BinaryOperatorKind kind = sum->getOpcode();
  if (kind != BO_Add && kind != BO_AddAssign &&
      !((kind == BO_Sub || kind == BO_SubAssign) && step.consume_front("-")))
    return false;
  std::string amount;
  llvm::raw_string_ostream stream(amount);
  sum->getRHS()->printPretty(stream, nullptr, ast.getPrintingPolicy());
  return StringRef(without_blanks(amount)).trim("()") == step.trim("()");
}

/// `linear` computes the variable from the iteration's number. In order, only the code can move it.
bool moves_by(const ASTContext& ast, const Loop& loop, const ValueDecl* variable, StringRef step) {
  const std::vector<Stmt*> nest = nest_of(loop);
  if (llvm::any_of(nest, [&](Stmt* level) { return outer_counter(level) == variable; })) return true;
  int changes = 0;
  bool may_skip = false;
  walk_own(loop.statement, [&](Stmt* part) {
    const auto* read = dyn_cast<ImplicitCastExpr>(part);
    if (read != nullptr && read->getCastKind() == CK_LValueToRValue &&
        named_by(const_cast<Expr*>(read->getSubExpr()->IgnoreParens())) == variable)
      changes--;
    if (named_by(part) == variable) changes++;
    may_skip |= isa<ContinueStmt, GotoStmt>(part);
  });
  bool is_moved = false;
  for (Stmt* statement : statements_of(body_of(nest.back())))
    walk(statement, [&](Stmt* part) {
      is_moved |= adds(ast, part, variable, step);
      const auto* operation = dyn_cast<BinaryOperator>(part);
      return isa<Expr, DeclStmt>(part) && !isa<AbstractConditionalOperator, LambdaExpr, StmtExpr>(part) &&
             (operation == nullptr || !operation->isLogicalOp());
    });
  return is_moved && changes == 1 && !may_skip;
}

VarDecl* new_copy(FunctionDecl& function, const ValueDecl& original, SourceLocation place) {
  ASTContext& ast = function.getASTContext();
  const QualType type = original.getType().getNonReferenceType();
  VarDecl* copy =
      VarDecl::Create(ast, &function, place, place, original.getIdentifier(), type, nullptr, SC_None);
  if (const CXXRecordDecl* record = constructed_class(original)) {
    CXXConstructorDecl* constructor = default_constructor(*record);
    std::vector<Expr*> arguments;
    for (ParmVarDecl* parameter : constructor->parameters())
      arguments.push_back(CXXDefaultArgExpr::Create(ast, place, parameter, nullptr, &function));
    copy->setInit(CXXConstructExpr::Create(ast, type, place, constructor, false, arguments, false, false,
                                           false, false, CXXConstructionKind::Complete, {}));
  }
  return copy;
}

/// The body of a lambda goes on naming the original, and so finds what its capture now leads to.
void replace_in(Stmt* code, llvm::function_ref<Stmt*(Stmt*)> replacement) {
  std::vector<Stmt*> parents;
  walk_own(code, [&](Stmt* part) { parents.push_back(part); });
  for (Stmt* parent : parents)
    for (Stmt*& child : parent->children()) child = replacement(child);
}

void give_copies(FunctionDecl& function, const Loop& loop) {
  ASTContext& ast = function.getASTContext();
  const SourceLocation begin = loop.statement->getBeginLoc();
  std::vector<Stmt*> statements;
  for (const ValueDecl* original : private_variables(loop)) {
    if (!can_copy(function, *original)) continue;
    VarDecl* copy = new_copy(function, *original, begin);
    statements.push_back(new (ast) DeclStmt(DeclGroupRef(copy), begin, begin));
    replace_in(loop.statement, [&](Stmt* part) -> Stmt* {
      if (named_by(part) != original) return part;
      return DeclRefExpr::Create(ast, {}, {}, copy, false, part->getBeginLoc(), copy->getType(), VK_LValue);
    });
  }
  if (statements.empty()) return;
  statements.push_back(loop.statement);
  Stmt* block = CompoundStmt::Create(ast, statements, {}, begin, loop.statement->getEndLoc());
  replace_in(function.getBody(), [&](Stmt* part) { return part == loop.statement ? block : part; });
}

Terms private_doubts(const Unit& unit, const FunctionDecl& function) {
  Terms remarks;
  llvm::MapVector<const ValueDecl*, std::pair<SourceLocation, std::vector<Stmt*>>> privatised;
  for (const Loop& loop : loops_of(unit, function))
    for (const ValueDecl* variable : private_variables(loop))
      privatised.insert({variable, {loop.place, {}}}).first->second.second.push_back(loop.statement);
  for (const auto& [variable, loops] : privatised)
    if (!can_stand_for_copies(function, *variable, loops.second))
      remarks.push_back(
          term("remark", term("openmp_doubt", atom(variable->getName())), unit.place(loops.first)));
  return remarks;
}

}  // namespace

Terms openmp_remarks(const Unit& unit, const FunctionDecl& function) {
  Terms remarks = unit.openmp == OpenMP::unknown ? private_doubts(unit, function) : Terms();
  for (const Loop& loop : loops_of(unit, function)) {
    const auto add = [&](const Term& what) {
      remarks.push_back(term("remark", what, unit.place(loop.place)));
    };
    for (const ValueDecl* variable : private_variables(loop))
      if (!can_copy(function, *variable)) add(term("no_copy", atom(variable->getName())));
    for (const ValueDecl* variable : listed_as(loop, "lastprivate"))
      if (constructed_class(*variable) != nullptr) add(term("no_copy", atom(variable->getName())));
    const std::vector<Stmt*> nest = nest_of(loop);
    if (!depth_of(loop) && loop.clause("simd") == nullptr &&
        llvm::any_of(llvm::drop_begin(nest), outer_counter))
      add("unread_clause(collapse)");
    for (const Clause& clause : loop.clauses) {
      if (!llvm::is_contained({"private", "lastprivate", "linear"}, clause.name)) continue;
      const StringRef step = at_colon(clause.arguments).second;
      for (const StringRef name : names_in(clause))
        if (name.contains('(')) {
          add(term("unread_clause", atom(clause.name)));
        } else if (clause.name == "linear") {
          const ValueDecl* variable = listed_variable(loop, name);
          if (variable == nullptr || !moves_by(*unit.ast, loop, variable, step.empty() ? "1" : step))
            add(term("not_linear", atom(name)));
        }
    }
  }
  return remarks;
}

Terms counter_remarks(const Unit& unit, const FunctionDecl& lambda) {
  Terms remarks;
  for (const Loop& loop : loops_of(unit, lambda))
    for (Stmt* level : nest_of(loop))
      // The probe names a variable of the gpu loop's own `private` by a reference.
      if (const ValueDecl* counter = outer_counter(level);
          counter != nullptr &&
          (counter->getDeclContext() != &lambda || counter->getType()->isReferenceType()))
        remarks.push_back(term("remark", term("counter", atom(counter->getName())), unit.place(loop.place)));
  return remarks;
}

void give_private_copies(const Unit& unit, const Declarations& reached) {
  // Where both readings agree, only the one without copies is also defined for a read before any assignment.
  if (unit.openmp != OpenMP::on) return;
  static llvm::DenseSet<const Decl*> done;
  for (Decl* each : reached)
    if (auto* function = dyn_cast<FunctionDecl>(each); function != nullptr && !function->isTemplated() &&
                                                       function->doesThisDeclarationHaveABody() &&
                                                       done.insert(function).second)
      for (const Loop& loop : loops_of(unit, *function)) give_copies(*function, loop);
}

}  // namespace gpupp::reader
