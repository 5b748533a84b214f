// The header calls a function that reads what the body writes.
// ERROR: the body writes 'done', which the loop's header uses
#include "gpu_parallelize.h"
#include <cstdio>
#include "other_file.h"
int done[8];
int main() {
  vectorized(NULL, 1024) gpu<int i, _global int done[8]>
  for (int i = 0; more(i); i++) done[i] = i >= 2;
  for (int v : done) printf("%d", v); puts("");
}
