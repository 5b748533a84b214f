#ifndef GPUPP_EXAMPLES_ARGUMENTS_H
#define GPUPP_EXAMPLES_ARGUMENTS_H

#include <cstdio>
#include <cstdlib>

// The program's argument at `position`, or `usual` if there is none.
inline int size_argument(int argc, char** argv, int position, const char* name, int usual, int least,
                         int most) {
  if (position >= argc) return usual;
  char* end = nullptr;
  const long value = std::strtol(argv[position], &end, 10);
  if (*end == '\0' && value >= least && value <= most) return static_cast<int>(value);
  std::fprintf(stderr, "argument %d (%s) must be a number from %d to %d\n", position, name, least, most);
  std::exit(2);
}

#endif
