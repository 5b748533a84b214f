#include "preproc/engine/preprocess/conditionals.h"

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

std::vector<std::string> names_in(const Directive& directive) {
  std::vector<std::string> names;
  if (directive.name() == "else") return names;
  for (const Token& token : directive.operands()) {
    const bool is_keyword = token.is("defined") || token.is("true") || token.is("false");
    if (token.kind == TokenKind::name && !is_keyword) names.push_back(token.spelling());
  }
  return names;
}

}  // namespace

bool ConditionalStack::is_conditional(const Directive& directive) {
  const std::string& name = directive.name();
  return name == "if" || name == "ifdef" || name == "ifndef" || name == "elif" || name == "elifdef" ||
         name == "elifndef" || name == "else" || name == "endif";
}

Branch::State ConditionalStack::decide(const Directive& directive, bool is_constant,
                                       const MacroDefinitions& macros) {
  using State = Branch::State;
  Open& open = open_.back();
  const Conditional& conditional = unit_.conditionals[open.conditional];
  const std::optional<bool> holds = conditional.has_else ? true : macros.evaluate_condition(directive);

  const bool is_in_impossible =
      conditional.parent != no_index && unit_.branches[conditional.parent].state == State::impossible;
  if (is_in_impossible || open.is_certain || (is_constant && holds == false)) return State::impossible;
  open.is_certain = is_constant && holds == true;
  if (is_hidden(conditional.parent) || open.is_settled) return State::hidden;
  open.is_undecided = open.is_undecided || !holds;
  if (open.is_undecided) return State::undecided;
  open.is_settled = holds == true;
  return open.is_settled ? State::chosen : State::hidden;
}

void ConditionalStack::note_fault(const Error& error) {
  if (!unit_.files[file_].fault) unit_.files[file_].fault = error;
}

bool ConditionalStack::accepts(const Directive& directive) {
  if (directive.name().starts_with("if")) return true;
  if (open_.empty()) {
    note_fault({directive.location(), "#" + directive.name() + " without #if"});
    return false;
  }
  if (directive.name() == "endif" || !unit_.conditionals[open_.back().conditional].has_else) return true;
  note_fault(Error(directive.location(), "#" + directive.name() + " after #else")
                 .note(open_.back().location, "the conditional begins here"));
  return false;
}

Segment ConditionalStack::follow(const Directive& directive, const MacroDefinitions& macros) {
  if (directive.name().starts_with("if")) {
    if (open_.size() == limits::nesting) {
      throw Error(directive.location(),
                  "conditionals are nested deeper than the limit of " + std::to_string(limits::nesting));
    }
    Conditional& added = unit_.conditionals.emplace_back();
    added.file = file_;
    added.parent = branch();
    open_.push_back({static_cast<Index>(unit_.conditionals.size() - 1), directive.location()});
  }

  const Index index = open_.back().conditional;
  Conditional& conditional = unit_.conditionals[index];
  Segment segment;
  segment.is_hidden = is_hidden(conditional.parent);
  segment.file = file_;
  segment.branch = conditional.parent;
  if (directive.name() == "endif") {
    segment.kind = Segment::Kind::endif;
    segment.item = index;
    open_.pop_back();
    return segment;
  }
  segment.kind = Segment::Kind::branch;
  segment.item = open_.back().branch = static_cast<Index>(unit_.branches.size());
  conditional.branches.push_back(segment.item);
  conditional.has_else = directive.name() == "else";
  std::vector<std::string> names = names_in(directive);
  const Branch::State state = decide(directive, names.empty(), macros);
  unit_.branches.push_back({index, state, std::move(names)});
  if (conditional.first_active == no_index && !is_hidden()) conditional.first_active = segment.item;
  return segment;
}

void ConditionalStack::finish() {
  if (!open_.empty()) note_fault({open_.back().location, "this conditional has no #endif"});
}

}  // namespace gpupp
