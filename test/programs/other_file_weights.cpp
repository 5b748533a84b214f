#include <vector>

namespace scales {
std::vector<int> weights;
long uses = 0;
}  // namespace scales

static int hidden_count = 0;

int weigh(int i) {
  scales::uses++;
  return scales::weights[i % scales::weights.size()];
}

long weighings() { return scales::uses; }
void set_weights(int factor) { scales::weights = {0, factor, 2 * factor, 3 * factor}; }
int offset() { return hidden_count; }
void set_offset(int value) { hidden_count = value; }

int step = 0;
long calls = 0;
int read_level();

int next_step() { return step + 1; }
void count_call() { calls++; }
int call_back() { return read_level(); }
