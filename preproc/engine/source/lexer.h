// Cuts C++ text into preprocessing tokens. It accepts any bytes and never fails: a quote that its line does
// not close is a punctuator, and an open comment or raw string runs to the end of the text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/source/location.h"

namespace gpupp {

enum class TokenKind : std::uint8_t {
  name,       ///< May hold `$` and bytes above 127; a lone `$` is a name too.
  number,     ///< A preprocessing number: 1'000, 0x1p-3, 12_km.
  character,  ///< With its prefix (L'x'), without a user-defined suffix.
  string,     ///< Likewise; raw strings too.
  punct,      ///< The longest operator (`>>=`, `::`, `...`), or any other single byte.
  comment,    ///< Only from next_with_comments(). Without the line end of a `//` comment.
  end,
};

struct Token {
  TokenKind kind = TokenKind::end;
  bool starts_line = false;   ///< Only blanks and comments precede it on its logical line.
  bool in_directive = false;  ///< On a line that starts with `#`, that `#` included.
  std::size_t begin = 0;      ///< Offset in the lexer's text.
  std::string_view text;      ///< As written, with any line splices; see spelling().

  [[nodiscard]] std::size_t end() const { return begin + text.size(); }
  [[nodiscard]] bool starts_directive() const { return starts_line && in_directive; }
  /// Compares the spelling.
  [[nodiscard]] bool is(std::string_view word) const {
    return text == word || (text.size() > word.size() + 1 && text[0] == word[0] && spelling() == word);
  }
  /// The text with splices joined (a raw string keeps them).
  [[nodiscard]] std::string spelling() const;
};

/// Cheap to copy, which is the way to look ahead.
class Lexer {
 public:
  /// Starts at `offset` as at the start of a line, after the byte order mark if there is one.
  explicit Lexer(std::string_view text, std::size_t offset = 0);

  /// At the end of the text, gives TokenKind::end for ever.
  Token next();
  Token next_with_comments();

  /// Skips the rest of the logical line, and gives the offset just past its line end.
  std::size_t skip_line();

 private:
  [[nodiscard]] std::size_t skip_splices(std::size_t offset) const;
  [[nodiscard]] char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  [[nodiscard]] char peek() const { return at(skip_splices(offset_)); }
  void advance() { offset_ = skip_splices(offset_) + 1; }
  bool accept(char wanted);
  bool skip_blanks_to_line_end();
  TokenKind read_token();
  TokenKind read_name_or_literal();
  void read_number();
  bool read_quoted();
  bool read_raw_string();
  bool read_comment();
  void read_punctuator();

  std::string_view text_;
  std::size_t offset_;
  std::size_t unclosed_until_[2] = {0, 0};  ///< For ' and ": spares looking for the same missing quote again.
  bool at_line_start_ = true;
  bool in_directive_ = false;
};

/// All tokens but comments and the end.
std::vector<Token> tokenize(std::string_view text);

/// 3 if `text` starts with UTF-8's byte order mark, else 0.
inline std::size_t byte_order_mark_size(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

/// The length of the backslash and line end at `offset`, or 0 if there is no splice.
std::size_t splice_size(std::string_view text, std::size_t offset);

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool is_name_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) || byte == '_' ||
         byte == '$' || static_cast<unsigned char>(byte) >= 0x80;
}
/// White space other than the line feed.
inline bool is_blank(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\f' || byte == '\v';
}

/// `text` without white space at either end.
std::string_view trim(std::string_view text);

/// A C++ string literal, in ASCII or UTF-8 as `bytes` is, whose value is `bytes`.
std::string string_literal(std::string_view bytes);

}  // namespace gpupp
