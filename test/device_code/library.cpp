// <cmath> computes in the type that C++ picks; atomics and random numbers agree on both sides.
#include <cmath>
#include <cstdlib>

#include "compare.h"
#include "gpu_parallelize.h"

#pragma plan common begin
// With <cmath> alone, these two are the functions of C, for int and for double.
inline double plain_abs(float x) { return abs(x); }
inline double plain_size(float x) { return sizeof(sqrt(x)); }
inline double found_abs(float x) {
  using std::abs;
  return abs(x);
}
inline void count(long* where) { gpupp::atomic_add(where, 2); }
#pragma plan common end

void run(bool on_device, double* out) {
  int ints[3] = {0, 50, -50};
  unsigned long long wide[3] = {0, ~0ULL, 0};
  long counts[1] = {0};
  float floats[3] = {0, 9, -9};
  double doubles[3] = {0, 9, -9};
  vectorized(NULL, on_device, 8) gpu<int i, _global double out[items * columns], _global int ints[3],
      _global unsigned long long wide[3], _global long counts[1], _global float floats[3], _global double doubles[3]>
  for (int i = 0; i < items; ++i) {
    double* put = out + i * 160;
    const float x = (static_cast<float>(i) - 6.8F) / 3;
    const double y = 0.1 * i + 0.05;
    *put++ = plain_abs(x) + 10 * found_abs(x) + 100 * plain_size(x);
    *put++ = sizeof(std::exp(x)) + 10 * sizeof(exp(i)) + 100 * sizeof(std::pow(x, 2)) + 1000 * sizeof(expf(y));
    *put++ = std::abs(i - 9) - 20;
    *put++ = std::abs(x) + std::abs(-y) + labs(-i) + fabsf(x) + abs(3 - i);
    *put++ = exp(i % 5) + std::log(y) + sqrt(i) + std::pow(y, 1.5) + pow(x, 2) + std::pow(2, i);
    *put++ = std::sqrt(static_cast<float>(y));  // Correctly rounded, so the type shows.
    *put++ = sqrt(static_cast<float>(y));
    *put++ = sqrtf(y);
    *put++ = std::sin(y) + std::atan2(y, 2) + std::tanh(y) + std::erf(y) + std::cbrt(y) + std::hypot(y, 1, 2.0);
    *put++ = std::floor(x) + std::ceil(x) + std::round(x) + std::lround(x) + std::nearbyint(y) + std::trunc(x);
    *put++ = std::fmod(y, 0.3) + std::fmin(x, y) + std::fmax(x, 1) + std::copysign(y, x) + std::fma(y, y, 1);
    int exponent = 0;
    double whole = 0;
    *put++ = std::frexp(y, &exponent) + std::modf(y * 3, &whole) + std::ldexp(x, 3);
    *put++ = exponent + whole;
    *put++ = std::isnan(y) + 2 * std::isinf(1 / (y - y)) + 4 * std::signbit(x) + 8 * std::isfinite(i) + (y < INFINITY);
    *put++ = __builtin_popcount(i) + __builtin_ctz(i + 1) + __builtin_clzll(i + 1);
    const unsigned long long bits = gpupp::random_bits(0x123456789ABCDEFULL, i * 0x100000001ULL, 1ULL << (2 * i));
    *put++ = static_cast<double>(bits >> 32);
    *put++ = static_cast<double>(bits & 0xFFFFFFFFU);
    *put++ = gpupp::random_uniform(7, i, 3);
    gpupp::atomic_add(ints[0], i);
    gpupp::atomic_min(ints[1], 30 - i);
    gpupp::atomic_max(&ints[2], i - 40);
    gpupp::atomic_add(wide[0], 1ULL << 33);
    gpupp::atomic_min(wide[1], bits >> 20);
    gpupp::atomic_max(wide[2], bits >> 20);
    gpupp::atomic_add(floats[0], 0.25 * i);
    gpupp::atomic_min(floats[1], x);
    gpupp::atomic_max(floats[2], x);
    gpupp::atomic_add(doubles[0], i);
    gpupp::atomic_min(doubles[1], -y);
    gpupp::atomic_max(doubles[2], -y);
    long mine = i;
    count(&mine);
    count(counts);
    *put++ = static_cast<double>(mine);
  }
  double* put = out + columns / 2;
  for (int k = 0; k < 3; ++k) {
    *put++ = ints[k];
    *put++ = static_cast<double>(wide[k]);
    *put++ = floats[k];
    *put++ = doubles[k];
  }
  *put = static_cast<double>(counts[0]);
}

int main() {
  // Random123's known answer for Philox4x32-10 with a key and a counter of zeros.
  if (gpupp::random_bits(0, 0, 0) != 0xe169c58d6627e8d5ULL) return 2;
  return compare_sides(run, 1e-13);
}
