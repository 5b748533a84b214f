// Headers and annotations, on host threads: what they do is settled before any device is asked.
#include <array>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "expect.h"
#include "gpu_parallelize.h"

#define SIZE 8
#define SPLIT auto
#define ON_ANY_DEVICE vectorized(NULL, SIZE)
#define SUMMED(name) reduction(+) long name
#define SQUARE(x) ((x) * (x))

using Index = long;
using Real = double;

static void counted() {
  long sum = 0;
  unsigned down;
  ON_ANY_DEVICE gpu<unsigned down, SUMMED(sum)>
  for (down = 9; down < 10; --down) sum += down;
  EXPECT(sum == 45 && down == ~0U);

  unsigned char wraps = 250;
  sum = 0;
  optimized(SPLIT) vectorized(nullptr,  // A comment, with a ) in it.
                              std::is_same_v<int, long>, 1'000)
      gpu<unsigned char wraps,
          reduction(+) long sum> for (; 4 != wraps; wraps += 2) {
    sum += wraps;
  }
  EXPECT(sum == 250 + 252 + 254 + 0 + 2 && wraps == 4);

  sum = 0;
  vectorized(NULL, 1) gpu<reduction(+) long sum>
  for (auto k = 1LL << 40; k + 1 < (1LL << 40) + 4.5; k = k + 1) sum += k >> 39;
  EXPECT(sum == 8);

  Index whole = -1;
  Real real = -1;
  double total = 0;
  vectorized(NULL, 1) gpu<Index whole, reduction(+) double total>
  for (whole = 0; whole < 4; whole++) total += SQUARE(whole);
  vectorized(NULL, 1) gpu<Real real, reduction(+) double total>
  for (real = 0; real < 1; real += 0.25) total += real;
  EXPECT(total == 15.5 && whole == 4 && real == 1);
}

static void captured() {
  int calls = 0;
  const auto bound = [&] { return ++calls, 5; };
  int out[SIZE] = {};
  int i, twice;
  vectorized(NULL, 1) gpu<int i, int twice, _global int out[SIZE]>
  for (i = 0, twice = 0; i < bound(); i++, twice += 2) out[i] = twice;
  EXPECT(calls == 6 && i == 5 && twice == 10 && out[4] == 8);

  const std::list<int> list = {3, 1, 4};
  int* slot = out;
  vectorized(NULL, 1) gpu<_local int *slot>
  for (int value : list) {
    value *= 2;
    *slot = value;
  }
  EXPECT(out[0] == 6 && out[2] == 8 && slot == out);

  const std::map<int, double> weights = {{1, 0.5}, {4, 0.25}};
  double mean = 0;
  vectorized(NULL, 1) gpu<int key, double weight, reduction(+) double mean>
  for (const auto& [key, weight] : weights) mean += key * weight;
  EXPECT(mean == 1.5);

  long product = 1;
  collapse(2) vectorized(NULL, 1) gpu<reduction(*) long product>
  for (const auto& factor : list)
    for (auto extra : {0, 1}) product *= factor + extra;
  EXPECT(product == 480);

  const int limits[] = {2, 4};
  int cost[3] = {}, found = 0;
  const auto search = [&] {
    vectorized(NULL, 1) gpu<int limits[2], int _global out[3], _global _pivot int cost[3], reduction(|) int found>
    for (int k = 0; k < 3; k++)
      if (out[k] > limits[1]) found = 1;
  };
  search();
  EXPECT(found == 1);
  found = 2;
  search();
  EXPECT(found == 1);

  long sum = 0;
  vectorized(NULL, 1) gpu<reduction(+) long sum>
  while (int left = --calls) sum += left;
  EXPECT(sum == 15);

  const auto next = [&](int& value) { return (value = ++calls) < 9; };
  int unset;
  vectorized(NULL, 1) gpu<int unset, _global int out[]>
  while (next(unset) && unset < 4) out[unset] = -1;
  EXPECT(out[3] == -1 && out[4] == 8 && unset == 4);
}

static void nests() {
  int grid[3][4] = {};
  int row = -1, column = -1;
  collapse(2) vectorized(NULL, 1) gpu<int column, int row, _global int grid[3][4]>
  for (row = 2; row >= 0; row--) {
    for (column = 0; column < 4; column += 2) grid[row][column] = 10 * row + column;
  }
  EXPECT(grid[2][2] == 22 && grid[1][1] == 0 && row == -1 && column == 4);

  column = 7;
  vectorized(NULL, 1) collapse(2) gpu<int row, int column, _global int grid[3][4]>
  for (row = 0; row < 0; row++)
    for (column = 0; column < 4; column++) grid[row][column] = -1;
  EXPECT(column == 7);

  long sum = 0;
  collapse(2) vectorized(NULL, 1) gpu<reduction(+) long sum>
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < i; j++) sum += 10 * i + j;
  EXPECT(sum == 144);
}

