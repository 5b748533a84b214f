// Translated without the options that it is compiled with. Each difference must make the compiler refuse.
#include <cassert>
#include <vector>

#include "gpu_parallelize.h"

#ifndef STEPS
#define STEPS 10
#endif
#ifndef COUNTER
#define COUNTER int
#endif
#ifdef HALVED
#define SCALE(x) ((x) / 2)
#else
#define SCALE(x) (x)
#endif

#ifdef SINGLE
using real = float;
#else
using real = double;
#endif
enum Colour { red, green };
struct Painted { Colour front, back; };
constexpr COUNTER third = 3;
inline int last() { return third; }

void run(int* a, std::vector<Painted>& painted) {
  gpu for (int i = 0; i < 4; ++i) {
    assert(a[i] >= 0);
    a[i] = STEPS + SCALE(i) + static_cast<int>(sizeof(real)) + painted[i].back + last() + LEVEL;
  }
  gpu<
#ifndef WIDE
      a[4]>
#else
      a[8]>
#endif
  for (int i = 0; i < 4; ++i) a[i] = 2;
}
