// Atomic updates of __global numbers, for tallies and gpupp/atomic.h.
#ifndef GPUPP_ATOMIC_FUNCTION

#define GPUPP_ATOMIC_FUNCTION static inline __attribute__((overloadable)) void

#define GPUPP_NATIVE_ATOMIC(name, T, builtin) \
  GPUPP_ATOMIC_FUNCTION name(__global T* target, T value) { builtin(target, value); }

// Swaps in `next` for as long as `is_due`; both may name `seen` and `value`. It compares bits, so a NaN ends it.
#define GPUPP_SWAPPING_ATOMIC(name, T, Bits, swap, is_due, next)                           \
  GPUPP_ATOMIC_FUNCTION name(__global T* target, T value) {                                \
    T seen = as_##T(swap((__global Bits*)target, (Bits)0, (Bits)0));                       \
    while (is_due) {                                                                       \
      const Bits found = swap((__global Bits*)target, as_##Bits(seen), as_##Bits((next))); \
      if (found == as_##Bits(seen)) break;                                                 \
      seen = as_##T(found);                                                                \
    }                                                                                      \
  }

#define GPUPP_SWAPPING_EXTREMES(T, Bits, swap)                                \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_min, T, Bits, swap, value < seen, value) \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_max, T, Bits, swap, value > seen, value)

// As fmin and fmax, these replace a NaN.
#define GPUPP_REAL_EXTREMES(T, Bits, swap)                                                                   \
  GPUPP_SWAPPING_EXTREMES(T, Bits, swap)                                                                     \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_fmin, T, Bits, swap, isnan(seen) ? !isnan(value) : value < seen, value) \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_fmax, T, Bits, swap, isnan(seen) ? !isnan(value) : value > seen, value)

#define GPUPP_SWAPPING_BITS(T)                                                        \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_and, T, ulong, atom_cmpxchg, true, seen & value) \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_or, T, ulong, atom_cmpxchg, true, seen | value)  \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_xor, T, ulong, atom_cmpxchg, true, seen ^ value)

// Integers multiply as unsigned: in another order, a product may overflow on the way.
#define GPUPP_PRODUCT(T, Bits, swap, Factor) \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_multiply, T, Bits, swap, true, (Factor)seen * (Factor)value)

#define GPUPP_INTEGER_ATOMICS(T, prefix)                 \
  GPUPP_NATIVE_ATOMIC(gpupp_atomic_add, T, prefix##_add) \
  GPUPP_NATIVE_ATOMIC(gpupp_atomic_min, T, prefix##_min) \
  GPUPP_NATIVE_ATOMIC(gpupp_atomic_max, T, prefix##_max) \
  GPUPP_NATIVE_ATOMIC(gpupp_atomic_and, T, prefix##_and) \
  GPUPP_NATIVE_ATOMIC(gpupp_atomic_or, T, prefix##_or)   \
  GPUPP_NATIVE_ATOMIC(gpupp_atomic_xor, T, prefix##_xor)

// A narrow number changes with the word that holds it; every buffer is whole words. `next` is as above.
#define GPUPP_NARROW_ATOMIC(name, T, next)                                                \
  GPUPP_ATOMIC_FUNCTION name(__global T* target, T value) {                               \
    const uint skipped = (size_t)target % sizeof(uint);                                   \
    __global uint* const word = (__global uint*)((__global char*)target - skipped);       \
    const uint mask = ((1u << 8 * sizeof(T)) - 1) << 8 * skipped;                         \
    for (uint whole = atomic_or(word, 0);;) {                                             \
      const T seen = (T)(whole >> 8 * skipped);                                           \
      const uint changed = (whole & ~mask) | ((uint)(next) << 8 * skipped & mask);        \
      const uint found = changed == whole ? whole : atomic_cmpxchg(word, whole, changed); \
      if (found == whole) break;                                                          \
      whole = found;                                                                      \
    }                                                                                     \
  }

#define GPUPP_NARROW_ATOMICS(T)                                           \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_add, T, seen + value)                  \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_multiply, T, (uint)seen * (uint)value) \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_min, T, value < seen ? value : seen)   \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_max, T, value > seen ? value : seen)   \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_and, T, seen & value)                  \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_or, T, seen | value)                   \
  GPUPP_NARROW_ATOMIC(gpupp_atomic_xor, T, seen ^ value)

// Under contention, NVIDIA's own instruction is far faster than swapping.
#ifdef NVIDIA_TENSOR_CAPABLE
#define GPUPP_REAL_ADD(T, Bits, swap, suffix, constraint)                                                  \
  GPUPP_ATOMIC_FUNCTION gpupp_atomic_add(__global T* target, T value) {                                    \
    __asm__ volatile("red.global.add." suffix " [%0], %1;" : : "l"(target), constraint(value) : "memory"); \
  }
#else
#define GPUPP_REAL_ADD(T, Bits, swap, suffix, constraint) \
  GPUPP_SWAPPING_ATOMIC(gpupp_atomic_add, T, Bits, swap, true, seen + value)
#endif

GPUPP_NARROW_ATOMICS(char)
GPUPP_NARROW_ATOMICS(uchar)
GPUPP_NARROW_ATOMICS(short)
GPUPP_NARROW_ATOMICS(ushort)
GPUPP_INTEGER_ATOMICS(int, atomic)
GPUPP_INTEGER_ATOMICS(uint, atomic)
GPUPP_PRODUCT(int, uint, atomic_cmpxchg, uint)
GPUPP_PRODUCT(uint, uint, atomic_cmpxchg, uint)
GPUPP_PRODUCT(float, uint, atomic_cmpxchg, float)
GPUPP_REAL_EXTREMES(float, uint, atomic_cmpxchg)
GPUPP_REAL_ADD(float, uint, atomic_cmpxchg, "f32", "f")

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
GPUPP_INTEGER_ATOMICS(long, atom)
GPUPP_INTEGER_ATOMICS(ulong, atom)
#else
GPUPP_NATIVE_ATOMIC(gpupp_atomic_add, long, atom_add)
GPUPP_NATIVE_ATOMIC(gpupp_atomic_add, ulong, atom_add)
GPUPP_SWAPPING_EXTREMES(long, ulong, atom_cmpxchg)
GPUPP_SWAPPING_EXTREMES(ulong, ulong, atom_cmpxchg)
GPUPP_SWAPPING_BITS(long)
GPUPP_SWAPPING_BITS(ulong)
#endif
GPUPP_PRODUCT(long, ulong, atom_cmpxchg, ulong)
GPUPP_PRODUCT(ulong, ulong, atom_cmpxchg, ulong)
#ifdef cl_khr_fp64
GPUPP_PRODUCT(double, ulong, atom_cmpxchg, double)
GPUPP_REAL_EXTREMES(double, ulong, atom_cmpxchg)
GPUPP_REAL_ADD(double, ulong, atom_cmpxchg, "f64", "d")
#endif
#endif

#endif
