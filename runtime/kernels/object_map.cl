// Packed objects whose pointers keep their values. The word GPUPP_MAPS of the read-only array tells where its map
// starts, and the next word where that of the written array does.
//
// A map is a shift, and a hash table of the host's chunks of 32 kB: pairs of a chunk's number and the start of its 64
// lines. A line is a mask of the 64 words that were packed, and the place of the first.
#define gpupp_map(is_written) ((__global const ulong*)gpupp_packed + ((__global const ulong*)gpupp_packed)[GPUPP_MAPS + is_written])

// In bytes, or 0 if the address was not packed.
ulong gpupp_place(__global const ulong* map, ulong address) {
  const uint shift = (uint)map[0];
  const ulong chunk = address >> 15;
  uint slot = (uint)chunk * 2654435769u >> shift;
  while (map[1 + 2 * slot] != chunk && map[2 + 2 * slot] != 0) slot = (slot + 1) & ~0u >> shift;
  if (map[2 + 2 * slot] == 0) return 0;
  __global const ulong* line = map + map[2 + 2 * slot] + 2 * (address >> 9 & 63);
  const ulong bit = 1UL << (address >> 3 & 63);
  return (line[0] & bit) == 0 ? 0 : 8 * (line[1] + popcount(line[0] & (bit - 1))) + (address & 7);
}

// Packed words keep their order, so the ends of a stretch are as far apart as on the host only if it has no gap.
bool gpupp_map_holds(__global const ulong* map, ulong address, ulong bytes) {
  const ulong first = gpupp_place(map, address);
  return first != 0 && ((address & 7) + bytes <= 8 || gpupp_place(map, address + bytes - 1) == first + bytes - 1);
}

#define gpupp_is_packed(pointer) (gpupp_place(gpupp_map(0), pointer) != 0)
#define gpupp_is_written(pointer) (gpupp_place(gpupp_map(1), pointer) != 0)
#define gpupp_in_packed(...) (gpupp_packed + gpupp_place(gpupp_map(0), __VA_ARGS__))
#define gpupp_in_written(...) (gpupp_written + gpupp_place(gpupp_map(1), __VA_ARGS__))
