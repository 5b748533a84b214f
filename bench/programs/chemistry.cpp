#include "examples/chemistry.h"

#include <gpupp/resident.h>

#include "bench/programs/programs.h"
#include "bench/rivals/kernels.h"

void bench::measure_chemistry(const Contest& contest) {
  const int side = contest.options.small ? 12 : 128;
  const int steps = contest.options.small ? 6 : 48;
  const int count = side * side * side;
  const auto is_right = [&](const std::vector<Cell>& cells) {
    return chemistry_error(cells, side, steps) < 2e-3;
  };

  std::vector<Cell> kept(count);
  gpupp::resident keep(kept);
  const Contender annotated{[&] {
                              std::ranges::fill(kept, fresh_cell);
                              keep.to_device();
                            },
                            [&] {
                              for (int step = 0; step < steps; step++) advance_chemistry(kept, 0, side, step);
                            },
                            [&] {
                              keep.to_host();
                              return is_right(kept);
                            }};

  std::vector<Cell> cells(count);
  const Contender openmp{[&] { std::ranges::fill(cells, fresh_cell); },
                         [&] {
                           for (int step = 0; step < steps; step++) {
#pragma omp parallel for schedule(dynamic, 256)
                             for (int i = 0; i < count; i++)
                               cells[i] = integrate(cells[i], reaction_time(i, side, step), grid_tolerance);
                           }
                         },
                         [&] { return is_right(cells); }};

  const opencl::Device& device = contest.device;
  const opencl::Kernel kernel = opencl::make_kernel(device.build(kernels::chemistry), "advance");
  const std::size_t bytes = count * sizeof(Cell);
  const opencl::Buffer buffer = device.allocate(bytes);
  const auto reset = [&] {
    openmp.reset();
    device.write(buffer, cells.data(), bytes);
    device.finish();
  };
  const auto simulate = [&](std::size_t group, int last_step) {
    for (int step = 0; step < last_step; step++)
      device.run(kernel, {{cells.size()}, {group}}, buffer, count, side, step, grid_tolerance);
    device.finish();
  };
  const std::size_t best = device.best_group(
      kernel, [&](std::size_t group) { simulate(group, steps / 4); }, reset);
  const Contender hand{reset, [&] { simulate(best, steps); },
                       [&] {
                         device.read(buffer, cells.data(), bytes);
                         device.finish();
                         return is_right(cells);
                       }};
  contest.hold(count, annotated, hand, openmp);
}
