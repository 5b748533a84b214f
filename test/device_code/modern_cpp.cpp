// C++ as people write it: namespaces, references, overloads, templates, classes, lambdas and <algorithm>.
#include <algorithm>
#include <array>
#include <complex>
#include <limits>
#include <numeric>
#include <utility>

#include "compare.h"
#include "gpu_parallelize.h"

namespace physics {
#pragma plan common begin
struct alignas(16) Vec {
  double x = 0, y = 1;
  Vec() = default;
  constexpr Vec(double x, double y = 7) : x(x), y(y) {}
  Vec operator+(const Vec& other) const { return {x + other.x, y + other.y}; }
  Vec& operator*=(double factor) {
    x *= factor;
    this->y *= factor;
    return *this;
  }
  double& operator[](int axis) { return axis == 0 ? x : y; }
  const double& operator[](int axis) const { return axis == 0 ? x : y; }
  friend Vec operator-(Vec v) { return Vec(-v.x, -v.y); }
  double norm2() const;
  static constexpr int axes = 2;
  static Vec unit() { return Vec(1, 0); }
  explicit operator bool() const { return x != 0; }
};
inline double Vec::norm2() const { return x * x + y * y; }
inline Vec operator*(double factor, Vec v) { return v *= factor; }
inline double length(const Vec& v) { return v.norm2(); }
constexpr Vec gravity(0, -9.75);
#pragma plan common end
}  // namespace physics

#pragma plan common begin
namespace maths::detail {
using real = float;
inline int kind(int) { return 1; }
inline int kind(float) { return 2; }
inline double kind(double) { return 3.5; }
inline int kind(const double*) { return 4; }
inline int kind(char) { return 5; }
inline int kind(bool) { return 6; }
}  // namespace maths::detail

template <class T>
T larger(const T& a, const T& b) { return a < b ? b : a; }
template <int N>
double power(double x) {
  if constexpr (N == 0) return 1; else return x * power<N - 1>(x);
}
template <class T, int N>
T total(const T (&values)[N]) {
  T sum{};
  for (const T& value : values) sum += value;
  return sum;
}
template <class F>
double twice(F f, double x) { return f(f(x)); }
inline double apply(double (*f)(double), double x) { return (*f)(x); }
inline int next(int& state) { return state = state * 5 % 17; }
inline double halve(double x) { return x / 2; }
inline void order(int& low, int& high, int bias = 100) {
  if (low > high) std::swap(low, high);
  high += bias;
}
inline auto middle(double* values) -> double& { return values[1]; }

template <class T, int N = 3>
class Stack {
 public:
  Stack() : items_{} {}
  void push(T item) { items_[size_++] = item; }
  T pop() { return items_[--size_]; }
  bool full() const { return size_ == N; }

 private:
  T items_[N];
  int size_ = 0;
};

struct View {
  double* data;
  int stride;
  double& operator()(int k) const { return data[k * stride]; }
};
struct Body {
  physics::Vec at;
  std::array<int, 3> tags{1, 2};
  struct { float mass; } inner;
};
enum class Flags { none = 0, hot = 1, wet = 2 };
inline Flags operator|(Flags a, Flags b) { return Flags(int(a) | int(b)); }
constexpr std::array<double, 3> nodes = {0.5, 1.5, 2.5};
constexpr std::array<int, 4> squares() {
  std::array<int, 4> all{};
  for (int k = 0; k < 4; ++k) all[k] = k * k;
  return all;
}
constexpr std::array<int, 4> square = squares();
constexpr std::complex<double> turn(0, 1);
struct Sample { short id; float level; };
#pragma plan common end

template <class T, class Item, int Scale>
void run(bool on_device, double* out) {
  using namespace maths;
  using physics::Vec;
  Body bodies[items];
  T values[items][3];
  Item samples[items];
  for (int k = 0; k < items; ++k) {
    values[k][0] = values[k][1] = values[k][2] = T(k) / 2;
    samples[k] = {short(k), 0.5F};
  }
  vectorized(NULL, on_device, 8) gpu<int i, _global double out[items * columns], _global Body bodies[items],
      _global T values[items][3], _global Item samples[items]>
  for (int i = 0; i < items; ++i) {
    View results{out + i * 160, 2};
    int n = 0;
    auto put = [&](double value) { results(n++) = value; };
    Vec v, w(i), pair[2];
    v = v + 2 * w + -physics::gravity + Vec::unit() + 3.0;
    (v *= 2)[i % Vec::axes] += 1;
    put(length(v) + pair[1].y + physics::gravity[1] + (w ? 1 : 2));
    Body& body = bodies[i];
    body.at *= i;
    body.tags[2] = body.tags.size() + i;
    body.inner.mass = 2;
    const Body fresh{};
    put(body.at.norm2() + body.tags.back() + fresh.tags[1] + fresh.at.y + body.inner.mass);
    using maths::detail::kind;
    put(kind(i) + 10 * kind(maths::detail::real(i)) + 100 * kind(0.5 * i) + 1000 * kind(out));
    put(kind('a') + 10 * kind(i > 2) + 100 * kind(short(i)) + 1000 * kind(values[i][0]));
    put(larger(i, 7) + larger<double>(i, 2.5) + larger(values[i][1], T(3)) + power<3>(i) + Scale / 2);
    double local[3] = {1, 2, double(i)};
    put(total(local) + total(values[i]) + twice(halve, i) + twice([i](double x) { return x + i; }, 1));
    int low = i, high = 9;
    order(low, high);
    order(high, low, 1);
    middle(local) = low * 1000 + high;
    put(local[1]);
    Stack<T> stack;
    for (int k : {4, 5, i}) stack.push(k);
    put(stack.full() + stack.pop() * 2);
    auto mixed = values[i][2] * 3 + 1;
    decltype(mixed) copy = mixed / 2;
    put(copy + sizeof(mixed));
    put(std::min(i, 5) + std::max({1.0, 0.5 * i, 3.0}) + std::clamp<T>(i, 2, 4) + std::gcd(i, 12L));
    std::fill(local, local + 2, 2);
    std::reverse(std::begin(local), std::end(local));
    put(std::accumulate(local, local + 3, 0) + *std::max_element(local, local + 3) + std::size(local));
    double weighted = 0;
    for (auto node : nodes) weighted += node * square[i % 4];
    put(weighted + int(Flags::hot | Flags::wet));
    put(std::numeric_limits<T>::max() / 2 + std::numeric_limits<int>::min() + std::numeric_limits<float>::digits);
    put(i < std::numeric_limits<double>::infinity());
    struct Range { int from, to = 5; };
    const Range range{i};
    const std::pair<int, double> both = std::make_pair(range.to - range.from, 0.5);
    put(both.first + both.second);
    auto [from, half] = both;
    auto& [x, y] = v;
    x = from * half;
    put(v.x + y + apply(halve, i) + std::is_floating_point_v<T>);
    int state = i + 1;
    const Vec drawn(next(state), next(state));
    put(drawn.x - 20 * drawn.y + std::pow(next(state), next(state) % 2) + Vec{0.5 * next(state), 0.5 * next(state)}.x);
    std::complex<double> z(i, 1), c = 2.0;
    z = (z * z + c - 1.0) * turn / std::complex<double>(1, 2);
    z *= 2;
    put(std::norm(z) + abs(z) + std::conj(z).imag() + std::abs(1.0 / z) + (z != c));
    Item sample = samples[i];
    sample.level += sample.id;
    samples[i] = sample;
    put(samples[i].level);
  }
}

int main() { return compare_sides(run<float, Sample, 5>, 1e-15) + compare_sides(run<int, Sample, 2>, 1e-15); }
