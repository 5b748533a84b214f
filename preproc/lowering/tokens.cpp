#include "preproc/lowering/tokens.h"

#include <algorithm>
#include <cctype>

namespace gpupp::lowering {
namespace {

Side operator&(Side left, Side right) {
  return static_cast<Side>(static_cast<int>(left) & static_cast<int>(right));
}

/// Who may find a condition true, and who false.
struct Outcome {
  Side taken = Side::both;
  Side refused = Side::both;
};

/// `condition` is a directive without blanks and parentheses, such as `if!defined__GPU__`.
Outcome outcome_of(std::string_view condition) {
  if (condition.starts_with("elif")) condition.remove_prefix(2);
  if (condition == "if0") return {Side::neither, Side::both};
  if (condition == "ifdef__GPU__" || condition == "ifdefined__GPU__") return {Side::device, Side::host};
  if (condition == "ifndef__GPU__" || condition == "if!defined__GPU__") return {Side::host, Side::device};
  if (condition == "ifdefNVIDIA_TENSOR_CAPABLE") return {Side::device, Side::both};
  if (condition.starts_with("ifdefined__GPU__&&") &&
      condition.find_first_of("|?") == std::string_view::npos) {
    return {Side::device, Side::both};
  }
  return {};
}

/// Fills in what a Word adds to a Token. The open brackets form a chain, so a branch restores them at once.
class Linker {
 public:
  Linker(std::deque<Word>& words, const std::vector<Range>& inactive) : words_(words), inactive_(inactive) {}

  void run() {
    for (Index at = 1; at < words_.size();) {
      if (words_[at].starts_directive()) {
        at = link_directive(at);
      } else {
        enter_branch(at);
        link(at++, state_.open);
      }
    }
  }

 private:
  struct State {
    Index open = 0;
    Index branch = 0;
    Index host_branch = 0;
    Side side = Side::both;
    int detours = 0;
  };
  struct Conditional {
    State outside;
    Side remaining = Side::both;  ///< Who has taken no branch yet.
    Index open_after = 0;
    bool has_path = false;
    bool is_entered = false;  ///< Whether the present branch has had a token.
  };

  [[nodiscard]] bool is_active(Index at) const {
    const std::size_t offset = words_[at].begin;
    const auto range = std::ranges::upper_bound(inactive_, offset, {}, &Range::end);
    return (state_.side & Side::host) == Side::host && (range == inactive_.end() || !range->contains(offset));
  }

  void enter_branch(Index first) {
    if (conditionals_.empty() || conditionals_.back().is_entered) return;
    Conditional& conditional = conditionals_.back();
    conditional.is_entered = true;
    if (conditional.has_path || !is_active(first)) ++state_.detours;
  }

  void leave_branch(Index hash) {
    Conditional& conditional = conditionals_.back();
    if (conditional.is_entered && state_.detours == conditional.outside.detours) {
      conditional.has_path = true;
      conditional.open_after = state_.open;
    }
    words_[state_.branch].partner = hash;
    state_ = conditional.outside;
  }

  void start_branch(Index hash, Index end) {
    std::string condition;
    for (Index at = hash + 1; at < end; ++at) {
      if (!words_[at].is_any({"(", ")"})) condition += words_[at].spelling();
    }
    const Outcome outcome = outcome_of(condition);
    Conditional& conditional = conditionals_.back();
    state_.branch = hash;
    const Side takers = conditional.remaining & outcome.taken;
    state_.side = state_.side & takers;
    if ((takers & Side::device) == Side::neither) state_.host_branch = hash;
    conditional.remaining = conditional.remaining & outcome.refused;
    conditional.is_entered = false;
  }

  Index link_directive(Index hash) {
    Index end = hash + 1;
    while (end < words_.size() && !words_[end].starts_line) ++end;
    const Word& name = words_[end > hash + 1 ? hash + 1 : 0];
    const bool opens = name.is_any({"if", "ifdef", "ifndef"});
    const bool continues = !conditionals_.empty() && name.is_any({"else", "elif", "elifdef", "elifndef"});
    const bool closes = !conditionals_.empty() && name.is("endif");
    if (continues || closes) {
      leave_branch(hash);
    } else {
      enter_branch(hash);
    }
    Index open = 0;
    for (Index at = hash; at < end; ++at) link(at, open);
    if (opens) conditionals_.push_back({state_, Side::both, state_.open});
    if (opens || continues) start_branch(hash, end);
    if (closes) {
      state_.open = conditionals_.back().open_after;
      conditionals_.pop_back();
    }
    return end;
  }

