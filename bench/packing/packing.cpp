// What it costs to send many small objects, beside a copy of them on the host. The loop has one iteration, so
// a call's time is that of packing and sending.
#include <gpupp/devices.h>
#include <gpupp/resident.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <vector>

#include "gpu_parallelize.h"

namespace {

using Rows = std::vector<std::vector<int>>;

struct Node {
  std::unique_ptr<Node> left, right;
  int value = 0;
};

std::unique_ptr<Node> tree_of(int count) {
  if (count == 0) return nullptr;
  auto node = std::make_unique<Node>();
  *node = {tree_of(count / 2), tree_of(count - 1 - count / 2), count};
  return node;
}

std::unique_ptr<Node> copy_of(const Node* node) {
  if (node == nullptr) return nullptr;
  auto copy = std::make_unique<Node>();
  *copy = {copy_of(node->left.get()), copy_of(node->right.get()), node->value};
  return copy;
}

int send(const Rows& rows) {
  int sum = 0;
  gpu for (int i = 0; i < 1; i++) sum += rows[i][0];
  return sum;
}

int send(const Node* root) {
  int sum = 0;
  gpu for (int i = 0; i < 1; i++) {
    for (const Node* node = root; node != nullptr;
         node = (node->value % 2 == 0 ? node->left : node->right).get())
      sum += node->value;
  }
  return sum;
}

/// The least of five. What `work` gives is destroyed after the clock is read.
template <class Work>
double milliseconds(const Work& work) {
  using Clock = std::chrono::steady_clock;
  auto least = Clock::duration::max();
  for (int round = 0; round < 5; round++) {
    const auto start = Clock::now();
    [[maybe_unused]] const auto result = work();
    least = std::min(least, Clock::now() - start);
  }
  return std::chrono::duration<double, std::milli>(least).count();
}

void print(const char* name, int count, double copying, double sending) {
  std::printf("%-8s %9d %10.1f %10.1f %7.2f\n", name, count, copying, sending, sending / copying);
}

}  // namespace

int main() {
  std::printf("on %s\n%-8s %9s %10s %10s %7s\n", gpupp::default_device_name(), "", "objects", "copy, ms",
              "send, ms", "ratio");
  for (const int count : {250000, 1000000, 4000000}) {
    Rows rows(count);
    for (int i = 0; i < count; i++) rows[i].assign(1 + i % 7, i);
    print("vectors", count, milliseconds([&] { return Rows(rows); }),
          milliseconds([&] { return send(rows); }));
    const auto root = tree_of(count);
    print("tree", count, milliseconds([&] { return copy_of(root.get()); }),
          milliseconds([&] { return send(root.get()); }));
    const gpupp::resident keep(root);
    print("resident", count, milliseconds([&] { return copy_of(root.get()); }),
          milliseconds([&] { return send(root.get()); }));
  }
}
