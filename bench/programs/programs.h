// The programs of examples/ at full size, and a sweep with Boost.odeint. A timed call is one whole simulation
// or search, on data that is already where it is needed; setting that data up and fetching the answer are not
// timed, for any column.
#ifndef GPUPP_BENCH_PROGRAMS_H
#define GPUPP_BENCH_PROGRAMS_H

#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "bench/harness/options.h"
#include "bench/rivals/opencl.h"

namespace bench {

struct Contender {
  std::function<void()> reset;  ///< Restores the starting data, and spoils any earlier answer.
  std::function<void()> run;
  std::function<bool()> is_right;
};

/// Further columns, by name.
using Others = std::vector<std::pair<const char*, Contender>>;

struct Contest {
  const char* name;
  const opencl::Device& device;
  const Options& options;

  /// `iterations` is that of the program's main loop. `hand` is empty if nobody would write that kernel.
  void hold(long long iterations, const Contender& gpupp, const Contender& hand, const Contender& openmp,
            const Others& others = {}) const;
};

void measure_chemistry(const Contest& contest);
void measure_salesman(const Contest& contest);
void measure_genetic(const Contest& contest);
void measure_wave(const Contest& contest);
void measure_pca(const Contest& contest);
void measure_tally(const Contest& contest);
void measure_scatter(const Contest& contest);
void measure_odeint(const Contest& contest);

struct ExampleProgram {
  const char* name;
  void (*measure)(const Contest&);
};

inline constexpr std::array all_programs = {
    ExampleProgram{"chemistry", measure_chemistry},
    ExampleProgram{"salesman", measure_salesman},
    ExampleProgram{"genetic", measure_genetic},
    ExampleProgram{"wave", measure_wave},
    ExampleProgram{"pca", measure_pca},
    ExampleProgram{"tally", measure_tally},
    ExampleProgram{"scatter", measure_scatter},
#ifdef GPUPP_BENCH_BOOST
    ExampleProgram{"odeint", measure_odeint},
#endif
};

void measure_programs(const Options& options);

}  // namespace bench

#endif
