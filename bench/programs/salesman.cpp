#include "examples/salesman.h"

#include "bench/programs/programs.h"
#include "bench/rivals/kernels.h"

namespace {

// A length and a tour's number in one word, as in salesman.cl.
using Packed = unsigned long;
constexpr int number_bits = 44;
constexpr Packed no_tour = ULONG_MAX;

Tour unpack(Packed packed) {
  return {static_cast<int>(packed >> number_bits), static_cast<long>(packed & ((1UL << number_bits) - 1))};
}

Tour search_with_openmp(const std::vector<int>& distance, int cities) {
  Packed best = no_tour;
  const long batch = factorial[cities - 2];
  for (long first = 0; first < factorial[cities - 1]; first += batch) {
    const int limit = unpack(best).length;
#pragma omp parallel for schedule(dynamic, 1024) reduction(min : best)
    for (long number = first; number < first + batch; number++) {
      int tour[most_cities];
      const int length = follow_tour(number, cities, distance.data(), limit, tour);
      if (length < limit) best = std::min(best, static_cast<Packed>(length) << number_bits | number);
    }
  }
  return unpack(best);
}

}  // namespace

void bench::measure_salesman(const Contest& contest) {
  const int cities = contest.options.small ? 8 : 12;
  const std::vector<int> distance = random_map(cities);
  const long batch = factorial[cities - 2];

  const opencl::Device& device = contest.device;
  const opencl::Kernel kernel = opencl::make_kernel(device.build(kernels::salesman), "search");
  const opencl::Buffer map = device.allocate(distance.size() * sizeof(int));
  const opencl::Buffer best_buffer = device.allocate(sizeof(Packed));
  const auto search_by_hand = [&](std::size_t group) {
    Packed best = no_tour;
    device.write(map, distance.data(), distance.size() * sizeof(int));
    device.write(best_buffer, &no_tour, sizeof no_tour);
    for (long first = 0; first < factorial[cities - 1]; first += batch) {
      device.run(kernel, {{static_cast<std::size_t>(batch)}, {group}}, first, batch, cities, map,
                 unpack(best).length, best_buffer);
      device.read(best_buffer, &best, sizeof best);
      device.finish();
    }
    return unpack(best);
  };
  const std::size_t group = device.best_group(kernel, search_by_hand);

  Tour found;
  const auto contender = [&](const std::function<Tour()>& search) {
    return Contender{[&] { found = {}; }, [&found, search] { found = search(); },
                     [&] { return is_shortest(found, distance, cities); }};
  };
  contest.hold(batch, contender([&] { return shortest_tour(distance, cities); }),
               contender([&] { return search_by_hand(group); }),
               contender([&] { return search_with_openmp(distance, cities); }));
}
