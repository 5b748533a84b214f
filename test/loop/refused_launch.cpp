// A driver that will not start a kernel says only "out of resources". Large local variables are named.
#include <vector>

#include "expect.h"
#include "gpu_parallelize.h"

int main() {
  std::vector<int> results(64, 1);
  EXPECT(fails_with("lack the memory to give every lane; use an array from outside", [&] {
    gpu for (int i = 0; i < 64; i++) {
      int row[4000];
      for (int k = 0; k < 4000; k++) row[k] = k * i;
      results[i] = row[results[i]];
    }
  }));
  return failures;
}
