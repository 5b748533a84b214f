// An engine for each iteration gives the serial numbers, wherever it is kept.
#include <random>
#include <vector>

#include "../loop/expect.h"
#include "gpu_parallelize.h"

double draw(int i) {
  gpupp::random_engine random(7, i);
  const int sides = std::uniform_int_distribution<int>(1, 1000)(random);
  return sides + std::normal_distribution<double>()(random);
}

thread_local gpupp::random_engine current;

int roll() { return current() % 6; }

int main() {
  constexpr int n = 500;
  std::vector<double> drawn(n);
  gpu for (int i = 0; i < n; i++) drawn[i] = draw(i);
  for (int i = 0; i < n; i++) EXPECT(std::fabs(drawn[i] - draw(i)) < 1e-9);

  std::vector<int> rolled(n);
  gpu for (int i = 0; i < n; i++) {
    current = gpupp::random_engine(1, i);
    rolled[i] = roll();
    rolled[i] += 10 * roll();
  }
  for (int i = 0; i < n; i++)
    EXPECT(rolled[i] == static_cast<int>(gpupp::random_bits(1, i, 0) % 6 + 10 * (gpupp::random_bits(1, i, 1) % 6)));
  EXPECT(current() == gpupp::random_bits(1, n - 1, 2));
  return failures;
}
