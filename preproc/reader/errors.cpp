#include "errors.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace gpupp::reader {
namespace {

using namespace clang;

void add_errors_in(const Unit& unit, SourceRange range, Errors& found) {
  const auto is_cause = [&](const Located& note) {
    return (note.text.ends_with("requested here") || note.text.ends_with("required here")) &&
           unit.holds(range, note.place);
  };
  for (const Error& error : unit.errors)
    if (unit.holds(range, error.place) || llvm::any_of(error.notes, is_cause)) found.insert(&error);
}

Errors errors_where(const Unit& unit, llvm::function_ref<bool(const Error&)> test) {
  Errors found;
  for (const Error& error : unit.errors)
    if (test(error)) found.insert(&error);
  return found;
}

DeclContext* inside_of(Decl* declaration) {
  if (const auto* pattern = dyn_cast<TemplateDecl>(declaration)) declaration = pattern->getTemplatedDecl();
  return dyn_cast_or_null<DeclContext>(declaration);
}

void collect_invalid(const DeclContext& scope, std::vector<NamedDecl*>& invalid) {
  for (Decl* member : scope.decls()) {
    if (member->isInvalidDecl() && isa<NamedDecl>(member)) invalid.push_back(cast<NamedDecl>(member));
    const DeclContext* inside = inside_of(member);
    if (inside != nullptr && !inside->isRecord() && !inside->isFunctionOrMethod())
      collect_invalid(*inside, invalid);
  }
}

/// The invalid declarations that lookup from reached code could have found.
std::vector<NamedDecl*> invalid_declarations(const Unit& unit, const Declarations& reached) {
  llvm::SetVector<const DeclContext*> scopes;
  scopes.insert(unit.ast->getTranslationUnitDecl());
  for (Decl* each : reached) {
    const DeclContext* scope = isa<DeclContext>(each) ? cast<DeclContext>(each) : each->getDeclContext();
    for (; !scope->isFileContext(); scope = scope->getParent()) scopes.insert(scope);
  }
  std::vector<NamedDecl*> invalid;
  for (const DeclContext* scope : scopes) collect_invalid(*scope, invalid);
  return invalid;
}

bool stands_in_template(const DeclContext& scope, const Unit& unit, SourceLocation probe) {
  for (Decl* member : scope.decls()) {
    if (const auto* befriended = dyn_cast<FriendDecl>(member)) member = befriended->getFriendDecl();
    if (member == nullptr || member->isInvalidDecl() || !unit.holds(member->getSourceRange(), probe))
      continue;
    const DeclContext* inside = inside_of(member);
    if (inside != nullptr && stands_in_template(*inside, unit, probe)) return true;
    bool is_found = false;
    const FunctionDecl* function = member->getAsFunction();
    walk(function != nullptr ? function->getBody() : nullptr, [&](Stmt* statement) {
      const auto* call = dyn_cast<CallExpr>(statement);
      is_found |= call != nullptr && call->getBeginLoc() == probe && call->isTypeDependent() &&
                  !call->containsErrors();
      return !is_found;
    });
    if (is_found) return true;
  }
  return false;
}

}  // namespace

Errors errors_affecting(const Unit& unit, const Declarations& reached) {
  Errors found = errors_where(unit, [](const Error& error) { return error.is_fatal; });
  if (unit.errors.empty() || !found.empty()) return found;

  llvm::StringSet<> names;
  const auto include = [&](SourceRange range) {
    add_errors_in(unit, range, found);
    if (!unit.sources->isInSystemHeader(range.getBegin()))
      unit.lex(range, [&](const Token&, StringRef name) { names.insert(name); });
  };
  bool is_broken = false;
  for (Decl* each : reached) {
    is_broken |= uses_of(each).has_errors;
    const auto* function = dyn_cast<FunctionDecl>(each);
    if (function != nullptr && function->getIdentifier() == nullptr)
      names.insert(function->getNameAsString());
    for (const SourceRange range : text_of(each)) include(range);
  }
  std::vector<NamedDecl*> invalid = invalid_declarations(unit, reached);
  for (auto next = invalid.begin(); next != invalid.end();) {
    if ((*next)->getDeclName().isEmpty() || !names.contains((*next)->getNameAsString())) {
      ++next;
      continue;
    }
    is_broken = true;
    include((*next)->getSourceRange());
    invalid.erase(next);
    next = invalid.begin();
  }
  return is_broken && found.empty() ? errors_where(unit, [](const Error&) { return true; }) : found;
}

Errors errors_of_probe(const Unit& unit, const Probe& probe, bool has_instances) {
  Errors found = errors_affecting(unit, {});
  if (found.empty()) add_errors_in(unit, probe.range, found);
  if (!found.empty() || has_instances || unit.errors.empty() ||
      stands_in_template(*unit.ast->getTranslationUnitDecl(), unit, probe.range.getBegin()))
    return found;
  return errors_where(unit, [](const Error&) { return true; });
}

Term error_fact(const Unit& unit, const Error& error) {
  Terms notes;
  for (const Located& note : error.notes)
    notes.push_back(term("note", unit.place(note.place), atom(note.text)));
  return term("error", unit.place(error.place), atom(error.text), list(notes));
}

}  // namespace gpupp::reader
