// Arrays in which iterations may meet. Only the last could be called independent.
#include <vector>

#include "gpu_parallelize.h"

void noted(std::vector<int>& out, std::vector<int>& work, std::vector<int>& stack, int n) {
  gpu for (int i = 0; i < n; i++) {
    for (int k = 0; k < i % 5; k++) work[k] = i;
    int top = 0;
    for (int rest = i; rest != 0; rest /= 2) stack[top++] = rest;
    out[work[0]] = stack[top / 2];
  }
}
