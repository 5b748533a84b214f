#include "preproc/engine/preprocess/directive.h"

#include <charconv>

namespace gpupp {
namespace {

/// The inverse of string_literal().
std::string string_value(std::string_view literal) {
  literal = literal.substr(1, literal.size() - 2);
  std::string value;
  while (!literal.empty()) {
    const bool is_escape = literal[0] == '\\' && literal.size() > 1;
    if (is_escape) literal.remove_prefix(1);
    unsigned code = is_escape && literal[0] == 'n' ? '\n' : static_cast<unsigned char>(literal[0]);
    std::size_t length = 1;
    if (is_escape && literal[0] >= '0' && literal[0] <= '7') {
      const std::string_view digits = literal.substr(0, 3);
      length = std::from_chars(digits.data(), digits.data() + digits.size(), code, 8).ptr - digits.data();
    }
    value += static_cast<char>(code);
    literal.remove_prefix(length);
  }
  return value;
}

}  // namespace

Directive::Directive(std::string_view line, Location origin) : origin_(origin), operands_(tokenize(line)) {
  hash_ = operands_.front().begin;
  end_ = operands_.back().end();
  const bool has_name = operands_.size() > 1 && operands_[1].kind == TokenKind::name;
  if (has_name) name_ = operands_[1].spelling();
  operands_.erase(operands_.begin(), operands_.begin() + (has_name ? 2 : 1));
}

std::string Directive::word(std::size_t index) const {
  return index < operands_.size() ? lower_case(operands_[index].spelling()) : std::string();
}

std::string lower_case(std::string text) {
  for (char& byte : text) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return text;
}

bool read_line_marker(const Directive& directive, LineMarker& marker) {
  if (directive.name() != "line" && !directive.name().empty()) return false;
  const std::string digits = directive.word(0);
  const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), marker.line);
  if (status != std::errc() || *end != '\0') return false;
  marker.file.clear();
  if (directive.operands().size() == 1) return true;
  const Token& file = directive.operands()[1];
  if (file.kind != TokenKind::string || file.text[0] != '"') return false;
  marker.file = string_value(file.spelling());
  return true;
}

}  // namespace gpupp
