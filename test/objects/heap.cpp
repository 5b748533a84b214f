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
}
