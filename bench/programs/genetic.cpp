#include "examples/genetic.h"

#include <gpupp/resident.h>

#include <algorithm>

#include "bench/programs/programs.h"
#include "bench/rivals/kernels.h"

namespace bench {
namespace {

void evolve_with_openmp(Population& population, int generations) {
  const int count = population.programs.size();
  for (int generation = 0; generation < generations; generation++) {
    population.programs.swap(population.parents);
    Program* programs = population.programs.data();
    const Program* parents = population.parents.data();
    double* error = population.error.data();
#pragma omp parallel for schedule(dynamic, 256)
    for (int slot = 0; slot < count; slot++) {
      if (generation == 0)
        programs[slot] = random_program(slot);
      else
        programs[slot] =
            slot == 0 ? parents[population.best] : child(parents, error, count, generation, slot);
    }
#pragma omp parallel for schedule(dynamic, 256)
    for (int slot = 0; slot < count; slot++) error[slot] = distance_from_pi(programs[slot]);
    population.best = std::min_element(error, error + count) - error;
  }
}

class HandWrittenEvolution {
 public:
  HandWrittenEvolution(const opencl::Device& device, int count)
      : device_(device),
        count_(count),
        program_(device.build(kernels::genetic)),
        breed_(opencl::make_kernel(program_, "breed")),
        judge_(opencl::make_kernel(program_, "judge")),
        programs_(device.allocate(count * sizeof(Program))),
        parents_(device.allocate(count * sizeof(Program))),
        error_(device.allocate(count * sizeof(double))),
        leaders_(device.allocate(count * sizeof(Leader))) {
    evolve(2);
    judge_group_ = device.best_group(judge_, [this](std::size_t group) { judge(group); });
    breed_group_ = device.best_group(breed_, [this](std::size_t group) { breed(group, 1); });
  }

  void evolve(int generations) {
    for (int generation = 0; generation < generations; generation++) {
      programs_.swap(parents_);
      breed(breed_group_, generation);
      judge(judge_group_);
    }
  }

  void fetch(Population& population) const {
    device_.read(error_, population.error.data(), count_ * sizeof(double));
    device_.finish();
    population.best = best_;
  }

 private:
  using Leader = std::array<double, 2>;

  void breed(std::size_t group, int generation) const {
    device_.run(breed_, {{count_}, {group}}, programs_, parents_, error_, static_cast<int>(count_),
                generation, best_);
  }

  void judge(std::size_t group) {
    device_.run(judge_, {{count_}, {group}}, programs_, error_, static_cast<int>(count_), leaders_);
    std::vector<Leader> leaders((count_ + group - 1) / group);
    device_.read(leaders_, leaders.data(), leaders.size() * sizeof(Leader));
    device_.finish();
    best_ = static_cast<int>(std::ranges::min(leaders)[1]);
  }

  const opencl::Device& device_;
  std::size_t count_;
  opencl::Program program_;
  opencl::Kernel breed_, judge_;
  opencl::Buffer programs_, parents_, error_, leaders_;
  std::size_t breed_group_ = 64, judge_group_ = 64;
  int best_ = 0;
};

}  // namespace

void measure_genetic(const Contest& contest) {
  const int count = contest.options.small ? 3000 : 262144;
  const int generations = contest.options.small ? 4 : 32;
  Population expected(count);
  evolve_with_openmp(expected, generations);
  const auto is_right = [&](const Population& found) {
    return found.error == expected.error && found.best == expected.best;
  };

  Population kept(count);
  const gpupp::resident programs(kept.programs), parents(kept.parents);
  gpupp::resident error(kept.error);
  const Contender annotated{[&] {
                              error.to_host();
                              std::ranges::fill(kept.error, NAN);
                              error.to_device();
                            },
                            [&] {
                              for (int generation = 0; generation < generations; generation++) {
                                kept.breed(generation);
                                kept.judge();
                              }
                            },
                            [&] {
                              error.to_host();
                              return is_right(kept);
                            }};

  Population population(count);
  const auto spoil = [&] { std::ranges::fill(population.error, NAN); };
  HandWrittenEvolution by_hand(contest.device, count);
  const Contender hand{spoil, [&] { by_hand.evolve(generations); },
                       [&] {
                         by_hand.fetch(population);
                         return is_right(population);
                       }};
  const Contender openmp{spoil, [&] { evolve_with_openmp(population, generations); },
                         [&] { return is_right(population); }};
  contest.hold(count, annotated, hand, openmp);
}

}  // namespace bench
