// Eigen's fixed sizes, as elements and as locals.
#include <Eigen/Dense>
#include <cstdio>
#include <vector>
#include "gpu_parallelize.h"

int main() {
  const int n = 500;
  std::vector<Eigen::Matrix3d> stress(n);
  std::vector<Eigen::Vector4d> result(n);
  for (int i = 0; i < n; i++) stress[i] << 4 + i % 5, 1, i % 3, 1, 5, 2, i % 3, 2, 6 + i % 7;
  gpu for (int i = 0; i < n; i++) {
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(stress[i]);
    result[i] << stress[i].partialPivLu().solve(solver.eigenvalues()), stress[i].determinant();
  }
  Eigen::Vector4d sum = Eigen::Vector4d::Zero();
  for (const auto& r : result) sum += r;
  std::printf("%.3f %.3f %.3f %.1f\n", sum[0], sum[1], sum[2], sum[3]);
}
