#include "bench/workloads/fresh_bodies.h" before GPUPP_BENCH_FRESH_BODIES_H

enum { layers = 100, copies = 32 };

// NVIDIA has an instruction for this, which is far faster than swapping.
void add_global(global float* to, float value) {
#ifdef cl_nv_pragma_unroll
  __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(to), "f"(value));
#else
  for (int old = as_int(*to), seen; (seen = atomic_cmpxchg((global int*)to, old, as_int(as_float(old) + value))) != old;)
    old = seen;
#endif
}

void add_local(volatile local float* to, float value) {
  for (int old = as_int(*to), seen; (seen = atomic_cmpxchg((local int*)to, old, as_int(as_float(old) + value))) != old;)
    old = seen;
}

kernel void plain(global float* heat, int n, int step) {
  if (get_global_id(0) >= n) return;
  for (Photon photon = new_photon(get_global_id(0), step); photon.weight > 0;) {
    hop(&photon, 0.99f);
    add_global(heat + layer_of(photon.depth), photon.weight);
  }
}

// Copies of the bins in local memory, and refill.
kernel void refill(global float* heat, int n, int step, global int* next, int burst) {
  local float own[layers * copies];
  int lane = get_local_id(0);
  for (int at = lane; at < layers * copies; at += get_local_size(0)) own[at] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  int i = atomic_inc(next);
  for (Photon photon = new_photon(i, step); i < n;) {
    for (int k = 0; k < burst && photon.weight > 0; k++) {
      hop(&photon, 0.99f);
      add_local(own + layer_of(photon.depth) * copies + lane % copies, photon.weight);
    }
    if (!(photon.weight > 0)) photon = new_photon(i = atomic_inc(next), step);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane >= layers) return;
  float sum = 0;
  for (int copy = 0; copy < copies; copy++) sum += own[lane * copies + copy];
  add_global(heat + lane, sum);
}
