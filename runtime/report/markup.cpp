#include "runtime/report/markup.h"

#include "runtime/report/text.h"

namespace gpupp::detail::report {

Markup::Markup(const std::string& bytes) {
  constexpr int control_pictures = 0x2400;
  for (const unsigned char byte : valid_utf8(bytes)) {
    if (byte == '&' || byte == '<' || byte == '>' || byte == '"' || byte == '\'') {
      source_ += "&#" + std::to_string(byte) + ";";
    } else if (byte < ' ' && byte != '\t' && byte != '\n') {
      source_ += "&#" + std::to_string(control_pictures + byte) + ";";
    } else {
      source_ += static_cast<char>(byte);
    }
  }
}

Markup::Markup(double number) : source_(fixed(number, 1)) {}

Markup& Markup::operator+=(const Markup& more) {
  source_ += more.source_;
  return *this;
}

Markup html(const char* pattern, std::initializer_list<Markup> values) {
  Markup result;
  std::string_view rest = pattern;
  for (const Markup& value : values) {
    const std::size_t hole = rest.find("{}");
    result.source_ += rest.substr(0, hole);
    result += value;
    rest.remove_prefix(hole + 2);
  }
  result.source_ += rest;
  return result;
}

}  // namespace gpupp::detail::report
