#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#include "examples/salesman.h"

// `best` holds a length above 44 bits of tour number, so its minimum is the first of the shortest tours.
kernel void search(long first, long batch, int cities, global const int* distance, int limit,
                   global ulong* best) {
  if (get_global_id(0) >= batch) return;
  long number = first + get_global_id(0);
  int tour[most_cities];
  int length = follow_tour(number, cities, distance, limit, tour);
  ulong packed = (ulong)length << 44 | number;
  // The plain read races with the atomics, but a stale value only costs one atomic more.
  if (length < limit && packed < *best) atom_min(best, packed);
}
