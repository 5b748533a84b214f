#include "preproc/engine/preprocess/macro_definitions.h"

#include <algorithm>

#include "preproc/engine/preprocess/expression.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

/// Reads the list that opens at operand 1, and gives the index of the operand after it.
std::size_t read_parameters(const Directive& directive, std::vector<std::string>& parameters) {
  std::size_t index = 2;
  for (; index < directive.operands().size() && !directive.operand_is(index, ")"); ++index) {
    if (directive.operand_is(index, ",")) continue;
    if (index == 2 || directive.operand_is(index - 1, ",")) parameters.emplace_back();
    parameters.back() += directive.operands()[index].spelling();
  }
  return index + 1;
}

}  // namespace

/// Whether the latest segment, which defines `name`, stands in a conditional on a standard macro.
bool MacroDefinitions::is_fallback(const std::string& name) const {
  const Index branch = unit_.segments.back().branch;
  if (branch == no_index || !is_standard_macro(name) || is_defined(name)) return false;
  const Index first = unit_.conditionals[unit_.branches[branch].conditional].branches.front();
  return std::ranges::any_of(unit_.branches[first].names, is_standard_macro);
}

std::optional<std::string> MacroDefinitions::expanded_value(Span body, Location location) {
  const std::string_view text = sources_.text(body);
  std::string value;
  for (const Token& token : tokenize(text)) {
    if (token.begin > 0 && (is_blank(text[token.begin - 1]) || text[token.begin - 1] == '\n')) value += ' ';
    const Macro* macro = token.kind == TokenKind::name ? unit_.macros.find(token.spelling()) : nullptr;
    if (macro == nullptr || macro->parameters || macro->is_fallback) {
      value += token.spelling();
    } else if (macro->value && value.size() + macro->value->size() <= limits::macro_bytes) {
      value += *macro->value;
    } else {
      return std::nullopt;
    }
  }
  value_bytes_ += value.size();
  if (value_bytes_ > limits::input_bytes) {
    throw Error(location,
                "the macros so far expand past the limit of " + format_mebibytes(limits::input_bytes));
  }
  return value;
}

void MacroDefinitions::follow(const Directive& directive) {
  const std::vector<Token>& operands = directive.operands();
  if (operands.empty() || operands[0].kind != TokenKind::name) return;
  const std::string name = operands[0].spelling();
  Macro macro;
  macro.location = directive.operand_location(0);
  const bool is_function_like = directive.operand_is(1, "(") && operands[1].begin == operands[0].end();
  macro.body =
      directive.operands_from(is_function_like ? read_parameters(directive, macro.parameters.emplace()) : 1);

  std::vector<MacroChange>& changes = unit_.macro_changes[name];
  changes.push_back({static_cast<Index>(unit_.segments.size() - 1),
                     changes.empty() ? no_index : changes.back().in_force, macro.body});
  if (unit_.segments.back().is_hidden) return;
  changes.back().in_force = static_cast<Index>(changes.size() - 1);
  if (directive.name() == "undef") {
    defined_.erase(name);
    unit_.macros.undefine(name, macro.location);
    return;
  }
  if (!is_function_like) {
    macro.is_fallback = is_fallback(name);
    defined_.insert(name);
    macro.value = expanded_value(macro.body, macro.location);
  }
  unit_.macros.define(name, std::move(macro));
}

std::optional<bool> MacroDefinitions::evaluate_condition(const Directive& directive) const {
  if (directive.name().ends_with("def")) {
    if (directive.operands().empty()) return std::nullopt;
    return is_defined(directive.operands()[0].spelling()) != directive.name().ends_with("ndef");
  }
  try {
    const std::vector<Token> expanded = expand_macros(
        directive.operands(), sources_, [this](std::string_view name) { return unit_.macros.find(name); });
    std::vector<Token> tokens;
    for (const Token& token : expanded) {
      const bool is_bracketed = tokens.size() >= 2 && tokens.back().is("(");
      const auto keyword = tokens.empty() ? tokens.end() : tokens.end() - (is_bracketed ? 2 : 1);
      if (token.kind == TokenKind::name && keyword != tokens.end() && keyword->is("defined")) {
        tokens.erase(keyword);
        tokens.push_back(Lexer(is_defined(token.spelling()) ? "1" : "0").next());
      } else {
        tokens.push_back(token);
      }
    }
    const auto value = evaluate(tokens, Arithmetic::integer, [](const Token& name) -> std::optional<Number> {
      if (name.is("true") || name.is("false")) return name.is("true");
      return std::nullopt;
    });
    if (!value) return std::nullopt;
    return *value != 0;
  } catch (const Error&) {
    return std::nullopt;  // The compiler knows more syntax, such as __has_include.
  }
}

}  // namespace gpupp
