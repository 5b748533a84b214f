// An extreme and its partners come back together, however their record is laid out.
#include <array>
#include <vector>

#include "expect.h"
#include "gpu_parallelize.h"

namespace {

template <class Key, int Before, int After>
struct Record {
  std::array<int, Before> before;
  Key key;
  std::array<float, After> after;
};

template <class Key, int Before, int After>
void search() {
  std::vector<Record<Key, Before, After>> all(3000);
  for (int i = 0; i < 3000; i++) {
    all[i].before.fill(i);
    all[i].key = static_cast<Key>((i * 37 + 5) % 100);
    all[i].after.fill(static_cast<float>(-i));
  }
  auto least = all[0];
  long sum = 0;
  gpu for (const auto& each : all) {
    if (each.key < least.key) least = each;
    sum += each.before[0];
  }
  EXPECT(least.key == 0 && least.before == all[35].before && least.after == all[35].after);
  EXPECT(sum == 2999L * 1500);

  auto most = all[0];
  gpu for (const auto& each : all) {
    if (each.key >= most.key) most = each;
  }
  EXPECT(most.key == 99 && most.before == all[2962].before && most.after == all[2962].after);
}

}  // namespace

int main() {
  search<double, 2, 4>();
  search<long, 2, 5>();
  search<short, 1, 1>();
  search<float, 6, 3>();
  return failures;
}
