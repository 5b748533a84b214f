// One cell of a reacting flow. The benchmark runs the same function.
#ifndef GPUPP_EXAMPLES_CELLS_H
#define GPUPP_EXAMPLES_CELLS_H

#include <cmath>

// Integrates a reversible reaction over one unit of time, and gives the reactant that is left. A stiffer cell
// needs shorter steps, and so more of them.
inline float react(float stiffness, int* steps) {
  float k = 1.0f + stiffness, a = 1.0f, b = 0.0f, t = 0.0f;
  int n = 0;
  while (t < 1.0f) {
    float h = 0.5f / k, r = k * a * std::exp(-b);
    a += h * (0.3f * b - r);
    b += h * (r - 0.3f * b);
    t += h;
    n++;
  }
  *steps = n;
  return a;
}

// One cell in 25 is some 200 times as stiff as the rest. The quarter keeps the last step from ending at
// exactly t = 1, where the last bit of a division would decide whether there is another.
template <class Generator>
float draw_stiffness(Generator& random) {
  return 0.25f + (random() % 100 < 4 ? 2000 + random() % 6000 : 5 + random() % 40);
}

#endif
