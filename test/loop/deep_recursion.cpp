// Recursion beyond the private frames. The pool is small, so its blocks must come back.
#include <cstdio>

#include "gpu_parallelize.h"

namespace {

struct Walker {
  unsigned long place[3];
};

// Its argument and its result lie in the caller's frame. Some steps go down again on the way back.
Walker wander(const Walker& from, int steps) {
  if (steps == 0) return from;
  const Walker next = {{from.place[1] + steps, from.place[2] * 3, from.place[0]}};
  Walker end = wander(next, steps - 1);
  if (steps % 97 == 96) end.place[1] += wander(end, 70).place[2];
  return {{end.place[2] + from.place[steps % 3], end.place[0] ^ next.place[steps % 3], end.place[1]}};
}

unsigned long falling(int steps, unsigned long seed);
unsigned long rising(int steps, unsigned long seed) { return steps == 0 ? seed : falling(steps - 1, seed * 5) * 3 + seed; }
unsigned long falling(int steps, unsigned long seed) {
  return steps == 0 ? 1 : (steps % 2 == 0 ? rising(steps - 1, seed + 1) : falling(steps - 1, seed + 2)) * 7 + steps;
}

// Each call reads all the frames above it, which must therefore stay where they are.
struct Link {
  const Link* above;
  unsigned long value;
};

unsigned long chained(const Link* above, int steps) {
  const Link own = {above, steps + 1UL};
  if (steps > 0) return chained(&own, steps - 1) + own.value;
  unsigned long sum = 0;
  for (const Link* link = &own; link != nullptr; link = link->above) sum = sum * 3 + link->value;
  return sum;
}

unsigned long all(int i) {
  const int steps = i % 100 == 0 ? 5000 + i : i;
  return wander({{1, 2, 3}}, steps).place[0] + rising(steps, i) + chained(nullptr, i % 65);
}

}  // namespace

int main() {
  unsigned long results[300];
  gpu for (int i = 0; i < 300; i++) results[i] = all(i);
  int wrong = 0;
  for (int i = 0; i < 300; i++)
    if (results[i] != all(i)) wrong += std::printf("iteration %d differs\n", i);
  return wrong == 0 ? 0 : 1;
}
