// Each probe must give the same number when the compiler builds it and when its facts are run.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <optional>
#include <random>

#ifndef GPUPP_READER
void gpupp_probe(const char* name, auto code) { std::printf("%s %lu\n", name, code()); }
#endif

using u64 = unsigned long;
using u128 = unsigned __int128;

struct Hash {
  u64 value = 1;
  void operator()(u64 number) { value = (value ^ number ^ value >> 29) * 0x9e3779b97f4a7c15; }
  void wide(u128 number) { (*this)(number), (*this)(number >> 64); }
  void real(double number) { (*this)(__builtin_bit_cast(u64, number)); }
  u64 draw() { return (*this)(7), value; }
  u128 draw_wide() {
    const u128 high = draw(), low = draw();
    return (high << 64 | low) >> draw() % 128;
  }
};

// Recursion keeps a function from being inlined, so its parameters and results keep their form in the ABI.
template <class T>
T passed(T value, int depth) {
  return depth == 0 ? value : passed(value.turned(), depth - 1);
}
struct Floats {
  float x, y, z;
  Floats turned() { return {y, z + 1, x}; }
};
struct Three {
  char a, b, c;
  Three turned() { return {b, char(c + 1), a}; }
};
struct Mixed {
  double d;
  short s[3];
  Mixed turned() { return {d * 2, {s[1], s[2], short(s[0] - 9)}}; }
};
struct Large {
  long v[5];
  Large turned() {
    v[0] += v[4];
    return *this;
  }
};
struct Wide {
  u128 w;
  Wide turned() { return {w * 3 + 1}; }
};
struct __attribute__((packed)) Bits {
  long a : 19, b : 21;
  char after;
  unsigned c : 24;
};
long spoil(Large copy, int depth) {
  copy.v[1]++;
  return depth == 0 ? copy.v[1] : spoil(copy, depth - 1) + copy.v[1];
}

struct Log {
  u64 digits = 0;
  int operator()(int digit) {
    digits = digits * 10 + digit;
    return digit;
  }
};
struct V {
  int x;
  V(int a) : x(a) {}
  V(int a, int b) : x(a - b) {}
  V operator+(V) const { return x; }
  V operator<<(V) const { return x; }
  V operator()(V, V) const { return x; }
  V method(V, V) const { return x; }
  bool operator==(const V&) const = default;
};
V operator*(V a, const V&) { return a; }
struct Pinned {
  Pinned* self = this;
  Log& log;
  Pinned(Log& l, int digit) : log(l) { log(digit); }
  Pinned(Pinned&&) = delete;
  ~Pinned() { log(self == this ? 0 : 9); }
};
int take(Pinned a, Pinned b) { return a.self == &a && b.self == &b; }
struct Built : V {
  Log& log;
  V member, preset = V(log(5), log(6));
  explicit Built(Log& l) : V(l(1), l(2)), log(l), member(l(3), l(4)) {}
};
template <class T>
void braces(T& log) {
  V{log(1), log(2)}, V(log(3), log(4));
  V named{log(5), log(6)};
  new (&named) V{log(7), log(8)};
}
int bump(V& v) { return ++v.x; }
int bump(int& s) { return ++s; }
int join(int a, V b) { return a * 10 + b.x; }

double cached(double x) {
  static const double root = std::sqrt(2.0), twice = 2 * root;
  return x * twice;
}
struct Shape {
  virtual int sides() const = 0;
};
struct Square : Shape {
  int sides() const override { return 4; }
};
const short primes[] = {2, 3, 5, 7};

