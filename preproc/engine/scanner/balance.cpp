#include "preproc/engine/scanner/balance.h"

#include <algorithm>
#include <string>

#include "preproc/engine/scanner/syntax.h"
#include "preproc/engine/scanner/walker.h"

namespace gpupp::scanner {
namespace {

CharacterSet decoded_set(std::string_view encoded) {
  CharacterSet characters;
  for (Walker in(encoded, 0); !in.at_end(); in.step())
    characters.set(static_cast<unsigned char>(in.peek().character));
  return characters;
}

}  // namespace

std::size_t balanced_stop(std::string_view text, std::string_view terminators, bool angles) {
  const CharacterSet stops = decoded_set(terminators);
  std::string awaited;
  for (Walker in(text, 0); !in.at_end();) {
    const auto [c, width] = in.peek();
    if (awaited.empty() && stops[static_cast<unsigned char>(c)]) return in.position() + width - 1;
    if (in.at_literal()) {
      in.skip_literal(false);
      continue;
    }
    if (const char closing = closing_bracket(c, angles)) {
      awaited += closing;
    } else if (is_closing_bracket(c, angles)) {
      if (!awaited.ends_with(c)) return in.position();
      awaited.pop_back();
    }
    in.step();
  }
  return text.size();
}

bool CodeMap::is_code(std::size_t position) {
  while (read_ <= position && read_ < text_.size()) read_line();
  const auto after = std::ranges::upper_bound(not_code_, position, {}, &Extent::end);
  return after == not_code_.end() || position < after->begin;
}

void CodeMap::read_line() {
  Walker in(text_, read_);
  while (!in.at_end() && in.peek().character != '\n' && is_space(in.peek().character)) in.step();
  const bool directive = !in.at_end() && in.peek().character == '#';
  for (char previous = '\0'; !in.at_end() && (in.peek().character != '\n' || previous == '\\');) {
    previous = in.peek().character;
    if (!in.at_literal()) {
      in.step();
      continue;
    }
    const std::size_t quote = in.position();
    in.skip_literal(true);
    // A group that starts at the opening quote starts outside the literal.
    if (!directive) not_code_.push_back({quote + 1, in.position()});
  }
  if (directive) not_code_.push_back({read_, in.position()});
  if (!in.at_end()) in.step();
  read_ = in.position();
}

}  // namespace gpupp::scanner
