// <complex.h>, with the special values of C's Annex G. A step overflows only if the result does, and errors
// are a few units in the last place of the result's larger part.
#include "precision.inc"

typedef __typeof__(__builtin_complex((real)0, (real)0)) number;

#define LN_2 ((real)0.693147180559945309417)
#define HALF_PI ((real)1.57079632679489661923)
#define EPSILON LIMIT(EPSILON)
#define HIGH (LIMIT(MAX) / 4)
#define LOW (LIMIT(MIN) / EPSILON)
#define EXP_LIMIT ((LIMIT(MAX_EXP) - 2) * LN_2)

static number make(real x, real y) { return __builtin_complex(x, y); }
static real re(number z) { return __real__ z; }
static real im(number z) { return __imag__ z; }
static number swapped(number z) { return make(im(z), re(z)); }
// It passes over a NaN.
static real larger_part(real x, real y) { return MATH(fmax)(magnitude(x), magnitude(y)); }
static int has_infinity(real x, real y) { return is_infinite(x) || is_infinite(y); }
static int is_lost(number z) { return is_nan(re(z)) && is_nan(im(z)); }

// An infinite number's direction has 1 for each infinite part, and 0 for the other.
static real direction(real part) { return with_sign(is_infinite(part) ? 1 : 0, part); }
static real zero_for_nan(real part) { return is_nan(part) ? with_sign(0, part) : part; }
static real factor_part(real part, real other) {
  return has_infinity(part, other) ? direction(part) : zero_for_nan(part);
}

static number plain_product(real a, real b, real c, real d) { return make(a * c - b * d, a * d + b * c); }

number MULTIPLY(real a, real b, real c, real d) {
  const number product = plain_product(a, b, c, d);
  if (!is_lost(product)) return product;
  if (!has_infinity(a, b) && !has_infinity(c, d) && !has_infinity(a * c, b * d) &&
      !has_infinity(a * d, b * c))
    return product;
  const number way =
      plain_product(factor_part(a, b), factor_part(b, a), factor_part(c, d), factor_part(d, c));
  return make(INF * re(way), INF * im(way));
}

// A power of two that takes a number away from the ends of the range.
static real safe_scale(real x, real y) {
  const real size = larger_part(x, y);
  return size > HIGH ? (real)0.25 : size < LOW ? 1 / (EPSILON * EPSILON) : 1;
}

static number smith_quotient(real a, real b, real c, real d) {
  if (magnitude(c) < magnitude(d)) {
    const real ratio = c / d, bottom = c * ratio + d;
    return make((a * ratio + b) / bottom, (b * ratio - a) / bottom);
  }
  const real ratio = d / c, bottom = d * ratio + c;
  return make((b * ratio + a) / bottom, (b - a * ratio) / bottom);
}

// libgcc divides floats by the textbook formula, in double. The sign of a zero picks the side of a cut.
static number with_hosts_zeros(number quotient, number textbook) {
  if (sizeof(real) != sizeof(float)) return quotient;
  return make(re(quotient) == 0 && re(textbook) == 0 ? re(textbook) : re(quotient),
              im(quotient) == 0 && im(textbook) == 0 ? im(textbook) : im(quotient));
}

number DIVIDE(real a, real b, real c, real d) {
  const real above = safe_scale(a, b), below = safe_scale(c, d);
  const number quotient = with_hosts_zeros(smith_quotient(a * above, b * above, c * below, d * below),
                                           plain_product(a, b, c, -d));
  if (!is_lost(quotient)) {
    return above == below ? quotient : make(re(quotient) * (below / above), im(quotient) * (below / above));
  }
  if (c == 0 && d == 0) return make(with_sign(INF, c) * a, with_sign(INF, c) * b);
  if (has_infinity(a, b) && is_finite(c) && is_finite(d)) {
    const number way = plain_product(direction(a), direction(b), c, -d);
    return make(INF * re(way), INF * im(way));
  }
  if (has_infinity(c, d) && is_finite(a) && is_finite(b)) {
    const number way = plain_product(a, b, direction(c), -direction(d));
    return make(with_sign(0, re(way)), with_sign(0, im(way)));
  }
  return quotient;
}

