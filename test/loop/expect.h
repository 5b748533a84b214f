// What the self-checking programs share.
#ifndef GPUPP_TEST_LOOP_EXPECT_H
#define GPUPP_TEST_LOOP_EXPECT_H

#include <cstdio>
#include <cstring>

#include "gpupp/error.h"

inline int failures = 0;

inline void expect_at(int line, bool holds, const char* text) {
  if (holds) return;
  std::fprintf(stderr, "line %d: expected %s\n", line, text);
  ++failures;
}

#define EXPECT(...) expect_at(__LINE__, (__VA_ARGS__), #__VA_ARGS__)

template <class Call>
bool fails_with(const char* words, Call call) {
  try {
    call();
  } catch (const gpupp::error& error) {
    if (std::strstr(error.what(), words) != nullptr) return true;
    std::fprintf(stderr, "%s\n", error.what());
  }
  return false;
}

#endif
