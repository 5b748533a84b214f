// Each workload's input, its annotated loop, and one iteration of the loop's serial twin.
#include <algorithm>
#include <random>
#include <utility>

#include "bench/workloads/bodies.h"
#include "bench/workloads/workload.h"
#include "gpu_parallelize.h"

namespace bench {
namespace {

using Random = std::mt19937;

struct CellsWithPivot {
  static constexpr auto expression = "react(x[i], &steps)";
  static float input(int, int, Random& random) { return draw_stiffness(random); }
  static void iteration(int i, int, int, const float* x, float* y, int* cost) {
    y[i] = react(x[i], &cost[i]);
  }

  template <int Site, int Chunk = 1024>
  static void annotated(int n, int, const float* x, float* y, int* cost) {
    vectorized(NULL, Chunk) gpu<int i, _global const float x[n], _global float y[n], _pivot int cost[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = react(x[i], &steps);
      cost[i] = steps;
    }
  }
};

struct Cells {
  static constexpr auto expression = "react(x[i], &steps)";
  static float input(int, int, Random& random) { return draw_stiffness(random); }
  static void iteration(int i, int, int, const float* x, float* y, int*) {
    int steps;
    y[i] = react(x[i], &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = react(x[i], &steps);
    }
  }

  static void split(int n, int, const float* x, float* y, int*) {
    optimized(auto) vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = react(x[i], &steps);
    }
  }
};

struct Branches {
  static constexpr auto expression = "branches(x[i], &steps)";
  static float input(int, int, Random& random) { return random() % 4096; }
  static void iteration(int i, int, int, const float* x, float* y, int*) {
    int steps;
    y[i] = branches(x[i], &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = branches(x[i], &steps);
    }
  }
};

struct Mandelbrot {
  static constexpr auto expression = "mandelbrot(x[i], &steps)";
  // Fewer pixels than the picture has are rows spread evenly over it; more repeat it.
  static float input(int i, int n, Random&) {
    const int row_spacing = std::max(1, (1 << 20) / n);
    const int row = i / 1024 * row_spacing + row_spacing / 2;
    return row * 1024 + i % 1024;
  }
  static void iteration(int i, int, int, const float* x, float* y, int*) {
    int steps;
    y[i] = mandelbrot(x[i], &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = mandelbrot(x[i], &steps);
    }
  }
};

struct Uniform {
  static constexpr auto expression = "scale_and_shift(x[i], &steps)";
  static float input(int, int, Random& random) { return random() % (1 << 20); }
  static void iteration(int i, int, int, const float* x, float* y, int*) {
    int steps;
    y[i] = scale_and_shift(x[i], &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = scale_and_shift(x[i], &steps);
    }
  }

  static void split(int n, int, const float* x, float* y, int*) {
    optimized(auto) vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = scale_and_shift(x[i], &steps);
    }
  }
};

struct RandomTraits {
  static float input(int, int, Random& random) { return random() % (1 << 24); }
};

struct Drift : RandomTraits {
  static constexpr auto expression = "react(drifting(x[i], step), &steps)";
  static void iteration(int i, int, int step, const float* x, float* y, int*) {
    int steps;
    y[i] = react(drifting(x[i], step), &steps);
  }

  template <int Site>
  static void annotated(int n, int step, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, int step, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = react(drifting(x[i], step), &steps);
    }
  }
};

struct Periodic : RandomTraits {
  static constexpr auto expression = "react(alternating(x[i], step), &steps)";
  static void iteration(int i, int, int step, const float* x, float* y, int*) {
    int steps;
    y[i] = react(alternating(x[i], step), &steps);
  }

  template <int Site>
  static void annotated(int n, int step, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, int step, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = react(alternating(x[i], step), &steps);
    }
  }
};

struct Unpredictable : RandomTraits {
  static constexpr auto expression = "react(redrawn(x[i], step), &steps)";
  static void iteration(int i, int, int step, const float* x, float* y, int*) {
    int steps;
    y[i] = react(redrawn(x[i], step), &steps);
  }

  template <int Site>
  static void annotated(int n, int step, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, int step, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = react(redrawn(x[i], step), &steps);
    }
  }
};

struct Gather {
  static constexpr auto expression = "gather(x, n, i, &steps)";
  static float input(int, int, Random& random) { return 1 + random() % 64; }
  static void iteration(int i, int n, int, const float* x, float* y, int*) {
    int steps;
    y[i] = gather(x, n, i, &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, int n, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = gather(x, n, i, &steps);
    }
  }
};

struct Even {
  static constexpr auto expression = "polish(x[i], &steps)";
  static float input(int, int, Random& random) { return 1 + random() % 1024 / 1024.0f; }
  static void iteration(int i, int, int, const float* x, float* y, int*) {
    int steps;
    y[i] = polish(x[i], &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = polish(x[i], &steps);
    }
  }

  static void split(int n, int, const float* x, float* y, int*) {
    optimized(auto) vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = polish(x[i], &steps);
    }
  }
};

struct Table : RandomTraits {
  static constexpr auto expression = "collisions(x[i], &steps)";
  static void iteration(int i, int, int, const float* x, float* y, int*) {
    int steps;
    y[i] = collisions(x[i], &steps);
  }

