// The two-character codes of the scanned text: `\n`, `\t` and `\\`.
#pragma once

#include <cstddef>
#include <string_view>

namespace gpupp::scanner {

struct Decoded {
  char character;
  std::size_t width;
};

// The source character whose encoding starts at `position`.
inline Decoded decode_at(std::string_view text, std::size_t position) {
  if (text[position] != '\\' || position + 1 == text.size()) return {text[position], 1};
  const char code = text[position + 1];
  if (code == 'n') return {'\n', 2};
  if (code == 't') return {'\t', 2};
  return {'\\', code == '\\' ? 2U : 1U};  // A group can start at the second half of a backslash's code.
}

inline bool splits_code(std::string_view text, std::size_t position) {
  std::size_t start = position;
  while (start > 0 && text[start - 1] == '\\') --start;
  return (position - start) % 2 == 1;
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace gpupp::scanner
