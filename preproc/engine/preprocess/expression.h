// The constant expressions of #if and of a call's numeric arguments.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "preproc/engine/macro_table.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp {

/// Wide enough for a double and for a 64-bit integer.
using Number = long double;
enum class Arithmetic : std::uint8_t { integer, floating };

/// Gives nothing if the value depends on a name that `value_of` does not know, on a division by zero or on an
/// overflow. Throws an Error without a location if `tokens` is no expression.
std::optional<Number> evaluate(const std::vector<Token>& tokens, Arithmetic arithmetic,
                               const std::function<std::optional<Number>(const Token&)>& value_of);

/// `tokens` with each name for which `find` gives an object-like macro replaced, as a compiler would; an
/// empty macro gives 1. The operand of `defined` is left alone. Throws an Error without a location past a
/// limit.
std::vector<Token> expand_macros(const std::vector<Token>& tokens, const SourceManager& sources,
                                 const std::function<const Macro*(std::string_view)>& find);

}  // namespace gpupp
