/* Compiled with OpenMP and without, for openmp_elsewhere.cpp. */
#ifdef _OPENMP
#include <omp.h>
int threads(void) { return omp_get_max_threads(); }
#endif

int ordinary(int n) {
  int i, j, t, sum = 0, pair[2];
#pragma omp parallel for private(j, t, pair) reduction(+ : sum)
  for (i = 0; i < n; i++)
    for (j = 0; j < 2; j++) {
      t = pair[j] = i + j;
      sum += t * pair[j];
    }
#ifdef _OPENMP
#pragma omp simd private(pair) reduction(+ : sum)
#endif
  for (i = 0; i < n; i++) {
    pair[0] = i;
    sum += pair[0];
  }
  for (i = 0; i < 2; i++) {
    t = i + 1;
    sum += t;
  }
  return sum;
}

int read_later(int n) {
  int t = 7, sum = 0;
#pragma omp parallel for private(t) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    t = i;
    sum += t;
  }
  return 100 * sum + t;
}

int counter_later(int n) {
  int i = 1, sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (i = 0; i < n; i++) sum += i;
  return 100 * sum + i;
}

int second_name(int n) {
  int t = 7, sum = 0;
  const int* seen = &t;
#pragma omp parallel for private(t) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    t = i;
    sum += t + *seen;
  }
  return sum;
}

#ifdef _OPENMP
#define WIDTH 8
#else
#define WIDTH 1
#endif
static const int width = WIDTH;

int by_macro(int n) { return n * width; }

int by_second_macro(int n) {
#ifdef _REENTRANT
  n++;
#endif
  return n;
}

int counts[] = {
#ifdef _OPENMP
    1,
#endif
    2};

int by_size(int n) { return n * (int)sizeof counts; }
