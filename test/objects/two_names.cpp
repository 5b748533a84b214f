// Host threads, like a device, refuse a loop that writes by name what it also reads through a pointer in an element.
#include <cstring>
#include <vector>

#include "gpu_parallelize.h"

template <class Work>
bool is_refused(const Work& work) {
  try {
    work();
  } catch (const gpupp::error& error) {
    return std::strstr(error.what(), "are the same memory") != nullptr;
  }
  return false;
}

bool refuses_reduction() {
  int total = 1;
  const std::vector<const int*> sources(8, &total);
  return is_refused([&] { gpu for (int i = 0; i < 8; i++) total += *sources[i]; });
}

bool refuses_row() {
  std::vector<std::vector<int>> rows(8, std::vector<int>(8));
  std::vector<int>& first = rows[0];
  return is_refused([&] { gpu for (int i = 0; i < 8; i++) first[i] = rows[i / 2][0] + 1; });
}

int main() { return refuses_reduction() && refuses_row() ? 0 : 1; }
