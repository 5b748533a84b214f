#include "examples/wave.h"

#include <gpupp/resident.h>

#include <algorithm>
#include <limits>

#include "bench/harness/measure.h"
#include "bench/programs/programs.h"
#include "bench/rivals/kernels.h"

namespace bench {
namespace {

void advance_with_openmp(Wave& wave) {
  const int n = wave.n;
  double* u = wave.u.data();
  double* earlier = wave.earlier.data();
#pragma omp parallel for
  for (int b = 1; b <= n; b++)
    for (int a = 1; a <= n; a++) fill_ghosts(u, n, a, b);
#pragma omp parallel for
  for (int z = 1; z <= n; z++)
    for (int y = 1; y <= n; y++)
      for (int at = point(n, 1, y, z); at <= point(n, n, y, z); at++)
        earlier[at] = leapfrog(u, earlier[at], n, at);
  wave.u.swap(wave.earlier);
}

class HandWrittenWave {
 public:
  HandWrittenWave(const opencl::Device& device, const Wave& start)
      : device_(device),
        n_(start.n),
        bytes_(start.u.size() * sizeof(double)),
        program_(device.build(kernels::wave)),
        ghosts_(opencl::make_kernel(program_, "ghosts")),
        advance_(opencl::make_kernel(program_, "advance")),
        u_(device.allocate(bytes_)),
        earlier_(device.allocate(bytes_)) {
    load(start);
    // The shape of a work-group matters to a stencil as much as its size.
    double best_time = std::numeric_limits<double>::infinity();
    std::vector<std::size_t> best;
    for (const std::size_t widest : {32, 64, 128, 256}) {
      const auto run_with = [&](std::size_t size) {
        group_ = {std::min(size, widest), size / std::min(size, widest), 1};
        run(4);
      };
      const std::size_t size = device.best_group(advance_, run_with);
      const double time = milliseconds([&] { run_with(size); });
      if (time >= best_time) continue;
      best_time = time;
      best = group_;
    }
    group_ = best;
  }

  void load(const Wave& wave) const {
    device_.write(u_, wave.u.data(), bytes_);
    device_.write(earlier_, wave.earlier.data(), bytes_);
    device_.finish();
  }

  void run(int steps) {
    const std::size_t side = n_;
    for (int step = 0; step < steps; step++) {
      device_.run(ghosts_, {{side, side}, {32, 4}}, u_, n_);
      device_.run(advance_, {{side, side, side}, group_}, u_, earlier_, n_);
      u_.swap(earlier_);
    }
    device_.finish();
  }

  void fetch(Wave& wave) const {
    device_.read(u_, wave.u.data(), bytes_);
    device_.finish();
  }

 private:
  const opencl::Device& device_;
  int n_;
  std::size_t bytes_;
  opencl::Program program_;
  opencl::Kernel ghosts_, advance_;
  opencl::Buffer u_, earlier_;
  std::vector<std::size_t> group_;
};

}  // namespace

void measure_wave(const Contest& contest) {
  const int n = contest.options.small ? 13 : 256;
  const int steps = contest.options.small ? 9 : 100;
  const Wave start(n);

  Wave kept = start;
  gpupp::resident one(kept.u), other(kept.earlier);
  const Contender annotated{[&] {
                              std::ranges::copy(start.u, kept.u.begin());
                              std::ranges::copy(start.earlier, kept.earlier.begin());
                              one.to_device();
                              other.to_device();
                            },
                            [&] {
                              for (int step = 0; step < steps; step++) kept.advance();
                            },
                            [&] {
                              one.to_host();
                              other.to_host();
                              return kept.wrong_points(steps) == 0;
                            }};

  Wave wave = start;
  HandWrittenWave by_hand(contest.device, start);
  const Contender hand{[&] { by_hand.load(start); }, [&] { by_hand.run(steps); },
                       [&] {
                         by_hand.fetch(wave);
                         return wave.wrong_points(steps) == 0;
                       }};
  const Contender openmp{[&] { wave = start; },
                         [&] {
                           for (int step = 0; step < steps; step++) advance_with_openmp(wave);
                         },
                         [&] { return wave.wrong_points(steps) == 0; }};
  contest.hold(static_cast<long long>(n) * n * n, annotated, hand, openmp);
}

}  // namespace bench
