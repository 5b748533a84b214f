// A statement is some heads (`if (...)`, `do`, a label), then a block or text up to `;`, then the tails that
// the heads wait for (`else`, `while (...);`). Waiting heads are kept in a list, so any depth is safe.
#include "preproc/engine/scanner/statement.h"

#include <optional>
#include <vector>

#include "preproc/engine/scanner/syntax.h"
#include "preproc/engine/scanner/walker.h"

namespace gpupp::scanner {
namespace {

class StatementReader {
 public:
  StatementReader(std::string_view text, std::size_t begin) : text_(text), in_(text, begin) {}

  std::size_t read() {
    while (read_heads() && read_core()) {
      if (const auto end = read_tails()) return *end;
    }
    return none;
  }

 private:
  enum class Head : std::uint8_t { condition, do_loop };

  void skip_directive() {
    for (char previous = '\0'; !in_.at_end() && (in_.peek().character != '\n' || previous == '\\');
         in_.step())
      previous = in_.peek().character;
  }

  // A word, a literal or one character; empty at the end of the text.
  std::string_view take() {
    while (!in_.at_end() &&
           (is_space(in_.peek().character) || in_.peek().character == '#' || in_.peek().character == '\\')) {
      if (in_.peek().character == '#')
        skip_directive();
      else
        in_.step();
    }
    if (in_.at_end()) return {};
    const std::size_t begin = in_.position();
    if (in_.at_literal()) {
      in_.skip_literal(true);
    } else {
      const bool word = is_word_character(in_.peek().character);
      do in_.step();
      while (word && !in_.at_end() && is_word_character(in_.peek().character));
    }
    return text_.substr(begin, in_.position() - begin);
  }

  bool accept(std::string_view token) {
    const Walker before = in_;
    if (take() == token) return true;
    in_ = before;
    return false;
  }

  // Through the first `last` that is outside brackets.
  bool skip_through(char last) {
    std::string awaited;
    for (std::string_view token = take(); !token.empty(); token = take()) {
      const char c = token.front();
      if (awaited.empty() && c == last) return true;
      if (const char closing = closing_bracket(c, false)) {
        awaited += closing;
      } else if (is_closing_bracket(c, false)) {
        if (!awaited.ends_with(c)) return false;
        awaited.pop_back();
      }
    }
    return false;
  }

  bool skip_bracket(char opening) {
    return accept({&opening, 1}) && skip_through(closing_bracket(opening, false));
  }

  // As in `EACH(k, n) {`. No call is followed by a block or a word. Reads on only if it is one.
  bool is_loop_macro(std::string_view name) {
    const Walker before = in_;
    if (!name.empty() && is_word_character(name.front()) && name != "decltype" && name != "return" &&
        skip_bracket('(')) {
      const Walker after = in_;
      const std::string_view next = take();
      in_ = after;
      if (next == "{" || (!next.empty() && is_word_character(next.front()))) return true;
    }
    in_ = before;
    return false;
  }

  bool read_heads() {
    for (;;) {
      const Walker before = in_;
      const std::string_view token = take();
      if (token == "if" || token == "for" || token == "while" || token == "switch") {
        if (token == "if") waiting_.push_back(Head::condition);
        accept("constexpr");
        if (!skip_bracket('(')) return false;
      } else if (token == "do") {
        waiting_.push_back(Head::do_loop);
      } else if (token == "[" && accept("[")) {
        if (!skip_through(']') || !accept("]")) return false;
      } else if (token == "case") {
        do
          if (!skip_through(':')) return false;
        while (accept(":"));
      } else if (is_loop_macro(token)) {
        continue;
      } else if (token.empty() || !is_word_character(token.front()) || !accept(":") || accept(":")) {
        in_ = before;
        return true;
      }
    }
  }

  bool read_core() {
    if (accept("{")) return skip_through('}');
    if (!accept("try")) return skip_through(';');
    bool complete = skip_bracket('{');
    while (complete && accept("catch")) complete = skip_bracket('(') && skip_bracket('{');
    return complete;
  }

  // The statement's end, or nothing if an `else` starts another part of it.
  std::optional<std::size_t> read_tails() {
    while (!waiting_.empty()) {
      const Head head = waiting_.back();
      waiting_.pop_back();
      if (head == Head::condition && accept("else")) return std::nullopt;
      if (head == Head::do_loop && !(accept("while") && skip_bracket('(') && accept(";"))) return none;
    }
    return in_.position();
  }

  std::string_view text_;
  Walker in_;
  std::vector<Head> waiting_;
};

}  // namespace

std::size_t statement_end(std::string_view text, std::size_t begin) {
  return StatementReader(text, begin).read();
}

}  // namespace gpupp::scanner
