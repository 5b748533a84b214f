#ifndef GPUPP_TEST_RANDOM_GENERATOR_TEXT_H
#define GPUPP_TEST_RANDOM_GENERATOR_TEXT_H

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace generator {

struct Piece {
  Piece(std::string text) : text(std::move(text)) {}
  Piece(const char* text) : text(text) {}
  Piece(int number) : text(std::to_string(number)) {}
  std::string text;
};

/// Replaces @0 to @9. Braces evaluate their elements in order, so pieces may throw dice.
inline std::string format(std::string_view pattern, std::initializer_list<Piece> pieces) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); at++) {
    if (pattern[at] == '@')
      text += pieces.begin()[pattern[++at] - '0'].text;
    else
      text += pattern[at];
  }
  return text;
}

inline std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

/// A program is one text, in which these mark the lines that only one of its two versions has.
constexpr char annotated_mark = '\1';
constexpr char twin_mark = '\2';
inline std::string annotated_only(const std::string& line) { return annotated_mark + line + "\n"; }
inline std::string twin_only(const std::string& line) { return twin_mark + line + "\n"; }

}  // namespace generator

#endif
