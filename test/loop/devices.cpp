// What the analyses claim, tried where a wrong claim shows: on a device and in a split. Few loops do much
// each, as every kernel takes time to build.
#include <algorithm>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "expect.h"
#include "gpu_parallelize.h"
#include "shared_loop.h"

#pragma plan common begin
constexpr int width = 3;
struct Route {
  int first, second;
};
$ inline void fill(int* row, int length, int value) {
  for (int k = 0; k < length; k++) row[k] = value + k;
}
#pragma plan common end

int squares_elsewhere(std::vector<int>& values);

struct Arrays {
  static constexpr int n = 200;
  std::vector<int> whole = std::vector<int>(n, -1);
  std::vector<int> some = whole, next = std::vector<int>(n + 1, -1), rows = std::vector<int>(n * width, -1);
  std::vector<int> ragged = rows, parts = rows;

  void run(bool on_device, int step) {
    int m = width, scratch, half;
    optimized(0.6) vectorized(NULL, on_device, 16)
    gpu<int i, int m, int scratch, int half, _global int whole[n], _global int some[], _global int next[n + 1],
        _global int rows[n * m], _global int ragged[n * m], _local int parts[width]>
    for (int i = 5; i < n - 5; i += step) {
      half = i / 2;
      whole[i] = half;
      if (i % 3 == 0) some[i] = static_cast<int>(some.size());
      next[i + 1] = i;
      fill(&rows[i * m], m, i);
      for (scratch = 0; scratch < m; scratch++) {
        if (scratch > i % 4) break;
        ragged[i * m + scratch] = i;
      }
      fill(parts, width, -i);
    }
  }

  bool operator==(const Arrays& other) const {
    return whole == other.whole && some == other.some && next == other.next && rows == other.rows &&
           ragged == other.ragged && parts == other.parts;
  }
};

static void arrays() {
  for (const int step : {1, 2, 1}) {
    Arrays device, host;
    device.run(true, step);
    host.run(false, step);
    EXPECT(device == host);
    EXPECT(device.whole[4] == -1 && device.whole[6] == (step == 1 ? 3 : -1) && device.some[9] == Arrays::n);
    EXPECT(device.ragged[5 * width + 1] == 5 && device.ragged[5 * width + 2] == -1 && device.parts[1] == -4);
  }
}

static void nest() {
  const int height = 17, m = 13;
  for (const double share : {1.0, 0.5, 0.5}) {
    std::vector<int> image(height * m + 1, -1), inner = image;
    collapse(2) optimized(share) vectorized(NULL, 16)
    gpu<int y, int x, int m, _global int image[], _global int inner[]>
    for (int y = 1; y < height; y++)
      for (int x = 0; x < m; x++) {
        image[y * m + x] = 100 * y + x;
        if (x > 0) inner[y * m + x] = x;
      }
    for (int at = 0; at <= height * m; at++) {
      const bool is_written = at >= m && at < height * m;
      EXPECT(image[at] == (is_written ? 100 * (at / m) + at % m : -1));
      EXPECT(inner[at] == (is_written && at % m > 0 ? at % m : -1));
    }
  }
}

static void reductions() {
  std::vector<int> cost(1000);
  for (int k = 0; k < 1000; k++) cost[k] = (k * 37 + 11) % 100;
  long sum = 5;
  int least = 50, most = 0, first = -1, last = -1;
  bool found = false;
  int at = 0;
  optimized(0.5) vectorized(NULL, 16)
  gpu<int at, _global const int cost[], reduction(+) long sum, reduction(min) int least,
      reduction(at least) int first, reduction(max) int most, reduction(at most) int last, reduction(||) bool found>
  while ((at += 1 + at % 2) < 1000) {
    sum = sum + cost[at] - 1;
    if (cost[at] < least) { least = cost[at]; first = at; }
    if (cost[at] >= most) { last = at; most = cost[at]; }
    if (cost[at] == 42) found = true;
  }
  EXPECT(sum == 24005 && least == 0 && first == 97 && most == 98 && last == 951 && found && at == 1001);

  int best = 1 << 30;
  Route route{-1, -1};
  vectorized(NULL, 16) gpu<_global const int cost[], reduction(min) int best, reduction(at best) Route route>
  for (int start = 0; start < 900; start++) {
    int length = 0;
    for (int k = 0; k < 3; k++) {
      length += cost[start + k];
      if (length >= best) break;
    }
    if (length < best) {
      best = length;
      route.first = start;
      route.second = start + 2;
    }
  }
  EXPECT(best == 89 && route.first == 95 && route.second == 97);
}

static void failure_names_the_loop() {
  Route routes[1] = {};
  const std::string place = "devices.cpp:" + std::to_string(__LINE__ + 2) + ":";
  const auto run = [&] {
    vectorized(std::string("no such device").c_str(), 1) gpu<_global Route routes[]>
    for (Route& route : routes) route.first = 1;
  };
  EXPECT(fails_with(place.c_str(), run) && fails_with("no such device", run));
}

// Where the variables start from what an item's own start could be taken for.
static void extremes() {
  const int n = 300;
  unsigned most = 0;
  int last = n - 1, never = 7;
  bool is_even = false;
  double replaced = NAN, kept = NAN;
  optimized(0.5) vectorized(NULL, 16)
  gpu<int i, reduction(max) unsigned most, reduction(at most) int last, reduction(at most) int never,
      reduction(at most) bool is_even, reduction(min) double replaced, reduction(min) double kept>
  for (int i = 0; i < n; i++) {
    const unsigned count = i / 1000;
    if (count >= most) { most = count; last = i; is_even = i % 2 == 0; }
    if (i % 7 == 3) replaced = std::fmin(replaced, i);
    if (i < kept) kept = i;
  }
  EXPECT(most == 0 && last == n - 1 && never == 7 && !is_even && replaced == 3 && std::isnan(kept));
}

static void ranges() {
  int grid[3][2] = {{1, 2}, {3, 4}, {5, 6}};
  int* cells = grid[0];
  gpupp::resident keep(grid);
  vectorized(NULL, 16) gpu<_global int grid[][2]>
  for (auto& row : grid) row[1] = 10 * row[0];

  // The host runs this header, and its copy is stale.
  int sum = 0;
  vectorized(NULL, false, 16) gpu<reduction(+) int sum>
  for (int k = 0; k < cells[1]; k++) sum++;
  EXPECT(sum == 10);

  std::vector<int> values = {1, 2};
  int* same = values.data();
  vectorized(NULL, 16) gpu<_global int values[], _local int *same, reduction(+) int sum>
  for (int copy : values) {
    *same = 100;
    sum += copy;
  }
  EXPECT(sum == 13 && values[1] == 100);
}

static void templates_and_threads() {
  std::vector<std::thread> threads;
  std::vector<int> sums(4);
  for (int& sum : sums) {
    threads.emplace_back([&sum] {
      std::vector<int> values = {1, 2, 3};
      sum = shared::Powers<int, 2>(2).apply(values);
      sum += squares_elsewhere(values);
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT(sums == std::vector<int>(4, 28 + 392));

  std::vector<float> halves = {0.5F, 2};
  EXPECT(shared::Powers<float, 3>(1).apply(halves) == 8.125F && halves[0] == 0.125F);
}

int main() {
  arrays();
  nest();
  reductions();
  extremes();
  ranges();
  templates_and_threads();
#ifndef TWIN
  failure_names_the_loop();
#endif
  return failures;
}
