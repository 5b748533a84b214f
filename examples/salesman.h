// The travelling salesman by brute force. Tours start at city 0 and are numbered in lexical order; an
// iteration spells out one tour, and gives up as soon as it is longer than the best of the earlier batches.
// It has Planning C's full annotation: a common block, `$`, `vectorized` and a list. All are optional.
#ifndef GPUPP_EXAMPLES_SALESMAN_H
#define GPUPP_EXAMPLES_SALESMAN_H

#include <algorithm>
#include <climits>
#include <cmath>
#include <random>
#include <vector>

#include "gpu_parallelize.h"

#pragma plan common begin
enum { most_cities = 16 };

constexpr long factorial[most_cities] = {
    1,     1,      2,       6,        24,        120,        720,         5040,
    40320, 362880, 3628800, 39916800, 479001600, 6227020800, 87178291200, 1307674368000};

// Fills `tour` and gives its length, or stops with a part of the tour that is at least `limit` long.
$ inline int follow_tour(long number, int cities, const int* distance, int limit, int tour[most_cities]) {
  for (int k = 0; k < cities; k++) tour[k] = k;
  int length = 0;
  for (int k = 1; k < cities; k++) {
    // The k-th digit in the factorial number system picks one of the cities that are left.
    const int pick = k + number / factorial[cities - 1 - k];
    number %= factorial[cities - 1 - k];
    const int city = tour[pick];
    for (int later = pick; later > k; later--) tour[later] = tour[later - 1];
    tour[k] = city;
    length += distance[tour[k - 1] * cities + city];
    if (length >= limit) return length;
  }
  return length + distance[tour[cities - 1] * cities];
}
#pragma plan common end

struct Tour {
  int length = INT_MAX;
  long number = -1;
};

// A batch holds the tours that share their first step.
inline Tour shortest_tour(const std::vector<int>& distance, int cities) {
  int best = INT_MAX;
  long best_number = -1;
  const long batch = factorial[cities - 2];
  for (long first = 0; first < factorial[cities - 1]; first += batch) {
    const int limit = best;
    vectorized(NULL, 1024) gpu<long number, int cities, int limit, _global const std::vector<int> distance,
                               reduction(min) int best, reduction(at best) long best_number>
    for (long number = first; number < first + batch; number++) {
      int tour[most_cities];
      const int length = follow_tour(number, cities, distance.data(), limit, tour);
      if (length < best) {
        best = length;
        best_number = number;
      }
    }
  }
  return {best, best_number};
}

// Whole distances between random points of a square.
inline std::vector<int> random_map(int cities) {
  std::mt19937 random(1);
  std::vector<double> x(cities), y(cities);
  for (int k = 0; k < cities; k++) x[k] = random() % 10000, y[k] = random() % 10000;
  std::vector<int> distance;
  for (int a = 0; a < cities; a++)
    for (int b = 0; b < cities; b++) distance.push_back(std::lround(std::hypot(x[a] - x[b], y[a] - y[b])));
  return distance;
}

// The shortest length by another method: dynamic programming over the sets of visited cities.
inline int shortest_length(const std::vector<int>& distance, int cities) {
  const int all = (1 << cities) - 1;
  std::vector<int> home((all + 1) * cities,
                        INT_MAX);  // From a city, through those not yet visited, to city 0.
  for (int at = 0; at < cities; at++) home[all * cities + at] = distance[at * cities];
  for (int visited = all - 1; visited > 0; visited--)
    for (int at = 0; at < cities; at++)
      for (int to = 0; to < cities; to++)
        if (!(visited >> to & 1))
          home[visited * cities + at] =
              std::min(home[visited * cities + at],
                       distance[at * cities + to] + home[(visited | 1 << to) * cities + to]);
  return home[1 * cities + 0];
}

inline bool is_shortest(const Tour& found, const std::vector<int>& distance, int cities) {
  int tour[most_cities];
  return found.number >= 0 && found.number < factorial[cities - 1] &&
         follow_tour(found.number, cities, distance.data(), INT_MAX, tour) == found.length &&
         shortest_length(distance, cities) == found.length;
}

#endif
