// A loop may reduce, or use as scratch, a variable of a namespace or a class, by its short name or its full one.
#include <cstdio>

#include "gpu_parallelize.h"

namespace space {
long total, square;

void add(int n) {
  gpu for (int i = 0; i < n; i++) {
    square = long{i} * i;
    total += square;
  }
}
}  // namespace space

struct Record {
  static inline signed char least = 100;

  static void lower(const int* values, int n) {
    gpu for (int i = 0; i < n; i++) {
      const auto candidate = static_cast<signed char>(values[i] & 3);
      least = candidate < least ? candidate : least;
    }
  }
};

int main() {
  space::add(1000);
  gpu for (int i = 0; i < 10; i++) space::total += i;
  const int values[] = {7, 6, 5, 11};
  Record::lower(values, 4);
  std::printf("%ld %ld %d\n", space::total, space::square, Record::least);
}
