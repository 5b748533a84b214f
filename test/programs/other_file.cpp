// The loop reaches globals that this file has never heard of.
#include "../loop/expect.h"
#include "gpu_parallelize.h"

int weigh(int i);
long weighings();
void set_weights(int factor);
int scaled(int i);

int main() {
  set_weights(5);
  long sum = 0;
  gpu for (int i = 0; i < 100; i++) sum += scaled(weigh(i));
  EXPECT(sum == 2 * 25 * (0 + 5 + 10 + 15) && weighings() == 100);
  return failures;
}
