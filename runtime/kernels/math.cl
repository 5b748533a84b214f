// The few functions of C++ that OpenCL C lacks, or has only for some types.

#define GPUPP_OVERLOAD static inline __attribute__((overloadable))

GPUPP_OVERLOAD int gpupp_abs(int x) { return (int)abs(x); }
GPUPP_OVERLOAD long gpupp_abs(long x) { return (long)abs(x); }
GPUPP_OVERLOAD float gpupp_abs(float x) { return fabs(x); }
GPUPP_OVERLOAD float gpupp_square(float x) { return x * x; }
#ifdef cl_khr_fp64
GPUPP_OVERLOAD double gpupp_abs(double x) { return fabs(x); }
GPUPP_OVERLOAD double gpupp_square(double x) { return x * x; }
#endif

#define GPUPP_TRAILING_ZEROS(T) \
  GPUPP_OVERLOAD int gpupp_trailing_zeros(T x) { return (int)popcount((T)(~x & (x - 1))); }
GPUPP_TRAILING_ZEROS(uchar)
GPUPP_TRAILING_ZEROS(ushort)
GPUPP_TRAILING_ZEROS(uint)
GPUPP_TRAILING_ZEROS(ulong)
