// Two loops as one, in a template, over a container, with the place of the maximum.
#include <cstdio>
#include <vector>

#include "gpu_parallelize.h"

template <class T>
int tabulate(std::vector<T>& table, int rows, int columns) {
  T most = 0;
  int where = -1;
  collapse(2) vectorized(NULL, 64)
  gpu<int y, int x, int columns, _global std::vector<T> table, reduction(max) T most, reduction(at most) int where>
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) {
      const T value = T(x * y % 7) / 2;
      table[y * columns + x] = value;
      if (value > most) { most = value; where = y * columns + x; }
    }
  return where;
}

int main() {
  std::vector<float> table(4 * 5);
  const int where = tabulate(table, 4, 5);
  std::printf("%d %.1f\n", where, table[where]);
}
