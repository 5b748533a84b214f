// The device's side of gpupp/loop_product.h.

enum { gpupp_product_negative = 1, gpupp_product_zero = 2, gpupp_product_not_finite = 4, gpupp_product_sunk = 8 };

typedef struct {
  ulong digits;
  long exponent;
  float head, tail, rise;
  uint flags;
} gpupp_product;

static inline float gpupp_product_logarithm(gpupp_product product) {
  const float x = (float)(int)(product.digits >> 40) * 0x1p-23f - 1;
  return (float)product.exponent + (x + x * (1 - x) * (0.44174f + x * (-0.26603f + x * (0.146314f + x * -0.044005f))));
}

static inline gpupp_product gpupp_product_join(gpupp_product left, gpupp_product right) {
  gpupp_product both = left;
  both.flags = (left.flags | right.flags) - (left.flags & right.flags & gpupp_product_negative);
  if (left.flags & gpupp_product_zero) return both;
  const ulong upper = mul_hi(left.digits, right.digits), carry = upper >> 63;
  both.digits = upper << (1 - carry);
  both.exponent += right.exponent + (long)carry;
  both.head = max(left.head, gpupp_product_logarithm(left) + right.head);
  both.tail = max(right.tail, left.tail + gpupp_product_logarithm(right));
  both.rise = max(max(left.rise, right.rise), left.tail + right.head);
  return both;
}

static inline gpupp_product gpupp_product_noting_underflow(gpupp_product own, int min_exponent) {
  if (gpupp_product_logarithm(own) - own.tail < min_exponent) own.flags |= gpupp_product_sunk;
  return own;
}

// `scaled` multiplies by `factor` * 2^`scale`. A divisor is split first, as its reciprocal may be out of range.
#define GPUPP_PRODUCT_STEPS(T, name)                                                                    \
  static inline gpupp_product gpupp_product_scaled_##name(gpupp_product left, T factor, int scale) {    \
    gpupp_product one = {1UL << 63, 0, 0, 0, 0, signbit(factor) ? gpupp_product_negative : 0};          \
    if (factor == 0 || !isfinite(factor)) {                                                             \
      one.flags |= factor == 0 ? gpupp_product_zero : gpupp_product_not_finite;                         \
    } else {                                                                                            \
      int exponent;                                                                                     \
      one.digits = (ulong)(frexp(fabs(factor), &exponent) * 0x1p64f);                                   \
      one.exponent = exponent - 1 + scale;                                                              \
      if (one.exponent >= 0) one.head = one.tail = one.rise = gpupp_product_logarithm(one);             \
    }                                                                                                   \
    return gpupp_product_join(left, one);                                                               \
  }                                                                                                     \
  static inline gpupp_product gpupp_product_times_##name(gpupp_product left, T factor) {                \
    return gpupp_product_scaled_##name(left, factor, 0);                                                \
  }                                                                                                     \
  static inline gpupp_product gpupp_product_over_##name(gpupp_product left, T divisor) {                \
    int exponent;                                                                                       \
    const T fraction = frexp(divisor, &exponent);                                                       \
    return gpupp_product_scaled_##name(left, 1 / fraction, -exponent);                                  \
  }                                                                                                     \
  static inline gpupp_product gpupp_product_turned_##name(gpupp_product left, T real, T imaginary) {    \
    return gpupp_product_scaled_##name(left, hypot(real, imaginary), 0);                                \
  }
GPUPP_PRODUCT_STEPS(float, f32)
#ifdef cl_khr_fp64
GPUPP_PRODUCT_STEPS(double, f64)
#endif
