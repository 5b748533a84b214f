// The clauses of an OpenMP loop hold where they say more than the code does.
#include <cstdlib>
#include <vector>

#include "../loop/expect.h"
#include "gpu_parallelize.h"

constexpr int n = 1000;

int digit_sum(int value) { return value == 0 ? 0 : value % 10 + digit_sum(value / 10); }

void private_array_needs_no_proof() {
  int stack[8] = {77}, top = 55;
  std::vector<int> sums(n);
#pragma omp parallel for private(stack, top) \
    schedule(static)
  gpu for (int i = 0; i < n; i++) {
    top = 0;
    for (int v = i; v != 0; v /= 10) stack[top++] = v % 10;
    while (top > 0) sums[i] += stack[--top];
  }
  for (int i = 0; i < n; i++) EXPECT(sums[i] == digit_sum(i));
  EXPECT(stack[0] == 77 && top == 55);
}

void private_vector_keeps_its_values(int m) {
  std::vector<int> work(m, 9), sums(n);
#pragma omp parallel for firstprivate(work)
  gpu for (int i = 0; i < n; i++) {
    for (int k = 0; k < m; k++) work[k] = i;
    for (int k = 0; k < m; k++) sums[i] += work[k];
  }
  EXPECT(sums[7] == 7 * m && work == std::vector<int>(m, 9));
}

int weighted(const std::vector<int> values) { return values[0] * values.back(); }

void private_vector_starts_with_its_values() {
  std::vector<int> board(4, 2);
  int sum = 0;
#pragma omp parallel for firstprivate(board) reduction(+ : sum)
  gpu for (int i = 0; i < n; i++) {
    board[0] = i;
    sum += weighted(board);
  }
  EXPECT(sum == n * (n - 1) && board == std::vector<int>(4, 2));
}

struct Total {
  int value = 3;
};

void private_object_is_constructed() {
  Total total{100};
  int out[n];
  gpu
#ifdef _OPENMP
#pragma omp parallel for private(total)
#endif
  for (int i = 0; i < n; i++) {
    total.value += i;
    out[i] = total.value;
    total = Total();
  }
  EXPECT(out[0] == 3 && out[n - 1] == n + 2 && total.value == 100);
}

void first_and_last() {
  int scale = 4, last = 0, table[4] = {1, 2, 3, 4};
  long sum = 0;
  gpu
#pragma omp parallel for simd firstprivate(scale, table) lastprivate(last) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    last = scale * table[i % 4];
    sum += last;
  }
  EXPECT(sum == 10 * n && last == 16);
}

void section_gives_the_size(int* bins, int count) {
  gpu
#pragma omp parallel for reduction(+ : bins[0 : count])
  for (int i = 0; i < n; i++) bins[digit_sum(i) % count]++;
  std::vector<int> expected(count);
  for (int i = 0; i < n; i++) expected[digit_sum(i) % count]++;
  EXPECT(std::vector<int>(bins, bins + count) == expected);
}

void critical_update() {
  int best = -1, where = -1;
#ifdef _OPENMP
#pragma omp parallel for
#endif
  gpu for (int i = 0; i < n; i++) {
    const int value = i * 37 % 501;
#pragma omp critical
    if (value > best) best = value, where = i;
  }
  EXPECT(best == 500 && where == 176);
}

int triangle(int side) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(static)
  for (int k = 1; k <= side; k++) sum += k;
  return sum;
}

void private_array_of_varying_size(int m) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvla"
  int work[m];
#pragma GCC diagnostic pop
  work[1] = 9;
  int sum = 0;
#pragma omp parallel for private(work) reduction(+ : sum)
  gpu for (int i = 0; i < n; i++) {
    for (int k = 0; k < m; k++) work[k] = i + k;
    sum += work[m - 1] - work[1];
  }
  EXPECT(sum == n * (m - 2) && work[1] == 9);
}

#define LEVELS 2
int global_counter = 77;

