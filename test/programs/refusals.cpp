// Each loop has one fault, and one run reports all.
#include <cstdlib>
#include <random>

#include "gpu_parallelize.h"

int offset();

double noise() {
  static std::mt19937 engine(1);
  return engine();
}

int ticket;
#pragma omp threadprivate(ticket)

void refused(double* out, int n) {
  gpu for (int i = 0; i < n; i++) out[i] = std::rand();
  gpu for (int i = 0; i < n; i++) out[i] = noise();
  std::mt19937 engine;
  gpu for (int i = 0; i < n; i++) out[i] = engine();
  gpu for (int i = 0; i < n; i++) out[i] = offset();
  gpu for (int i = 0; i < n; i++) ticket++;
  int previous = 0;
#pragma omp parallel for firstprivate(previous)
  gpu for (int i = 0; i < n; i++) out[i] = previous, previous = i;
  gpu for (int i = 0; i < n; i++) {
#pragma omp barrier
    out[i] = 0;
  }
  gpu for (int i = 0; i < n; i++) {
    try {
      if (out[i] < 0) throw 1;
    } catch (int) {
      out[i] = 0;
    }
  }
}
