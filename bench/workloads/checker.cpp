#include "bench/workloads/checker.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

constexpr int sample_size = 4096;

/// Compares the elements `index(0)` to `index(count - 1)`.
void compare(const Workload& workload, const Arrays& actual, const Arrays& expected, const char* source,
             int count, auto index) {
  int wrong = 0;
  int unwritten = 0;
  int first = actual.size();
#pragma omp parallel for reduction(+ : wrong, unwritten) reduction(min : first)
  for (int at = 0; at < count; at++) {
    const int i = index(at);
    // Thousands of rounded additions decide the step count of a stiff cell; that of a calm cell is exact.
    const bool close =
        std::fabs(actual.y[i] - expected.y[i]) <= 1e-3 * std::fabs(expected.y[i]) &&
        (!workload.stores_cost || std::abs(actual.cost[i] - expected.cost[i]) <= expected.cost[i] / 300);
    if (close) continue;
    wrong++;
    unwritten += std::isnan(actual.y[i]) ? 1 : 0;
    first = std::min(first, i);
  }
  if (unwritten == 0 && wrong <= workload.outliers * count) return;
  std::ostringstream message;
  message << wrong << " of " << count << " answers differ from " << source << "; y[" << first << "] is "
          << actual.y[first] << " for " << expected.y[first];
  if (workload.stores_cost)
    message << " and its cost " << actual.cost[first] << " for " << expected.cost[first];
  throw std::runtime_error(message.str());
}

}  // namespace

void Arrays::poison() {
#pragma omp parallel for
  for (int i = 0; i < size(); i++) {
    y[i] = std::numeric_limits<float>::quiet_NaN();
    cost[i] = -1;
  }
}

Arrays Workload::make_arrays(int n) const { return {input(n), std::vector<float>(n), std::vector<int>(n)}; }

Checker::Checker(const Workload& workload, Reference reference)
    : workload_(workload), reference_(std::move(reference)) {}

const Checker::Expected& Checker::expected(const Arrays& arrays, int step) {
  if (const auto known = expected_.find(step); known != expected_.end()) return known->second;
  const int n = arrays.size();
  Expected fresh{reference_(step), {{}, std::vector<float>(n), std::vector<int>(n)}, {}};
  // An odd stride reaches every position within a work-group.
  for (int i = n - 1; i >= 0; i -= n / sample_size | 1) {
    workload_.iteration(i, n, step, arrays.x.data(), fresh.twin.y.data(), fresh.twin.cost.data());
    fresh.sample.push_back(i);
  }
  std::ranges::reverse(fresh.sample);
  return expected_.emplace(step, std::move(fresh)).first->second;
}

void Checker::verify(const Arrays& arrays, int step, int count) {
  const Expected& known = expected(arrays, workload_.first_like(step));
  const auto sampled = static_cast<int>(std::ranges::lower_bound(known.sample, count) - known.sample.begin());
  compare(workload_, arrays, known.twin, "the serial twin", sampled,
          [&](int at) { return known.sample[at]; });
  compare(workload_, arrays, known.reference, "the reference", count, [](int at) { return at; });
}

}  // namespace bench
