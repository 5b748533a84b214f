// Sums in local memory. A work-group adds to copies of a small array, with neighbouring lanes on different copies,
// and at its end adds those to the array. runtime/kernel/local_tallies.cpp chooses the arrays and the sizes.

#include <gpupp/atomic.cl>

typedef struct {
  __local void* copies;  // Of the first bin, then of the second, and so on.
  ulong first;           // The first bin's address in the array.
  uint bins;
  uint spread;  // The number of copies, a power of two.
} gpupp_tally;

#define GPUPP_TALLY_FUNCTION static inline __attribute__((overloadable, always_inline)) void

#ifdef NVIDIA_TENSOR_CAPABLE
#define GPUPP_LOCAL_REAL_ADD(Bits, swap, T, suffix, constraint) \
  __asm__ volatile("red.shared.add." suffix " [%0], %1;" : : "r"((uint)(size_t)own), constraint(value) : "memory");
#else
#define GPUPP_LOCAL_REAL_ADD(Bits, swap, T, suffix, constraint)                             \
  for (Bits seen = 0;;) {                                                                   \
    const Bits found = swap((__local Bits*)own, seen, as_##Bits(as_##T(seen) + value));     \
    if (found == seen) break;                                                               \
    seen = found;                                                                           \
  }
#endif

// A bin that nothing was added to is left alone, so that others may read it.
#define GPUPP_TALLY_OF(T, Bits, zero, add_to_own)                                                       \
  GPUPP_TALLY_FUNCTION gpupp_add_locally(gpupp_tally tally, __global T* target, T value) {              \
    const ulong at = (ulong)target - tally.first;                                                       \
    if (!GPUPP_CHECKED || at < tally.bins * sizeof(T)) {                                                \
      __local T* own = (__local T*)tally.copies +                                                       \
                       ((uint)at / (uint)sizeof(T) * tally.spread + ((uint)get_local_id(0) & (tally.spread - 1))); \
      add_to_own                                                                                        \
    } else {                                                                                            \
      gpupp_atomic_add(target, value);                                                                  \
    }                                                                                                   \
  }                                                                                                     \
  GPUPP_TALLY_FUNCTION gpupp_clear_tally(__local T* copies, uint count) {                               \
    for (uint at = get_local_id(0); at < count; at += get_local_size(0)) copies[at] = zero;             \
  }                                                                                                     \
  GPUPP_TALLY_FUNCTION gpupp_hand_over(__local T* copies, __global void* first, uint bins, uint spread) { \
    for (uint bin = get_local_id(0); bin < bins; bin += get_local_size(0)) {                            \
      T sum = zero;                                                                                     \
      for (uint copy = 0; copy < spread; ++copy) sum += copies[bin * spread + ((bin + copy) & (spread - 1))]; \
      if (as_##Bits(sum) != as_##Bits((T)zero)) gpupp_atomic_add((__global T*)first + bin, sum);        \
    }                                                                                                   \
  }

GPUPP_TALLY_OF(uint, uint, 0, atomic_add(own, value);)
GPUPP_TALLY_OF(float, uint, -0.0f, GPUPP_LOCAL_REAL_ADD(uint, atomic_cmpxchg, float, "f32", "f"))
#ifdef cl_khr_int64_base_atomics
GPUPP_TALLY_OF(ulong, ulong, 0, atom_add(own, value);)
#ifdef cl_khr_fp64
GPUPP_TALLY_OF(double, ulong, -0.0f, GPUPP_LOCAL_REAL_ADD(ulong, atom_cmpxchg, double, "f64", "d"))
#endif
#endif

static inline __attribute__((always_inline)) void gpupp_wait_for_group(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// A group takes `turns` neighbouring stretches of items, so that it adds much more than it has to clear.
gpupp_count gpupp_position_in(uint turn, uint turns) {
  const gpupp_count lane = get_local_id(0);
  return (get_global_id(0) - lane) * turns + turn * get_local_size(0) + lane;
}

// These macros expand after the user's, so they use no name that a user might define.
#define GPUPP_FIRST_BIN(number) (gpupp_buffer_##number + (gpupp_offset_##number + gpupp_first_bin_##number))
#define GPUPP_TALLY_MEMBER(number, T) gpupp_tally gpupp_tally_##number;
#define GPUPP_TALLY_PARAMETER(number, T) \
  , __local T *gpupp_copies_##number, long gpupp_first_bin_##number, unsigned gpupp_bins_##number, unsigned gpupp_spread_##number
#define GPUPP_OPEN_TALLY(number, T) gpupp_clear_tally(gpupp_copies_##number, gpupp_bins_##number * gpupp_spread_##number);
#define GPUPP_START_TALLY(number, T)                                                                \
  gpupp_->gpupp_tally_##number = (gpupp_tally){gpupp_copies_##number, (unsigned long)GPUPP_FIRST_BIN(number), \
                                               gpupp_bins_##number, gpupp_spread_##number};
#define GPUPP_CLOSE_TALLY(number, T) \
  gpupp_hand_over(gpupp_copies_##number, GPUPP_FIRST_BIN(number), gpupp_bins_##number, gpupp_spread_##number);

#define GPUPP_TALLY_PARAMETERS GPUPP_EACH_TALLY(GPUPP_TALLY_PARAMETER), unsigned gpupp_turns
#define GPUPP_OPEN_TALLIES GPUPP_EACH_TALLY(GPUPP_OPEN_TALLY) gpupp_wait_for_group();
#define GPUPP_START_TALLIES GPUPP_EACH_TALLY(GPUPP_START_TALLY)
#define GPUPP_CLOSE_TALLIES gpupp_wait_for_group(); GPUPP_EACH_TALLY(GPUPP_CLOSE_TALLY)
#define GPUPP_ADD_LOCALLY(number, ...) gpupp_add_locally(gpupp_->gpupp_tally_##number, __VA_ARGS__)
