#include "failures.h"

struct Triangle : Shape {
  [[nodiscard]] int corners() const override { return 3; }
};

std::shared_ptr<Shape> hidden_shape() { return std::make_shared<Triangle>(); }

int (*hidden_function())(int) {
  return [](int x) { return -x; };
}