int main() {
  gpupp_probe("wide_integers", [] {
    Hash h;
    for (int i = 0; i < 2000; i++) {
      const u128 a = h.draw_wide(), b = h.draw_wide() | 1;
      const __int128 s = i % 2 ? a : -a, t = i % 3 ? b : -b;
      for (const u128 each : {a + b, a - b, a * b, a / b, a % b, a << i % 128, a >> i % 128, a ^ b})
        h.wide(each);
      for (const __int128 each : {s / t, s % t, s >> i % 128, __int128(long(s)), __int128(double(s / 4))})
        h.wide(each);
      h((a < b) + 2 * (s < t) + 4 * (s >= t) + 8 * (a == b));
      h.real(a), h.real(s), h.real(float(s));
      switch (a >> 126) {
        case 0:
          h(5);
          break;
        case 1:
          h(9);
          break;
        case 3:
          h(i);
      }
    }
    return h.value;
  });
  gpupp_probe("overflow", [] {
    Hash h;
    for (int i = 0; i < 500; i++) {
      const long a = h.draw_wide(), b = h.draw_wide();
      long s;
      u64 u;
      int n;
      h(__builtin_add_overflow(a, b, &s)), h(__builtin_sub_overflow(a, b, &s)),
          h(__builtin_mul_overflow(a, b, &s)), h(s);
      h(__builtin_add_overflow(u64(a), u64(b), &u)), h(__builtin_mul_overflow(u64(a), u64(b), &u)), h(u);
      h(__builtin_add_overflow(a, u64(b), &s)), h(__builtin_sub_overflow(unsigned(a), int(b), &n)), h(n);
    }
    return h.value;
  });
  gpupp_probe("structs_in_registers", [] {
    Hash h;
    for (int i = 0; i < 5; i++) {
      const Floats f = passed(Floats{1, 2, float(i)}, i);
      const Three t = passed(Three{1, -2, char(i)}, i);
      const Mixed m = passed(Mixed{0.5, {1, 2, 3}}, i);
      Large l = {{1, 2, 3, 4, i}};
      h.real(f.x), h.real(f.y), h.real(f.z), h(t.a), h(t.b), h(t.c), h.real(m.d), h(m.s[0]), h(m.s[2]);
      h(passed(l, i).v[0]), h(spoil(l, i)), h(l.v[0] + l.v[1]), h.wide(passed(Wide{~u128() / 7}, i).w);
    }
    return h.value;
  });
  gpupp_probe("bit_fields", [] {
    Hash h;
    Bits bits[3] = {};
    for (int i = 0; i < 50; i++) {
      Bits& b = bits[i % 3];
      b.after = i, b.a = h.draw(), b.b -= b.a / 3, b.c += h.draw();
      for (const Bits& each : bits) h(each.a), h(each.b), h(each.after), h(each.c);
    }
    return h.value;
  });
  gpupp_probe("vectors", [] {
    using Four = int __attribute__((vector_size(16)));
    Four v = {1, 2, 3, 4};
    for (int i = 0; i < 9; i++)
      v = v * 3 + (v > 20) + __builtin_shufflevector(v, v, 1, 0, 7, 6), v[i % 4] ^= v[(i + 1) % 4];
    return u64(v[0]) + v[1] + v[2] + v[3];
  });
  gpupp_probe("classes_of_reals", [] {
    Hash h;
    for (const double x : {0.0, -0.0, 1e-310, -1e-310, 1.5, -3.0, HUGE_VAL, -HUGE_VAL, double(NAN)}) {
      int exponent = 0;
      h(std::isnan(x)), h(std::isinf(x)), h(std::isfinite(x)), h(std::isnormal(x)),
          h(std::isnormal(float(x)));
      h(std::fpclassify(x)), h(std::signbit(x));
      if (std::isfinite(x)) h.real(std::frexp(x, &exponent)), h(exponent);
    }
    return h.value;
  });
  gpupp_probe("random_engines", [] {
    Hash h;
    std::mt19937 narrow(1);
    std::mt19937_64 wide(2);
    std::minstd_rand small(3);
    for (int i = 0; i < 50; i++) {
      h.real(std::normal_distribution<double>()(narrow)),
          h(std::uniform_int_distribution<long>(-5, 1000)(wide));
      h.real(std::uniform_real_distribution<double>()(small)),
          h.real(std::uniform_real_distribution<float>()(small));
      h.real(std::uniform_real_distribution<double>()(wide));
    }
    return h.value;
  });
  gpupp_probe("library", [] {
    Hash h;
    std::array<int, 40> numbers;
    for (int& each : numbers) each = h.draw() % 100;
    std::sort(numbers.begin(), numbers.end(), std::greater<>());
    for (const int each : numbers) {
      const int local[] = {4, 5, 6};
      h(std::clamp(each, 20, 70)), h(std::minmax(each, numbers[9]).first),
          h(primes[each % 4] + local[each % 3]);
      h((each % 2 ? std::optional(each) : std::nullopt).value_or(-1)), h.real(cached(each));
    }
    return h.value;
  });
  gpupp_probe("indirect_calls", [] {
    const Square square;
    const Shape& shape = square;
    const std::function<int(int)> scaled = [&](int k) { return k * shape.sides(); };
    int (*const twice)(int) = [](int k) { return 2 * k; };
    return u64(twice(scaled(5)));
  });
  gpupp_probe("order_of_operands", [] {
    Log log;
    V(log(1)) + V(log(2)), V(log(1)) * V(log(2)), V(log(1)) << V(log(2)), V(log(1)) != V(log(2));
    V(log(1))(log(2), log(3)), V(log(1)).method(log(2), log(3)), V(log(1), log(2)), V{log(1), log(2)};
    return log.digits;
  });
  gpupp_probe("order_in_a_template", [] {
    Log log;
    braces(log);
    return log.digits;
  });
  gpupp_probe("order_of_objects", [] {
    Log log;
    log(take(Pinned(log, 1), Pinned(log, 2)));
    Built built(log);
    int s = 1;
    V v = 1;
    log(join(s, bump(s)) % 9), log(join(bump(s), s) % 9), log(join(bump(v), v) % 9);
    return log.digits;
  });
}
