#pragma once

#include <memory>

struct Shape {
  virtual ~Shape() = default;
  [[nodiscard]] virtual int corners() const = 0;
};

// gpupp does not read unseen.cpp when it translates failures.cpp.
std::shared_ptr<Shape> hidden_shape();
int (*hidden_function())(int);
