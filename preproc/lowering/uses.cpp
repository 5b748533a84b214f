// Rewrites the uses of procedures that are not C++, in macros and inactive branches too. The operations of a
// body that look like calls are macros of gpupp/plan.h.
#include <map>

#include "preproc/lowering/unit.h"

namespace gpupp::lowering {
namespace {

class UseRewriter {
 public:
  explicit UseRewriter(Unit& unit) : tokens_(unit.tokens), edits_(unit.edits) {
    for (const Procedure& procedure : unit.procedures) {
      by_name_.emplace(procedure.fullest->name, &procedure);
      for (const Declaration* declaration : procedure.declarations) {
        starts_[declaration->keyword] = {declaration, &procedure};
      }
    }
  }

  void run() {
    for (Index at = 1; at < tokens_.end(); ++at) {
      const Word& word = tokens_[at];
      if (!word.is_name() || !word.reaches(Side::host)) continue;
      if (const auto start = starts_.find(at); start != starts_.end()) {
        std::tie(declaration_, current_) = start->second;
        by_name_[declaration_->name] = current_;
        at = declaration_->head_end;
      } else if (!tokens_[tokens_.previous(at)].is_any({".", "->"})) {
        rewrite(at);
      }
    }
  }

 private:
  [[nodiscard]] const Procedure* procedure_at(Index at) const {
    const auto found = by_name_.find(tokens_[at].text);
    return found == by_name_.end() ? nullptr : found->second;
  }

  /// The closed `(` that follows `at`, or 0.
  [[nodiscard]] Index arguments_of(Index at) const {
    const Index opener = tokens_.next(at);
    return tokens_[opener].is("(") && tokens_[opener].partner != 0 ? opener : 0;
  }

  /// The first token of a name with its namespaces.
  [[nodiscard]] Index qualified_start(Index name) const {
    while (tokens_[name - 1].is("::")) {
      const Word& scope = tokens_[name - 2];
      if (!scope.is_name() || scope.is_any({"continue", "return", "else"})) return name - 1;
      name -= 2;
    }
    return name;
  }

  void rewrite(Index at) {
    const Word& word = tokens_[at];
    const Index opener = arguments_of(at);
    const bool is_checked = word.is_active && !word.in_directive;
    if (const Procedure* procedure = procedure_at(at)) {
      if (opener != 0) {
        rewrite_call(*procedure, at, opener);
      } else {
        rewrite_plan(*procedure, at);
      }
    } else if (word.is("plan_item_type") && opener != 0) {
      rewrite_item_type(at, opener, is_checked);
    } else if (word.is("plan_parallel_chain") && opener != 0 && (word.is_active || word.in_directive)) {
      rewrite_chain(at, opener);
    } else if (word.is_any({"plan_first", "plan_last", "plan_get_first", "plan_get_last", "plan_stop",
                            "clear_plan", "plan_empty", "plan_after_continue", "plan_group_first",
                            "plan_group_last", "plan_group_parallelize", "plan_group_atomize",
                            "plan_group_vectorize", "plan_group_typize"})) {
      const bool is_in_body = declaration_ != nullptr && at < declaration_->body_end;
      if (is_checked && !is_in_body) {
        throw tokens_.error(at, "'" + word.spelling() + "' is outside the body of a procedure");
      }
      if (is_in_body && opener != 0 && word.is_any({"plan_first", "plan_last"})) rewrite_forced(opener);
    }
  }

  void rewrite_forced(Index opener) {
    const std::vector<Indexes> arguments = tokens_.list(opener);
    for (std::size_t position = 0; position < arguments.size(); ++position) {
      const Indexes& argument = arguments[position];
      if (argument.size() < 2 || !tokens_[argument.back()].is("!")) continue;
      const std::vector<Parameter>& parameters = declaration_->parameters;
      const bool is_reference = position < parameters.size() && parameters[position].is_reference;
      if (is_reference) {
        edits_.insert_before(argument.front(),
                             "::gpupp::plan::forced<decltype(" + current_->field(position) + ")>(");
      }
      edits_.replace(argument.back(), argument.back(), is_reference ? ")" : "");
    }
  }

  void rewrite_item_type(Index at, Index opener, bool is_checked) {
    const Index closer = tokens_[opener].partner;
    const Procedure* procedure = procedure_at(closer - 1);
    if (procedure == nullptr) {
      if (!is_checked) return;
      throw tokens_.error(opener + 1, "'" + tokens_.join(tokens_.inside(opener)) + "' is no procedure");
    }
    edits_.replace(at, opener, "");
    edits_.replace(closer - 1, closer, procedure->item() + ' ');
  }

  /// The last token of the thread count in `F(a)/n`, or 0 if none follows `closer`.
  [[nodiscard]] Index thread_count_end(const Procedure& procedure, Index closer) const {
    const Index slash = tokens_.next(closer);
    Index last = tokens_.next(slash);
    if (!tokens_[slash].is("/")) return 0;
    if (tokens_[last].kind == TokenKind::number) return last;
    if (tokens_[last].is("(")) return procedure.fullest->has_result() ? 0 : tokens_[last].partner;
    if (!tokens_[last].is_name()) return 0;
    for (;;) {
      const Index next = tokens_.next(last);
      if (tokens_[next].is_any({"(", "["}) && tokens_[next].partner != 0) {
        last = tokens_[next].partner;
      } else if (tokens_[next].is_any({"::", ".", "->"}) && tokens_[tokens_.next(next)].is_name()) {
        last = tokens_.next(next);
      } else {
        return last;
      }
    }
  }

