// The text of one call, as its literal text and its goals write it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/prolog/rule_engine.h"

namespace gpupp::prolog {

class Expansion {
 public:
  explicit Expansion(Place call) : call_(call), origin_(call) {}

  void write(std::string_view text) { append(Piece::Kind::generated, origin_, text); }
  void write_verbatim(std::string_view text, Place origin) { append(Piece::Kind::verbatim, origin, text); }
  void set_origin(Place origin) { origin_ = origin; }
  void turn_brackets_off() { has_brackets_ = false; }
  void turn_prefix_off() { has_prefix_ = false; }

  std::size_t size() const { return size_; }
  // Takes one final newline off what was written since size() was `start`.
  void end_goal(std::size_t start);

  // Adds the braces and the prefix, escapes line ends and tabs in quotes, and drops blank lines.
  std::vector<Piece> finish(std::string_view prefix) &&;

 private:
  void append(Piece::Kind kind, Place origin, std::string_view text);

  std::vector<Piece> pieces_;
  std::size_t size_ = 0;
  Place call_;
  Place origin_;
  bool has_brackets_ = true;
  bool has_prefix_ = true;
};

}  // namespace gpupp::prolog
