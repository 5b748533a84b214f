// Lets one text define the float and the double form of a function. A constant that is not an integer needs
// a cast to `real`, or the float form would ask the device for double.
#ifdef SINGLE_PRECISION
typedef float real;
typedef unsigned real_bits;
#define NAME(function) function##f
#define MATH(function) __builtin_##function##f
#define LIMIT(name) __FLT_##name##__
#else
typedef double real;
typedef unsigned long long real_bits;
#define NAME(function) function
#define MATH(function) __builtin_##function
#define LIMIT(name) __DBL_##name##__
#endif

#define INF MATH(inf)()
#define NOT_A_NUMBER MATH(nan)("")

static inline real magnitude(real x) { return MATH(fabs)(x); }
static inline real with_sign(real x, real sign) { return MATH(copysign)(x, sign); }
static inline int is_nan(real x) { return x != x; }
static inline int is_infinite(real x) { return magnitude(x) == INF; }
static inline int is_finite(real x) { return magnitude(x) < INF; }
