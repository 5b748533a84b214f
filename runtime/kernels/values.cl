// What the code of every gpu loop uses. Memory has no types there, so each access may alias any other.

#define GPUPP_MEMORY_TYPE(T, name)                   \
  typedef T __attribute__((may_alias)) gpupp_##name; \
  typedef T __attribute__((may_alias, aligned(1))) gpupp_##name##_unaligned;
GPUPP_MEMORY_TYPE(char, i8)
GPUPP_MEMORY_TYPE(short, i16)
GPUPP_MEMORY_TYPE(int, i32)
GPUPP_MEMORY_TYPE(long, i64)
GPUPP_MEMORY_TYPE(float, f32)
#ifdef cl_khr_fp64
GPUPP_MEMORY_TYPE(double, f64)
#endif

// If LLVM sees that a switch has a case for every value, it makes the default unreachable. PoCL takes that for
// an exit, and then lets all work-items before a barrier go the first one's way.
#if defined POCL_DEVICE_ADDRESS_BITS && (defined __x86_64__ || defined __aarch64__)
#define gpupp_selector(value) ({ __auto_type gpupp_hidden = (value); __asm__("" : "+r"(gpupp_hidden)); gpupp_hidden; })
#else
#define gpupp_selector(value) (value)
#endif

static inline ulong gpupp_bswap(ulong x) { return as_ulong(as_uchar8(x).s76543210); }

static inline ulong gpupp_bitreverse(ulong x) {
  x = (x >> 1 & 0x5555555555555555UL) | (x & 0x5555555555555555UL) << 1;
  x = (x >> 2 & 0x3333333333333333UL) | (x & 0x3333333333333333UL) << 2;
  return gpupp_bswap((x >> 4 & 0x0f0f0f0f0f0f0f0fUL) | (x & 0x0f0f0f0f0f0f0f0fUL) << 4);
}

// `high` and `low` side by side, each of so many bits, shifted; the result is the half that they move towards.
static inline ulong gpupp_fshl(ulong high, ulong low, uint count, uint bits) {
  return count % bits == 0 ? high : high << count % bits | low >> (bits - count % bits);
}

static inline ulong gpupp_fshr(ulong high, ulong low, uint count, uint bits) {
  return count % bits == 0 ? low : low >> count % bits | high << (bits - count % bits);
}
