#include "preproc/engine/preprocess/expression.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

using Value = std::optional<Number>;

Error too_deep() {
  return {no_location,
          "the expression is nested deeper than the limit of " + std::to_string(limits::nesting)};
}

/// 0 for what is no binary operator.
int precedence(const Token& token) {
  static constexpr std::array<std::pair<std::string_view, int>, 18> operators = {{{"||", 1},
                                                                                  {"&&", 2},
                                                                                  {"|", 3},
                                                                                  {"^", 4},
                                                                                  {"&", 5},
                                                                                  {"==", 6},
                                                                                  {"!=", 6},
                                                                                  {"<", 7},
                                                                                  {"<=", 7},
                                                                                  {">", 7},
                                                                                  {">=", 7},
                                                                                  {"<<", 8},
                                                                                  {">>", 8},
                                                                                  {"+", 9},
                                                                                  {"-", 9},
                                                                                  {"*", 10},
                                                                                  {"/", 10},
                                                                                  {"%", 10}}};
  const auto* found =
      std::ranges::find_if(operators, [&](const auto& entry) { return token.is(entry.first); });
  return found == operators.end() ? 0 : found->second;
}

Number read_number(const Token& token) {
  std::string digits = token.spelling();
  std::erase(digits, '\'');
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  const bool is_binary = digits.starts_with("0b") || digits.starts_with("0B");
  if (digits.find_first_of(is_hex ? ".pP" : ".eE") != std::string::npos) {
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (std::string_view(end).find_first_not_of("fFlL") == std::string_view::npos) return value;
  } else {
    const int base = is_hex ? 16 : is_binary ? 2 : digits[0] == '0' ? 8 : 10;
    std::uint64_t value = 0;
    const char* first = digits.data() + (is_hex || is_binary ? 2 : 0);
    const auto [end, status] = std::from_chars(first, digits.data() + digits.size(), value, base);
    if (status == std::errc() &&
        std::string_view(end).find_first_not_of("uUlLzZ") == std::string_view::npos) {
      return static_cast<Number>(value);
    }
  }
  throw Error(no_location, "'" + token.spelling() + "' is not a number that gpupp can read");
}

std::optional<std::int64_t> bits_of(Number number) {
  if (!(std::abs(number) < 0x1p63L)) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

Value apply_to_bits(std::string_view operation, Number left, Number right) {
  const auto a = bits_of(left);
  const auto b = bits_of(right);
  if (!a || !b) return std::nullopt;
  if (operation == "&") return *a & *b;
  if (operation == "|") return *a | *b;
  if (operation == "^") return *a ^ *b;
  if (*b < 0 || *b > 63) return std::nullopt;
  return operation == ">>" ? *a >> *b : std::ldexp(static_cast<Number>(*a), static_cast<int>(*b));
}

Value apply(std::string_view operation, Value left, Value right) {
  if (operation == "&&" || operation == "||") {
    const bool decisive = operation == "||";
    if ((left && (*left != 0) == decisive) || (right && (*right != 0) == decisive)) return decisive;
    return left && right ? Value(!decisive) : std::nullopt;
  }
  if (!left || !right) return std::nullopt;
  const Number a = *left;
  const Number b = *right;
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "/") return b == 0 ? std::nullopt : Value(a / b);
  if (operation == "%") return b == 0 ? std::nullopt : Value(std::fmod(a, b));
  if (operation == "==") return a == b;
  if (operation == "!=") return a != b;
  if (operation == "<") return a < b;
  if (operation == "<=") return a <= b;
  if (operation == ">") return a > b;
  if (operation == ">=") return a >= b;
  return apply_to_bits(operation, a, b);
}

class Evaluator {
 public:
  Evaluator(const std::vector<Token>& tokens, Arithmetic arithmetic,
            const std::function<Value(const Token&)>& value_of)
      : tokens_(tokens), arithmetic_(arithmetic), value_of_(value_of) {}

  Value run() {
    const Value value = ternary(0);
    if (next_ < tokens_.size()) throw unexpected("an operator");
    return value;
  }

