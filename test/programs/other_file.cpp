// The loops reach globals that this file has never heard of, and others that both files name.
#include "../loop/expect.h"
#include "gpu_parallelize.h"

int weigh(int i);
long weighings();
void set_weights(int factor);
int scaled(int i);

extern int step;
extern long calls;
int next_step();
void count_call();
int call_back();

int level = 0;
int read_level() { return level; }

int main() {
  set_weights(5);
  long sum = 0;
  gpu for (int i = 0; i < 100; i++) sum += scaled(weigh(i));
  EXPECT(sum == 2 * 25 * (0 + 5 + 10 + 15) && weighings() == 100);

  int seen[10] = {};
  gpu for (int i = 0; i < 10; i++) {
    level = i;
    seen[i] = call_back();
  }
  EXPECT(seen[5] == 5 && level == 9);

  gpu for (step = 0; step < 10; step++) seen[step] = next_step();
  EXPECT(seen[5] == 6 && step == 10);

  gpu for (step = 1; step < 10; step *= 2) seen[step] = -next_step();
  EXPECT(seen[4] == -5 && step == 16);

  gpu for (int i = 0; i < 10; i++) {
    count_call();
    calls += 2;
  }
  EXPECT(calls == 30);
  return failures;
}
