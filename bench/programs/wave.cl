#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#include "examples/wave.h" before plane_wave

kernel void ghosts(global double* u, int n) {
  int a = get_global_id(0) + 1, b = get_global_id(1) + 1;
  if (a > n || b > n) return;
  for (int far = 0; far < 2; far++) {
    int to = far ? n + 1 : 0, from = far ? 1 : n;
    u[point(n, to, a, b)] = u[point(n, from, a, b)];
    u[point(n, a, to, b)] = u[point(n, a, from, b)];
    u[point(n, a, b, to)] = u[point(n, a, b, from)];
  }
}

kernel void advance(global const double* restrict u, global double* restrict earlier, int n) {
  int x = get_global_id(0) + 1, y = get_global_id(1) + 1, z = get_global_id(2) + 1;
  if (x > n || y > n) return;
  int at = point(n, x, y, z);
  earlier[at] = leapfrog(u, earlier[at], n, at);
}