 private:
  [[nodiscard]] Error unexpected(const std::string& wanted) const {
    const std::string found = next_ < tokens_.size() ? "'" + tokens_[next_].spelling() + "'" : "nothing";
    return {no_location, "expected " + wanted + ", found " + found};
  }

  bool accept(std::string_view text) {
    if (next_ == tokens_.size() || !tokens_[next_].is(text)) return false;
    ++next_;
    return true;
  }

  [[nodiscard]] Value rounded(Value value) const {
    if (!value) return value;
    const Number result =
        arithmetic_ == Arithmetic::integer ? std::trunc(*value) : static_cast<double>(*value);
    return std::isfinite(result) ? Value(result) : std::nullopt;
  }

  Value ternary(int depth) {
    const Value condition = binary(1, depth);
    if (!accept("?")) return condition;
    const Value first = ternary(depth + 1);
    if (!accept(":")) throw unexpected("':'");
    const Value second = ternary(depth + 1);
    if (!condition) return std::nullopt;
    return *condition != 0 ? first : second;
  }

  Value binary(int lowest, int depth) {
    Value value = unary(depth);
    while (next_ < tokens_.size() && precedence(tokens_[next_]) >= lowest) {
      const Token& operation = tokens_[next_++];
      value = rounded(apply(operation.spelling(), value, binary(precedence(operation) + 1, depth)));
    }
    return value;
  }

  Value unary(int depth) {
    if (depth > limits::nesting) throw too_deep();
    if (accept("+") || accept("++") || accept("--")) return unary(depth + 1);
    if (accept("-")) return apply("-", 0, unary(depth + 1));
    if (accept("!")) return apply("==", 0, unary(depth + 1));
    if (accept("~")) return apply("^", -1, unary(depth + 1));
    if (accept("(")) {
      const Value value = ternary(depth + 1);
      if (!accept(")")) throw unexpected("')'");
      return value;
    }
    const TokenKind kind = next_ < tokens_.size() ? tokens_[next_].kind : TokenKind::end;
    if (kind == TokenKind::number) return rounded(read_number(tokens_[next_++]));
    if (kind == TokenKind::name) return value_of_(tokens_[next_++]);
    throw unexpected("a number");
  }

  const std::vector<Token>& tokens_;
  Arithmetic arithmetic_;
  const std::function<Value(const Token&)>& value_of_;
  std::size_t next_ = 0;
};

struct MacroExpansion {
  void append(const std::vector<Token>& tokens) {
    if (open.size() > limits::nesting) throw too_deep();
    for (const Token& token : tokens) {
      if (++steps > limits::macro_bytes) {
        throw Error(no_location,
                    "its macros expand past the limit of " + format_mebibytes(limits::macro_bytes));
      }
      const Macro* macro =
          token.kind == TokenKind::name && !follows_defined() ? find(token.spelling()) : nullptr;
      if (macro == nullptr || macro->parameters || std::ranges::count(open, macro) > 0) {
        result.push_back(token);
        continue;
      }
      open.push_back(macro);
      append(tokenize(sources.text(macro->body)));
      open.pop_back();
    }
  }

  [[nodiscard]] bool follows_defined() const {
    const std::size_t size = result.size();
    return (size >= 1 && result[size - 1].is("defined")) ||
           (size >= 2 && result[size - 1].is("(") && result[size - 2].is("defined"));
  }

  const SourceManager& sources;
  const std::function<const Macro*(std::string_view)>& find;
  std::vector<Token> result = {};
  std::vector<const Macro*> open = {};
  std::size_t steps = 0;
};

}  // namespace

std::optional<Number> evaluate(const std::vector<Token>& tokens, Arithmetic arithmetic,
                               const std::function<std::optional<Number>(const Token&)>& value_of) {
  return Evaluator(tokens, arithmetic, value_of).run();
}

std::vector<Token> expand_macros(const std::vector<Token>& tokens, const SourceManager& sources,
                                 const std::function<const Macro*(std::string_view)>& find) {
  MacroExpansion expansion{sources, find};
  expansion.append(tokens);
  return std::move(expansion.result);
}

}  // namespace gpupp
