#include "preproc/engine/expand/arguments.h"

#include <array>
#include <charconv>
#include <utility>

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

/// Without an exponent, so that Prolog and C++ both read it, and as an integer if it is whole.
std::string format_number(double value) {
  std::array<char, 512> digits{};
  const auto end =
      std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0, std::chars_format::fixed);
  return {digits.data(), end.ptr};
}

}  // namespace

void ArgumentEvaluator::add_line(Lexer lexer, bool is_visible_text) {
  std::string name;
  Constant item;
  bool is_in_item = false;
  int depth = 0;
  for (Token token = lexer.next();; token = lexer.next()) {
    if (token.is("(") || token.is("[") || token.is("{")) ++depth;
    if (token.is(")") || token.is("]") || token.is("}")) --depth;
    const bool ends_line = token.kind == TokenKind::end || token.is(";") || (token.is("{") && !is_in_item) ||
                           depth < 0 || token.in_directive || starts_constant_line(token);
    if (is_in_item && (ends_line || (depth == 0 && token.is(",")))) {
      if (!is_visible_text) item.range = {};
      constants_.emplace(name, std::exchange(item, {}));
      is_in_item = false;
    }
    if (ends_line) return;
    if (is_in_item) {
      item.expression.append(token.text) += ' ';
      item.range.end = token.end();
    } else if (depth == 0 && token.is("=")) {
      item.range = {token.begin, token.end()};
      is_in_item = true;
    } else {
      name = token.spelling();
    }
  }
}

Number ArgumentEvaluator::constant(const std::string& name, Location location, ArgumentInputs& inputs,
                                   int depth) {
  const auto entry = constants_.find(name);
  if (entry == constants_.end()) {
    throw Error(no_location, "'" + name + "' is neither a macro nor a const above the call")
        .note("to pass text, put it in apostrophes");
  }
  Constant& found = entry->second;
  if (found.value) return *found.value;
  if (found.is_being_evaluated) throw Error(no_location, "const '" + name + "' is defined by itself");
  if (depth == limits::nesting) {
    throw Error(no_location,
                "consts refer to each other deeper than the limit of " + std::to_string(limits::nesting));
  }
  if (found.range.size() > 0) inputs.constants.push_back(found.range);
  found.is_being_evaluated = true;
  const Number value = number(found.expression, location, inputs, depth + 1);
  found.value = value;
  return value;
}

Number ArgumentEvaluator::number(std::string_view expression, Location location, ArgumentInputs& inputs,
                                 int depth) {
  const std::vector<Token> tokens = expand_macros(tokenize(expression), sources_, [&](std::string_view name) {
    const Macro* macro = macros_.find(name, location);
    if (macro != nullptr) inputs.macros.emplace_back(name);
    return macro;
  });
  const auto value = evaluate(tokens, Arithmetic::floating, [&](const Token& name) {
    return constant(name.spelling(), location, inputs, depth);
  });
  if (!value) throw Error(no_location, "it divides by zero or overflows");
  return *value;
}

std::string ArgumentEvaluator::value(std::string_view argument, Location location, ArgumentInputs& inputs) {
  argument = trim(argument);
  if (argument.starts_with('\'') || argument.starts_with('[') || argument.starts_with('"')) {
    return std::string(argument);
  }
  try {
    return format_number(static_cast<double>(number(argument, location, inputs, 0)));
  } catch (Error& error) {
    error.location = location;
    error.message = "cannot evaluate this argument as a number: " + error.message;
    throw;
  }
}

}  // namespace gpupp
