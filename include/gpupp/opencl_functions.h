// The functions of OpenCL C that code under `#ifdef __GPU__` may call. Only gpupp's reader sees them, and
// only where the program declares no such name.
#ifndef GPUPP_OPENCL_FUNCTIONS_H
#define GPUPP_OPENCL_FUNCTIONS_H
#ifdef GPUPP_READER

#define GPUPP_ON_REALS(name, ...)          \
  float name(__VA_ARGS__(float)) noexcept; \
  double name(__VA_ARGS__(double)) noexcept;
#define GPUPP_ONE(T) T
#define GPUPP_TWO(T) T, T
#define GPUPP_THREE(T) T, T, T
#define GPUPP_WITH_INT(T) T, int

namespace gpupp_fallback {

GPUPP_ON_REALS(rsqrt, GPUPP_ONE)
GPUPP_ON_REALS(sign, GPUPP_ONE)
GPUPP_ON_REALS(sinpi, GPUPP_ONE)
GPUPP_ON_REALS(cospi, GPUPP_ONE)
GPUPP_ON_REALS(powr, GPUPP_TWO)
GPUPP_ON_REALS(mad, GPUPP_THREE)
GPUPP_ON_REALS(mix, GPUPP_THREE)
GPUPP_ON_REALS(pown, GPUPP_WITH_INT)

float native_exp(float) noexcept, native_exp2(float) noexcept, native_log(float) noexcept,
    native_log2(float) noexcept, native_sin(float) noexcept, native_cos(float) noexcept,
    native_tan(float) noexcept, native_sqrt(float) noexcept, native_rsqrt(float) noexcept,
    native_recip(float) noexcept, native_divide(float, float) noexcept, native_powr(float, float) noexcept;

int mul24(int, int) noexcept, mad24(int, int, int) noexcept;

template <class Integer>
Integer clz(Integer) noexcept;

}  // namespace gpupp_fallback

#endif
#endif
