// Stores through a random permutation. Nothing proves that they do not meet, so the kernel checks it.
#include <gpupp/resident.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "bench/harness/result.h"
#include "bench/programs/programs.h"
#include "gpu_parallelize.h"

namespace {

void scatter(const std::vector<int>& place, const std::vector<float>& from, std::vector<float>& to) {
  gpu for (std::size_t i = 0; i < from.size(); i++) to[place[i]] = from[i];
}

void scatter_unchecked(const std::vector<int>& place, const std::vector<float>& from,
                       std::vector<float>& to) {
  gpu<independent> for (std::size_t i = 0; i < from.size(); i++) to[place[i]] = from[i];
}

void scatter_with_openmp(const std::vector<int>& place, const std::vector<float>& from,
                         std::vector<float>& to) {
#pragma omp parallel for
  for (std::size_t i = 0; i < from.size(); i++) to[place[i]] = from[i];
}

}  // namespace

void bench::measure_scatter(const Contest& contest) {
  const int count = contest.options.small ? 1000 : 1 << 22;
  std::vector<int> place(count);
  std::vector<float> from(count), kept(count), to(count), expected(count);
  std::iota(place.begin(), place.end(), 0);
  std::iota(from.begin(), from.end(), 1.0F);
  std::shuffle(place.begin(), place.end(), std::mt19937(1));
  for (int i = 0; i < count; i++) expected[place[i]] = from[i];

  const gpupp::resident keep_place(place);
  const gpupp::resident keep_from(from);
  gpupp::resident keep(kept);
  const auto annotated = [&](auto loop) {
    return Contender{[&] {
                       std::ranges::fill(kept, 0);
                       keep.to_device();
                     },
                     [&, loop] { loop(place, from, kept); },
                     [&] {
                       keep.to_host();
                       return kept == expected;
                     }};
  };
  const Contender openmp{[&] { std::ranges::fill(to, 0); }, [&] { scatter_with_openmp(place, from, to); },
                         [&] { return to == expected; }};
  contest.hold(count, annotated(scatter), {}, openmp, {{column::independent, annotated(scatter_unchecked)}});
}
