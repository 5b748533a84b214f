#include <cstdio>
#include <functional>
#include <memory>
#include <vector>

#include "gpu_parallelize.h"

struct Row {
  const double* values;
  int count;
};
struct Choice {
  union {
    const int* pointer;
    long number;
  };
};
long refused(std::vector<Row>& rows, std::vector<std::vector<int>>& lists, std::vector<int*>& kept,
             std::vector<std::shared_ptr<int>>& owners, std::vector<Choice>& choices,
             const std::function<int(int)>& step, const std::vector<int>* bare, struct Declared& declared) {
  long sum = 0;
  gpu for (int i = 0; i < 8; i++) sum += static_cast<long>(rows[i].values[rows[i].count - 1]);
  gpu for (int i = 0; i < 8; i++) lists[i].push_back(i);
  gpu for (int i = 0; i < 8; i++) kept[i] = new int(i);
  gpu for (int i = 0; i < 8; i++) kept[i] = lists[i].data() + lists[i][0];
  gpu for (int i = 0; i < 8; i++) sum += owners[i].use_count();
  gpu for (int i = 0; i < 8; i++) owners[i].reset();
  gpu for (int i = 0; i < 8; i++) sum += *choices[i].pointer;
  gpu for (int i = 0; i < 8; i++) sum += step(i);
  gpu for (int i = 0; i < 8; i++) sum += bare[i][0];
  gpu for (int i = 0; getchar() > 0; i++) sum += lists[i][0];
  gpu for (int i = 0; i < lists[sum][0]; i++) lists[i][0] = i;
  gpu for (int i = 0; i < 8; i++) sum += reinterpret_cast<const int*>(&declared)[i];
  return sum;
}
