// Correctly rounded float operations. NVIDIA's own branch to a slow path in their middle, which keeps its compiler from
// unrolling the loop around them and from overlapping them with other work.
#ifdef NVIDIA_TENSOR_CAPABLE

// One step of Newton's method rounds correctly, as long as the residue does not underflow.
static inline __attribute__((always_inline)) float gpupp_sqrt(float x) {
  const bool is_tiny = x < 0x1p-100f;
  const float square = is_tiny ? x * 0x1p64f : x;
  float inverse;
  __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
  const float guess = square * inverse;
  const float root = fma(fma(-guess, guess, square), 0.5f * inverse, guess);
  return fabs(inverse) == INFINITY || inverse == 0 ? x : is_tiny ? root * 0x1p-32f : root;
}

// The rules call these only where nothing can overflow or underflow (rules/code/real_ranges.pl).
static inline __attribute__((always_inline)) float gpupp_quotient_with(float dividend, float divisor, float inverse) {
  const float guess = dividend * inverse;
  return fma(-fma(divisor, guess, -dividend), inverse, guess);
}

static inline __attribute__((always_inline)) float gpupp_divide(float dividend, float divisor) {
  float inverse;
  __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(divisor));
  return gpupp_quotient_with(dividend, divisor, fma(inverse, fma(-divisor, inverse, 1.0f), inverse));
}

#define gpupp_divide_by_constant(dividend, divisor) gpupp_quotient_with(dividend, divisor, 1 / (divisor))

#else
#define gpupp_divide(dividend, divisor) ((dividend) / (divisor))
#define gpupp_divide_by_constant gpupp_divide
#define gpupp_sqrt sqrt
#endif
