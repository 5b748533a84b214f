// Allocation that ends with the iteration. heap.stdout is the serial output.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "gpu_parallelize.h"

struct Cell {
  std::unique_ptr<Cell> next;
  int value = 0;
};

// Like a solver of Boost.odeint, it sizes its vectors at its first step.
struct Stepper {
  bool is_sized = false;
  std::vector<int> stages[3];

  void step(std::vector<int>& state) {
    if (!is_sized)
      for (std::vector<int>& stage : stages) stage.resize(state.size());
    is_sized = true;
    for (std::size_t k = 0; k < state.size(); k++) {
      stages[2][k] += stages[1][k] += stages[0][k] += state[k] % 5;
      state[k] += stages[2][k] % 7;
    }
  }
};

int main() {
  long sum = 0;
  // Together these take far more than the heap has.
  gpu for (int i = 0; i < 16; i++) {
    std::vector<std::vector<int>> kept(3);
    for (int round = 0; round < 300; round++) {
      std::vector<int> values;
      for (int k = 0; k < (round * 7 + i) % 90; k++) values.push_back(k * 37 % 11);
      kept[round % 3] = values;
      sum += std::count(kept[(round + 1) % 3].begin(), kept[(round + 1) % 3].end(), 3);
    }
  }
  std::printf("vectors %ld\n", sum);

  gpu for (int i = 0; i < 16; i++) {
    auto* zeros = static_cast<int*>(std::calloc(i + 1, sizeof(int)));
    auto* numbers = static_cast<int*>(std::malloc(2 * sizeof(int)));
    numbers[0] = i;
    numbers[1] = zeros[i] + 2;
    numbers = static_cast<int*>(std::realloc(numbers, 100 * sizeof(int)));
    auto* squares = new double[i + 1]();
    squares[i] = i * i;
    std::unique_ptr<Cell> list;
    for (int k = 0; k < i; k++) list.reset(new Cell{std::move(list), k});
    for (const Cell* cell = list.get(); cell != nullptr; cell = cell->next.get()) sum += cell->value;
    sum += numbers[0] * numbers[1] + static_cast<long>(squares[i] + squares[0]);
    delete[] squares;
    std::free(numbers);
    std::free(zeros);
  }
  std::printf("blocks %ld\n", sum);

  const std::vector<std::string> words = {"a", "rather longer than a short string", "bc"};
  gpu for (int i = 0; i < 16; i++) {
    std::string text = words[i % 3];
    for (int k = 0; k < i; k++) text += static_cast<char>('a' + k);
    text += words[0];
    sum += text.size() + text[text.size() / 2];
  }
  std::printf("strings %ld\n", sum);

  // Blocks of a constant size that are held in pairs, or share a pointer with one from the heap.
  gpu for (int i = 0; i < 16; i++) {
    std::vector<int> last(2, i);
    std::vector<int> other(2, 1);
    if (i % 2 == 0) other.resize(i + 1, 3);
    if (i % 3 == 0) last.swap(other);
    for (int round = 0; round < i % 4; round++) {
      std::vector<int> next(2);
      next[0] = last.back() + 1;
      next[1] = last[0] * 2;
      last = std::move(next);
    }
    sum += last[0] + 3 * last.back() + 5 * other.back();
  }
  std::printf("mixed %ld\n", sum);

  // None of these needs the heap.
#define GPUPP_HEAP_BYTES 16
  gpu for (int i = 0; i < 16; i++) {
    Stepper stepper;
    std::vector<int> state = {i, 2, 3};
    for (int step = 0; step < i % 3; step++) stepper.step(state);
    for (int step = 0; step < i / 2; step++) stepper.step(state);
    std::vector<std::vector<int>> table(2, state);
    for (int round = 0; round < i; round++) {
      const auto numbers = std::make_unique<int[]>(9);
      numbers[round % 9] += round;
      table[1][round % 3] += numbers[4];
    }
    struct {
      std::vector<int> first, second;
      bool is_first;
    } turns{{1, 2}, {3, 4}, true};
    for (int round = 0; round < i; round++, turns.is_first = !turns.is_first) {
      std::vector<int>& now = turns.is_first ? turns.first : turns.second;
      now = turns.is_first ? turns.second : turns.first;
      now[round % 3 % 2] += round;
    }
    sum += turns.first[0] + 7 * turns.second[1] + table[0][0] + 3 * table[1][1] + 5 * state[2];
  }
  std::printf("constant %ld\n", sum);
}
