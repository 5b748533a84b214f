#include "variables.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/QualTypeNames.h>
#include <llvm/ADT/StringExtras.h>

#include "counterparts.h"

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

bool is_same(const ValueDecl& first, const ValueDecl& second) {
  if (&first.getASTContext() == &second.getASTContext())
    return first.getCanonicalDecl() == second.getCanonicalDecl();
  return first.isExternallyVisible() && second.isExternallyVisible() && symbol_of(first) == symbol_of(second);
}

/// As walk(), and through the members of the classes that the code defines.
void walk_text(Stmt* code, llvm::function_ref<void(Stmt*)> visit) {
  walk(code, [&](Stmt* statement) {
    visit(statement);
    const auto* declarations = dyn_cast<DeclStmt>(statement);
    if (declarations == nullptr) return true;
    for (const Decl* each : declarations->decls())
      if (const auto* record = dyn_cast<CXXRecordDecl>(each)) {
        for (const CXXMethodDecl* method : record->methods()) walk_text(method->getBody(), visit);
        for (const FieldDecl* field : record->fields()) walk_text(field->getInClassInitializer(), visit);
      }
    return true;
  });
}

/// Where the text of a lambda names the variable.
std::vector<SourceLocation> mentions(Decl* lambda, const VarDecl& variable) {
  std::vector<SourceLocation> places;
  walk_text(lambda->getBody(), [&](Stmt* statement) {
    const auto* name = dyn_cast<DeclRefExpr>(statement);
    const auto* member = dyn_cast<MemberExpr>(statement);
    const Decl* named = name != nullptr     ? name->getDecl()
                        : member != nullptr ? member->getMemberDecl()
                                            : nullptr;
    if (named != nullptr && named->getCanonicalDecl() == variable.getCanonicalDecl())
      places.push_back(cast<Expr>(statement)->getExprLoc());
  });
  return places;
}

/// Visits the code in which a name can stand for a local variable from around it, and not for a copy.
void walk_local_code(Stmt* code, llvm::function_ref<void(Stmt*)> visit) {
  const auto is_constant_or_static = [](const Decl* declaration) {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    return variable != nullptr && (variable->isConstexpr() || variable->isStaticLocal());
  };
  walk(code, [&](Stmt* statement) {
    visit(statement);
    if (auto* inner = dyn_cast<LambdaExpr>(statement); inner && inner->getCaptureDefault() != LCD_ByRef) {
      for (Expr* initialiser : inner->capture_inits()) walk_local_code(initialiser, visit);
      return false;
    }
    if (const auto* declarations = dyn_cast<DeclStmt>(statement))
      return llvm::none_of(declarations->decls(), is_constant_or_static);
    return !isa<ConstantExpr, SubstNonTypeTemplateParmExpr>(statement);
  });
}

/// Whether a local of the variable's name, declared just outside the lambda, would stand for it in all
/// reached code, and for nothing else.
bool can_be_hidden(const Unit& main, Decl* lambda, const Declarations& reached, const VarDecl& variable) {
  llvm::DenseSet<SourceLocation> hidden;
  bool has_namesake = false;
  walk_local_code(lambda->getBody(), [&](Stmt* statement) {
    const auto* name = dyn_cast<DeclRefExpr>(statement);
    if (name == nullptr || name->getDecl()->getDeclName() != variable.getDeclName() || name->hasQualifier() ||
        main.holds(lambda->getSourceRange(), name->getFoundDecl()->getLocation()))
      return;
    if (name->getDecl()->getCanonicalDecl() != variable.getCanonicalDecl())
      has_namesake = true;
    else if (!name->hasExplicitTemplateArgs())
      hidden.insert(name->getExprLoc());
  });
  const auto is_hidden = [&](SourceLocation place) { return hidden.contains(place); };
  const auto gets_past = [&](const Mention& mention) {
    return is_same(*mention.named, variable) &&
           (&mention.named->getASTContext() != main.ast || !is_hidden(mention.place));
  };
  // An inner function that nothing calls is not reached, but has to compile.
  return !has_namesake && llvm::all_of(mentions(lambda, variable), is_hidden) &&
         llvm::none_of(reached, [&](Decl* each) { return llvm::any_of(uses_of(each).statics, gets_past); });
}

/// Whether the lambda may know the variable's name only through a using-directive of its own.
bool may_import(Decl* lambda, const VarDecl& variable) {
  bool has_directive = false;
  walk(lambda->getBody(), [&](Stmt* statement) {
    if (const auto* declarations = dyn_cast<DeclStmt>(statement))
      has_directive |= llvm::any_of(declarations->decls(), llvm::IsaPred<UsingDirectiveDecl>);
    return true;
  });
  const DeclContext* scope = variable.getDeclContext()->getRedeclContext();
  return has_directive && scope->isNamespace() && !scope->Encloses(lambda->getDeclContext());
}

