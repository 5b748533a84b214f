// Each loop has one fault, and one run reports all.
#include <omp.h>

#include <chrono>
#include <cstdlib>
#include <list>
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

int own;

int last_of(int n) {
  int last = 0;
#pragma omp parallel for firstprivate(last)
  for (int k = 0; k < n; k++) last = k;
  return last;
}

void advised(std::vector<std::vector<int>>& rows, int* out, omp_lock_t* lock, int n) {
  gpu for (int i = 0; i < n; i++) out[i] = last_of(i);
  gpu for (int i = 0; i < n; i++) omp_set_lock(lock), out[0]++, omp_unset_lock(lock);
#pragma omp parallel firstprivate(own)
#pragma omp for
  gpu for (int i = 0; i < n; i++) out[i] = own;
  gpu for (int i = 0; i < n; i++) out[i] = std::list<int>(i, 0).size();
  gpu for (int i = 0; i < n; i++) out[i] = std::chrono::steady_clock::now().time_since_epoch().count();
  gpu for (int i = 0; i < n; i++) rows[i] = std::vector<int>(i % 5);
}

void inner_clauses(int* out, int n) {
  constexpr int levels = 2;
  gpu for (int i = 0; i < n; i++) {
    int place = i, column = 0;
    std::pair<int, int> ends(1, 2);
#pragma omp simd linear(place : 2) lastprivate(ends)
    for (int k = 0; k < n; k++) ends.first = place;
#pragma omp parallel for collapse(levels)
    for (int k = 0; k < n; k++)
      for (column = 0; column < n; column++) continue;
    out[i] = ends.second + column;
  }
}

void inner_private_vector(int* out, int n) {
  gpu for (int i = 0; i < n; i++) {
    std::vector<int> work(2);
#pragma omp parallel for private(work)
    for (int k = 0; k < n; k++) work.push_back(k);
    out[i] = work.size();
  }
}