template <class T>
T inner_copies(T start) {
  T row = start, column = start, value = start, sum = 0;
  Total total{100};
  if constexpr (sizeof(T) == 1) {
#pragma omp simd private(sum)
    for (int k = 0; k < 2; k++) sum = 1;
  }
  for (int k = 0; k < 2; k++) sum += k;
#pragma omp parallel for collapse(LEVELS) private(value, total) reduction(+ : sum)
  for (row = 0; row < 2; row++)
    for (column = 0; column < 3; column++) {
      value = total.value;
      sum += [&] { return value + column; }();
    }
  return sum + row + column + value + total.value;
}

void inner_loops_keep_their_private_variables() {
  std::vector<int> out(n);
  int outer = 55, last = 0;
  gpu for (int i = 0; i < n; i++) {
    int sum = 0, value = 5, place = i;
#pragma omp simd reduction(+ : sum) private(value) linear(place : 2)
    for (last = 0; last < 4; last++) {
      value = place;
      sum += value;
      place += 2;
    }
#pragma omp parallel for reduction(+ : sum)
    for (outer = 0; outer < 3; outer++) sum += outer;
#pragma omp parallel for reduction(+ : sum)
    for (global_counter = 0; global_counter < 3; global_counter++) sum += global_counter;
    out[i] = sum + value + place + last + outer + inner_copies(i);
  }
  for (int i = 0; i < n; i++) EXPECT(out[i] == (4 * i + 18) + 5 + (i + 8) + 4 + 55 + (3 * i + 125));
  EXPECT(outer == 55 && global_counter == 77 && last == 4);
}

void inner_counters_are_declared_outside() {
  std::vector<int> out(4 * n);
  const std::vector<int> terms{1, 2, 3};
  std::vector<int>::const_iterator term;
  int i, j, k, sum = 0;
#pragma omp parallel for private(j, k, term) reduction(+ : sum)
  gpu for (i = 0; i < n; i++) {
#pragma omp simd
    for (j = 0; j < 4; j++) out[4 * i + j] = j;
#pragma omp parallel for
    for (k = 0; k < 4; k++) out[4 * i + k] += k;
    int own = 0;
#pragma omp parallel for reduction(+ : own)
    for (term = terms.begin(); term < terms.end(); ++term) own += *term;
    sum += own;
  }
  EXPECT(out[7] == 6 && sum == 6 * n);
}

void loop_in_a_team() {
  std::vector<int> sides(n);
  int sum = 0, total = 0, last = 0;
#pragma omp parallel num_threads(3)
  {
    int work[2], own = 0;
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++) sides[i] = i % 4;
#pragma omp for schedule(static) reduction(+ : sum) lastprivate(last) nowait
    gpu for (int i = 0; i < n; i++) {
      for (int k = 0; k < 2; k++) work[k] = triangle(sides[i] + k);
      last = work[1] - work[0];
      sum += last;
      own++;
    }
#pragma omp critical
    total += own;
  }
  EXPECT(sum == n / 4 * 10 && total == n && last == 4);
}

void conditional_without_a_line_stays() {
  int sum = 0;
#ifdef _OPENMP
  sum = 5;
#endif
  gpu for (int i = 0; i < n; i++) sum++;
  EXPECT(sum == n + 5);
}

int seen[16];
#pragma omp threadprivate(seen)

// A host thread runs such a loop in order, which gives the serial answer.
void carried_value_never_gives_another_answer() {
  int fresh = 0;
  const auto count = [&] {
    gpu
#pragma omp parallel for reduction(+ : fresh)
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < i % 3; k++) {
        fresh += seen[(i + k) % 16] == 0;
        seen[(i + k) % 16] = 1;
      }
    }
  };
  EXPECT(fails_with("reads 'seen' where the iteration has not assigned it", count) || fresh == 16);
}

int main() {
  private_array_needs_no_proof();
  private_vector_keeps_its_values(5);
  private_vector_starts_with_its_values();
  private_object_is_constructed();
  first_and_last();
  int bins[7] = {};
  section_gives_the_size(bins, 7);
  critical_update();
  private_array_of_varying_size(5);
  inner_loops_keep_their_private_variables();
  inner_counters_are_declared_outside();
  loop_in_a_team();
  conditional_without_a_line_stays();
  carried_value_never_gives_another_answer();
  return failures;
}
