// Cuts the body of a module into literal text and items, for one call. Parameters are replaced on the way,
// and each item is respelled so that SWI-Prolog reads it as the dialect means it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/prolog/rule_engine.h"

namespace gpupp::prolog {

// A goal or a clause.
struct Item {
  struct Anchor {
    std::size_t in_text;
    std::size_t in_body;
  };

  std::string literal_before;  // With its white space settled.
  std::string text;            // From after the `@` to the full stop.
  bool has_parameters = false;
  std::vector<Anchor> anchors;  // One for each token, in order. Never empty.

  // The offset in Module::body of the token that holds `offset` of the text.
  std::size_t offset_in_body(std::size_t offset) const;
};

struct Body {
  std::vector<Item> items;
  std::string last_literal;
};

// Throws RuleError for an item that does not end, with the note `call`.
Body cut_body(const Module& module, const std::vector<std::string>& arguments, const Note& call);

// An argument of a call, as SWI-Prolog must read it.
std::string respell_argument(std::string_view argument);

}  // namespace gpupp::prolog
