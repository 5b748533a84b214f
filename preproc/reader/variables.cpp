#include "variables.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/QualTypeNames.h>
#include <llvm/ADT/StringExtras.h>

namespace gpupp::reader {
namespace {

using namespace clang;

bool is_thread_private(const Unit& unit, const VarDecl& variable) {
  const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  for (const Located& pragma : unit.pragmas) {
    StringRef text = pragma.text;
    if (!text.consume_front("omp threadprivate") ||
        unit.is_before(pragma.place, variable.getCanonicalDecl()->getLocation()) ||
        (function != nullptr && !unit.holds(function->getSourceRange(), pragma.place)))
      continue;
    SmallVector<StringRef> names;
    llvm::SplitString(text, names, " (),:");
    if (llvm::is_contained(names, variable.getName())) return true;
  }
  return false;
}

/// The main file's declaration of a variable that another file uses.
const VarDecl* counterpart(const Unit& main, const VarDecl& variable) {
  if (!variable.isExternallyVisible()) return nullptr;
  const NamedDecl* found = nullptr;
  const DeclContext* scope = main.ast->getTranslationUnitDecl();
  const std::string path = plain_name(variable);
  for (const StringRef name : llvm::split(path, "::")) {
    found = scope != nullptr ? scope->lookup(&main.ast->Idents.get(name)).find_first<NamedDecl>() : nullptr;
    scope = dyn_cast_or_null<DeclContext>(found);
  }
  return found != nullptr && found->isExternallyVisible() ? dyn_cast<VarDecl>(found) : nullptr;
}

bool is_accessible(const VarDecl& variable, const FunctionDecl& from) {
  for (const Decl* member = variable.getCanonicalDecl(); member->getDeclContext()->isRecord();) {
    const auto* owner = cast<CXXRecordDecl>(member->getDeclContext());
    if (member->getAccess() != AS_public && member->getAccess() != AS_none && !owner->Encloses(&from))
      return false;
    member = owner;
  }
  return true;
}

std::string spelling(const VarDecl& variable) {
  const ASTContext& ast = variable.getASTContext();
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  const auto* owner = dyn_cast<CXXRecordDecl>(variable.getDeclContext());
  if (owner != nullptr)
    stream << TypeName::getFullyQualifiedName(ast.getRecordType(owner), ast, policy, true);
  stream << "::";
  variable.getNameForDiagnostic(stream, policy, owner == nullptr);
  return text;
}

struct VariableMentions {
  SourceLocation first;
  bool is_qualified = false;
};

VariableMentions mentions(Decl* lambda, const VarDecl& variable) {
  VariableMentions found;
  walk(lambda->getBody(), [&](Stmt* statement) {
    const auto* name = dyn_cast<DeclRefExpr>(statement);
    const auto* member = dyn_cast<MemberExpr>(statement);
    const Decl* named = name != nullptr     ? name->getDecl()
                        : member != nullptr ? member->getMemberDecl()
                                            : nullptr;
    if (named == nullptr || named->getCanonicalDecl() != variable.getCanonicalDecl()) return true;
    if (found.first.isInvalid()) found.first = statement->getBeginLoc();
    found.is_qualified |= name == nullptr || name->hasQualifier() || name->hasExplicitTemplateArgs();
    return true;
  });
  return found;
}

/// Whether another file can refer to the variable by its symbol, without a declaration.
bool is_linkable(const VarDecl& variable) {
  const bool may_be_left_out =
      variable.isInline() || isTemplateInstantiation(variable.getTemplateSpecializationKind());
  return variable.isExternallyVisible() && !variable.isStaticLocal() &&
         !variable.getType()->isReferenceType() &&
         !(may_be_left_out && variable.getType().isConstQualified());
}

Term access(const Unit& unit, const Instance& instance, const VarDecl& variable, bool is_mentioned) {
  const bool is_visible =
      variable.isLocalVarDecl() && visible_local(unit, instance, variable.getName()) == &variable;
  if (is_visible) return term("here", atom(variable.getName()));
  if (variable.isStaticLocal()) return "hidden(local_static)";
  if (!is_mentioned && !is_accessible(variable, *instance.function)) return "hidden(private)";
  Term found = "hidden(other_file)";
  for (const VarDecl* each : variable.redecls()) {
    if (each->isLocalExternDecl()) continue;
    if (unit.is_before(each->getLocation(), instance.probe->range.getBegin()) || is_mentioned)
      return term("here", atom(spelling(*each)));
    found = term("at_end", atom(spelling(*each)));
  }
  return found;
}

}  // namespace

Term variable_fact(const Unit& main, const Instance& instance, Decl* lambda, const Declarations& reached,
                   StringRef symbol, Variable variable, Types& types, Terms& remarks) {
  if (variable.declaration == nullptr)
    return term("variable", atom(symbol), atom(symbol), types.id(*main.ast, main.ast->VoidTy),
                "hidden(other_file)");
  const VarDecl* own =
      variable.unit == &main ? variable.declaration : counterpart(main, *variable.declaration);
  const VarDecl& typed = *(own != nullptr ? own : variable.declaration)->getMostRecentDecl();
  const VariableMentions mentioned = own != nullptr ? mentions(lambda, *own) : VariableMentions();
  Term how = own != nullptr          ? access(main, instance, *own, mentioned.first.isValid())
             : typed.isStaticLocal() ? "hidden(local_static)"
                                     : "hidden(other_file)";
  const bool is_openmp = is_thread_private(*variable.unit, *variable.declaration);
  const bool is_per_thread = is_openmp || typed.getTLSKind() != VarDecl::TLS_None;
  if (how.starts_with("hidden") && is_linkable(typed))
    how = is_per_thread ? "hidden(thread_local)" : "linked";
  const Term declared = variable.unit->place(variable.declaration->getLocation());
  if (is_per_thread) remarks.push_back(term("remark", "per_thread", declared));
  if (is_openmp) remarks.push_back(term("remark", term("threadprivate", atom(symbol)), declared));

  const auto names_it = [&](Decl* other) {
    return other != lambda && !main.holds(lambda->getSourceRange(), other->getLocation()) &&
           llvm::any_of(uses_of(other).declarations, [&](const Decl* used) {
             return used->getCanonicalDecl() == own->getCanonicalDecl();
           });
  };
  if (how.starts_with("here") && variable.unit == &main && mentioned.first.isValid() &&
      !mentioned.is_qualified && llvm::none_of(reached, names_it))
    remarks.push_back(term("remark", term("named", atom(symbol)), main.place(mentioned.first)));
  return term("variable", atom(symbol), atom(plain_name(typed)),
              types.id(typed.getASTContext(), typed.getType().getNonReferenceType()), how);
}

}  // namespace gpupp::reader
