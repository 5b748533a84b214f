// OpenMP lines that a gpu loop cannot honour.
#include "gpu_parallelize.h"

void refused(double* out, int n) {
#pragma omp taskloop
  gpu for (int i = 0; i < n; i++) out[i] = 0;
#pragma omp parallel for ordered
  gpu for (int i = 0; i < n; i++) out[i] = 0;
#ifdef _OPENMP
  n--;
#pragma omp parallel for
#endif
  gpu for (int i = 0; i < n; i++) out[i] = 0;
}
