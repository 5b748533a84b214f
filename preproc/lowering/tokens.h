// The input as tokens that know their brackets and conditionals.
//
// A brace may open in one branch of a conditional and close in another, so brackets are matched along one
// path: of each conditional, the first branch that the host may take. Other branches match within themselves.
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/meta_result.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp::lowering {

using Index = std::uint32_t;
using Indexes = std::vector<Index>;

/// Who sees a token, as far as conditionals on `__GPU__` tell.
enum class Side : std::uint8_t { neither = 0, host = 1, device = 2, both = 3 };

struct Word : Token {
  Side side = Side::both;
  bool is_active = true;  ///< gpupp takes it that the C++ compiler reads it.
  int detours = 0;        ///< How many of the branches around it are off the path.
  /// Of a bracket, the other one. Of the `#` that starts a branch, the `#` that ends it.
  Index partner = 0;
  Index bracket = 0;      ///< The innermost open bracket around it.
  Index host_branch = 0;  ///< The `#` of the innermost branch around it that the device does not take.
  Index branch = 0;       ///< The `#` of the innermost branch around it.

  [[nodiscard]] bool is_name() const { return kind == TokenKind::name; }
  [[nodiscard]] bool is_opener() const { return is("(") || is("[") || is("{"); }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> words) const;
  [[nodiscard]] bool reaches(Side reader) const {
    return (static_cast<int>(side) & static_cast<int>(reader)) != 0;
  }
};

std::string lower_case(const Token& token);

/// Tokens count from 1. Index 0 stands for none, and has a token that equals no word.
class Tokens {
 public:
  explicit Tokens(const MetaResult& input);

  const Word& operator[](Index at) const { return words_[at < words_.size() ? at : 0]; }
  [[nodiscard]] Index end() const { return words_.size(); }
  [[nodiscard]] const MappedText& text() const { return text_; }

  /// The neighbours within a directive, or else those that directives and detours do not hide.
  [[nodiscard]] Index next(Index at) const { return neighbour(at, 1); }
  [[nodiscard]] Index previous(Index at) const { return neighbour(at, -1); }
  /// The first token of the next logical line.
  [[nodiscard]] Index line_end(Index at) const;
  [[nodiscard]] bool is_directive(Index at, std::string_view name) const;

  /// The bracket that closes `opener`. Throws Error if there is none.
  [[nodiscard]] Index closer(Index opener) const;
  /// The tokens between `opener` and its closer.
  [[nodiscard]] Indexes inside(Index opener) const;
  /// The same, cut at the commas outside brackets and what look like template arguments.
  [[nodiscard]] std::vector<Indexes> list(Index opener) const;

  /// On one line and without comments.
  [[nodiscard]] std::string join(const Indexes& tokens) const;
  [[nodiscard]] Range range(Index first, Index last) const {
    return {words_[first].begin, words_[last].end()};
  }
  /// Of the token, or of the nearest text before it that has one.
  [[nodiscard]] Location location(Index at) const;
  [[nodiscard]] bool is_generated(Index at) const;
  [[nodiscard]] Error error(Index at, std::string message) const {
    return {location(at), std::move(message)};
  }

 private:
  [[nodiscard]] Index neighbour(Index at, int direction) const;
  [[nodiscard]] std::size_t skip_template_arguments(const Indexes& tokens, std::size_t at) const;

  const MappedText& text_;
  std::deque<Word> words_;  ///< Not a vector, whose growth would triple the peak memory of a large file.
};

}  // namespace gpupp::lowering
