// Genetic programming: breeds programs for a stack machine whose result is close to pi. All programs have the
// same length, so only the branches that the interpreter takes tell one iteration from another.
// Every operation is correctly rounded and the random numbers are counted, not drawn in turn, so every device
// breeds exactly the same programs.
#ifndef GPUPP_EXAMPLES_GENETIC_H
#define GPUPP_EXAMPLES_GENETIC_H

#include <cmath>
#include <cstdint>
#include <vector>

#include "gpu_parallelize.h"

enum { program_length = 15 };

// The codes from push_one up push the numbers 1 to 9.
enum Operation {
  plus,
  minus,
  times,
  divide,
  root,
  duplicate,
  exchange,
  push_one,
  operation_count = push_one + 9
};

struct Program {
  unsigned char code[program_length];
};

// An operation that lacks operands does nothing.
inline double interpret(Program program) {
  double stack[program_length + 1];
  int top = 0;
  stack[0] = 1;
  for (int at = 0; at < program_length; at++) {
    const int operation = program.code[at];
    switch (operation) {
      case plus:
        if (top > 0) top--, stack[top] += stack[top + 1];
        break;
      case minus:
        if (top > 0) top--, stack[top] -= stack[top + 1];
        break;
      case times:
        if (top > 0) top--, stack[top] *= stack[top + 1];
        break;
      case divide:
        if (top > 0 && stack[top] != 0) top--, stack[top] /= stack[top + 1];
        break;
      case root:
        stack[top] = std::sqrt(std::fabs(stack[top]));
        break;
      case duplicate:
        top++, stack[top] = stack[top - 1];
        break;
      case exchange:
        if (top > 0) {
          const double upper = stack[top];
          stack[top] = stack[top - 1];
          stack[top - 1] = upper;
        }
        break;
      default:
        stack[++top] = operation - push_one + 1;
    }
  }
  return stack[top];
}

inline double distance_from_pi(Program program) { return std::fabs(interpret(program) - M_PI); }

inline Program random_program(int slot) {
  Program program;
  for (int at = 0; at < program_length; at++)
    program.code[at] = gpupp::random_bits(0, slot, at) % operation_count;
  return program;
}

// The better of two programs that 64 random bits pick.
inline int tournament(const double* error, int count, std::uint64_t bits) {
  const int a = (unsigned)bits % count, b = (unsigned)(bits >> 32) % count;
  return error[b] < error[a] ? b : a;
}

// The start of one parent and the end of another, with one operation changed.
inline Program child(const Program* parents, const double* error, int count, int generation, int slot) {
  Program program = parents[tournament(error, count, gpupp::random_bits(generation, slot, 0))];
  const Program other = parents[tournament(error, count, gpupp::random_bits(generation, slot, 1))];
  const std::uint64_t bits = gpupp::random_bits(generation, slot, 2);
  for (int at = (bits & 0xffff) % program_length; at < program_length; at++)
    program.code[at] = other.code[at];
  program.code[(bits >> 16 & 0xffff) % program_length] = (bits >> 32) % operation_count;
  return program;
}

struct Population {
  std::vector<Program> programs, parents;
  std::vector<double> error;
  double least_error = INFINITY;
  int best = 0;

  explicit Population(int count) : programs(count), parents(count), error(count) {}

  // Generation 0 is random. Later ones keep the best program so far in slot 0.
  void breed(int generation) {
    const int count = programs.size();
    programs.swap(parents);
    gpu for (int slot = 0; slot < count; slot++) {
      if (generation == 0)
        programs[slot] = random_program(slot);
      else
        programs[slot] =
            slot == 0 ? parents[best] : child(parents.data(), error.data(), count, generation, slot);
    }
  }

  void judge() {
    const int count = programs.size();
    least_error = INFINITY;
    gpu for (int slot = 0; slot < count; slot++) {
      const double distance = distance_from_pi(programs[slot]);
      error[slot] = distance;
      if (distance < least_error) {
        least_error = distance;
        best = slot;
      }
    }
  }
};

#endif
