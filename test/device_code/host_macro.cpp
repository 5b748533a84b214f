// A macro that no loop depends on may be given to the compiler alone.
#include "gpu_parallelize.h"

int main() {
  int sum = 0;
  gpu for (int i = 0; i < 4; i++) sum += i;
#ifdef VERBOSE
  return sum - 6;
#else
  return 1;
#endif
}
