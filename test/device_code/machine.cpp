// What OpenCL C has no word for: recursion, calls that stay calls, tables of pointers, odd layouts and wide integers.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compare.h"
#include "gpu_parallelize.h"

#pragma plan common begin
__constant float halves[] = {0.5F, 1.5F, 2.5F};
#ifdef __GPU__
inline float inverse_root(float x) { return rsqrt(x); }
#else
inline float inverse_root(float x) { return 1 / std::sqrt(x); }
#endif
#pragma plan common end

const int sign = 3;  // OpenCL has a function of this name.

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static bool is_odd(unsigned n);
static bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
static bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

// Each call has its own array, which the next one reads.
static std::pair<long, double> descend(const int* above, int depth) {
  int mine[3] = {above[0] + 1, above[1] * 2, depth};
  if (depth == 0) return {mine[0] + mine[1], 0.5};
  const auto below = descend(mine, depth - 1);
  return {below.first * 3 + mine[depth % 3], below.second + above[2]};
}

#define EIGHT(s) s s s s s s s s
static void churn(unsigned* values, const std::vector<unsigned>& keys, int count) {
  for (int k = 0; k < count; ++k) {
    unsigned x = values[k] + keys[k];
    EIGHT(EIGHT(EIGHT(x = x * x + (x >> 3) + 1;)))
    values[k] = x;
  }
}

struct Flags {
  unsigned low : 3, middle : 17;
  long high : 21;
};
struct __attribute__((packed)) Packed {
  char tag;
  double value;
};

const char* const words[] = {"one", "three", "eleven"};
constexpr auto large = [] {
  std::array<int, 20000> all{};
  for (int k = 0; k < 20000; ++k) all[k] = k * 7 % 1013;
  return all;
}();
extern double declared_later;
static double read_later();

void run(bool on_device, double* out) {
  const std::vector<unsigned> keys = {1, 2, 3}, others = {7, 8, 9};
  const std::string text = "a text that is too long to lie in the object";
  std::vector<Packed> packed(items, {'p', 2.5});
  std::vector<unsigned> rows(2 * items, 5);
  const unsigned *first = keys.data(), *last = first + keys.size();
  vectorized(NULL, on_device, 8) gpu<out[items * columns], first[3]>
  for (int i = 0; i < items; ++i) {
    double* put = out + i * columns;
    put[0] = fibonacci(i % 12) + is_even(i) + sign;
    const int start[3] = {i, 1, 2};
    const auto [whole, part] = descend(start, i % 7);
    put[1] = static_cast<double>(whole) + part;
    unsigned own[3] = {1, 2, static_cast<unsigned>(i)};
    churn(own, keys, 3);
    churn(&rows[2 * i], others, 2);
    churn(own, i % 2 != 0 ? keys : others, 1);
    put[2] = own[0] ^ own[2] ^ rows[2 * i + 1];
    Flags flags{static_cast<unsigned>(i), 70000U + i, -5L * i};
    flags.middle += flags.low;
    put[3] = flags.middle + flags.high;
    packed[i].value *= i;
    put[4] = packed[i].value + packed[i].tag;
    put[5] = std::strlen(words[i % 3]) + words[i % 3][1] + large[i * 811] + halves[i % 3];
    put[6] = text[i] + static_cast<double>(std::string_view(text).find('t', i));
    std::mt19937_64 engine(i);
    put[7] = static_cast<double>(std::uniform_int_distribution<long>(0, 1L << 40)(engine));
    put[8] = __builtin_bswap32(i * 0x01020304U) + inverse_root(4.0F) + read_later();
    for (const unsigned* key = first; key != last; ++key) put[9] += *key * i;
  }
}

double declared_later = 1.25;
namespace {
double hidden_later = 8;
}
static double read_later() { return declared_later + hidden_later; }

int main() { return compare_sides(run, 1e-7); }