  void link(Index at, Index& open) {
    Word& word = words_[at];
    word.side = state_.side;
    word.is_active = is_active(at);
    word.detours = state_.detours;
    word.branch = state_.branch;
    word.host_branch = state_.host_branch;
    word.bracket = open;
    if (word.kind != TokenKind::punct) return;
    if (word.is_opener()) open = at;
    while (word.is("}") && open != 0 && !words_[open].is("{")) open = words_[open].bracket;
    Word& opener = words_[open];
    const bool closes = (word.is(")") && opener.is("(")) || (word.is("]") && opener.is("[")) ||
                        (word.is("}") && opener.is("{"));
    if (!closes) return;
    if (word.detours <= opener.detours) opener.partner = at;
    word.partner = open;
    open = opener.bracket;
    word.bracket = open;
  }

  std::deque<Word>& words_;
  const std::vector<Range>& inactive_;
  State state_;
  std::vector<Conditional> conditionals_;
};

}  // namespace

std::string lower_case(const Token& token) {
  std::string text = token.spelling();
  for (char& byte : text) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return text;
}

bool Word::is_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
}

Tokens::Tokens(const MetaResult& input) : text_(input.text), words_(1) {
  Lexer lexer(text_.text());
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next())
    words_.push_back({token});
  Linker(words_, input.inactive).run();
}

Index Tokens::neighbour(Index at, int direction) const {
  if (at == 0) return 0;
  const Word& from = words_[at];
  for (Index other = at + direction; other != 0 && other < end(); other += direction) {
    if (from.in_directive) return words_[std::max(at, other)].starts_line ? 0 : other;
    if (!words_[other].in_directive && words_[other].detours <= from.detours) return other;
  }
  return 0;
}

Index Tokens::line_end(Index at) const {
  do {
    ++at;
  } while (at < end() && !words_[at].starts_line);
  return at;
}

bool Tokens::is_directive(Index at, std::string_view name) const {
  return (*this)[at].starts_directive() && words_[next(at)].is(name);
}

Index Tokens::closer(Index opener) const {
  if (words_[opener].partner == 0)
    throw error(opener, "this '" + words_[opener].spelling() + "' is never closed");
  return words_[opener].partner;
}

Indexes Tokens::inside(Index opener) const {
  Indexes tokens;
  const Index last = closer(opener);
  for (Index at = next(opener); at != 0 && at < last; at = next(at)) tokens.push_back(at);
  return tokens;
}

/// The position of the `>` that closes a `<` at `at`, or `at` itself.
std::size_t Tokens::skip_template_arguments(const Indexes& tokens, std::size_t at) const {
  if (at == 0 || !words_[tokens[at]].is("<") || !words_[tokens[at - 1]].is_name()) return at;
  constexpr std::size_t longest = 1000;  // Keeps a list of comparisons from taking quadratic time.
  int depth = 0;
  for (std::size_t other = at; other < std::min(tokens.size(), at + longest); ++other) {
    const Word& word = words_[tokens[other]];
    if (word.bracket != words_[tokens[at]].bracket) continue;
    if (word.is_any({"=", "!"})) break;
    depth += static_cast<int>(word.is("<")) - static_cast<int>(word.is(">")) - (word.is(">>") ? 2 : 0);
    if (depth <= 0) return other;
  }
  return at;
}

std::vector<Indexes> Tokens::list(Index opener) const {
  const Indexes tokens = inside(opener);
  std::vector<Indexes> items(tokens.empty() ? 0 : 1);
  std::size_t template_end = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Word& word = words_[tokens[at]];
    const bool is_outermost = word.bracket == opener && at >= template_end;
    if (is_outermost && word.is(",")) {
      items.emplace_back();
      continue;
    }
    if (is_outermost) template_end = skip_template_arguments(tokens, at);
    items.back().push_back(tokens[at]);
  }
  return items;
}

std::string Tokens::join(const Indexes& tokens) const {
  std::string text;
  Index last = 0;
  for (const Index at : tokens) {
    if (last != 0 && words_[last].end() != words_[at].begin) text += ' ';
    text += words_[at].spelling();
    last = at;
  }
  return text;
}

Location Tokens::location(Index at) const {
  const std::size_t offset = (*this)[at].begin;
  const auto& pieces = text_.pieces();
  std::size_t piece = text_.piece_index(offset);
  if (pieces[piece].origin != no_location) return pieces[piece].location_at(offset);
  while (piece > 0 && pieces[piece].origin == no_location) --piece;
  return pieces[piece].origin;
}

bool Tokens::is_generated(Index at) const {
  return !text_.pieces()[text_.piece_index(words_[at].begin)].is_verbatim;
}

}  // namespace gpupp::lowering
