// An iteration's own heap, in private memory. Word 0 has the heap's length in words, and word 1 the end of the
// part that is in use. Each block follows a word with its length, this word included, which is negative if
// the block is free. The search for room takes the first that fits, and joins free neighbours on its way.
// Lengths are even, which aligns each block to 16 bytes.
#include <gpupp/tagged.cl>

#define GPUPP_FIRST_BLOCK 3

static inline void gpupp_start_heap(gpupp_i64* heap, long words) {
  heap[0] = words;
  heap[1] = GPUPP_FIRST_BLOCK;
}

// Gives the number of the block's first word, or 0 if there is no room.
static __attribute__((noinline)) long gpupp_allocate(gpupp_i64* heap, ulong bytes) {
  if (bytes > 8 * (ulong)heap[0]) return 0;
  const long words = (bytes + 8 + 15) / 16 * 2;
  long at = GPUPP_FIRST_BLOCK;
  while (at < heap[1]) {
    long end = at;
    while (end < heap[1] && heap[end] < 0) end -= heap[end];
    if (end == heap[1]) {
      heap[1] = at;
    } else if (end - at >= words) {
      if (end - at > words) heap[at + words] = at + words - end;
      heap[at] = words;
      return at + 1;
    } else {
      at = end + max(heap[end], 1L);
    }
  }
  if (at + words > heap[0]) return 0;
  heap[at] = words;
  heap[1] = at + words;
  return at + 1;
}

// The number of the word before what `pointer` leads to, or 0 if that is not a block in use.
static inline long gpupp_block_of(gpupp_i64* heap, ulong pointer) {
  const ulong at = (pointer - gpupp_tag_private(heap)) / 8 - 1;
  return at >= GPUPP_FIRST_BLOCK && at < (ulong)heap[1] && heap[at] > 0 ? at : 0;
}

static inline bool gpupp_release(gpupp_i64* heap, ulong pointer) {
  const long at = gpupp_block_of(heap, pointer);
  if (at != 0) heap[at] = -heap[at];
  return at != 0 || pointer == 0;
}

static inline long gpupp_allocate_zeros(gpupp_i64* heap, ulong count, ulong size) {
  const long first = mul_hi(count, size) == 0 ? gpupp_allocate(heap, count * size) : 0;
  for (long word = 0; first != 0 && word < heap[first - 1] - 1; ++word) heap[first + word] = 0;
  return first;
}

// The caller releases the old block.
static inline long gpupp_allocate_copy(gpupp_i64* heap, ulong pointer, ulong bytes) {
  const long old = gpupp_block_of(heap, pointer);
  const long first = gpupp_allocate(heap, bytes);
  for (long word = 1; first != 0 && old != 0 && word < min(heap[old], heap[first - 1]); ++word)
    heap[first - 1 + word] = heap[old + word];
  return first;
}
