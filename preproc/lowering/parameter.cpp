// A parameter is some words of the plan language and a C++ declaration, of which only the shape is read.
#include <algorithm>
#include <map>

#include "preproc/lowering/edits.h"
#include "preproc/lowering/syntax.h"

namespace gpupp::lowering {
namespace {

using detail::Fold;
using detail::Role;

bool is_qualifier(const Word& word) {
  return word.is_any({"const", "volatile", "register", "restrict", "__restrict", "__restrict__", "__global",
                      "__local", "__constant", "__private"});
}

bool is_type_word(const Word& word) {
  return word.is_any(
      {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"});
}

class ParameterParser {
 public:
  ParameterParser(const Tokens& tokens, bool is_in_place) : tokens_(tokens), is_in_place_(is_in_place) {}

  Parameter parse(const Indexes& words, int position) {
    parameter_.at = words.front();
    outer_ = tokens_[words.front()].bracket;
    Indexes declaration;
    Indexes default_argument;
    Index consumed = 0;
    for (const Index at : words) {
      if (at <= consumed) continue;
      const bool is_outermost = tokens_[at].bracket == outer_;
      if (!default_argument.empty() || (is_outermost && tokens_[at].is("="))) {
        default_argument.push_back(at);
      } else if (const Index last = is_outermost && at != words.back() ? read_word(at, declaration) : 0) {
        consumed = last;
      } else if (!tokens_[at].is("register")) {
        declaration.push_back(at);
      }
    }
    if (declaration.empty()) throw tokens_.error(parameter_.at, "expected a parameter's type and name");
    if (!default_argument.empty()) parameter_.default_argument = ' ' + tokens_.join(default_argument);
    read_declaration(declaration, position);
    check();
    return parameter_;
  }

 private:
  [[nodiscard]] std::vector<std::string> arguments(Index word) const {
    const Index opener = tokens_.next(word);
    std::vector<std::string> texts;
    if (tokens_[opener].is("(")) {
      for (const Indexes& item : tokens_.list(opener)) texts.push_back(tokens_.join(item));
    }
    if (texts.empty() || std::ranges::count(texts, "") > 0) {
      const std::string name = tokens_[word].spelling();
      const char* example = name == "_fold" || name == "reduction" ? "+"
                            : name == "_own" || name == "_as"      ? "i"
                            : name == "_named"                     ? "\"a\""
                            : name == "_unsure" || name == "_overwrites" || name.starts_with("_may_")
                                ? "n > 0"
                                : "n";
      throw tokens_.error(word, "'" + name + "' needs an argument, as in '" + name + '(' + example + ")'");
    }
    return texts;
  }

  void set_role(Index word, Role role) {
    if (role_word_ != 0) {
      throw tokens_.error(word, "a parameter cannot be both '" + tokens_[role_word_].spelling() + "' and '" +
                                    tokens_[word].spelling() + "'");
    }
    role_word_ = word;
    parameter_.role = role;
  }

  /// Gives the last token of the plan language's word at `at`, or 0 if it is C++.
  Index read_word(Index at, const Indexes& before) {
    const Word& word = tokens_[at];
    const Index next = tokens_.next(at);
    if (word.is_any({"_global", "_local"})) {
      set_role(at, word.is("_global") ? Role::global : Role::local);
      parameter_.sizes = arguments(at);
      parameter_.has_planned_size = std::ranges::any_of(
          tokens_.inside(next), [this](Index inner) { return tokens_[inner].is("__planned__"); });
      return tokens_.closer(next);
    }
    if (is_in_place_) return before.empty() ? read_in_place_word(at) : 0;
    if (!word.is("reduction") || !tokens_[next].is("(")) return 0;
    set_role(at, Role::fold);
    parameter_.operation = arguments(at).front();
    return tokens_.closer(next);
  }

  Index read_in_place_word(Index at) {
    static const std::map<std::string, unsigned> directions = {
        {"_in", detail::reads},
        {"_out", detail::writes},
        {"_overwrites", detail::writes | detail::overwrites},
        {"_unused", 0}};
    const Word& word = tokens_[at];
    const bool has_condition = word.is("_overwrites") && tokens_[tokens_.next(at)].is("(");
    if (has_condition || word.is_any({"_from", "_unsure", "_may_meet", "_may_stray", "_grain"}))
      return read_expression_word(at);
    if (word.is("_named")) return read_label(at);
    if (const auto direction = directions.find(word.spelling()); direction != directions.end()) {
      parameter_.direction = parameter_.direction.value_or(0) | direction->second;
    } else if (word.is_any({"_pivot", "_atomics"})) {
      parameter_.hints |= word.is("_pivot") ? detail::pivot : detail::atomics;
    } else if (word.is_any({"_tally", "_sums"})) {
      parameter_.hints |= word.is("_sums") ? detail::tally | detail::sums : detail::tally;
      array_word_ = at;
    } else if (word.is("_per_thread")) {
      parameter_.hints |= detail::per_thread;
      array_word_ = at;
    } else if (word.is("_range")) {
      set_role(at, Role::index);
    } else if (word.is_any({"_own", "_as", "_fold"})) {
      const std::vector<std::string> texts = arguments(at);
      if (word.is("_as")) parameter_.device_name = texts.front();
      if (word.is("_own")) parameter_.partner_name = texts.front();
      if (word.is("_own") && texts.size() > 1) parameter_.row = texts[1];
      if (word.is("_fold")) read_fold(at);
      return tokens_.closer(tokens_.next(at));
    } else if (word.is("reduction") && tokens_[tokens_.next(at)].is("(")) {
      throw tokens_.error(at, "a procedure in place has no 'reduction'").note("write '_fold'");
    } else {
      return 0;
    }
    return at;
  }

  Index read_label(Index at) {
    parameter_.label = joined(arguments(at));
    const Indexes words = tokens_.inside(tokens_.next(at));
    if (words.size() != 1 || !parameter_.label.starts_with('"') || !parameter_.label.ends_with('"'))
      throw tokens_.error(words.front(), "'_named' needs a string, as in '_named(\"a\")'");
    return tokens_.closer(tokens_.next(at));
  }

  Index read_expression_word(Index at) {
    const Word& word = tokens_[at];
    (word.is("_from")        ? parameter_.first
     : word.is("_unsure")    ? parameter_.is_unsure
     : word.is("_may_meet")  ? parameter_.may_meet
     : word.is("_may_stray") ? parameter_.may_stray
     : word.is("_grain")     ? parameter_.grain
                             : parameter_.is_overwritten) = '(' + joined(arguments(at)) + ')';
    if (word.is("_overwrites")) parameter_.direction = detail::reads | detail::writes | detail::overwrites;
    (word.is_any({"_from", "_unsure"}) ? global_word_ : array_word_) = at;
    return tokens_.closer(tokens_.next(at));
  }

  void read_fold(Index at) {
    static const std::map<std::string, std::pair<Fold, std::string>> folds = {
        {"+", {Fold::add, "add"}},
        {"*", {Fold::multiply, "multiply"}},
        {"min", {Fold::min, "min"}},
        {"max", {Fold::max, "max"}},
        {"&", {Fold::bit_and, "bit_and"}},
        {"|", {Fold::bit_or, "bit_or"}},
        {"^", {Fold::bit_xor, "bit_xor"}},
        {"&&", {Fold::all, "all"}},
        {"||", {Fold::any, "any"}},
        {"at_first", {Fold::at_first, "at_first"}},
        {"at_last", {Fold::at_last, "at_last"}}};
    set_role(at, Role::fold);
    const Indexes words = tokens_.inside(tokens_.next(at));
    const auto fold = folds.find(tokens_[words.front()].spelling());
    const bool follows = tokens_[words.front()].is_any({"at_first", "at_last"});
    if (fold == folds.end() || words.size() != (follows ? 2 : 1)) {
      throw tokens_.error(words.front(), "unknown fold '" + tokens_.join(words) + "'")
          .note("the folds are + * min max & | ^ && ||, 'at_first NAME' and 'at_last NAME'");
    }
    std::tie(parameter_.fold, parameter_.operation) = fold->second;
    if (follows) parameter_.partner_name = tokens_[words.back()].spelling();
  }

  /// The last token before the extents, or inside the parentheses of `T (*name)[3]`.
  [[nodiscard]] std::size_t declarator_end(const Indexes& words) const {
    std::size_t last = 0;
    int angles = 0;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const Word& word = tokens_[words[at]];
      if (word.bracket != outer_) continue;
      angles += static_cast<int>(word.is("<")) - static_cast<int>(word.is(">")) - (word.is(">>") ? 2 : 0);
      if (angles == 0 && word.is("(") && tokens_[tokens_.next(words[at])].is_any({"*", "&"})) {
        return std::ranges::find(words, tokens_.closer(words[at])) - words.begin() - 1;
      }
      if (!word.is_any({"[", "]", "(", ")"})) last = at;
    }
    return last;
  }

  [[nodiscard]] bool is_declared_name(const Indexes& words, std::size_t at) const {
    const Word& word = tokens_[words[at]];
    const auto is_type = [this](Index other) { return !is_qualifier(tokens_[other]); };
    return word.is_name() && !is_qualifier(word) && !is_type_word(word) &&
           std::any_of(words.begin(), words.begin() + at, is_type) &&
           !tokens_[words[at - 1]].is_any({"::", "struct", "class", "union", "enum", "typename"});
  }

  void read_declaration(const Indexes& words, int position) {
    const std::size_t last = declarator_end(words);
    const bool is_named = is_declared_name(words, last);
    Indexes type = words;
    if (is_named) type.erase(type.begin() + last);
    parameter_.type = tokens_.join(type);
    parameter_.name =
        is_named ? tokens_[words[last]].spelling() : "gpupp_unnamed_" + std::to_string(position);
    parameter_.declaration =
        is_named ? tokens_.join(words) : "::gpupp::plan::Passed<" + parameter_.type + "> " + parameter_.name;
    if (parameter_.device_name.empty()) parameter_.device_name = parameter_.name;

    const bool is_nested = tokens_[words[last]].bracket != outer_;
    const auto extents = std::count_if(words.begin() + last, words.end(), [this](Index at) {
      return tokens_[at].is("[") && tokens_[at].bracket == outer_;
    });
    Indexes element(words.begin(), words.begin() + last + (is_named ? 0 : 1));
    parameter_.is_volatile =
        std::ranges::any_of(element, [this](Index at) { return tokens_[at].is("volatile"); });
    std::erase_if(element, [this](Index at) { return is_qualifier(tokens_[at]); });
    const Word& sign = tokens_[element.empty() ? 0 : element.back()];
    const bool decays = extents > 0 && !is_nested;
    parameter_.is_reference = sign.is("&");
    parameter_.is_pointer = decays || sign.is("*");
    parameter_.rank = static_cast<int>(decays ? extents - 1 : extents);
    if (!decays && sign.is_any({"*", "&"})) element.pop_back();
    if (!element.empty() && tokens_[element.back()].is("(")) element.pop_back();
    parameter_.element = tokens_.join(element);
  }

  void check() const {
    const std::string word = "'" + tokens_[role_word_].spelling() + "'";
    const std::string name = "'" + parameter_.name + "'";
    if (parameter_.is_array() && !parameter_.is_pointer) {
      throw tokens_.error(role_word_, word + " needs a pointer, and " + name + " is none")
          .note("write '" + parameter_.element + " *" + parameter_.name + "'");
    }
    if (parameter_.role == Role::fold && !parameter_.is_reference) {
      throw tokens_.error(role_word_, word + " needs a reference, and " + name + " is none")
          .note("write '" + parameter_.type + " &" + parameter_.name + "'");
    }
    if (global_word_ != 0 && parameter_.role != Role::global)
      throw tokens_.error(global_word_, "'" + tokens_[global_word_].spelling() + "' needs a '_global' array");
    if (array_word_ != 0 && !parameter_.is_array())
      throw tokens_.error(array_word_,
                          "'" + tokens_[array_word_].spelling() + "' needs a '_global' or '_local' array");
    if (!parameter_.first.empty() && parameter_.sizes.size() > 1)
      throw tokens_.error(role_word_, "with '_from', '_global' takes one number: the end of the elements");
    if (!is_in_place_ || parameter_.is_array() || parameter_.role == Role::fold) return;
    if (parameter_.is_pointer || parameter_.is_reference) {
      throw tokens_.error(parameter_.at, "the device cannot reach what " + name + " refers to")
          .note("give a pointer '_global(n)' or '_local(n)', and a reference '_fold(op)'");
    }
  }

  const Tokens& tokens_;
  bool is_in_place_;
  Index outer_ = 0;
  Index role_word_ = 0;
  Index global_word_ = 0;  ///< One that only a `_global` array may have.
  Index array_word_ = 0;
  Parameter parameter_;
};

}  // namespace

Parameter parse_parameter(const Tokens& tokens, const Indexes& words, int position, bool is_in_place) {
  return ParameterParser(tokens, is_in_place).parse(words, position);
}

}  // namespace gpupp::lowering
