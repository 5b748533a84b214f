#include <gpupp/procedure.h>

struct HostOnly { int x; };

void narrow(long n, const int* a, float sum) {
  reenterable static Narrow(int n, _global(1) int* a, _fold(+) double& sum, HostOnly h) {}
  Narrow({}, n, a, sum, HostOnly());
}
