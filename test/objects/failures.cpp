// What only a device refuses, each with the user's line.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "failures.h"
#include "gpu_parallelize.h"

int wrong = 0;

template <class Work>
void expect(std::initializer_list<const char*> texts, const Work& work) {
  try {
    work();
    std::printf("no error where '%s' is due\n", *texts.begin());
    wrong++;
  } catch (const gpupp::error& error) {
    for (const char* text : texts)
      if (std::strstr(error.what(), text) == nullptr) wrong += std::printf("no '%s' in: %s\n", text, error.what());
  }
}

struct Square : Shape {
  [[nodiscard]] int corners() const override { return 4; }
};

int same(int x) { return x; }
int depth_of(int calls) { return calls == 0 ? 0 : depth_of(calls - 1) % 7 + calls; }

int main() {
  int sum = 0;
  expect({"failures.cpp:36", "more than 8192 bytes", "-DGPUPP_HEAP_BYTES"}, [&] {
    gpu for (int i = 0; i < 4; i++) {
      std::vector<int> values(1000 * i + 1, 1);
      sum += values[i];
    }
  });
  expect({"failures.cpp:45", "frees memory that the iteration has not allocated"}, [&] {
    const auto owner = std::make_unique<int>(3);
    int* const number = owner.get();
    gpu for (int i = 0; i < 1; i++) {
      sum += *number;
      delete number;
    }
  });
  expect({"failures.cpp:50", "a class whose code gpupp has not seen"}, [&] {
    const std::vector<std::shared_ptr<Shape>> shapes = {std::make_shared<Square>(), hidden_shape()};
    gpu for (int i = 0; i < 2; i++) sum += shapes[i]->corners();
  });
  expect({"failures.cpp:54", "a function that gpupp has not seen"}, [&] {
    const std::vector<int (*)(int)> steps = {same, hidden_function()};
    gpu for (int i = 0; i < 2; i++) sum += steps[i](i);
  });
  expect({"failures.cpp:58", "rows", "iteration"}, [&] {
    std::vector<std::vector<int>> rows(8, std::vector<int>(1));
    gpu for (int i = 1; i < 8; i++) rows[i][0] = rows[i - 1][0] + 1;
  });
  expect({"failures.cpp:62", "element 5 of 'flags'", "iteration"}, [&] {
    std::vector<bool> flags(8);
    gpu for (int i = 0; i < 8; i++) flags[i + (i == 4)] = i % 2 == 0;
  });
  expect({"failures.cpp:67", "are the same memory"}, [&] {
    std::vector<std::vector<int>> rows(8, std::vector<int>(8));
    std::vector<int>& first = rows[0];
    gpu for (int i = 0; i < 8; i++) first[i] = rows[i][0] + 1;
  });
  expect({"failures.cpp:72", "beyond the listed size of 'rows'"}, [&] {
    const std::vector<std::vector<int>> all(8, std::vector<int>(8));
    const std::vector<int>* const rows = all.data();
    gpu<rows[7]> for (int i = 0; i < 8; i++) sum += rows[i][0];
  });
  expect({"failures.cpp:78", "beyond the listed size of 'pool'"}, [&] {
    const int pool[4] = {};
    const int other[4] = {};
    const std::vector<const int*> starts = {pool, other};
    gpu<pool[4]> for (int i = 0; i < 2; i++) sum += starts[i][i];
  });
  const auto descend = [&](int start) {
    gpu for (int i = 0; i < 3; i++) sum += depth_of(start + i);
  };
  expect({"failures.cpp:30", "iteration 2", "deeper than 16384 calls", "-DGPUPP_RECURSION_DEPTH"}, [&] { descend(16383); });
  setenv("GPUPP_STACK_BYTES", "4000", 1);
  expect({"failures.cpp:30", "iteration 0", "GPUPP_STACK_BYTES"}, [&] { descend(1000); });
  struct Wide {
    static int descend(int calls, const int* far) {
      int row[1 << 20];
      row[calls] = calls;
      return calls == 0 ? *far : descend(calls - 1, calls % 2 != 0 ? row + calls : far) % 7 + row[calls];
    }
  };
  expect({"local variables take", "a smaller -DGPUPP_RECURSION_DEPTH"}, [&] {
    gpu for (int i = 0; i < 1; i++) sum += Wide::descend(i, &wrong);
  });
  return wrong == 0 ? 0 : 1;
}