/// Whether another file can refer to the variable by its symbol, without a declaration.
bool is_linkable(const VarDecl& variable) {
  const bool may_be_left_out =
      variable.isInline() || isTemplateInstantiation(variable.getTemplateSpecializationKind());
  return variable.isExternallyVisible() && !variable.isStaticLocal() &&
         !variable.getType()->isReferenceType() &&
         !(may_be_left_out && variable.getType().isConstQualified());
}

/// Whether it lies in an unnamed namespace, and its qualified name finds something else, or that too.
bool is_eclipsed(const VarDecl& variable) {
  const auto* own = dyn_cast<NamespaceDecl>(variable.getDeclContext()->getRedeclContext());
  if (own == nullptr || !own->isAnonymousNamespace() || isa<VarTemplateSpecializationDecl>(variable))
    return false;
  const auto has_namesake = [&](const DeclContext* scope) {
    return llvm::any_of(scope->lookup(variable.getDeclName()), [&](const NamedDecl* found) {
      return found->getUnderlyingDecl()->getCanonicalDecl() != variable.getCanonicalDecl();
    });
  };
  const DeclContext* outer = own->getParent()->getRedeclContext();
  return has_namesake(outer) || llvm::any_of(outer->using_directives(), [&](UsingDirectiveDecl* directive) {
           return has_namesake(directive->getNominatedNamespace());
         });
}

/// The namespaces around a variable, from the outermost.
Terms namespaces_of(const VarDecl& variable) {
  Terms names;
  for (const DeclContext* scope = variable.getDeclContext(); scope != nullptr; scope = scope->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(scope))
      names.insert(names.begin(), term(space->isInline() ? "inline" : "plain", atom(space->getName())));
  return names;
}

Term access(const Unit& unit, const Instance& instance, const VarDecl& variable, bool is_mentioned) {
  const bool is_visible =
      variable.isLocalVarDecl() && visible_local(unit, instance, variable.getName()) == &variable;
  if (is_visible) return term("here", atom(variable.getName()));
  if (variable.isStaticLocal()) return "hidden(local_static)";
  if (is_eclipsed(variable)) return term("inside", list(namespaces_of(variable)), atom(variable.getName()));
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
  const auto mentioned = own != nullptr ? mentions(lambda, *own) : std::vector<SourceLocation>();
  Term how = own != nullptr          ? access(main, instance, *own, !mentioned.empty())
             : typed.isStaticLocal() ? "hidden(local_static)"
                                     : "hidden(other_file)";
  const bool is_openmp = is_thread_private(*variable.unit, *variable.declaration);
  const bool is_per_thread = is_openmp || typed.getTLSKind() != VarDecl::TLS_None;
  if (how.starts_with("hidden") && is_linkable(typed))
    how = is_per_thread ? "hidden(thread_local)" : "linked";
  const Term declared = variable.unit->place(variable.declaration->getLocation());
  if (is_per_thread) remarks.push_back(term("remark", "per_thread", declared));
  if (is_openmp) remarks.push_back(term("remark", term("threadprivate", atom(symbol)), declared));

  if ((how.starts_with("here") || how.starts_with("inside")) && !mentioned.empty() &&
      can_be_hidden(main, lambda, reached, *own)) {
    const Term first = main.place(mentioned.front());
    remarks.push_back(term("remark", term("named", atom(symbol)), first));
    if (may_import(lambda, *own)) remarks.push_back(term("remark", term("imported", atom(symbol)), first));
  }
  return term("variable", atom(symbol), atom(plain_name(typed)),
              types.id(typed.getASTContext(), typed.getType().getNonReferenceType()), how);
}

Terms declared_type_remarks(const Unit& main, const Decl& lambda, const Declarations& reached) {
  Terms remarks;
  for (Decl* each : reached)
    for (const auto& [named, place] : uses_of(each).declared_types) {
      if (&each->getASTContext() != main.ast || !main.holds(lambda.getSourceRange(), place) ||
          main.holds(lambda.getSourceRange(), named->getLocation()) || named->getIdentifier() == nullptr)
        continue;
      if (named->getType()->isScalarType() || isa<FunctionDecl>(named)) continue;
      const char* kind = named->getType()->isReferenceType() ? "reference" : "object";
      remarks.push_back(
          term("remark", term("declared_type", atom(named->getName()), kind), main.place(place)));
    }
  return remarks;
}

}  // namespace gpupp::reader
