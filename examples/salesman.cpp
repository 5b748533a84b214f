// The travelling salesman by brute force; salesman.h has the loop.        usage: salesman [CITIES]
#include "salesman.h"

#include <gpupp/devices.h>

#include <cstdio>

#include "arguments.h"

int main(int argc, char** argv) {
  const int cities = size_argument(argc, argv, 1, "cities", 12, 2, most_cities);
  const std::vector<int> distance = random_map(cities);
  std::printf("%d cities, %ld tours, on %s\n", cities, factorial[cities - 1], gpupp::default_device_name());

  const Tour best = shortest_tour(distance, cities);
  if (!is_shortest(best, distance, cities)) {
    std::printf("tour %ld, of length %d, is NOT the shortest\n", best.number, best.length);
    return 1;
  }
  int tour[most_cities];
  follow_tour(best.number, cities, distance.data(), INT_MAX, tour);
  std::printf("tour %ld is the shortest, at %d:", best.number, best.length);
  for (int k = 0; k < cities; k++) std::printf(" %d", tour[k]);
  std::puts("");
}