  void rewrite_call(const Procedure& procedure, Index name, Index opener) {
    const Index closer = tokens_[opener].partner;
    const Index before = tokens_.previous(qualified_start(name));
    const bool has_brackets = tokens_[opener + 1].is("[") && tokens_[opener + 1].partner == closer - 1;
    std::string request;
    if (has_brackets || tokens_[before].is("continue")) request += ".resumed()";
    if (const Index last = thread_count_end(procedure, closer)) {
      Indexes count;
      for (Index at = tokens_.next(closer) + 1; at <= last; ++at) count.push_back(at);
      request += ".on_threads(" + tokens_.join(count) + ')';
      edits_.replace(tokens_.next(closer), last, "");
    }
    if (name == chained_) request += ".as_chain(" + chain_length_ + ')';
    if (request.empty()) return;
    if (tokens_[before].is("continue")) edits_.replace(before, before, "");
    if (has_brackets) edits_.replace(closer - 1, closer - 1, "");
    const Index last_opener = has_brackets ? opener + 1 : opener;
    const bool has_arguments = tokens_[last_opener].partner != last_opener + 1;
    edits_.replace(name, last_opener,
                   procedure.call() + "(::gpupp::plan::Request()" + request + (has_arguments ? ", " : ""));
  }

  void rewrite_chain(Index at, Index opener) {
    const std::vector<Indexes> arguments = tokens_.list(opener);
    Index name = arguments.size() < 3 || arguments[2].empty() ? 0 : arguments[2].front();
    while (tokens_[name].is_name() && tokens_[name + 1].is("::")) name += 2;
    if (arguments.size() > 3 ||
        (arguments.size() > 1 && !arguments[1].empty() && is_call(arguments[1].front()))) {
      throw unsupported(tokens_, at, "plan_parallel_chain", "chains of several procedures");
    }
    if (!is_call(name) || arguments[1].empty()) {
      throw tokens_.error(at, "expected 'plan_parallel_chain(1, n, F(arguments))', where F is a chain");
    }
    if (procedure_at(name)->fullest->lifetime != Lifetime::call) {
      throw tokens_.error(name, "a static procedure cannot run as a chain, whose calls have a plan each");
    }
    if (const std::string start = tokens_.join(arguments[0]); start != "1" && start != "true") {
      throw unsupported(tokens_, at, "plan_parallel_chain(" + start + ", ...)",
                        "chains whose calls wait for thrown items; the first argument must be 1");
    }
    chained_ = name;
    chain_length_ = tokens_.join(arguments[1]);
    edits_.replace(at, arguments[2].front() - 1, "(");
  }

  [[nodiscard]] bool is_call(Index name) const {
    const Procedure* procedure = procedure_at(name);
    return procedure != nullptr && arguments_of(name) != 0;
  }

  /// `*F` is the plan only beside the operators that take one, since a pointer may have the same name.
  void rewrite_plan(const Procedure& procedure, Index name) {
    const Index star = tokens_.previous(qualified_start(name));
    if (!tokens_[star].is("*")) return;
    Index before = tokens_.previous(star);
    Index after = tokens_.next(name);
    const bool is_size = tokens_[before].is("(") && tokens_[tokens_.previous(before)].is("_size");
    while (tokens_[before].is("(") && tokens_[before].partner == after && !is_size) {
      before = tokens_.previous(before);
      after = tokens_.next(after);
    }
    const bool is_static = procedure.fullest->lifetime != Lifetime::call;
    const bool is_checked = tokens_[name].is_active;
    const std::string plan = '*' + procedure.fullest->name;
    if (is_static && is_checked) refuse_plan_operators(plan, star, before, after);
    const bool declares = tokens_[before].is_name() && !tokens_[before].is_any({"else", "do", "return"});
    const bool is_plan = is_size || tokens_[before].is_any({"<<", ">>"}) ||
                         tokens_[after].is_any({"<<", ">>"}) || (tokens_[after].is("[") && !declares);
    if (!is_static && is_checked &&
        (is_size || (tokens_[after].is("<<") && tokens_[before].is_any({";", "{"})))) {
      throw tokens_.error(star, "'" + plan + "' needs a plan that outlives a call")
          .note(tokens_.location(procedure.fullest->keyword), "write 'reenterable static' here");
    }
    if (!is_plan || !is_static) return;
    if (is_size) edits_.replace(before - 1, before - 1, "::gpupp::plan::size_of");
    edits_.replace(star, star, " ");
    edits_.replace(name, name, procedure.plan() + "()");
  }

  void refuse_plan_operators(const std::string& plan, Index star, Index before, Index after) const {
    const std::string feature = "these operators on a plan";
    if (tokens_[before].is("++")) throw unsupported(tokens_, before, "++" + plan, feature);
    if (tokens_[after].is("++")) throw unsupported(tokens_, star, plan + "++", feature);
    if (tokens_[after].is_any({"<<", ">>"}) && tokens_[tokens_.next(after)].is("[")) {
      throw unsupported(tokens_, star, plan + ' ' + tokens_[after].spelling() + " [...]", feature);
    }
  }

  const Tokens& tokens_;
  Edits& edits_;
  std::map<std::string, const Procedure*, std::less<>> by_name_;  ///< The latest of each name.
  std::map<Index, std::pair<const Declaration*, const Procedure*>> starts_;
  const Declaration* declaration_ = nullptr;
  const Procedure* current_ = nullptr;
  Index chained_ = 0;  ///< The name in the latest plan_parallel_chain.
  std::string chain_length_;
};

}  // namespace

void rewrite_uses(Unit& unit) { UseRewriter(unit).run(); }

}  // namespace gpupp::lowering
