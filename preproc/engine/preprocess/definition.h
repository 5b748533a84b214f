// Finds the ends of things in text that mixes Prolog, patterns and C++, where the C++ lexer does not apply:
// definitions and the arguments of calls.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "preproc/engine/preprocess/unit.h"

namespace gpupp {

enum class DefinitionKind : std::uint8_t { module, pattern };

/// For the name of a directive, in any case.
std::optional<DefinitionKind> definition_kind(const std::string& directive_name);

struct DefinitionExtent {
  Definition definition;
  std::size_t end = 0;  ///< Past the `;`, and past its line if the rest of that is blank.
};

/// Reads the definition whose `#` is at `hash` and whose directive name ends at `begin`. `copy` appends a
/// range of `text`, with its origin, to a MappedText. Throws Error if the definition does not end properly.
DefinitionExtent read_definition(DefinitionKind kind, std::string_view text, std::size_t hash,
                                 std::size_t begin, const std::function<void(MappedText&, Range)>& copy);

struct BracketedList {
  std::vector<Range> items;  ///< Split at commas outside brackets and quotes. None for `( )`.
  std::size_t end = 0;       ///< Past the closing bracket.
};

/// The list whose opening bracket is at `open`, or nothing if `text` ends first.
std::optional<BracketedList> read_list(std::string_view text, std::size_t open);

}  // namespace gpupp
