// The caller learns of the first iteration that fails, as in the serial loop.
#include <cassert>
#include <cstdlib>
#include <vector>

#include "../loop/expect.h"
#include "gpu_parallelize.h"

struct Overdrawn {
  int account, balance;
};

// The iteration that throws has changed what decides whether it throws.
Overdrawn withdraw(std::vector<int>& balances) {
  try {
    gpu for (std::size_t i = 0; i < balances.size(); i++) {
      balances[i] -= 10;
      if (balances[i] < 0) throw Overdrawn{static_cast<int>(i), balances[i]};
    }
  } catch (const Overdrawn& thrown) {
    return thrown;
  }
  return {-1, 0};
}

void exception_sees_the_data_as_they_were(bool is_resident) {
  std::vector<int> balances(5000, 100), other(1);
  balances[4000] = balances[1234] = 17;
  const gpupp::resident keep(is_resident ? balances : other);
  EXPECT(withdraw(balances).account == -1);
  const Overdrawn thrown = withdraw(balances);
  EXPECT(thrown.account == 1234 && thrown.balance == -3);
}

int checked(int i, int way) {
  assert(way != 0 || i % 700 != 699);
  if (way == 1 && i % 800 == 799) std::abort();
  if (way == 2 && i % 900 == 899) std::exit(3);
  return i;
}

long sum_of(int way) {
  long sum = 0;
  gpu for (int i = 0; i < 5000; i++) sum += checked(i, way);
  return sum;
}

int main() {
  exception_sees_the_data_as_they_were(false);
  exception_sees_the_data_as_they_were(true);
  EXPECT(fails_with("exceptions.cpp:36: iteration 699: the assertion 'way != 0", [] { sum_of(0); }));
  EXPECT(fails_with("exceptions.cpp:37: iteration 799: 'abort' was called", [] { sum_of(1); }));
  EXPECT(fails_with("exceptions.cpp:38: iteration 899: 'exit' was called", [] { sum_of(2); }));
  EXPECT(sum_of(3) == 4999 * 2500);
  std::exit(failures);
}
