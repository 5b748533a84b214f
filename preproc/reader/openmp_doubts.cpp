#include "openmp_doubts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/ParentMap.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Analysis/CFG.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

#include "counterparts.h"
#include "generate.h"

namespace gpupp::reader {
namespace {

using namespace clang;

bool is_name_of(const Stmt* code, const VarDecl& variable) {
  return isa<DeclRefExpr>(code) && cast<DeclRefExpr>(code)->getDecl() == &variable;
}

/// The whole of the variable is the left side of an `=`.
bool assigns(const Stmt* code, const VarDecl& variable) {
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(code);
  return assignment != nullptr && assignment->getOpcode() == BO_Assign &&
         is_name_of(assignment->getLHS()->IgnoreParens(), variable);
}

/// Whether a pointer or a reference to the lvalue may outlive its use.
bool is_handed_on(const Stmt* lvalue, const ParentMap& parents) {
  const Stmt* user = parents.getParentIgnoreParens(lvalue);
  if (const auto* conversion = dyn_cast_or_null<CastExpr>(user)) {
    if (conversion->getCastKind() != CK_ArrayToPointerDecay)
      return conversion->getCastKind() != CK_LValueToRValue && conversion->getCastKind() != CK_ToVoid;
    const Stmt* element = parents.getParentIgnoreParens(user);
    return !isa_and_nonnull<ArraySubscriptExpr>(element) || is_handed_on(element, parents);
  }
  if (const auto* member = dyn_cast_or_null<MemberExpr>(user))
    return !isa<FieldDecl>(member->getMemberDecl()) || is_handed_on(user, parents);
  if (const auto* operation = dyn_cast_or_null<UnaryOperator>(user))
    return !operation->isIncrementDecrementOp();
  const auto* assignment = dyn_cast_or_null<BinaryOperator>(user);
  return assignment == nullptr || !assignment->isAssignmentOp();
}

using Statements = llvm::DenseSet<const Stmt*>;

/// Whether the code outside the loops may read what is assigned `inside` them.
bool is_read_later(const FunctionDecl& function, const VarDecl& variable, const Statements& inside,
                   const ParentMap& parents) {
  CFG::BuildOptions options;
  options.setAllAlwaysAdd();
  options.AddEHEdges = true;
  const auto flow = CFG::buildCFG(&function, function.getBody(), &function.getASTContext(), options);
  if (flow == nullptr) return true;
  llvm::SetVector<const CFGBlock*> tainted;  // at their start
  bool is_read = false;
  const auto follow = [&](const CFGBlock& block, bool is_tainted) {
    for (const CFGElement& element : block) {
      const Stmt* code = element.getAs<CFGStmt>() ? element.castAs<CFGStmt>().getStmt() : nullptr;
      if (code == nullptr) continue;
      const auto* declaration = dyn_cast<DeclStmt>(code);
      if (inside.contains(code))
        is_tainted = true;
      else if (assigns(code, variable) ||
               (declaration && llvm::is_contained(declaration->decls(), &variable)))
        is_tainted = false;
      else if (is_name_of(code, variable) && !assigns(parents.getParentIgnoreParens(code), variable))
        is_read |= is_tainted;
    }
    for (const CFGBlock* next : block.succs())
      if (is_tainted && next != nullptr) tainted.insert(next);
  };
  for (const CFGBlock* block : *flow) follow(*block, false);
  for (std::size_t next = 0; next < tainted.size(); next++) follow(*tainted[next], true);
  return is_read;
}

/// Whether the loop, each time that it starts, finds the variable as its default constructor has left it.
bool is_fresh_at(const Stmt* loop, const VarDecl& variable, const ParentMap& parents) {
  const auto* start = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
  if (start == nullptr || !start->getConstructor()->isDefaultConstructor() ||
      !llvm::all_of(start->arguments(), llvm::IsaPred<CXXDefaultArgExpr>))
    return false;
  const auto* block = dyn_cast_or_null<CompoundStmt>(parents.getParent(loop));
  return block != nullptr && llvm::any_of(block->body(), [&](const Stmt* each) {
           return isa<DeclStmt>(each) && llvm::is_contained(cast<DeclStmt>(each)->decls(), &variable);
         });
}

/// Without what the reached code does not depend on: a class's functions, and a mutable variable's start.
std::string meaning_of(const Decl& declaration) {
  const ASTContext& ast = declaration.getASTContext();
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  policy.SuppressInitializers = variable != nullptr && !is_constant(*variable);
  policy.TerseOutput = isa<RecordDecl>(declaration);
  std::string text;
  llvm::raw_string_ostream stream(text);
  declaration.print(stream, policy);
  // An initialiser may give an array its size.
  if (variable != nullptr) variable->getType().print(stream, policy);
  if (const auto* record = dyn_cast<RecordDecl>(&declaration))
    for (const FieldDecl* field : record->fields()) stream << meaning_of(*field) << ';';
  return text;
}

/// The first answer is kept, since generating code rewrites a declaration.
const std::string& first_meaning_of(const Decl* declaration) {
  static std::map<const Decl*, std::string> known;
  const auto [entry, is_new] = known.try_emplace(declaration);
  if (is_new) entry->second = meaning_of(*declaration);
  return entry->second;
}

/// The function of `other` with the same symbol, or null.
Decl* namesake(const Decl& function, const Unit& other) {
  const std::string symbol = ASTNameGenerator(function.getASTContext()).getName(&function);
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (method == nullptr || !method->isVirtual()) return exported_functions(other).lookup(symbol);
  // An inline one is not exported.
  if (const auto* record = dyn_cast_or_null<CXXRecordDecl>(definition_in(*other.ast, *method->getParent())))
    for (CXXMethodDecl* each : record->methods())
      if (ASTNameGenerator(*other.ast).getName(each) == symbol)
        return each->isDefined() ? each->getDefinition() : each;
  return nullptr;
}

std::vector<const Decl*> users_part(Decl* root) {
  std::vector<const Decl*> found;
  if (root != nullptr)
    for (const Decl* each : reach({&root, &root + 1}))
      if (!each->getASTContext().getSourceManager().isInSystemHeader(each->getLocation()))
        found.push_back(each);
  return found;
}

}  // namespace

bool can_stand_for_copies(const FunctionDecl& function, const ValueDecl& variable, ArrayRef<Stmt*> loops) {
  const auto* local = dyn_cast<VarDecl>(&variable);
  if (local == nullptr || !local->hasLocalStorage() || local->getType()->isReferenceType() ||
      local->getDeclContext() != &function)
    return false;
  Statements inside;
  for (Stmt* loop : loops) walk(loop, [&](Stmt* part) { return inside.insert(part).second; });
  std::vector<const Stmt*> names;
  walk(function.getBody(), [&](Stmt* part) {
    if (is_name_of(part, *local)) names.push_back(part);
    return !inside.contains(part);
  });
  const ParentMap parents(function.getBody());
  const CXXRecordDecl* record = local->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record != nullptr && !record->hasTrivialDefaultConstructor())
    return names.empty() && loops.size() == 1 && is_fresh_at(loops[0], *local, parents);
  return llvm::none_of(names, [&](const Stmt* name) { return is_handed_on(name, parents); }) &&
         !is_read_later(function, *local, inside, parents);
}

bool asks_for_openmp(const Unit& unit) {
  return llvm::any_of(unit.user_files, [](const std::string& file) {
    const auto text = llvm::MemoryBuffer::getFile(file);
    return text && llvm::any_of(openmp_macros,
                                [&](const char* macro) { return (*text)->getBuffer().contains(macro); });
  });
}

Terms macro_doubts(const Unit& unit, Decl* root, const Unit& plain) {
  const std::vector<const Decl*> own = users_part(root), others = users_part(namesake(*root, plain));
  for (const Decl* each : own) first_meaning_of(each);
  const auto [first, other] = std::ranges::mismatch(own, others, {}, first_meaning_of, first_meaning_of);
  if (first == own.end() && other == others.end()) return {};
  return {term("remark", "openmp_doubt('_OPENMP')",
               unit.place((first != own.end() ? *first : root)->getLocation()))};
}

}  // namespace gpupp::reader
