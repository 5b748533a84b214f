// GPUPP_CHECK. All arrays lie in one arena with gaps between them. Each grain of it has a shadow that tells
// which item read it, wrote it and updated it atomically. An item signs its own word before it looks at the
// others, so of two items that meet at least one notices. The layouts mirror runtime/kernel/check.cpp.

#define GPUPP_READ 0
#define GPUPP_WRITE 1
#define GPUPP_ATOMIC 2
#define GPUPP_SEVERAL 0xffffffffu

typedef struct {
  long begin;  // In the arena.
  long end;
  long item_bytes;  // Of a _local array; else 0.
} gpupp_extent;

typedef struct {
  int is_claimed;
  int is_outside;
  int parameter;
  int access;
  int other_access;
  uint other_signature;
  long item;
  long offset;
  int line;
  char file[260];
} gpupp_finding;

typedef struct {
  __global char* arena;
  __global uint* shadow;
  __global const gpupp_extent* extents;
  __global gpupp_finding* finding;
  int parameters;
  uint grain;
  long item;
} gpupp_watcher;

bool gpupp_claim(const gpupp_watcher* watcher, int parameter, long offset, int access, __constant char* file,
                 int line) {
  __global gpupp_finding* finding = watcher->finding;
  if (atomic_xchg(&finding->is_claimed, 1) != 0) return false;
  finding->parameter = parameter;
  finding->access = access;
  finding->item = watcher->item;
  finding->offset = offset;
  finding->line = line;
  for (int at = 0; at + 1 < sizeof finding->file && file[at] != 0; ++at) finding->file[at] = file[at];
  return true;
}

// How far an access lies outside what the item may touch of an array; 0 inside.
long gpupp_distance(const gpupp_watcher* watcher, int parameter, long offset, long size) {
  gpupp_extent extent = watcher->extents[parameter];
  if (extent.item_bytes != 0) {
    extent.begin += watcher->item * extent.item_bytes;
    extent.end = extent.begin + extent.item_bytes;
  }
  return max(max(extent.begin - offset, offset + size - extent.end), 0L);
}

int gpupp_nearest(const gpupp_watcher* watcher, long offset, long size) {
  int nearest = -1;
  for (int parameter = 0; parameter < watcher->parameters; ++parameter)
    if (watcher->extents[parameter].begin >= 0 &&
        (nearest < 0 || gpupp_distance(watcher, parameter, offset, size) < gpupp_distance(watcher, nearest, offset, size)))
      nearest = parameter;
  return nearest;
}

// A stray access is sent to the arena's first bytes, which belong to no array.
__attribute__((noinline)) __global char* gpupp_watch(const gpupp_watcher* watcher, int parameter, __global char* address,
                                                     long size, int access, __constant char* file, int line) {
  const long offset = (long)address - (long)watcher->arena;
  if (parameter < 0) parameter = gpupp_nearest(watcher, offset, size);
  if (gpupp_distance(watcher, parameter, offset, size) > 0) {
    if (gpupp_claim(watcher, parameter, offset, access, file, line)) watcher->finding->is_outside = 1;
    return watcher->arena;
  }
  const uint signature = watcher->item % (GPUPP_SEVERAL - 1) + 1;
  for (long grain = offset / watcher->grain; grain * watcher->grain < offset + size; ++grain) {
    __global uint* shadow = watcher->shadow + 3 * grain;
    const uint earlier = atomic_cmpxchg(shadow + access, 0, signature);
    if (earlier != 0 && earlier != signature && access != GPUPP_WRITE) atomic_xchg(shadow + access, GPUPP_SEVERAL);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    for (int other = 0; other < 3; ++other) {
      if (other == access && access != GPUPP_WRITE) continue;
      const uint seen = atomic_or(shadow + other, 0);
      if (seen != 0 && seen != signature && gpupp_claim(watcher, parameter, offset, access, file, line)) {
        watcher->finding->other_access = other;
        watcher->finding->other_signature = seen;
      }
    }
  }
  return address;
}

#define gpupp_watched(parameter, access, ...)                                                              \
  (*(__typeof__(&(__VA_ARGS__)))gpupp_watch(&gpupp_->gpupp_watcher, parameter, (__global char*)&(__VA_ARGS__), \
                                            sizeof(__VA_ARGS__), access, __FILE__, __LINE__))
#define gpupp_read(parameter, ...) gpupp_watched(parameter, GPUPP_READ, __VA_ARGS__)
#define gpupp_write(parameter, ...) gpupp_watched(parameter, GPUPP_WRITE, __VA_ARGS__)
#define gpupp_update(parameter, ...) gpupp_watched(parameter, GPUPP_WRITE, __VA_ARGS__)
#define gpupp_atomic(parameter, ...) gpupp_watched(parameter, GPUPP_ATOMIC, __VA_ARGS__)

#define GPUPP_WATCH_PARAMETERS                                                                               \
  , __global char *gpupp_arena, __global unsigned *gpupp_shadow, __global const gpupp_extent *gpupp_extents, \
      __global gpupp_finding *gpupp_found, int gpupp_parameters, unsigned gpupp_grain
#define GPUPP_START_WATCH                                                                             \
  gpupp_->gpupp_watcher = (gpupp_watcher){gpupp_arena,      gpupp_shadow, gpupp_extents, gpupp_found, \
                                          gpupp_parameters, gpupp_grain,  gpupp_item};
