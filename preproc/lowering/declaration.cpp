#include <algorithm>
#include <map>

#include "preproc/lowering/syntax.h"

namespace gpupp::lowering {
namespace {

using detail::Fold;
using detail::Role;

std::vector<Pair> read_pairs(const Tokens& tokens, Index opener) {
  std::vector<Pair> pairs;
  for (const Indexes& item : tokens.list(opener)) {
    const auto sign = std::ranges::find_if(item, [&](Index at) { return tokens[at].is("="); });
    const Indexes name(item.begin(), sign);
    const Indexes value(sign == item.end() ? item.begin() : sign + 1, item.end());
    if (name.empty() || value.empty())
      throw tokens.error(opener, "expected a list of 'name' or 'name = value'");
    pairs.push_back({tokens.join(name), tokens.join(value), value});
  }
  return pairs;
}

unsigned read_needs(const Tokens& tokens, Index opener) {
  static const std::map<std::string, unsigned> known = {
      {"double", detail::needs_double},     {"atomics64", detail::needs_atomics64},
      {"failures", detail::needs_failures}, {"printf", detail::needs_printf},
      {"spills", detail::needs_spills},     {"side_entries", detail::needs_side_entries}};
  unsigned needs = 0;
  for (const Indexes& item : tokens.list(opener)) {
    const auto need = known.find(tokens.join(item));
    if (need == known.end()) {
      throw tokens.error(item.empty() ? opener : item.front(), "unknown need '" + tokens.join(item) + "'")
          .note("the needs are double, atomics64, failures, printf, spills and side_entries");
    }
    needs |= need->second;
  }
  return needs;
}

class DeclarationParser {
 public:
  DeclarationParser(const Tokens& tokens, Index keyword) : tokens_(tokens), at_(keyword) {
    declaration_.keyword = keyword;
    declaration_.is_chain = tokens[keyword].is("chain");
    declaration_.is_in_place = !is_at_namespace_scope(tokens, keyword);
  }

  Declaration parse() {
    read_lifetime();
    check_place();
    read_result_and_name();
    read_parameters();
    if (declaration_.is_in_place) {
      for (Parameter& parameter : declaration_.parameters) find_partner(parameter);
      read_clauses();
    }
    read_body();
    return std::move(declaration_);
  }

 private:
  [[nodiscard]] const Word& word() const { return tokens_[at_]; }
  [[nodiscard]] const Word& following() const { return tokens_[tokens_.next(at_)]; }
  void advance() { at_ = tokens_.next(word().is_opener() ? tokens_.closer(at_) : at_); }
  [[nodiscard]] Error expected(const std::string& what) const {
    return tokens_.error(at_ != 0 ? at_ : declaration_.keyword, "expected " + what);
  }

  void read_lifetime() {
    advance();
    if (word().is("[")) {
      declaration_.capacity = tokens_.join(tokens_.inside(at_));
      advance();
    }
    if (!word().is("static")) return;
    if (declaration_.is_chain) throw tokens_.error(at_, "a chain cannot be static");
    advance();
    declaration_.lifetime = Lifetime::program;
    if (!word().is_any({"global", "local"}) || following().is("(")) return;
    if (word().is("local")) declaration_.lifetime = Lifetime::depth;
    advance();
  }

  void check_place() const {
    const Index keyword = declaration_.keyword;
    if (declaration_.is_in_place && declaration_.lifetime != Lifetime::program) {
      throw tokens_.error(keyword, "a procedure with a plan must stand at file scope")
          .note("move it out of the function or class");
    }
    const Index before = tokens_.previous(keyword);
    if (tokens_[before].is_any({">", "static", "inline", "extern", "constexpr"})) {
      throw tokens_
          .error(before, "nothing may precede '" + tokens_[keyword].spelling() + "' in a declaration")
          .note("a procedure is no template, and 'static' comes after 'reenterable'");
    }
  }

  void read_result_and_name() {
    Indexes words;
    for (; at_ != 0 && !word().is_any({";", "{", "}"}); at_ = tokens_.next(at_)) {
      if (word().is("(") && !tokens_[tokens_.previous(at_)].is("decltype")) break;
      words.push_back(at_);
    }
    if (!word().is("(") || words.empty() || !tokens_[words.back()].is_name()) {
      throw expected("the procedure's name and its parameters in parentheses");
    }
    declaration_.name_token = words.back();
    declaration_.name = tokens_[words.back()].spelling();
    words.pop_back();
    if (words.empty()) return;
    if (tokens_[words.back()].is("::")) {
      throw tokens_.error(words.back(), "a procedure's name cannot be qualified")
          .note("define it inside its namespace; it cannot be a member of a class");
    }
    if (tokens_[words.back()].is_any({"&", "&&"})) {
      throw tokens_.error(words.back(), "a procedure cannot return a reference").note("return a pointer");
    }
    declaration_.result = tokens_.join(words);
    if (declaration_.has_result() && (declaration_.is_chain || declaration_.lifetime != Lifetime::call)) {
      const std::string kind = declaration_.is_chain ? "a chain" : "a static procedure";
      throw tokens_.error(words.front(), kind + " cannot have a result type")
          .note("pass the result back through a reference parameter");
    }
  }

