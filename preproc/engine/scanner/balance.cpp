#include "preproc/engine/scanner/balance.h"

#include <algorithm>
#include <string>

#include "preproc/engine/scanner/encoding.h"
#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {
namespace {

// Steps over decoded characters. It keeps the word that it is in, which tells 1'000 from 'a' and R"( from ".
class Walker {
 public:
  Walker(std::string_view text, std::size_t position) : text_(text), position_(position), word_(position) {}

  bool at_end() const { return position_ == text_.size(); }
  std::size_t position() const { return position_; }
  Decoded peek() const { return decode_at(text_, position_); }

  void step() {
    const Decoded next = peek();
    const bool in_word = is_word_character(next.character) || at_digit_separator();
    position_ += next.width;
    if (!in_word) word_ = position_;
  }

  bool at_literal() const {
    return text_[position_] == '"' || (text_[position_] == '\'' && !at_digit_separator());
  }

  void skip_literal(bool ends_with_line) {
    if (!skip_raw_string()) skip_quoted(ends_with_line);
    word_ = position_;
  }

 private:
  bool at_digit_separator() const {
    return text_[position_] == '\'' && word_ < position_ && is_digit(text_[word_]) &&
           position_ + 1 < text_.size() && is_word_character(text_[position_ + 1]);
  }

  bool skip_raw_string() {
    constexpr std::size_t max_delimiter = 16;
    const std::string_view prefix = text_.substr(word_, position_ - word_);
    if (text_[position_] != '"' ||
        (prefix != "R" && prefix != "u8R" && prefix != "uR" && prefix != "UR" && prefix != "LR"))
      return false;
    const std::string_view head = text_.substr(position_ + 1, max_delimiter + 1);
    const std::size_t length = head.find_first_of("() \\");
    if (length == std::string_view::npos || head[length] != '(') return false;
    const std::string closing = ')' + std::string(head.substr(0, length)) + '"';
    const std::size_t end = text_.find(closing, position_ + length + 2);
    position_ = end == std::string_view::npos ? text_.size() : end + closing.size();
    return true;
  }

  void skip_quoted(bool ends_with_line) {
    const char quote = text_[position_++];
    while (!at_end()) {
      const Decoded next = peek();
      if (next.character == '\n' && ends_with_line) return;
      position_ += next.width;
      if (next.character == quote) return;
      if (next.character == '\\' && !at_end()) position_ += peek().width;
    }
  }

  std::string_view text_;
  std::size_t position_;
  std::size_t word_;
};

CharacterSet decoded_set(std::string_view encoded) {
  CharacterSet characters;
  for (Walker in(encoded, 0); !in.at_end(); in.step())
    characters.set(static_cast<unsigned char>(in.peek().character));
  return characters;
}

char closing_bracket(char c, bool angles) {
  return c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : c == '<' && angles ? '>' : '\0';
}

bool is_closing_bracket(char c, bool angles) {
  return c == ')' || c == ']' || c == '}' || (c == '>' && angles);
}

}  // namespace

std::size_t balanced_stop(std::string_view text, std::string_view terminators, bool angles) {
  const CharacterSet stops = decoded_set(terminators);
  std::string awaited;
  for (Walker in(text, 0); !in.at_end();) {
    const auto [c, width] = in.peek();
    if (awaited.empty() && stops[static_cast<unsigned char>(c)]) return in.position() + width - 1;
    if (in.at_literal()) {
      in.skip_literal(false);
      continue;
    }
    if (const char closing = closing_bracket(c, angles)) {
      awaited += closing;
    } else if (is_closing_bracket(c, angles)) {
      if (!awaited.ends_with(c)) return in.position();
      awaited.pop_back();
    }
    in.step();
  }
  return text.size();
}

bool CodeMap::is_code(std::size_t position) {
  while (read_ <= position && read_ < text_.size()) read_line();
  const auto after = std::ranges::upper_bound(not_code_, position, {}, &Extent::end);
  return after == not_code_.end() || position < after->begin;
}

void CodeMap::read_line() {
  Walker in(text_, read_);
  while (!in.at_end() && in.peek().character != '\n' && is_space(in.peek().character)) in.step();
  const bool directive = !in.at_end() && in.peek().character == '#';
  for (char previous = '\0'; !in.at_end() && (in.peek().character != '\n' || previous == '\\');) {
    previous = in.peek().character;
    if (!in.at_literal()) {
      in.step();
      continue;
    }
    const std::size_t quote = in.position();
    in.skip_literal(true);
    // A group that starts at the opening quote starts outside the literal.
    if (!directive) not_code_.push_back({quote + 1, in.position()});
  }
  if (directive) not_code_.push_back({read_, in.position()});
  if (!in.at_end()) in.step();
  read_ = in.position();
}

}  // namespace gpupp::scanner
