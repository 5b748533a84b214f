// The parsers of a definition and of its parts. They throw PatternError.
#pragma once

#include <array>
#include <string_view>

#include "preproc/engine/scanner/cursor.h"
#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {

Definition parse_definition(std::string_view text);

// `parts` are the left context, the target and the right context.
Expression parse_expression(std::array<Cursor, 3>& parts);

// Predicate calls, up to the closing brace. Variables are left unresolved.
Condition parse_condition(Cursor& in);

}  // namespace gpupp::scanner
