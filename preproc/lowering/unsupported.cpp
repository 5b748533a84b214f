// The parts of Planning C that gpupp lacks. An everyday word among them counts only in a shape that is no
// C++.
#include <algorithm>
#include <map>
#include <set>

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

/// The types and functions of Planning C's library. A program may have its own under these names.
const char* library_feature_named(std::string_view word) {
  static const std::map<std::string_view, const char*> features = {{"TArray", "transactions"},
                                                                   {"TScalar", "transactions"},
                                                                   {"transaction_atomic", "transactions"},
                                                                   {"funnel", "funnels"},
                                                                   {"cfunnel", "funnels"},
                                                                   {"plan_barrier", "registered barriers"},
                                                                   {"plan_critical", "locks and semaphores"}};
  if (const auto feature = features.find(word); feature != features.end()) return feature->second;
  if (word.starts_with("plan_")) {
    if (word.starts_with("plan_registered_")) return "registered barriers";
    if (word.starts_with("plan_sem_") || word.ends_with("_lock") || word.ends_with("_lock_t"))
      return "locks and semaphores";
  }
  return feature_named(word);
}

/// Whether the name at `at` stands where a type or a function is used, and nothing is declared.
bool is_use(const Tokens& tokens, Index at) {
  const Word& before = tokens[tokens.previous(at)];
  const Word& after = tokens[tokens.next(at)];
  if (before.is("<") || (before.is("(") && after.is(")"))) return true;
  const bool follows_type =
      before.is_any({"*", "&", "&&", ">", ">>", "~"}) ||
      (before.is_name() && !before.is_any({"new", "return", "else", "do", "const", "volatile", "static",
                                           "extern", "typedef", "mutable", "inline"}));
  return !follows_type && (after.is_name() || after.is_any({"(", "<", ">", "*", "&"}));
}

bool is_standard_header(std::string_view name) {
  static const std::set<std::string_view> names = {
      "assert.h", "ctype.h",   "errno.h",  "float.h",  "limits.h", "locale.h", "math.h",
      "mpi.h",    "omp.h",     "stdarg.h", "stddef.h", "stdint.h", "stdio.h",  "stdlib.h",
      "string.h", "pthread.h", "time.h",   "unistd.h", "memory.h", "signal.h"};
  const auto is_plain = [](char letter) { return (letter >= 'a' && letter <= 'z') || letter == '_'; };
  return names.contains(name) || name.starts_with("sys/") || name.starts_with("gpupp/") ||
         std::ranges::all_of(name, is_plain);
}

/// Whether the compiler will read a header that may declare any name. Only beside procedures is "stdio.h"
/// trusted to be <stdio.h>.
bool has_foreign_header(const Tokens& tokens, bool is_plain) {
  for (Index at = 1; at < tokens.end(); ++at) {
    if (!tokens.is_directive(at, "include")) continue;
    std::string name;
    for (Index part = at + 2, end = tokens.line_end(at); part < end; ++part) name += tokens[part].spelling();
    const bool is_searched = name.starts_with('<') || (!is_plain && name.ends_with(".h\""));
    if (!is_searched || !is_standard_header(name.substr(1, name.size() - 2))) return true;
  }
  return false;
}

/// A name of the library counts where nothing else can have declared it. In a file with procedures, no header
/// is suspected of a name that starts with `plan_`, or of one followed by a funnel's direction.
void refuse_library_names(const Unit& unit, bool is_plain) {
  const Tokens& tokens = unit.tokens;
  Indexes uses;
  std::set<std::string_view> declared;
  for (Index at = 1; at < tokens.end(); ++at) {
    const Word& word = tokens[at];
    if (!word.is_name() || library_feature_named(word.text) == nullptr) continue;
    if (tokens[at - 1].is_any({".", "->", "::"})) continue;
    if (!is_use(tokens, at) || unit.input.macros.find(word.text) != nullptr) {
      declared.insert(word.text);
    } else if (word.is_active && !word.in_directive) {
      uses.push_back(at);
    }
  }
  std::erase_if(uses, [&](Index at) { return declared.contains(tokens[at].text); });
  const bool has_headers = !uses.empty() && has_foreign_header(tokens, is_plain);
  for (const Index at : uses) {
    const Word& word = tokens[at];
    const bool is_telling = word.text.starts_with("plan_") ||
                            (word.text.ends_with("funnel") && tokens[at + 2].is_any({"in", "out"}));
    if (!has_headers || (is_telling && !is_plain))
      throw unsupported(tokens, at, word.spelling(), library_feature_named(word.text));
  }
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

bool may_be_unsupported(const Token& word) {
  return word.kind == TokenKind::name && library_feature_named(word.text) != nullptr;
}

void refuse_unsupported(const Unit& unit) {
  const Tokens& tokens = unit.tokens;
  const bool is_plain = unit.procedures.empty() && !unit.is_vectorized;
  const bool may_be_names =
      is_plain && (is_declared(tokens, "plan_topology") || is_declared(tokens, "plan_atomize"));
  for (Index at = 1; at < tokens.end() && !may_be_names; ++at) {
    if (!tokens[at].is_name() || !tokens[at].is_active || tokens[at - 1].is_any({".", "->", "::"})) continue;
    const bool is_statement = tokens[at].is_any({"plan_topology", "plan_atomize"}) &&
                              tokens[at + 1].is("{") &&
                              tokens[tokens.previous(at)].is_any({";", "{", "}", ")"});
    if (!is_plain || is_statement) refuse_word(unit, at);
  }
  refuse_library_names(unit, is_plain);
  for (const Procedure& procedure : unit.procedures) refuse_in_body(tokens, *procedure.fullest);
}

}  // namespace gpupp::lowering
