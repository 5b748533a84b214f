// The C that OpenCL C nearly shares: literals, conversions, reserved names, macros, pointers and tables.
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <string>

#include "compare.h"
#include "gpu_parallelize.h"

#define SQUARE(x) ((x) * (x))
#define GLUE(a, b) a##b
#define SUM(first, ...) (first + sum3(__VA_ARGS__))
#ifndef M_PI
#define M_PI 3.14
#endif

#pragma plan common begin
#define WIDTH 4
#ifdef __GPU__
#define SIDE_NAME device_twice
struct Twins { int first, second; };
int device_twice(int x) { const Twins both = {x, x}; return both.first + both.second; }
#else
#define SIDE_NAME host_twice
int host_twice(int x) { return 2 * x; }
#endif

enum Colour { red, green = 5, blue, count = blue + 2 };
enum class Phase : unsigned char { solid, liquid = 200, gas };
constexpr int rows = WIDTH - 1;
constexpr double third = 1.0 / 3;
const double root_two = std::sqrt(2.0);
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
constexpr int big = factorial(4);
static const float weights[rows][2] = {{1, 2 * third}, {-0.5F}, {rows, 1e-3}};
const double angles[] = {std::acos(-1.0), root_two, 3};
const char greeting[] = "h\ti\xff?" "?/";

typedef struct Node {
  char kind;
  double value[2];
  short next;
  bool seen;
  Colour colour;
} Node;
constexpr Node first_node = {'k', {1.5, 2.5}, 3, true, blue};

union Bits {
  float real;
  std::uint32_t word;
};

std::string host_only(const std::string& text) {
  try {
    std::cout << text;
  } catch (...) {
    throw;
  }
  return text;
}

static inline int sum3(int a, int b, int c) { return a + b + c; }
double dot(const double* a, const double* b, int length);
double dot(const double* a, const double* b, int length) {
  double sum = 0;
  while (length-- > 0) sum += *a++ * *b++;
  return sum;
}
Node node_of(int kind) { return {static_cast<char>(kind), {}, 0, false, red}; }
double* row_of(double* grid, int row) { return grid + row * WIDTH; }
$ int step(int half, int local) {
  int kernel = 0;
  switch (half % 4) {
    case red: kernel += 1; [[fallthrough]];
    case 1: return kernel + local;
    case big - 22: break;
    default: goto constant;
  }
  kernel = 7;
constant:
  return kernel - local;
}
#pragma plan common end

void run(bool on_device, double* out) {
  double grid[items * WIDTH];
  Node nodes[items] = {};
  bool flags[items] = {};
  for (int k = 0; k < items * WIDTH; ++k) grid[k] = k % 7 - 2.5;
  const long long global = 1LL << 40;
  const bool gpupp = true;
  vectorized(NULL, on_device, 8) gpu<int i, long long global, bool gpupp, _global double out[items * columns],
      _global double grid[items * 4], _global Node nodes[items], _global bool flags[items]>
  for (int i = 0; i < items; ++i) {
    double* put = &out[i * 160];
    *put++ = 1'000 + 0b101 + 0x1F + 017 + 0x1p-2;
    *put++ = (4000000000 + i) / 3 + (0xFFFFFFFF + i) + (1ULL << (40 + i % 8)) % 1000;
    *put++ = (global * i) >> 33;
    *put++ = sizeof('a') + 10 * sizeof(long long) + 100 * sizeof(i < 2) + 1000 * sizeof(Node) + sizeof greeting;
    *put++ = -2147483647 - 1 + i;
    *put++ = (-1 + 0U * i < 1U) + 2 * (-7 / 2) + 4 * (-7 % 2) + (~0U >> 28);
    char narrow = static_cast<char>(120 + i);
    *put++ = narrow + '\xff' + greeting[i % 7];
    std::uint8_t wraps = 250;
    wraps += i;
    wraps <<= 1;
    *put++ = wraps;
    bool truth = i & 4;
    truth += 0.25 * (i % 2);
    const int wide = i * 256;
    flags[i] = wide;
    *put++ = truth + 2 * flags[i] + 4 * gpupp;
    const float fraction = i % 3 * 0.25F;
    *put++ = (fraction ? 1 : 2) + !fraction + (fraction && i) + (i > 3 and not(i > 9));
    int a = 1, b = 2, *both[2] = {&a, &b};
    (i % 2 ? a : b) += 10;
    (a++, b) *= 2;
    ++(a += 3);
    *put++ = *both[0] * 100 + *both[1];
    int float4 = SQUARE(i + 1), GLUE(mi, x) = SUM(1, 2, 3, i), _select = 3, größe = 2;
    *put++ = float4 + mix + _select + größe + SIDE_NAME(i) + __LINE__;
    *put++ = step(i, 3) + count + green - i % 7 + static_cast<int>(Phase::gas);
    *put++ = weights[i % rows][i % 2] * third + angles[i % 3] + root_two + big;
    *put++ = first_node.value[i % 2] + (first_node.kind + first_node.colour);
    Node node = first_node;
    node.next = i;
    nodes[i] = node;
    nodes[i].colour = i % 2 ? red : green;
    *put++ = nodes[i].next + nodes[i].seen + (nodes[i].colour - 1 < 0) + (&nodes[i])->value[1];
    Node pair[2] = {};
    int used = 0;
    pair[used++] = node_of(used);
    *put++ = pair[0].kind;
    double mine[WIDTH] = {1, 2.0 * i};
    double room[big] = {};
    double* row = row_of(grid, i);
    *put++ = dot(row, mine, WIDTH) + dot(mine, mine, 2) + dot(angles, row, 3) + room[i];
    row_of(mine, 0)[2] = 5;
    double* later = nullptr;
    if (i % 2) later = row + 1;
    *put++ = (later ? *later : mine[2]) + (later != NULL && later - row == 1);
    double table[2][3] = {{1, 2, 3}, 4, 5, 6};
    double(*line)[3] = table + i % 2;
    *put++ = (*line)[i % 3] + sizeof(table) / sizeof(table[0]);
    static const int primes[] = {2, 3, 5, 7};
    *put++ = primes[i % 4];
    Bits bits;
    bits.real = fraction;
    std::uint32_t word = 0;
    std::memcpy(&word, &fraction, sizeof word);
    *put++ = word + (bits.real == fraction);
    if (int odd = i % 2) *put++ = odd; else *put++ = odd - 1;
    if (const int rest = i % 3; rest > 1) *put++ = rest; else *put++ = -rest;
    int left = i % 4, turns = 0;
    while (int now = left--) turns += now;
#pragma GCC unroll 2
    for (int j = 0, k = 5; j < k; ++j, --k) turns += j * k;
    do {
      if (turns % 2) continue;
      turns *= 3;
    } while (false);
    *put++ = turns;
    *put++ = INT_MAX - i + (UINT_MAX - i) + CHAR_BIT + FLT_EPSILON + M_PI + UINT64_C(3) + FROM_COMPILER;
    assert(i < 24 && "in range");
#if WIDTH > 3 && !defined(NOT_DEFINED)
    *put++ = 1;
#else
    *put++ = host_only("no").size();
#endif
    if (i < 0) printf("%lld %zu %5.2f %s%%\n", global, sizeof i, fraction, "text");
  }
}

int main() { return compare_sides(run, 1e-15); }
