// HTML and SVG in which a string can only ever be text.
#ifndef GPUPP_RUNTIME_REPORT_MARKUP_H
#define GPUPP_RUNTIME_REPORT_MARKUP_H

#include <initializer_list>
#include <string>
#include <string_view>

namespace gpupp::detail::report {

class Markup {
 public:
  Markup() = default;
  /// Any bytes, as text that is safe in an element or a quoted attribute.
  Markup(const std::string& bytes);
  Markup(const char* bytes) : Markup(std::string(bytes)) {}
  /// A coordinate.
  Markup(double number);

  Markup& operator+=(const Markup& more);
  [[nodiscard]] bool empty() const { return source_.empty(); }
  [[nodiscard]] const std::string& source() const { return source_; }

  friend Markup html(const char* pattern, std::initializer_list<Markup> values);

 private:
  std::string source_;
};

/// The literal `pattern` with each `{}` replaced by the next value.
Markup html(const char* pattern, std::initializer_list<Markup> values = {});

}  // namespace gpupp::detail::report

#endif
