#include "runtime/split/split_point.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "runtime/ranks.h"

namespace gpupp::detail {
namespace {

template <class Cost>
std::vector<double> work_by_block(const Cost* costs, Count items, Count block) {
  constexpr Count worth_threads = 1 << 16;
  std::vector<double> work((items - 1) / block + 1);
#pragma omp parallel for num_threads(host_threads()) if (items >= worth_threads)
  for (std::size_t at = 0; at < work.size(); ++at) {
    const Count end = std::min<Count>(items, (at + 1) * block);
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Count item = at * block; item < end; ++item)
      sum += costs[item] > 0 ? static_cast<double>(costs[item]) : 0;
    work[at] = sum;
  }
  return work;
}

}  // namespace

Count split_point(const Call& call, double share) {
  const Count items = call.launch.items;
  const auto at_fraction = [&](double position) {
    return std::clamp<Count>(std::llround(position), 0, items);
  };
  const Count by_count = at_fraction(share * static_cast<double>(items));
  const int pivot = call.pivot_parameter();
  if (pivot < 0) return by_count;
  const Count block = (items - 1) / 1024 + 1;
  std::vector<double> work = visit_scalar(call.parameter(pivot).type.scalar, [&]<class T>(T) {
    using Cost = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
    return work_by_block(static_cast<const Cost*>(call.argument(pivot).data), items, block);
  });
  std::partial_sum(work.begin(), work.end(), work.begin());
  if (work.back() <= 0 || !std::isfinite(work.back())) return by_count;
  const double wanted = share * work.back();
  const auto reached = std::lower_bound(work.begin(), work.end() - 1, wanted);
  const double before = reached == work.begin() ? 0 : reached[-1];
  const double within = *reached > before ? (wanted - before) / (*reached - before) : 0;
  return at_fraction((static_cast<double>(reached - work.begin()) + within) * static_cast<double>(block));
}

}  // namespace gpupp::detail
