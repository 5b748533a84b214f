#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/source/lexer.h"

namespace gpupp {

/// One logical line that starts with `#`.
class Directive {
 public:
  /// `line` is what the source has at `origin`.
  Directive(std::string_view line, Location origin);

  /// As written; empty for a lone `#`.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// What follows the name. Offsets count from the start of the line.
  [[nodiscard]] const std::vector<Token>& operands() const { return operands_; }
  /// Operand `index` in lower case; empty if there is none.
  [[nodiscard]] std::string word(std::size_t index) const;
  [[nodiscard]] bool operand_is(std::size_t index, std::string_view text) const {
    return index < operands_.size() && operands_[index].is(text);
  }

  [[nodiscard]] Location location() const { return origin_ + hash_; }
  /// Of the end of the last token if there is no such operand.
  [[nodiscard]] Location operand_location(std::size_t index) const {
    return origin_ + (index < operands_.size() ? operands_[index].begin : end_);
  }
  /// The operands from `first` on.
  [[nodiscard]] Span operands_from(std::size_t first) const {
    return {operand_location(first), origin_ + end_};
  }

 private:
  Location origin_;
  std::size_t hash_ = 0;
  std::size_t end_ = 0;
  std::string name_;
  std::vector<Token> operands_;
};

std::string lower_case(std::string text);

/// What a `#line N "file"` or `# N "file"` says, if it is written without macros.
struct LineMarker {
  int line = 0;
  std::string file;  ///< Empty if it names none.
};
bool read_line_marker(const Directive& directive, LineMarker& marker);

}  // namespace gpupp
