// A name followed by another name is plain C++ only if the first is a type or a macro. So `reenterable` is a
// keyword there unless the input declares it. `chain` is a common word whose type may come from a header that
// gpupp leaves alone, so it also needs some sign of a plan.
#include <algorithm>
#include <set>

#include "preproc/lowering/syntax.h"

namespace gpupp::lowering {
namespace {

bool is_in_typedef(const Tokens& tokens, Index at) {
  if (!tokens[tokens.next(at)].is_any({";", ",", "[", ")"})) return false;
  constexpr int longest = 64;  // Keeps a long list of this name from taking quadratic time.
  for (int step = 0; step < longest && at != 0 && !tokens[at].is_any({";", "{"}); ++step) {
    if (tokens[at].is("typedef")) return true;
    at = tokens.previous(tokens[at].is("}") ? tokens[at].partner : at);
  }
  return false;
}

/// The name that follows `keyword` and its `[N]`, or 0.
Index name_after(const Tokens& tokens, Index keyword) {
  if (tokens[keyword].in_directive || tokens[tokens.previous(keyword)].is_any({"::", ".", "->"})) return 0;
  Index at = tokens.next(keyword);
  if (tokens[at].is("[")) at = tokens.next(tokens[at].partner);
  const bool is_operator = tokens[at].is_any(
      {"and", "or", "xor", "bitand", "bitor", "not_eq", "and_eq", "or_eq", "xor_eq", "operator", "asm"});
  const bool is_attribute =
      tokens[at].text.starts_with("__attribute") || tokens[at].text.starts_with("__asm");
  return tokens[at].is_name() && !is_operator && !is_attribute ? at : 0;
}

/// `keyword` is followed by a name and `(`, with at most a type between them. Gives that name.
Index function_name(const Tokens& tokens, Index keyword) {
  Index at = name_after(tokens, keyword);
  while (tokens[at].is_name() || tokens[at].is_any({"*", "&", "::", "<", ">"})) {
    if (tokens[tokens.next(at)].is("(")) return tokens[at].is_name() ? at : 0;
    at = tokens.next(at);
  }
  return 0;
}

class ChainFinder {
 public:
  ChainFinder(const Tokens& tokens, bool has_procedures) : tokens_(tokens), has_plans_(has_procedures) {
    for (Index at = 1; at < tokens.end(); ++at) {
      const Index opener = tokens.next(tokens[at].is_any({"plan_parallel_chain", "plan_chain"}) ? at : 0);
      if (!tokens[opener].is("(") || tokens[opener].partner == 0 || !tokens[at].is_active) continue;
      for (const Indexes& argument : tokens.list(opener)) {
        if (argument.size() > 1 && tokens[argument[1]].is("("))
          started_.insert(tokens[argument[0]].spelling());
      }
    }
    has_plans_ = has_plans_ || !started_.empty();
  }

  [[nodiscard]] bool is_keyword(Index at) const {
    const Index name = function_name(tokens_, at);
    if (name == 0 || !is_at_namespace_scope(tokens_, at)) return false;
    if (started_.contains(tokens_[name].spelling())) return true;
    if (is_type_ || tokens_[tokens_.previous(at)].is_name()) return false;
    const Index body = tokens_.next(tokens_[tokens_.next(name)].partner);
    if (!tokens_[body].is("{")) return has_plans_ && tokens_[body].is("throw");
    bool returns_value = false;
    for (Index inner = body; inner < tokens_[body].partner; ++inner) {
      if (tokens_[inner].is_any({"plan_last", "plan_first", "throw_stage", "throw_num_stages", "throw_last",
                                 "throw_first", "plan_group_vectorize", "plan_group_parallelize"})) {
        return true;
      }
      returns_value = returns_value || (tokens_[inner].is("return") && !tokens_[inner + 1].is(";"));
    }
    return has_plans_ && !returns_value;
  }

 private:
  const Tokens& tokens_;
  bool has_plans_;
  bool is_type_ = is_declared(tokens_, "chain");
  std::set<std::string> started_;
};

}  // namespace

bool is_declared(const Tokens& tokens, std::string_view name) {
  for (Index at = 1; at < tokens.end(); ++at) {
    if (!tokens[at].is(name) || !tokens[at].is_active) continue;
    const Word& before = tokens[tokens.previous(at)];
    if (before.is_any({"struct", "class", "union", "enum", "typename", "using", "concept", "define"}))
      return true;
    if (before.is("::") && tokens[tokens.next(at)].is(";")) return true;
    if (is_in_typedef(tokens, at)) return true;
  }
  return false;
}

bool is_at_namespace_scope(const Tokens& tokens, Index at) {
  const Index brace = tokens[at].bracket;
  if (brace == 0) return true;
  Index before = tokens.previous(brace);
  if (!tokens[brace].is("{")) return false;
  if (tokens[before].kind == TokenKind::string) return tokens[tokens.previous(before)].is("extern");
  while ((tokens[before].is_name() || tokens[before].is("::")) && !tokens[before].is("namespace")) {
    before = tokens.previous(before);
  }
  return tokens[before].is("namespace");
}

Indexes find_keywords(const Tokens& tokens) {
  Indexes keywords;
  Indexes chains;
  for (Index at = 1; at < tokens.end(); ++at) {
    if (tokens[at].is("reenterable") && name_after(tokens, at) != 0) keywords.push_back(at);
    if (tokens[at].is("chain") && name_after(tokens, at) != 0) chains.push_back(at);
  }
  if (!keywords.empty() && is_declared(tokens, "reenterable")) {
    // No one writes these two after a type.
    std::erase_if(keywords,
                  [&](Index at) { return !tokens[at + 1].is("[") && !tokens[at + 1].is("static"); });
  }
  if (chains.empty()) return keywords;
  const ChainFinder finder(
      tokens, std::ranges::any_of(keywords, [&](Index at) { return is_at_namespace_scope(tokens, at); }));
  std::set<std::string> names;
  for (const Index at : chains) {
    if (finder.is_keyword(at)) names.insert(tokens[function_name(tokens, at)].spelling());
  }
  std::ranges::copy_if(chains, std::back_inserter(keywords), [&](Index at) {
    return names.contains(tokens[function_name(tokens, at)].spelling()) && is_at_namespace_scope(tokens, at);
  });
  std::ranges::sort(keywords);
  return keywords;
}

}  // namespace gpupp::lowering
