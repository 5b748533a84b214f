#include "examples/pca.h"

#include <gpupp/resident.h>

#include <algorithm>
#include <numeric>

#include "bench/programs/programs.h"
#include "bench/rivals/kernels.h"

namespace bench {
namespace {

/// The matrix is small, so the rivals iterate on one host thread.
Component power_iteration(const std::vector<double>& matrix, int d) {
  Component component{std::vector<double>(d)};
  std::vector<double>& axis = component.axis;
  std::vector<double> image(d);
  axis[0] = 1;
  for (double change = 1; change > 1e-12;) {
    for (int a = 0; a < d; a++) image[a] = std::inner_product(axis.begin(), axis.end(), &matrix[a * d], 0.0);
    component.variance = std::sqrt(std::inner_product(image.begin(), image.end(), image.begin(), 0.0));
    change = 0;
    for (int a = 0; a < d; a++) {
      change += std::fabs(image[a] / component.variance - axis[a]);
      axis[a] = image[a] / component.variance;
    }
  }
  return component;
}

Component analyse_with_openmp(const Table& table) {
  const int n = table.samples, d = table.features;
  std::vector<double> mean(d), matrix(d * d);
  for (int a = 0; a < d; a++) {
    const double* x = table.feature(a);
    double total = 0;
#pragma omp parallel for simd reduction(+ : total)
    for (int i = 0; i < n; i++) total += x[i];
    mean[a] = total / n;
    for (int b = 0; b <= a; b++) {
      const double* y = table.feature(b);
      const double x_mean = mean[a], y_mean = mean[b];
      double sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (int i = 0; i < n; i++) sum += (x[i] - x_mean) * (y[i] - y_mean);
      matrix[a * d + b] = matrix[b * d + a] = sum / (n - 1);
    }
  }
  return power_iteration(matrix, d);
}

class HandWrittenAnalysis {
 public:
  HandWrittenAnalysis(const opencl::Device& device, const Table& table)
      : device_(device),
        n_(table.samples),
        d_(table.features),
        pairs_(d_ * (d_ + 1) / 2),
        program_(device.build(kernels::pca)),
        sum_features_(opencl::make_kernel(program_, "sum_features")),
        sum_products_(opencl::make_kernel(program_, "sum_products")),
        table_(device.allocate(table.values.size() * sizeof(double))),
        mean_(device.allocate(d_ * sizeof(double))),
        partial_(device.allocate(pairs_ * blocks * sizeof(double))) {
    device.write(table_, table.values.data(), table.values.size() * sizeof(double));
    group_ = device.best_group(sum_products_, [this](std::size_t group) { covariance(group); });
  }

  [[nodiscard]] Component analyse() const { return power_iteration(covariance(group_), d_); }

 private:
  static constexpr int blocks = 64;

  std::vector<double> sums(const opencl::Kernel& kernel, int count, std::size_t group,
                           const auto&... more) const {
    device_.run(kernel, {{count * group, blocks}, {group, 1}}, table_, n_, (n_ + blocks - 1) / blocks,
                partial_, more...);
    std::vector<double> partial(count * blocks), totals(count);
    device_.read(partial_, partial.data(), partial.size() * sizeof(double));
    device_.finish();
    for (int at = 0; at < count * blocks; at++) totals[at / blocks] += partial[at];
    return totals;
  }

  std::vector<double> covariance(std::size_t group) const {
    std::vector<double> mean = sums(sum_features_, d_, group);
    for (double& value : mean) value /= n_;
    device_.write(mean_, mean.data(), d_ * sizeof(double));
    const std::vector<double> products = sums(sum_products_, pairs_, group, mean_);
    std::vector<double> matrix(d_ * d_);
    for (int a = 0, pair = 0; a < d_; a++)
      for (int b = 0; b <= a; b++) matrix[a * d_ + b] = matrix[b * d_ + a] = products[pair++] / (n_ - 1);
    return matrix;
  }

  const opencl::Device& device_;
  int n_, d_, pairs_;
  opencl::Program program_;
  opencl::Kernel sum_features_, sum_products_;
  opencl::Buffer table_, mean_, partial_;
  std::size_t group_ = 0;
};

}  // namespace

void measure_pca(const Contest& contest) {
  const int features = contest.options.small ? 5 : 16;
  Table table = random_table(contest.options.small ? 5000 : 1 << 21, features);
  const Component expected = analyse_with_openmp(table);
  const HandWrittenAnalysis by_hand(contest.device, table);
  const gpupp::resident keep(table.values);

  Component found;
  const auto is_right = [&] {
    const auto close = [](double a, double b) { return std::fabs(a - b) < 1e-9; };
    return close(found.variance, expected.variance) && std::ranges::equal(found.axis, expected.axis, close);
  };
  const auto contender = [&](const std::function<Component()>& analyse) {
    return Contender{[&] { found = {}; }, [&found, analyse] { found = analyse(); }, is_right};
  };
  contest.hold(table.samples,
               contender([&] { return leading_component(covariance(table, means(table)), features, false); }),
               contender([&] { return by_hand.analyse(); }),
               contender([&] { return analyse_with_openmp(table); }));
}

}  // namespace bench
