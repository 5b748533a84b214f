#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/lowering/tokens.h"

namespace gpupp::lowering {

/// Lines of C++ that are written on behalf of one place in the input.
struct Code {
  Location origin = no_location;
  MappedText text = {};

  void line(const std::string& words) { text.append_generated(words + '\n', origin); }
  /// Adjacent string literals with the value `value`, about one for each of its lines.
  void literal(std::string_view value);
};

/// `parts`, with `separator` between them.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Changes to the input, made in any order. One that starts inside the range of another is dropped.
class Edits {
 public:
  explicit Edits(const Tokens& tokens) : tokens_(tokens) {}

  void replace(Range range, MappedText text) { edits_.push_back({range, std::move(text)}); }
  /// Replaces the tokens from `first` to `last`, both included.
  void replace(Index first, Index last, std::string_view text);
  void insert_before(Index token, std::string_view text);

  /// Where each change starts.
  [[nodiscard]] std::vector<std::size_t> offsets() const;
  [[nodiscard]] MappedText apply();

 private:
  struct Edit {
    Range range;
    MappedText text;
  };

  [[nodiscard]] MappedText written_at(Index token, std::string_view text) const;

  const Tokens& tokens_;
  std::vector<Edit> edits_;
};

}  // namespace gpupp::lowering