real NAME(cabs)(number z) { return MATH(hypot)(re(z), im(z)); }
real NAME(carg)(number z) { return MATH(atan2)(im(z), re(z)); }
number NAME(cproj)(number z) { return has_infinity(re(z), im(z)) ? make(INF, with_sign(0, im(z))) : z; }

// (x, y) * share * e^power, for a power whose exponential would overflow by itself.
static number times_huge_exp(real x, real y, real share, real power) {
  const real root = MATH(exp)(MATH(fmin)(power / 4, EXP_LIMIT));
  return make(x * root * share * root * root * root, y * root * share * root * root * root);
}

number NAME(cexp)(number z) {
  const real x = re(z), y = im(z);
  if (y == 0) return make(MATH(exp)(x), y);
  if (!is_finite(y))
    return x == -INF ? make(0, with_sign(0, y)) : make(x == INF ? x : NOT_A_NUMBER, NOT_A_NUMBER);
  const real cosine = MATH(cos)(y), sine = MATH(sin)(y);
  if (x > EXP_LIMIT) return times_huge_exp(cosine, sine, 1, x);
  const real size = MATH(exp)(x);
  return make(size * cosine, size * sine);
}

static real log_of_modulus(real x, real y) {
  const real larger = larger_part(x, y), smaller = MATH(fmin)(magnitude(x), magnitude(y));
  if (larger > (real)0.5 && larger < 2 && !is_nan(x + y))
    return MATH(log1p)(MATH(fma)(smaller, smaller, MATH(fma)(larger, larger, -1))) / 2;
  const real scale = safe_scale(x, y);
  const real logarithm = MATH(log)(MATH(hypot)(x * scale, y * scale));
  return scale == 1 ? logarithm : logarithm - MATH(log)(scale);
}

number NAME(clog)(number z) { return make(log_of_modulus(re(z), im(z)), MATH(atan2)(im(z), re(z))); }

number NAME(cpow)(number base, number power) {
  const number logarithm = NAME(clog)(base);
  return NAME(cexp)(MULTIPLY(re(power), im(power), re(logarithm), im(logarithm)));
}

number NAME(csqrt)(number z) {
  const real x = re(z), y = im(z);
  if (is_infinite(y)) return make(INF, y);
  if (x == 0 && y == 0) return make(0, y);
  const real scale = safe_scale(x, y);
  real larger = MATH(sqrt)((magnitude(x * scale) + MATH(hypot)(x * scale, y * scale)) / 2);
  if (scale != 1) larger *= scale < 1 ? 2 : EPSILON;
  const real smaller = x == 0 ? larger : magnitude(y) / (2 * larger);
  return x < 0 ? make(smaller, with_sign(larger, y)) : make(larger, with_sign(smaller, y));
}

number NAME(csinh)(number z) {
  const real x = re(z), y = im(z);
  if (y == 0) return make(MATH(sinh)(x), y);
  if (!is_finite(y)) return make(x == 0 || is_infinite(x) ? x : NOT_A_NUMBER, NOT_A_NUMBER);
  const real cosine = MATH(cos)(y), sine = MATH(sin)(y);
  if (magnitude(x) > EXP_LIMIT)
    return times_huge_exp(with_sign(1, x) * cosine, sine, (real)0.5, magnitude(x));
  return make(MATH(sinh)(x) * cosine, MATH(cosh)(x) * sine);
}

number NAME(ccosh)(number z) {
  const real x = re(z), y = im(z);
  if (y == 0) return make(MATH(cosh)(x), with_sign(1, x) * y);
  if (!is_finite(y)) return make(is_infinite(x) ? INF : NOT_A_NUMBER, x == 0 ? 0 : NOT_A_NUMBER);
  const real cosine = MATH(cos)(y), sine = MATH(sin)(y);
  if (magnitude(x) > EXP_LIMIT)
    return times_huge_exp(cosine, with_sign(1, x) * sine, (real)0.5, magnitude(x));
  return make(MATH(cosh)(x) * cosine, MATH(sinh)(x) * sine);
}

