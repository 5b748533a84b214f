// Libraries pad a group with items whose stage only calls plan_undo_locals(), and whose `_local` pointers may
// lie outside any array. If the body opens with an if-else chain that picks such items by their values alone,
// the host can tell them too, and need not read through those pointers.
#include <algorithm>

#include "preproc/lowering/unit.h"

namespace gpupp::lowering {
namespace {

/// The condition in parentheses at `opener` in terms of `__planned__`; empty unless it is plainly pure.
std::string host_condition(const Tokens& tokens, const Declaration& definition, Index opener) {
  std::string condition;
  for (const Index at : tokens.inside(opener)) {
    const Word& word = tokens[at];
    const bool is_value = std::ranges::any_of(definition.parameters, [&](const Parameter& parameter) {
      return word.is(parameter.name) && !parameter.is_pointer && !parameter.is_reference;
    });
    const bool is_operator =
        word.is_any({"(", ")", "!", "&", "|", "^", "&&", "||", "==", "!=", "<", ">", "<=", ">=", "+", "-"});
    if (!is_value && !is_operator && word.kind != TokenKind::number) return "";
    condition += (is_value ? "__planned__." : "") + word.spelling() + ' ';
  }
  return '(' + condition + ')';
}

/// The last token of a block or of a statement that holds no other; 0 for any other statement.
Index arm_end(const Tokens& tokens, Index first) {
  if (tokens[first].is("{")) return tokens[first].partner;
  for (Index at = first; at != 0; at = tokens.next(at)) {
    if (tokens[at].is(";")) return at;
    if (tokens[at].is_any({"if", "for", "while", "do", "switch", "{", "}"})) break;
  }
  return 0;
}

}  // namespace

std::string idle_condition(const Tokens& tokens, const Declaration& definition) {
  std::string earlier_fail;
  std::string idle;
  Index at = definition.head_end + 1;
  while (tokens[at].is("if") && tokens[at + 1].is("(") && tokens[at + 1].partner != 0) {
    const std::string condition = host_condition(tokens, definition, at + 1);
    const Index first = tokens[at + 1].partner + 1;
    const Index last = tokens[first].in_directive ? 0 : arm_end(tokens, first);
    if (condition.empty() || last == 0) return "";
    std::string arm;
    for (Index word = first; word <= last; ++word) arm += tokens[word].text;
    if (arm == "{plan_undo_locals();return;}") return earlier_fail + condition;
    if (arm == "{plan_undo_locals();}" || arm == "plan_undo_locals();") idle = earlier_fail + condition;
    earlier_fail += '!' + condition + " && ";
    if (!tokens[last + 1].is("else")) return last + 1 == definition.body_end ? idle : "";
    at = last + 2;
  }
  return !tokens[at].in_directive && arm_end(tokens, at) + 1 == definition.body_end ? idle : "";
}

}  // namespace gpupp::lowering
