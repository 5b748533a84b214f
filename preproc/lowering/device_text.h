// Copies the input's tokens into OpenCL C: without comments, splices and the branches that only the host
// takes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "preproc/lowering/unit.h"

namespace gpupp::lowering {

struct Excerpt {
  MappedText text;
  Names names;  ///< All that occur in the text.
};

class DeviceText {
 public:
  enum class Style {
    verbatim,
    body,   ///< Plan operations lose their arguments, and `long long` has 64 bits.
    block,  ///< In addition, object-like macros from outside the blocks give their values.
  };

  explicit DeviceText(const Unit& unit) : unit_(unit), tokens_(unit.tokens) {}

  /// The tokens [first, end), as whole lines.
  Excerpt copy(Index first, Index end, Style style);
  /// All blocks of the input, in order.
  const Excerpt& blocks();
  /// With `#line` directives, unless the options forbid them.
  [[nodiscard]] std::string render(const MappedText& text) const;
  /// `name`, with the object-like macros that are in force at `at` replaced.
  std::string expand(const std::string& name, Index at);
  /// The macros whose values went into blocks(), each with the `#` of the line that begins its block.
  [[nodiscard]] const std::set<std::pair<Index, std::string>>& replaced_macros() const { return replaced_; }

 private:
  /// A `#define` or `#undef` in the input's text.
  struct Definition {
    Index hash;
    bool is_in_block;
  };

  void index_definitions();
  void copy_gap(Index previous, Index at, MappedText& text) const;
  Index copy_token(Index at, Style style, Excerpt& excerpt);
  [[nodiscard]] bool may_expand(Index at) const;
  [[nodiscard]] bool are_device_alternatives(const Definition& earlier, const Definition& later) const;
  [[nodiscard]] std::optional<std::string> value_of(const std::string& name, Index at) const;
  void expand_into(const std::string& name, Index at, std::vector<std::string>& open, std::string& text);

  const Unit& unit_;
  const Tokens& tokens_;
  std::optional<Excerpt> blocks_;
  Index block_begin_ = 0;  ///< While a block is being copied.
  std::set<std::pair<Index, std::string>> replaced_;
  std::optional<std::map<std::string, std::vector<Definition>>> definitions_;
};

}  // namespace gpupp::lowering
