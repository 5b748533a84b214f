// What an iteration of each workload computes. Every column runs these functions: gpupp translates them, the
// C++ compiler builds them for OpenMP and the serial twin, and the rivals' kernels include their text. Each
// reports in `steps` what a programmer would sort its iterations by.
#ifndef GPUPP_BENCH_BODIES_H
#define GPUPP_BENCH_BODIES_H

#include <cmath>

#include "bench/workloads/fresh_bodies.h"
#include "examples/cells.h"
#include "gpu_parallelize.h"

#pragma plan common begin
// Eight paths of equal length.
$ inline float branches(float x, int* steps) {
  int kind = (int)x % 8;
  float s = x * 0.001f;
  switch (kind) {
    case 0:
      for (int j = 0; j < 400; j++) s = std::sin(s) + 0.1f;
      break;
    case 1:
      for (int j = 0; j < 400; j++) s = std::cos(s) * 0.9f;
      break;
    case 2:
      for (int j = 0; j < 400; j++) s = std::sqrt(s * s + 1.0f) * 0.5f;
      break;
    case 3:
      for (int j = 0; j < 400; j++) s = std::exp(-s * s);
      break;
    case 4:
      for (int j = 0; j < 400; j++) s = std::log(s * s + 2.0f);
      break;
    case 5:
      for (int j = 0; j < 400; j++) s = 1.0f / (1.5f + s * s);
      break;
    case 6:
      for (int j = 0; j < 400; j++) s = std::sin(s) * std::cos(s) + 0.3f;
      break;
    default:
      for (int j = 0; j < 400; j++) s = std::exp(-std::fabs(s)) + 0.2f * s;
  }
  *steps = kind;
  return s;
}

// The escape time of pixel x in a picture of 1024 by 1024: irregular, but neighbours are already alike.
$ inline float mandelbrot(float x, int* steps) {
  int pixel = (int)x, n = 0;
  float cr = -2.0f + 3.0f * (pixel % 1024) / 1024, ci = -1.5f + 3.0f * (pixel / 1024 % 1024) / 1024;
  float zr = 0, zi = 0;
  while (n < 4000 && zr * zr + zi * zi < 4) {
    float t = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = t;
    n++;
  }
  *steps = n;
  return (float)n;
}

inline float scale_and_shift(float x, int* steps) {
  *steps = 1;
  return 2.0f * x + 1.0f;
}

// A front circles a ring of 4096 places, and takes 25 calls to pass a cell. Cells are numbered without regard
// to their place, as in an unstructured mesh.
inline float drifting(float x, int step) {
  int traits = (int)x, distance = ((traits + 13 * step) & 4095) - 2048;
  int height = distance * distance < 160 * 160 ? (160 * 160 - distance * distance) / 100 : 0;
  int stiffness = calm_stiffness(traits) + peak_stiffness(traits) * height * height / (256 * 256);
  return 0.25f + stiffness;
}

// One cell in 25 is stiff in even calls, and another in odd calls.
inline float alternating(float x, int step) {
  int traits = (int)x;
  return 0.25f + (traits % 25 == step % 2 ? peak_stiffness(traits) : calm_stiffness(traits));
}

// Sums x[i] terms, as a row of a banded matrix would. Neighbouring iterations read neighbouring addresses.
$ inline float gather(__global const float* x, int n, int i, int* steps) {
  int terms = (int)x[i];
  float sum = 0;
  for (int j = 1; j <= terms; j++) sum += x[(i + j * 40961) & (n - 1)];
  *steps = terms;
  return sum;
}

// Regular work whose amount, the whole part of x, can be set so that the host and the device are about as
// fast.
$ inline float polish(float x, int* steps) {
  int rounds = (int)x;
  float fraction = x - rounds, s = 0;
  for (int j = 0; j < rounds; j++) s = 0.125f * s * s + fraction;
  *steps = rounds;
  return s;
}

// Counts the collisions among 256 draws from 1024 values. The table fits a CPU's nearest cache, but the
// tables of all a GPU's threads fit none of its own, so the two sides compute at comparable speeds.
$ inline float collisions(float x, int* steps) {
  int seen[1024];
  for (int value = 0; value < 1024; value++) seen[value] = 0;
  unsigned bits = (unsigned)x;
  int count = 0;
  for (int draw = 0; draw < 256; draw++) {
    bits = bits * 1664525u + 1013904223u;
    count += seen[bits >> 22]++;
  }
  *steps = 256;
  return (float)count;
}
#pragma plan common end

#endif
