// Principal component analysis, checked against Eigen; pca.h has the loops.   usage: pca [SAMPLES [FEATURES]]
#include "pca.h"

#include <gpupp/devices.h>
#include <gpupp/resident.h>

#include <Eigen/Eigenvalues>
#include <cstdio>

#include "arguments.h"

bool agrees_with_eigen(const Table& table, const Component& found) {
  const Eigen::Map<const Eigen::MatrixXd> samples(table.values.data(), table.samples, table.features);
  const Eigen::MatrixXd centred = samples.rowwise() - samples.colwise().mean();
  const Eigen::MatrixXd matrix = centred.transpose() * centred / (table.samples - 1);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  const double variance = solver.eigenvalues()(table.features - 1);
  const double* axis = &solver.eigenvectors()(0, table.features - 1);

  // An eigenvector's sign is arbitrary.
  bool same = true, opposite = true;
  for (int f = 0; f < table.features; f++) {
    same = same && std::fabs(found.axis[f] - axis[f]) < 1e-8;
    opposite = opposite && std::fabs(found.axis[f] + axis[f]) < 1e-8;
  }
  return (same || opposite) && std::fabs(found.variance / variance - 1) < 1e-10;
}

int main(int argc, char** argv) {
  const int samples = size_argument(argc, argv, 1, "samples", 1 << 18, 2, 1 << 28);
  const int features = size_argument(argc, argv, 2, "features", 16, 1, 4096);
  std::printf("%d samples of %d features on %s\n", samples, features, gpupp::default_device_name());

  Table table = random_table(samples, features);
  gpupp::resident keep(table.values);
  const std::vector<double> matrix = covariance(table, means(table));

  bool agrees = true;
  for (const bool use_device : {true, false}) {
    const Component component = leading_component(matrix, features, use_device);
    std::printf("variance along the first axis: %.10f\n", component.variance);
    agrees = agrees && agrees_with_eigen(table, component);
  }
  std::puts(agrees ? "Eigen agrees" : "Eigen does NOT agree");
  return agrees ? 0 : 1;
}
