// The parts of Planning C that gpupp lacks. An everyday word among them counts only in a shape that is no
// C++.
#include <algorithm>
#include <map>

#include "preproc/lowering/unit.h"

namespace gpupp::lowering {
namespace {

const char* feature_named(std::string_view word) {
  static const std::map<std::string_view, const char*> features = {
      {"throw_first", "items thrown along a chain"},
      {"throw_last", "items thrown along a chain"},
      {"plan_chain", "chains other than plan_parallel_chain"},
      {"plan_topology", "topologies"},
      {"plan_parallel_reverse", "topologies"},
      {"plan_reverse", "topologies"},
      {"plan_topology_quit", "topologies"},
      {"plan_neighbours", "topologies"},
      {"plan_linear_num", "topologies"},
      {"plan_group_soft_atomize", "transactions"},
      {"plan_atomize", "transactions"},
      {"plan_locking", "locks on a plan"},
      {"plan_register", "registered items"},
      {"cilk_spawn", "Cilk"},
      {"cilk_sync", "Cilk"},
      {"cilk_for", "Cilk"}};
  if (word.starts_with("soft_transact_")) return "transactions";
  const auto feature = features.find(word);
  return feature == features.end() ? nullptr : feature->second;
}

bool is_dependency_word(const Word& word) { return word.is_any({"id", "depends", "set", "reset"}); }

/// One of those words beside the arguments of plan_first or plan_last, or as an argument too many.
Index find_dependency(const Tokens& tokens, Index at, const Declaration& procedure) {
  const Index next = tokens.next(at);
  if (is_dependency_word(tokens[next])) return next;
  if (!tokens[next].is_opener() || tokens[next].partner == 0) return 0;
  if (const Index after = tokens.next(tokens[next].partner); is_dependency_word(tokens[after])) return after;
  const std::vector<Indexes> arguments = tokens.list(next);
  if (tokens[next].is("(") && arguments.size() <= procedure.parameters.size()) return 0;
  const auto word = std::ranges::find_if(arguments, [&](const Indexes& argument) {
    return !argument.empty() && is_dependency_word(tokens[argument[0]]);
  });
  return word == arguments.end() ? 0 : word->front();
}

void refuse_word(const Unit& unit, Index at) {
  const Tokens& tokens = unit.tokens;
  const Word& word = tokens[at];
  if (const char* feature = feature_named(word.text)) throw unsupported(tokens, at, word.spelling(), feature);
  if (!word.is_any({"funnel", "clustered", "plan_type"})) return;
  const Index opener = tokens.next(at);
  if (!tokens[opener].is("(")) return;
  const Word& first = tokens[opener + 1];
  const bool precedes_name =
      tokens[tokens.next(tokens[opener].partner)].is_name() &&
      !tokens[tokens.next(tokens[opener].partner)].is_any({"const", "noexcept", "and", "or"});
  if (word.is("funnel") && precedes_name) throw unsupported(tokens, at, "funnel", "funnels");
  if (word.is("clustered") && precedes_name) throw unsupported(tokens, at, "clustered", "clusters and MPI");
  const auto is_named = [&](const Procedure& procedure) { return first.is(procedure.fullest->name); };
  if (word.is("plan_type") && std::ranges::any_of(unit.procedures, is_named)) {
    throw unsupported(tokens, at, "plan_type", "plans as values");
  }
}

void refuse_in_body(const Tokens& tokens, const Declaration& definition) {
  for (Index at = definition.head_end; at < definition.body_end; ++at) {
    if (!tokens[at].is_active) continue;
    if (definition.is_chain && tokens[at].is("throw") && tokens[tokens.next(at)].is("(")) {
      throw unsupported(tokens, at, "throw(...)", "items thrown along a chain");
    }
    if (!tokens[at].is_any({"plan_first", "plan_last"})) continue;
    if (const Index word = find_dependency(tokens, at, definition)) {
      throw unsupported(tokens, word, tokens[word].spelling(), "dependent items");
    }
  }
}

}  // namespace

bool is_unsupported_statement(const Token& word) {
  return word.is("plan_topology") || word.is("plan_atomize");
}

void refuse_unsupported(const Unit& unit) {
  const Tokens& tokens = unit.tokens;
  const bool is_plain = unit.procedures.empty() && !unit.is_vectorized;
  const bool may_be_names =
      is_plain && (is_declared(tokens, "plan_topology") || is_declared(tokens, "plan_atomize"));
  for (Index at = 1; at < tokens.end() && !may_be_names; ++at) {
    if (!tokens[at].is_name() || !tokens[at].is_active || tokens[at - 1].is_any({".", "->", "::"})) continue;
    const bool is_statement = is_unsupported_statement(tokens[at]) && tokens[at + 1].is("{") &&
                              tokens[tokens.previous(at)].is_any({";", "{", "}", ")"});
    if (!is_plain || is_statement) refuse_word(unit, at);
  }
  for (const Procedure& procedure : unit.procedures) refuse_in_body(tokens, *procedure.fullest);
}

}  // namespace gpupp::lowering
