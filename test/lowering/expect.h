// For programs that check themselves: main returns `failures`.
#pragma once

#include <cstdio>

inline int failures = 0;

#define EXPECT(...) \
  ((__VA_ARGS__) ? 0 : (++failures, std::printf("%s:%d: not so: %s\n", __FILE__, __LINE__, #__VA_ARGS__)))
