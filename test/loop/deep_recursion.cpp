// Recursion beyond the private frames. The pool is small, so its blocks must come back.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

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

// A return leads into the middle of the caller's loop, as the goto does. Each has a tally, for its barriers.
int queens(int row, int* columns, long* visits) {
  if (row == 8) return 1;
  int count = 0;
  for (int column = 0; column < 8; column++) {
    bool is_free = true;
    for (int above = 0; above < row && is_free; above++)
      is_free = columns[above] != column && std::abs(columns[above] - column) != row - above;
    if (!is_free) continue;
    columns[row] = column;
    visits[row]++;
    count += queens(row + 1, columns, visits);
  }
  return count;
}

void scramble(unsigned state, int* bins) {
  if (state % 3 != 0) goto middle;
top:
  state = state * 1664525 + 1013904223;
  bins[state >> 29]++;
middle:
  state = state * 69069 + 1;
  if (state >> 28 != 0) goto top;
}

bool side_entries_are_right() {
  long visits[8] = {};
  int solutions = 0;
  gpu for (int i = 0; i < 8; i++) {
    int columns[8] = {i};
    solutions += queens(1, columns, visits);
  }
  int bins[8] = {};
  int serial_bins[8] = {};
  gpu for (int i = 0; i < 800; i++) scramble(i, bins);
  for (int i = 0; i < 800; i++) scramble(i, serial_bins);
  return solutions == 92 && visits[1] == 42 && visits[7] == 92 && std::equal(bins, bins + 8, serial_bins);
}

}  // namespace

int main() {
  unsigned long results[300];
  // Two iterations, since a GPU would run more at once than the pool has room for.
  gpu for (int first = 0; first < 2; first++)
    for (int i = first; i < 300; i += 2) results[i] = all(i);
  int wrong = 0;
  for (int i = 0; i < 300; i++)
    if (results[i] != all(i)) wrong += std::printf("iteration %d differs\n", i);
  if (!side_entries_are_right()) wrong += std::printf("a tally beside a jump into a loop differs\n");
  return wrong == 0 ? 0 : 1;
}
