#include "preproc/engine/source/lexer.h"

#include <algorithm>
#include <array>

namespace gpupp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_literal_prefix(std::string_view name) {
  return name.empty() || name == "L" || name == "u" || name == "U" || name == "u8";
}

bool is_exponent(char byte) { return byte == 'e' || byte == 'E' || byte == 'p' || byte == 'P'; }

std::string join_splices(std::string_view text) {
  std::string joined;
  for (std::size_t offset = 0; offset < text.size();) {
    if (const std::size_t size = splice_size(text, offset)) {
      offset += size;
    } else {
      joined += text[offset++];
    }
  }
  return joined;
}

}  // namespace

// Like g++ and clang++, allow blanks between the backslash and the line end.
std::size_t splice_size(std::string_view text, std::size_t offset) {
  if (offset >= text.size() || text[offset] != '\\') return 0;
  std::size_t end = offset + 1;
  while (end < text.size() && is_blank(text[end])) ++end;
  return end < text.size() && text[end] == '\n' ? end + 1 - offset : 0;
}

std::string Token::spelling() const {
  if (text.find('\n') == npos) return std::string(text);
  if (kind == TokenKind::string) {
    const std::size_t quote = text.find('"');
    const std::string prefix = join_splices(text.substr(0, quote));
    if (prefix.ends_with('R')) return prefix + std::string(text.substr(quote));
  }
  return join_splices(text);
}

Lexer::Lexer(std::string_view text, std::size_t offset)
    : text_(text), offset_(std::max(offset, byte_order_mark_size(text))) {}

std::size_t Lexer::skip_splices(std::size_t offset) const {
  while (at(offset) == '\\') {
    const std::size_t size = splice_size(text_, offset);
    if (size == 0) break;
    offset += size;
  }
  return offset;
}

bool Lexer::accept(char wanted) {
  if (peek() != wanted) return false;
  advance();
  return true;
}

/// True if it passed a line end, false if it stopped at a token or at the end of the text.
bool Lexer::skip_blanks_to_line_end() {
  while (is_blank(peek())) advance();
  offset_ = skip_splices(offset_);
  if (at(offset_) != '\n') return false;
  ++offset_;
  at_line_start_ = true;
  in_directive_ = false;
  return true;
}

bool Lexer::read_comment() {
  const std::size_t start = offset_;
  advance();
  if (accept('/')) {
    while (skip_splices(offset_) < text_.size() && peek() != '\n') advance();
    if (text_[offset_ - 1] == '\r') --offset_;
    return true;
  }
  if (accept('*')) {
    while ((offset_ = text_.find('*', offset_)) != npos) {
      ++offset_;
      if (accept('/')) return true;
    }
    offset_ = text_.size();
    return true;
  }
  offset_ = start;
  return false;
}

bool Lexer::read_quoted() {
  const std::size_t start = offset_;
  const char quote = peek();
  std::size_t& unclosed_until = unclosed_until_[quote == '"' ? 1 : 0];
  if (start < unclosed_until) return false;
  advance();
  while (skip_splices(offset_) < text_.size() && peek() != '\n') {
    if (accept(quote)) return true;
    if (accept('\\') && peek() == '\n') break;
    advance();
  }
  unclosed_until = offset_;
  offset_ = start;
  return false;
}

bool Lexer::read_raw_string() {
  constexpr std::size_t longest_delimiter = 16;
  const std::size_t first = skip_splices(offset_) + 1;
  const std::size_t length = text_.substr(first, longest_delimiter + 1).find_first_of("()\\ \t\r\n");
  if (length == npos || text_[first + length] != '(') return false;
  const std::string closing = ')' + std::string(text_.substr(first, length)) + '"';
  const std::size_t found = text_.find(closing, first + length);
  offset_ = found == npos ? text_.size() : found + closing.size();
  return true;
}

void Lexer::read_number() {
  for (char previous = '\0';;) {
    const char byte = peek();
    const bool is_sign = (byte == '+' || byte == '-') && is_exponent(previous);
    const bool is_separator = byte == '\'' && is_name_byte(at(skip_splices(skip_splices(offset_) + 1)));
    if (!is_name_byte(byte) && byte != '.' && !is_sign && !is_separator) return;
    advance();
    previous = byte;
  }
}

TokenKind Lexer::read_name_or_literal() {
  const std::size_t start = offset_;
  while (is_name_byte(peek())) advance();
  const char quote = peek();
  if (quote != '"' && quote != '\'') return TokenKind::name;
  const std::string name = join_splices(text_.substr(start, offset_ - start));
  if (quote == '"' && name.ends_with('R') && is_literal_prefix(name.substr(0, name.size() - 1)) &&
      read_raw_string()) {
    return TokenKind::string;
  }
  if (is_literal_prefix(name) && read_quoted())
    return quote == '"' ? TokenKind::string : TokenKind::character;
  if (!name.empty()) return TokenKind::name;
  advance();
  return TokenKind::punct;
}

void Lexer::read_punctuator() {
  static constexpr std::array<std::string_view, 27> operators = {
      "<<=", ">>=", "<=>", "->*", "...", "::", "->", ".*", "++", "--", "<<", ">>", "<=", ">=",
      "==",  "!=",  "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
  const std::size_t start = offset_;
  for (const std::string_view candidate : operators) {
    if (candidate[0] != text_[start]) continue;
    if (std::ranges::all_of(candidate, [this](char byte) { return accept(byte); })) return;
    offset_ = start;
  }
  ++offset_;
}

TokenKind Lexer::read_token() {
  if (offset_ >= text_.size()) return TokenKind::end;
  const char byte = text_[offset_];
  if (is_digit(byte) || (byte == '.' && is_digit(at(skip_splices(offset_ + 1))))) {
    read_number();
    return TokenKind::number;
  }
  if (is_name_byte(byte) || byte == '"' || byte == '\'') return read_name_or_literal();
  if (byte == '/' && read_comment()) return TokenKind::comment;
  read_punctuator();
  return TokenKind::punct;
}

Token Lexer::next_with_comments() {
  while (skip_blanks_to_line_end()) {
  }
  Token token;
  token.begin = std::min(offset_, text_.size());
  token.kind = read_token();
  token.text = text_.substr(token.begin, offset_ - token.begin);
  if (token.kind == TokenKind::end) {
    token.starts_line = true;
    return token;
  }
  if (token.kind != TokenKind::comment) {
    token.starts_line = at_line_start_;
    if (at_line_start_) in_directive_ = token.text == "#";
    at_line_start_ = false;
  }
  token.in_directive = in_directive_;
  return token;
}

Token Lexer::next() {
  Token token = next_with_comments();
  while (token.kind == TokenKind::comment) token = next_with_comments();
  return token;
}

std::size_t Lexer::skip_line() {
  while (!skip_blanks_to_line_end() && read_token() != TokenKind::end) {
  }
  return std::min(offset_, text_.size());
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next())
    tokens.push_back(token);
  return tokens;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view white = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(white);
  return first == npos ? text.substr(text.size())
                       : text.substr(first, text.find_last_not_of(white) + 1 - first);
}

std::string string_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    // Two question marks in a row might start a trigraph.
    if (byte == '"' || byte == '\\' || (byte == '?' && literal.back() == '?')) {
      literal += {'\\', byte};
    } else if (byte == '\n') {
      literal += "\\n";
    } else if (code < ' ' || code == 0x7F) {
      literal += '\\';
      for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + ((code >> shift) & 7));
    } else {
      literal += byte;
    }
  }
  return literal + '"';
}

}  // namespace gpupp
