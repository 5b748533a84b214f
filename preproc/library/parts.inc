// The functions of <math.h> that take a number apart. OpenCL's own fix the address space of their results,
// or differ from glibc's.
#include "precision.inc"

typedef union {
  real value;
  real_bits bits;
} Number;

real NAME(frexp)(real x, int* exponent) {
  enum { fraction_bits = LIMIT(MANT_DIG) - 1, field_of_half = LIMIT(MAX_EXP) - 2 };
  *exponent = 0;
  if (!is_finite(x) || x == 0) return x;
  const int is_subnormal = magnitude(x) < LIMIT(MIN);
  Number number = {magnitude(is_subnormal ? x / LIMIT(EPSILON) : x)};
  *exponent = (int)(number.bits >> fraction_bits) - field_of_half - (is_subnormal ? fraction_bits : 0);
  number.bits = (number.bits & (((real_bits)1 << fraction_bits) - 1)) | (real_bits)field_of_half
                                                                            << fraction_bits;
  return with_sign(number.value, x);
}

int NAME(ilogb)(real x) {
#ifdef __x86_64__
  if (x == 0 || is_nan(x)) return -__INT_MAX__ - 1;
#else
  if (x == 0) return -__INT_MAX__;
#endif
  if (!is_finite(x)) return __INT_MAX__;
  int exponent;
  NAME(frexp)(x, &exponent);
  return exponent - 1;
}

real NAME(modf)(real x, real* whole) {
  const real cut = MATH(trunc)(x);
  *whole = cut;
  return with_sign(is_infinite(x) ? 0 : x - cut, x);
}

// Three bits of the quotient by long division, in which each step is exact, and then rounding to even.
real NAME(remquo)(real x, real y, int* quotient) {
  if (!is_finite(x) || is_nan(y) || y == 0) return NOT_A_NUMBER;
  const real unit = magnitude(y);
  real rest = MATH(fmod)(magnitude(x), 8 * unit);
  int count = 0;
  for (int step = 4; step > 0; step /= 2) {
    if (rest < (real)step * unit) continue;
    rest -= (real)step * unit;
    count += step;
  }
  if (rest > unit - rest || (rest == unit - rest && count % 2 == 1)) {
    rest -= unit;
    ++count;
  }
  *quotient = with_sign(1, x) == with_sign(1, y) ? count : -count;
  return with_sign(1, x) * rest;
}

void NAME(sincos)(real x, real* sine, real* cosine) {
  *sine = MATH(sin)(x);
  *cosine = MATH(cos)(x);
}
