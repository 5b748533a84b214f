// The values of a call's arguments, and the `const` lines that numeric ones may use.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/preprocess/expression.h"

namespace gpupp {

/// What a value was computed from.
struct ArgumentInputs {
  std::vector<std::string> macros;
  std::vector<Range> constants;  ///< As given to add_line().
};

class ArgumentEvaluator {
 public:
  ArgumentEvaluator(const SourceManager& sources, const MacroTable& macros)
      : sources_(sources), macros_(macros) {}

  static bool starts_constant_line(const Token& token) {
    return token.starts_line && (token.is("const") || token.is("constexpr"));
  }

  /// Collects the `NAME = expression` items that `lexer` is about to read. With `is_visible_text`, its
  /// offsets are reported in ArgumentInputs.
  void add_line(Lexer lexer, bool is_visible_text);

  /// As Prolog text. Throws an Error at `location`.
  std::string value(std::string_view argument, Location location, ArgumentInputs& inputs);

 private:
  struct Constant {
    std::string expression;
    Range range;  ///< Empty in generated text.
    std::optional<Number> value;
    bool is_being_evaluated = false;
  };

  Number number(std::string_view expression, Location location, ArgumentInputs& inputs, int depth);
  Number constant(const std::string& name, Location location, ArgumentInputs& inputs, int depth);

  const SourceManager& sources_;
  const MacroTable& macros_;
  std::map<std::string, Constant> constants_;
};

}  // namespace gpupp
