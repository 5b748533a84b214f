#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef ulong uint64_t;

// Philox4x32-10, keyed and counted as gpupp::random_bits is.
ulong random_bits(ulong seed, ulong stream, ulong draw) {
  uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
  uint4 c = (uint4)((uint)draw, (uint)(draw >> 32), (uint)stream, (uint)(stream >> 32));
  for (int turn = 0; turn < 10; turn++) {
    c = (uint4)(mul_hi(0xcd9e8d57u, c.z) ^ c.y ^ key.x, 0xcd9e8d57u * c.z,
                mul_hi(0xd2511f53u, c.x) ^ c.w ^ key.y, 0xd2511f53u * c.x);
    key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
  }
  return (ulong)c.y << 32 | c.x;
}

#include "examples/genetic.h" before Population

kernel void breed(global Program* programs, global const Program* parents, global const double* error,
                  int count, int generation, int best) {
  int slot = get_global_id(0);
  if (slot >= count) return;
  if (generation == 0)
    programs[slot] = random_program(slot);
  else
    programs[slot] = slot == 0 ? parents[best] : child(parents, error, count, generation, slot);
}

// Each work-group also finds the first of its best programs; the host picks among those.
kernel void judge(global const Program* programs, global double* error, int count, global double2* leaders) {
  local double2 leader[1024];  // Error and slot.
  int slot = get_global_id(0), lane = get_local_id(0);
  double mine = INFINITY;
  if (slot < count) error[slot] = mine = distance_from_pi(programs[slot]);
  leader[lane] = (double2)(mine, (double)slot);
  for (int apart = get_local_size(0) / 2; apart > 0; apart /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < apart) {
      double2 a = leader[lane], b = leader[lane + apart];
      if (b.x < a.x || (b.x == a.x && b.y < a.y)) leader[lane] = b;
    }
  }
  if (lane == 0) leaders[get_group_id(0)] = leader[0];
}