  void read_parameters() {
    std::vector<Parameter>& parameters = declaration_.parameters;
    const std::vector<Indexes> items = tokens_.list(at_);
    const bool is_void = items.size() == 1 && tokens_.join(items.front()) == "void";
    for (const Indexes& item : items) {
      if (is_void) break;
      if (item.empty()) throw expected("a parameter between the commas of this list");
      const int position = static_cast<int>(parameters.size());
      Parameter parameter = parse_parameter(tokens_, item, position, declaration_.is_in_place);
      if (std::ranges::find(parameters, parameter.name, &Parameter::name) != parameters.end()) {
        throw tokens_.error(parameter.at, "there are two parameters named '" + parameter.name + "'");
      }
      parameters.push_back(std::move(parameter));
    }
    advance();
  }

  void find_partner(Parameter& parameter) const {
    if (parameter.partner_name.empty()) return;
    const std::vector<Parameter>& parameters = declaration_.parameters;
    const auto partner = std::ranges::find(parameters, parameter.partner_name, &Parameter::name);
    const bool is_fold = parameter.role == Role::fold;
    const bool fits = partner != parameters.end() &&
                      (is_fold ? partner->fold == Fold::min || partner->fold == Fold::max
                               : partner->role == Role::index && parameter.role == Role::global);
    if (!fits) {
      throw tokens_.error(parameter.at, is_fold ? "'" + parameter.partner_name + "' is no fold by min or max"
                                                : "'_own' needs a '_global' array and a '_range' parameter");
    }
    parameter.partner = static_cast<int>(partner - parameters.begin());
  }

  [[nodiscard]] bool is_at_clause() const {
    return word().is_any({"plan_in_order", "plan_independent"}) ||
           (word().is_name() && following().is(word().is("plan_device") ? "{" : "("));
  }

  void read_clauses() {
    Clauses& clauses = declaration_.clauses;
    for (; is_at_clause(); advance()) {
      const Word& clause = word();
      if (clause.is_any({"plan_in_order", "plan_independent"})) {
        (clause.is("plan_in_order") ? clauses.is_in_order : clauses.is_independent) = true;
        continue;
      }
      advance();
      if (clause.is("plan_device")) {
        clauses.device = at_;
      } else if (clause.is("plan_at")) {
        clauses.place = tokens_.join(tokens_.inside(at_));
      } else if (clause.is("plan_marks")) {
        for (const Indexes& mark : tokens_.list(at_)) clauses.marks.push_back(tokens_.join(mark));
      } else if (clause.is("plan_failures")) {
        for (const Indexes& site : tokens_.list(at_)) clauses.failures.push_back(tokens_.join(site));
      } else if (clause.is("plan_output")) {
        for (const Indexes& site : tokens_.list(at_)) clauses.outputs.push_back(tokens_.join(site));
      } else if (clause.is("plan_needs")) {
        clauses.needs = read_needs(tokens_, at_);
      } else if (clause.is("plan_private_bytes")) {
        clauses.private_bytes = tokens_.join(tokens_.inside(at_));
        if (clauses.private_bytes.empty()) throw expected("a number of bytes");
      } else if (clause.is("plan_hot_loop")) {
        clauses.hot_loop = tokens_.join(tokens_.inside(at_));
        if (tokens_.list(at_).size() != 5) throw expected("two weights and three truth values");
      } else if (clause.is("plan_types")) {
        clauses.types = read_pairs(tokens_, at_);
      } else if (clause.is("plan_constants")) {
        clauses.constants = read_pairs(tokens_, at_);
      } else if (clause.is("plan_structs")) {
        clauses.structs = read_pairs(tokens_, at_);
      } else {
        throw tokens_.error(tokens_.previous(at_), "unknown clause '" + clause.spelling() + "'");
      }
    }
  }

  void read_body() {
    if (word().is("throw")) throw unsupported(tokens_, at_, "throw(...)", "items thrown along a chain");
    const bool is_prototype = word().is(";") && !declaration_.is_in_place;
    if (!word().is("{") && !is_prototype) throw expected("the body of '" + declaration_.name + "' in braces");
    declaration_.head_end = at_;
    if (!is_prototype) declaration_.body_end = tokens_.closer(at_);
  }

  const Tokens& tokens_;
  Index at_;
  Declaration declaration_;
};

}  // namespace

Error unsupported(const Tokens& tokens, Index at, const std::string& construct, const std::string& feature) {
  return tokens.error(at, "'" + construct + "' is not supported")
      .note("gpupp lacks this part of Planning C: " + feature);
}

Declaration parse_declaration(const Tokens& tokens, Index keyword) {
  return DeclarationParser(tokens, keyword).parse();
}

}  // namespace gpupp::lowering
