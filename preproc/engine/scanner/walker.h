#pragma once

#include <string>
#include <string_view>

#include "preproc/engine/scanner/encoding.h"

namespace gpupp::scanner {

inline char closing_bracket(char c, bool angles) {
  return c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : c == '<' && angles ? '>' : '\0';
}

inline bool is_closing_bracket(char c, bool angles) {
  return c == ')' || c == ']' || c == '}' || (c == '>' && angles);
}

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

}  // namespace gpupp::scanner
