// A loop that depends on the code around it, and whose pointers reach all three memories of a device.
#include <algorithm>
#include <climits>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <type_traits>

#include "compare.h"
#include "gpu_parallelize.h"
#include "uses_std.h"

#pragma plan common begin
#ifndef M_E
#define M_E 2.7
#endif
#ifdef __GNUC__
#include <cstdlib>
#endif
#if __cplusplus >= 201103L
inline float size_of(float x) { return abs(x); }
#endif

inline int (least)(int a, int b) { return a < b ? a : b; }
constexpr int square(int x) { return x * x; }
struct Scaled {
  double by;
  double operator()(double x) const { return by * x; }
};
struct Stepped {
  int by;
  $ int operator()(double x) const { return x > 2 ? by : 0; }
  int twice() const { return 2 * by; }
};
inline double weight(const Scaled& scaled) { return scaled.by; }
inline int weight(Stepped stepped) { return stepped.by + 1; }
typedef double Row[4];
enum { two_bytes = CHAR_BIT * 2 };
const double table[] = {0.5, 1.5, 2.5, 3.5};
struct Window {
  const double* data;
  double scale[2];
  int reads;
  explicit Window(const double* first) : data(first), scale{1, 2}, reads(0) {}
  double at(int k) { return data[k] * scale[reads++ % 2]; }
};
$double* pick(double* first, double* second, int which) { return which ? first : second; }
void $ advance(double** cursor) { ++*cursor; }
namespace deep::down { constexpr int level = 2; }
#pragma plan common end

namespace down = deep::down;

struct Model {
#pragma plan common begin
  static constexpr int offset = 3;
  static int shifted(int x) { return x + offset; }
#pragma plan common end
  static void run(bool on_device, double* out);
};

template <class Function, class Real>
void fill_last(Function function, Real real, bool on_device, double* out) {
  vectorized(NULL, on_device, 8) gpu<int i, Function function, Real real, _global double out[items * columns]>
  for (int i = 0; i < items; ++i) {
    const std::complex<Real> z(real, i);
    out[i * 160 + 158] = (z * z + real).real();
    const char squares[square(2)] = {};
    out[i * 160 + 159] = function(i) / 2 + function.twice() + weight(function) / 3 + sizeof squares;
  }
}

void Model::run(bool on_device, double* out) {
  fill_last(Stepped{7}, 1.5F, on_device, out);
#pragma plan common begin
  struct Span { short low; int high; };
#pragma plan common end
  constexpr int width = 4;
  double grid[items * width];
  int counts[items] = {};
  std::iota(grid, grid + items * width, -7.5);
  const Span span = {1, 9};
  Row rows[items] = {{1, 2}, {3, 4}};
  vectorized(NULL, on_device, 8) gpu<int i, int width, _global double out[items * columns],
#ifndef NO_SPAN
      Span span,
#endif
      _global double grid[items * width], _global int counts[items], _global Row rows[items]>
#ifdef FIRST_ONLY
  for (int i = 0; i < 1; ++i)
#else
  for (int i = 0; i < items; ++i)
#endif
  {
    double* put = &out[i * 160];
    *put++ = size_of(i - 7.25F) + M_E + two_bytes + down::level;
    *put++ = shifted(i) + Model::offset + span.high + offsetof(Span, high);

    double mine[width] = {1, 2, 3, 4};
    double* either = pick(mine, grid + i * width, i % 2);
    either[0] = either[1] = 9;
    (either[2] += i) *= 2;
    either[3]--;
    advance(&either);
    std::swap(*either, mine[3]);
    Window window(i % 3 ? either : table);
    *put++ = window.at(1);
    *put++ = window.at(2) + mine[2] + mine[3] + grid[i * width + 2] + (either == mine + 1);
    const double& chosen = i % 2 ? mine[0] : rows[i][1];
    mine[0] = rows[i][0];
    *put++ = chosen;
    int local = 0;
    int* count = i % 3 ? &local : &counts[i];
    *put++ = frexp(i + 1.0, count);
    gpupp::atomic_add(count, 2);
    *put++ = local * 100 + counts[i];

    _Pragma("GCC unroll 2") for (double& x : mine) x = 0;
    int order[] = {i % 3, i % 5, 2, 1};
    std::next_permutation(order, order + 4);
    *put++ = order[0] * 1000 + order[1] * 100 + order[2] * 10 + order[3];
    std::sort(order, order + 4);
    std::iota(order, std::copy_n(order + 3, 1, order), 7);
    *put++ = order[0] * 1000 + order[1] * 100 + order[2] * 10 + order[3];
    const short span = sizeof span + (least)(i, 3) + std::minmax(i, 4).first;
    *put++ = span;
    const std::uint_least8_t byte = i * 20;
    *put++ = byte + std::lcm(i, 6) + std::is_same<decltype(i), int>::value + strlen(i % 2 ? "odd" : "even");
    *put++ = (std::fpclassify(i * 0.5) == FP_ZERO) + std::isnan(std::nan("")) + remquo(i, 3.0, &local);
  }
}

int main() { return compare_sides(Model::run, 1e-15); }