  template <int Site>
  static void annotated(int n, int, const float* x, float* y, int*) {
    vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = collisions(x[i], &steps);
    }
  }

  static void split(int n, int, const float* x, float* y, int*) {
    optimized(auto) vectorized(NULL, 1024) gpu<int i, _global const float x[n], _global float y[n]>
    for (int i = 0; i < n; i++) {
      int steps;
      y[i] = collisions(x[i], &steps);
    }
  }
};

/// `Work` gives y[i].
template <float (*Work)(int i, float x, int step)>
struct Bare : RandomTraits {
  static void iteration(int i, int, int step, const float* x, float* y, int*) { y[i] = Work(i, x[i], step); }

  template <int Site>
  static void annotated(int n, int step, const float* x, float* y, int*) {
    gpu for (int i = 0; i < n; i++) y[i] = Work(i, x[i], step);
  }
};

float lognormal_cell(int, float x, int step) {
  int steps;
  return react(lognormal(x, step), &steps);
}

float level_cell(int, float x, int) {
  int steps;
  return react(level(x), &steps);
}

float photon(int, float x, int step) {
  int steps;
  return photon_dose(x, step, &steps);
}

float oscillator(int, float x, int step) {
  int steps;
  return oscillate(x, step, &steps);
}

float pixel(int i, float x, int step) {
  int steps;
  return trace_pixel(i, x, step, &steps);
}

struct Lognormal : Bare<lognormal_cell> {
  static constexpr auto expression = "react(lognormal(x[i], step), &steps)";
};

struct Level : Bare<level_cell> {
  static constexpr auto expression = "react(level(x[i]), &steps)";
};

struct Photons : Bare<photon> {
  static constexpr auto expression = "photon_dose(x[i], step, &steps)";
};

struct Oscillators : Bare<oscillator> {
  static constexpr auto expression = "oscillate(x[i], step, &steps)";
};

struct Tracer : Bare<pixel> {
  static constexpr auto expression = "trace_pixel(i, x[i], step, &steps)";
};

template <class Kind>
std::vector<float> input(int n) {
  Random random(1);
  std::vector<float> x(n);
  for (int i = 0; i < n; i++) x[i] = Kind::input(i, n, random);
  return x;
}

template <class Kind>
void openmp_dynamic(int n, int step, const float* x, float* y, int* cost) {
#pragma omp parallel for schedule(dynamic, 256)
  for (int i = 0; i < n; i++) Kind::iteration(i, n, step, x, y, cost);
}

template <class Kind>
void openmp_static(int n, int step, const float* x, float* y, int* cost) {
#pragma omp parallel for schedule(static)
  for (int i = 0; i < n; i++) Kind::iteration(i, n, step, x, y, cost);
}

template <class Kind, int... Sites>
std::array<Loop, site_count> copies_of_loop(std::integer_sequence<int, Sites...>) {
  return {Kind::template annotated<Sites>...};
}

enum Trait { heavy = 1, changes = 2, stores_cost = 4, chaotic = 8, split_only = 16 };

template <class Kind>
Workload describe(const char* name, int traits, Loop split = nullptr) {
  Workload workload;
  workload.name = name;
  workload.expression = Kind::expression;
  workload.stores_cost = (traits & stores_cost) != 0;
  workload.changes = (traits & changes) != 0;
  workload.heavy = (traits & heavy) != 0;
  workload.split_only = (traits & split_only) != 0;
  workload.outliers = (traits & chaotic) != 0 ? 0.02 : 0;
  workload.input = input<Kind>;
  workload.iteration = Kind::iteration;
  workload.openmp_dynamic = openmp_dynamic<Kind>;
  workload.openmp_static = openmp_static<Kind>;
  workload.annotated = copies_of_loop<Kind>(std::make_integer_sequence<int, site_count>());
  workload.split = split;
  return workload;
}

Workload with_refill(Workload workload, const char* refill, double outliers = 0) {
  workload.refill = refill;
  workload.outliers = outliers;
  return workload;
}

}  // namespace

std::vector<Workload> all_workloads() {
  Workload with_pivot = describe<CellsWithPivot>("cells-pivot", heavy | stores_cost);
  with_pivot.chunks = {{"chunk-1", CellsWithPivot::annotated<site_count, 1>},
                       {"chunk-1024", CellsWithPivot::annotated<site_count, 1024>},
                       {"chunk-1000000", CellsWithPivot::annotated<site_count, 1000000>}};
  return {
      with_pivot,
      describe<Cells>("cells", heavy, Cells::split),
      describe<Branches>("branches", heavy),
      describe<Drift>("drift", heavy | changes),
      describe<Periodic>("periodic", heavy | changes),
      with_refill(describe<Unpredictable>("random", heavy | changes), "STIFFNESS redrawn(x, step)"),
      with_refill(describe<Lognormal>("lognormal", heavy | changes), "STIFFNESS lognormal(x, step)", 0.002),
      with_refill(describe<Level>("level", heavy), "STIFFNESS level(x)"),
      with_refill(describe<Photons>("photon", heavy | changes), "PHOTON", 0.1),
      with_refill(describe<Oscillators>("oscillator", heavy | changes), "OSCILLATOR"),
      with_refill(describe<Tracer>("tracer", heavy | changes), "TRACER", 0.25),
      describe<Mandelbrot>("mandelbrot", heavy | chaotic),
      describe<Gather>("gather", 0),
      describe<Uniform>("uniform", 0, Uniform::split),
      describe<Even>("even", split_only, Even::split),
      describe<Table>("table", split_only, Table::split)};
}

}  // namespace bench