number NAME(ctanh)(number z) {
  const real x = re(z), y = im(z);
  if (y == 0) return make(MATH(tanh)(x), y);
  if (!is_finite(y)) {
    return is_infinite(x) ? make(with_sign(1, x), with_sign(0, y))
                          : make(x == 0 ? x : NOT_A_NUMBER, NOT_A_NUMBER);
  }
  const real cosine = MATH(cos)(y), sine = MATH(sin)(y);
  if (magnitude(x) > EXP_LIMIT / 4)
    return make(with_sign(1, x), 4 * sine * cosine * MATH(exp)(-2 * magnitude(x)));
  const real growth = MATH(sinh)(x), bottom = growth * growth + cosine * cosine;
  return make(growth * MATH(cosh)(x) / bottom, sine * cosine / bottom);
}

// Kahan's forms, from the roots of 1 - z and 1 + z. Far out, the 1 makes no difference.
static int is_far(real x, real y) { return larger_part(x, y) > 1 / EPSILON; }

number NAME(casin)(number z) {
  const real x = re(z), y = im(z);
  if (is_far(x, y)) return make(MATH(atan2)(x, magnitude(y)), with_sign(log_of_modulus(x, y) + LN_2, y));
  if (x == 0) return make(x, MATH(asinh)(y));
  const number minus = NAME(csqrt)(make(1 - x, magnitude(y))), plus = NAME(csqrt)(make(1 + x, magnitude(y)));
  return make(MATH(atan2)(x, re(minus) * re(plus) + im(minus) * im(plus)),
              with_sign(MATH(asinh)(re(minus) * im(plus) + im(minus) * re(plus)), y));
}

number NAME(cacos)(number z) {
  const real x = re(z), y = im(z);
  if (is_far(x, y)) return make(MATH(atan2)(magnitude(y), x), with_sign(log_of_modulus(x, y) + LN_2, -y));
  if (x == 0) return make(HALF_PI, -MATH(asinh)(y));
  const number minus = NAME(csqrt)(make(1 - x, magnitude(y))), plus = NAME(csqrt)(make(1 + x, magnitude(y)));
  return make(2 * MATH(atan2)(re(minus), re(plus)),
              with_sign(MATH(asinh)(re(minus) * im(plus) + im(minus) * re(plus)), -y));
}

number NAME(catanh)(number z) {
  const real x = magnitude(re(z)), y = magnitude(im(z));
  real growth, angle;
  if (is_far(x, y)) {
    const real half = MATH(hypot)(x / 2, y / 2);
    growth = has_infinity(x, y) ? 0 : x / half / half / 4;
    angle = is_nan(y) || is_nan(growth) ? NOT_A_NUMBER : HALF_PI;
  } else {
    growth = x == 0                  ? 0
             : x == 1 && y < EPSILON ? (LN_2 - MATH(log)(y)) / 2
                                     : MATH(log1p)(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    angle = MATH(atan2)(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  }
  return make(with_sign(growth, re(z)), with_sign(angle, im(z)));
}

number NAME(cacosh)(number z) {
  const number angle = NAME(cacos)(z);
  return make(magnitude(im(angle)), with_sign(re(angle), im(z)));
}

// For an odd function, exchanging the parts does what turning by i and back does.
number NAME(csin)(number z) { return swapped(NAME(csinh)(swapped(z))); }
number NAME(ctan)(number z) { return swapped(NAME(ctanh)(swapped(z))); }
number NAME(catan)(number z) { return swapped(NAME(catanh)(swapped(z))); }
number NAME(casinh)(number z) { return swapped(NAME(casin)(swapped(z))); }
number NAME(ccos)(number z) { return NAME(ccosh)(make(-im(z), re(z))); }
