// Brackets, literals and directive lines in encoded text.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "preproc/engine/scanner/scanner.h"

namespace gpupp::scanner {

// The index at which the balanced scan stops: a terminator outside brackets and literals, a closing bracket
// that matches nothing, or text.size(). With `angles`, < and > are brackets too.
std::size_t balanced_stop(std::string_view text, std::string_view terminators, bool angles);

// Tells code from literals and directive lines. It reads the text once, and only as far as it is asked.
class CodeMap {
 public:
  explicit CodeMap(std::string_view text) : text_(text) {}

  bool is_code(std::size_t position);

 private:
  void read_line();

  std::string_view text_;
  std::size_t read_ = 0;
  std::vector<Extent> not_code_;
};

}  // namespace gpupp::scanner
