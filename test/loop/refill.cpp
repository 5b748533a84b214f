// Loops that refill reshapes, and tallies in copies, give what their serial twins give.
#include <array>
#include <cassert>
#include <cstdio>
#include <random>
#include <vector>

#include "gpu_parallelize.h"

namespace {

constexpr int n = 5003;

unsigned next(unsigned& seed) { return (seed = seed * 1664525u + 1013904223u) >> 16; }

/// Samples within an iteration and steps within a sample, with several ways out and a way around.
long wander(int i) {
  if (i % 7 == 0) return -1;
  unsigned seed = i;
  std::array<int, 5> visits{};
  long sum = 0;
  for (int sample = 0; sample < i % 4; sample++) {
    int a = sample, b = 1;
    while (next(seed) % 40 != 0) {
      const int earlier = a;
      a = b;
      b = earlier;
      assert(a + b == sample + 1);
      if (++visits[next(seed) % 5] > 30) return sum + a;
      if (next(seed) % 97 == 0) break;
      sum += a;
    }
    sum = 3 * sum + b;
  }
  return sum + visits[i % 5];
}

int chain_length(long value) {
  int length = 0;
  for (; value != 1; length++) value = value % 2 != 0 ? 3 * value + 1 : value / 2;
  return length;
}

int failures = 0;

void expect(bool holds, const char* what) {
  if (!holds) std::printf("wrong: %s\n", what);
  failures += holds ? 0 : 1;
}

void nested_loops() {
  std::vector<long> sums(n);
  long total = 0, longest = -2;
  int where = -1;
  gpu for (int i = 0; i < n; i++) {
    const long sum = wander(i);
    sums[i] = sum;
    total += sum;
    if (sum > longest) {
      longest = sum;
      where = i;
    }
  }
  int first = 0;
  for (int i = 0; i < n; i++) {
    expect(sums[i] == wander(i), "an element");
    total -= wander(i);
    if (wander(i) > wander(first)) first = i;
  }
  expect(total == 0 && where == first && longest == wander(first), "the reductions");
}

struct Light {
  long sum;
  int calls;
};

Light scatter(unsigned& seed, int depth, std::vector<int>& ends);

Light split(unsigned& seed, int depth, std::vector<int>& ends) {
  const Light first = scatter(seed, depth + 1, ends), second = scatter(seed, depth + 2, ends);
  return {first.sum * 3 % 1009 + second.sum, first.calls + second.calls};
}

/// Mostly one more call, sometimes two, and from a depth of 300 none.
Light scatter(unsigned& seed, int depth, std::vector<int>& ends) {
  if (depth == -7) throw depth;
  const unsigned draw = next(seed) % 16;
  if (depth >= 300 || (draw < 3 && depth >= 0)) {
    ends[seed % 5]++;
    return {depth, 1};
  }
  const Light below = draw == 3 && depth >= 0 ? split(seed, depth, ends) : scatter(seed, depth + 1, ends);
  return {below.sum + draw, below.calls + 1};
}

long shine(int i, int first_depth, std::vector<int>& ends) {
  long sum = 0;
  unsigned seed = i;
  for (int sample = 0; sample < i % 3; sample++) {
    const Light light = scatter(seed, first_depth + sample, ends);
    sum = sum * 5 + light.sum + light.calls;
  }
  return sum;
}

/// From iteration `failing` on, some throw 200 calls deep.
void recursion(int failing) {
  std::vector<long> sums(n);
  std::vector<int> ends(5), expected_ends(5);
  bool has_thrown = false;
  try {
    gpu for (int i = 0; i < n; i++) sums[i] = shine(i, i >= failing && i % 100 == 1 ? -207 : 0, ends);
  } catch (int) {
    has_thrown = true;
  }
  expect(has_thrown == (failing < n), "an exception from a recursion");
  if (has_thrown) return;
  for (int i = 0; i < n; i++) expect(sums[i] == shine(i, 0, expected_ends), "a recursion's result");
  expect(ends == expected_ends, "a tally in a recursion");
}

void tallies_within_a_loop() {
  std::vector<float> weights(10, 0.5f), expected_weights = weights;
  long counts[3] = {1, 2, 3}, expected_counts[3] = {1, 2, 3};
  gpu for (int i = 0; i < n; i++) {
    for (unsigned seed = i; next(seed) % 20 != 0;) {
      weights[seed / 7 % 9] += 0.25f;
      counts[seed / 5 % 3] -= i;
    }
  }
  for (int i = 0; i < n; i++) {
    for (unsigned seed = i; next(seed) % 20 != 0;) {
      expected_weights[seed / 7 % 9] += 0.25f;
      expected_counts[seed / 5 % 3] -= i;
    }
  }
  expect(weights == expected_weights, "a real tally");
  for (int bin = 0; bin < 3; bin++) expect(counts[bin] == expected_counts[bin], "an integer tally");
}

/// The rejection of draws is the inner loop, and most passes of the outer one go around it.
void tally_around_a_nested_loop() {
  std::vector<long> seen(20), expected(20);
  const auto draw = [](int i, std::vector<long>& bins) {
    gpupp::random_engine engine(1, i);
    std::uniform_int_distribution<int> pick(0, 19);
    for (int bin; (bin = pick(engine)) != 0;) bins[bin]++;
  };
  gpu for (int i = 0; i < n; i++) draw(i, seen);
  for (int i = 0; i < n; i++) draw(i, expected);
  expect(seen == expected, "a tally around a nested loop");
}

void histogram(int count, int bins) {
  std::vector<int> lengths(count), seen(bins), expected(bins);
  for (int i = 0; i < count; i++) expected[(lengths[i] = chain_length(i + 1) * 131) % bins]++;
  gpu for (int i = 0; i < count; i++) seen[lengths[i] % bins]++;
  expect(seen == expected, "a histogram");
}

struct Detector {
  std::array<double, 4> doses{1, 2, 3, 4};
  std::vector<unsigned> hits = std::vector<unsigned>(7);
  int grid[3][5] = {};

  void record(int i) {
    doses[i * i % 4] += 0.5;
    hits.at(i * i % hits.size())++;
    grid[i * i % 3][i % 5] += i;
  }
};

// The names that lead to the tallies cannot be hidden in the second loop, so host threads run it in order.
void tallies_in_members() {
  struct : Detector {
    void run(int* row) {
      optimized(0.4) gpu for (int i = 0; i < n; i++) {
        doses[i * i % 4] += 0.5;
        hits.at(i * i % hits.size())++;
        grid[i * i % 3][i % 5] += i;
        for (int k = 0; k < 3; k++) row[k] += k;
      }
      gpu for (int i = 0; i < n; i++) record(i);
    }
  } detector;
  int row[3] = {1, 1, 1};
  detector.run(row);
  Detector twin;
  for (int i = 0; i < 2 * n; i++) twin.record(i % n);
  expect(detector.doses == twin.doses && detector.hits == twin.hits, "tallies in members");
  for (int at = 0; at < 15; at++) expect(detector.grid[at / 5][at % 5] == twin.grid[at / 5][at % 5], "a grid");
  expect(row[0] == 1 && row[2] == 1 + 2 * n, "a tally behind a pointer");
}

}  // namespace

int main() {
  for (int call = 0; call < 3; call++) {
    nested_loops();
    tallies_within_a_loop();
  }
  tally_around_a_nested_loop();
  recursion(1000);
  recursion(n);
  tallies_in_members();
  histogram(70001, 50);
  histogram(n, 50000);
  return failures != 0;
}