static void evaluated_once() {
  std::string order;
  const auto note = [&](char letter, auto value) { return order += letter, value; };
  std::vector<int> out(4);
  for (const bool arm : {true, false})
    if (arm)
      optimized(auto, note('k', 0.5)) vectorized(note('d', nullptr), note('m', true), note('c', 4))
      gpu<int i, _global int out[note('n', 4)]>
      for (int i = 0; i < 4; i++)
        if (i % 2) out[i] = 1;
        else out[i] = 2;
    else
      order += '.';
  EXPECT(order == "dcmkn." && out == std::vector<int>{2, 1, 2, 1});

#ifdef SIZE
  vectorized(NULL, 1) gpu<int i, _global int out[n]>
#else
#pragma omp parallel for
#endif
  for (int i = 0, n = 3; i < n; i++) out[i] = 7;
  EXPECT(out == std::vector<int>{7, 7, 7, 1});
}

struct Limits {
  static const int count = 3;  // It has no definition, and so no address.
  unsigned bits : 3;
};

struct Grid {
  long side = 3'000'000;
  long cells() const { return side * side; }
};

// Running this header would take hours. It is counted, and then the array is found too short.
static void getter_as_bound() {
  const Grid grid;
  int one[1];
  EXPECT(fails_with("but the loop needs 9000000000000", [&] {
    vectorized(NULL, 1) gpu<_local int *one>
    for (long i = 0; i < grid.cells(); i++) *one = 0;
  }));
}

static void holders() {
  const Limits limits{2};
  const auto owned = std::make_unique<int[]>(3);
  std::array<int, 3> fixed = {1, 2, 3};
  vectorized(NULL, 1) gpu<int i, _global int owned[3], _global const std::array<int, 3> fixed>
  for (int i = limits.bits - 2; i < Limits::count; i += limits.bits) owned[i] = fixed[fixed.size() - 1 - i];
  EXPECT(owned[0] == 3 && owned[1] == 0 && owned[2] == 1);

  struct {
    std::vector<int> items{1, 2};
  } box;
  vectorized(NULL, 1) gpu<>
  for (auto& item : box.items) item *= 3;
  EXPECT(box.items == std::vector<int>{3, 6});
}

static void refusals() {
  std::vector<int> v(4);
  int n = 5;
  const std::string place = "headers.cpp:" + std::to_string(__LINE__ + 2);
  const auto fill = [&] {
    vectorized(NULL, 1) gpu<int i, _global int v[n]>
    for (int i = 0; i < 4; i++) v[i] = 1;
  };
  EXPECT(fails_with((place + ": 'v' has 4 elements, but the loop needs 5").c_str(), fill));
  n = 3;
  EXPECT(fails_with("the loop uses v[3], but the size of 'v' is 3", fill));
  n = -1;
  EXPECT(fails_with("the size of 'v' is negative or too large", fill));

  EXPECT(fails_with("'v' has 4 elements, but the loop needs 6", [&] {
    vectorized(NULL, 1) gpu<_local int v[2]>
    for (int i = 0; i < 3; i++) v[0] = 1;
  }));
  EXPECT(fails_with("the loop's header reads 'limit', which lies in 'v'", [&] {
    const int& limit = v[3] = 4;
    vectorized(NULL, 1) gpu<int i, _global int v[]>
    for (int i = 0; i < limit; i++) v[i] = 1;
  }));
  EXPECT(fails_with("the loop's header reads 'alias', which lies in 'v'", [&] {
    const int* alias = v.data();
    vectorized(NULL, 1) gpu<_global int v[]>
    while (alias[0] < 9) v[0]++;
  }));

  long sum = 0;
  EXPECT(fails_with("the loop's header changes 'v'", [&] {
    gpu while (std::sscanf("7", "%d", &v[0]) == 1 && --n > -4) sum += v[0];
  }));

  v[2] = -1;
  EXPECT(fails_with("'v' holds a negative number", [&] {
    vectorized(NULL, 1) gpu<int i, _global int v[], reduction(min) long sum>
    for (int i = 0; i < 4; i++) {
      long length = 0;
      for (int k = i; k < 4 && length < sum; k++) length += v[k];
      if (length < sum) sum = length;
    }
  }));
}

int main() {
  counted();
  captured();
  nests();
  evaluated_once();
  getter_as_bound();
  holders();
  refusals();
  return failures;
}
