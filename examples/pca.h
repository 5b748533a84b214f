// Principal component analysis: the direction in which a table of samples varies most.
#ifndef GPUPP_EXAMPLES_PCA_H
#define GPUPP_EXAMPLES_PCA_H

#include <cmath>
#include <random>
#include <vector>

#include "gpu_parallelize.h"

// Stored feature by feature, so that neighbouring iterations read neighbouring addresses.
struct Table {
  int samples, features;
  std::vector<double> values;

  const double* feature(int f) const { return &values[static_cast<std::size_t>(f) * samples]; }
};

struct Component {
  std::vector<double> axis;  // Of length 1.
  double variance = 0;
};

// One hidden cause, which each feature feels with another strength, under noise and an offset.
inline Table random_table(int samples, int features) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> draw(-1, 1);
  std::vector<double> cause(samples);
  for (double& value : cause) value = draw(random);
  Table table{samples, features, {}};
  for (int f = 0; f < features; f++)
    for (int i = 0; i < samples; i++) table.values.push_back(10 * f + std::cos(f) * cause[i] + draw(random));
  return table;
}

inline std::vector<double> means(const Table& table) {
  const int n = table.samples, d = table.features;
  std::vector<double> mean(d);
  gpu for (int i = 0; i < n; i++) {
    for (int f = 0; f < d; f++) mean[f] += table.feature(f)[i];
  }
  for (double& value : mean) value /= n;
  return mean;
}

inline std::vector<double> covariance(const Table& table, const std::vector<double>& mean) {
  const int n = table.samples, d = table.features;
  std::vector<double> matrix(d * d);
  gpu for (int i = 0; i < n; i++) {
    for (int a = 0; a < d; a++) {
      const double x = table.feature(a)[i] - mean[a];
      for (int b = 0; b <= a; b++) matrix[a * d + b] += x * (table.feature(b)[i] - mean[b]);
    }
  }
  for (int a = 0; a < d; a++)
    for (int b = 0; b <= a; b++) matrix[b * d + a] = matrix[a * d + b] /= n - 1;
  return matrix;
}

// The leading eigenvector by power iteration. A small matrix is not worth a trip to the device.
inline Component leading_component(const std::vector<double>& matrix, int d, bool use_device) {
  std::vector<double> axis(d), image(d);
  axis[0] = 1;
  double length = 0, change = 1;
  for (int round = 0; round < 10000 && change > 1e-12; round++) {
    double square = 0;
    vectorized(NULL, use_device, 1024) gpu
    for (int a = 0; a < d; a++) {
      double sum = 0;
      for (int b = 0; b < d; b++) sum += matrix[b * d + a] * axis[b];
      image[a] = sum;
      square += sum * sum;
    }
    length = std::sqrt(square);
    change = 0;
    for (int a = 0; a < d; a++) {
      change += std::fabs(image[a] / length - axis[a]);
      axis[a] = image[a] / length;
    }
  }
  return {axis, length};
}

#endif
