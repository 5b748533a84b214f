// The device must run another file's functions as that file is compiled.
#include <vector>

#include "gpu_parallelize.h"

extern "C" int ordinary(int), read_later(int), counter_later(int), second_name(int), by_macro(int), by_second_macro(int), by_size(int);

int by_macros(int n) { return by_macro(n) + by_second_macro(n) + by_size(n); }

int main() {
  std::vector<int> results(9);
  gpu for (int i = 0; i < 9; i++) results[i] = ordinary(i);
  for (int i = 0; i < 9; i++)
    if (results[i] != ordinary(i)) return 1;
#ifndef ONLY_ORDINARY
  gpu for (int i = 0; i < 9; i++) results[i] =
      read_later(i) + counter_later(i) + second_name(i) + by_macros(i);
  for (int i = 0; i < 9; i++)
    if (results[i] != read_later(i) + counter_later(i) + second_name(i) + by_macros(i)) return 2;
#endif
}
