// No loop calls a function of this file by its name.
#include "elsewhere.h"

struct Square : Shape {
  int side = 3;
  [[nodiscard]] int area() const override { return side * side; }
};

struct Polygon : Shape {
  std::vector<const Shape*> parts = {&shape_of(4), &shape_of(4)};
  [[nodiscard]] int area() const override {
    int sum = 1;
    for (const Shape* part : parts) sum += part->area();
    return sum;
  }
};

const Shape& shape_of(int corners) {
  static const Square square;
  if (corners == 4) return square;
  static const Polygon polygon;
  return polygon;
}
