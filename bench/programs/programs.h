// The programs of examples/ at full size. A timed call is one whole simulation or search, on data that is
// already where it is needed; setting that data up and fetching the answer are not timed, for any column.
#ifndef GPUPP_BENCH_PROGRAMS_H
#define GPUPP_BENCH_PROGRAMS_H

#include <array>
#include <functional>

#include "bench/harness/options.h"
#include "bench/rivals/opencl.h"

namespace bench {

struct Contender {
  std::function<void()> reset;  ///< Restores the starting data, and spoils any earlier answer.
  std::function<void()> run;
  std::function<bool()> is_right;
};

struct Contest {
  const char* name;
  const opencl::Device& device;
  const Options& options;

  /// `iterations` is that of the program's main loop.
  void hold(long long iterations, const Contender& gpupp, const Contender& hand,
            const Contender& openmp) const;
};

void measure_chemistry(const Contest& contest);
void measure_salesman(const Contest& contest);
void measure_genetic(const Contest& contest);
void measure_wave(const Contest& contest);
void measure_pca(const Contest& contest);

struct ExampleProgram {
  const char* name;
  void (*measure)(const Contest&);
};

inline constexpr std::array<ExampleProgram, 5> all_programs = {{{"chemistry", measure_chemistry},
                                                                {"salesman", measure_salesman},
                                                                {"genetic", measure_genetic},
                                                                {"wave", measure_wave},
                                                                {"pca", measure_pca}}};

void measure_programs(const Options& options);

}  // namespace bench

#endif
