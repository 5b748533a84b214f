// Prolog terms, as text.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gpupp::reader {

using Term = std::string;
using Terms = std::vector<Term>;

/// A quoted atom, one character a byte.
inline Term atom(std::string_view text) {
  Term quoted = "'";
  for (const unsigned char c : text) {
    if (c < ' ' || c > '~') {
      quoted += {'\\', 'x', "0123456789ABCDEF"[c / 16], "0123456789ABCDEF"[c % 16], '\\'};
      continue;
    }
    if (c == '\'' || c == '\\') quoted += '\\';
    quoted += static_cast<char>(c);
  }
  return quoted += '\'';
}

inline Term joined(const Terms& terms) {
  Term text;
  for (const Term& each : terms) (text += text.empty() ? "" : ",") += each;
  return text;
}

inline Term list(const Terms& terms) { return "[" + joined(terms) + "]"; }

/// Each argument is a term or an integer.
template <class... Arguments>
Term term(const char* name, const Arguments&... arguments) {
  Term text = name;
  char separator = '(';
  const auto append = [&](const auto& argument) {
    text += separator;
    separator = ',';
    if constexpr (std::is_integral_v<std::remove_reference_t<decltype(argument)>>)
      text += std::to_string(argument);
    else
      text += argument;
  };
  (append(arguments), ...);
  return text += ')';
}

}  // namespace gpupp::reader
