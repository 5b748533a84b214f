// Genetic programming; genetic.h has the interpreter and the loops.     usage: genetic [PROGRAMS
// [GENERATIONS]]
#include "genetic.h"

#include <gpupp/devices.h>
#include <gpupp/resident.h>

#include <algorithm>
#include <cstdio>

#include "arguments.h"

void print(const Program& program) {
  const char* const names[] = {"+", "-", "*", "/", "sqrt", "dup", "swap"};
  std::printf("1");
  for (const int operation : program.code) {
    if (operation < push_one)
      std::printf(" %s", names[operation]);
    else
      std::printf(" %d", operation - push_one + 1);
  }
  std::printf(" = %.12f\n", interpret(program));
}

// Breeds and judges the last generation again, serially, from its parents.
bool is_serial_answer(const Population& population, int generation) {
  const int count = population.programs.size();
  std::vector<double> before(count), after(count);
  std::transform(population.parents.begin(), population.parents.end(), before.begin(), distance_from_pi);
  const Program elite = population.parents[std::min_element(before.begin(), before.end()) - before.begin()];
  for (int slot = 0; slot < count; slot++) {
    const Program program =
        slot == 0 ? elite : child(population.parents.data(), before.data(), count, generation, slot);
    if (!std::equal(program.code, program.code + program_length, population.programs[slot].code))
      return false;
    after[slot] = distance_from_pi(program);
  }
  const auto least = std::min_element(after.begin(), after.end());
  return after == population.error && *least == population.least_error &&
         least - after.begin() == population.best;
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1, "programs", 262144, 1, 1 << 28);
  const int generations = size_argument(argc, argv, 2, "generations", 16, 2, 100000);
  std::printf("%d programs on %s\n", count, gpupp::default_device_name());

  Population population(count);
  {
    gpupp::resident programs(population.programs), parents(population.parents), error(population.error);
    for (int generation = 0; generation < generations; generation++) {
      population.breed(generation);
      population.judge();
      std::printf("generation %d: off by %.3e\n", generation, population.least_error);
    }
  }

  print(population.programs[population.best]);
  const bool right = is_serial_answer(population, generations - 1);
  std::puts(right ? "the answer is the serial loops'" : "the answer is NOT the serial loops'");
  return right ? 0 : 1;
}
