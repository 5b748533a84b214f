// Lets the C++ compiler confirm that a macro in a `#pragma plan` block has the value that the device got.
#ifndef GPUPP_SAME_TOKENS_H
#define GPUPP_SAME_TOKENS_H

#define GPUPP_TEXT_OF(...) #__VA_ARGS__
#define GPUPP_SAME_TOKENS(left, right) \
  ::gpupp::detail::same_but_for_blanks(GPUPP_TEXT_OF(left), GPUPP_TEXT_OF(right))

namespace gpupp::detail {

constexpr bool same_but_for_blanks(const char* left, const char* right) {
  for (;; ++left, ++right) {
    while (*left == ' ') ++left;
    while (*right == ' ') ++right;
    if (*left != *right) return false;
    if (*left == '\0') return true;
  }
}

}  // namespace gpupp::detail

#endif
