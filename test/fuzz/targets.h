// Each target takes any bytes. It may refuse them with one of gpupp's own errors, and aborts on anything
// else.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace gpupp::fuzz {

void pattern(std::string_view input);     // A definition, a line `----`, and a subject.
void balance(std::string_view input);     // Encoded text.
void directives(std::string_view input);  // A file, translated without Prolog.
void loop(std::string_view input);        // A file, translated with the rules of the gpu loop.

inline void require(bool holds, std::string_view what) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %.*s\n", static_cast<int>(what.size()), what.data());
  std::abort();
}

}  // namespace gpupp::fuzz
