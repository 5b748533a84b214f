// Prints each closure's fields as the compiler lays them out. A variable holds the letter that is its name.
#include <cstdio>
#include <cstring>

#ifdef GPUPP_READER
#define SHOW(name, ...)                        \
  {                                            \
    auto closure = __VA_ARGS__;                \
    gpupp_probe(name, [&] { (void)closure; }); \
  }
#else
#define SHOW(name, ...) show(name, __VA_ARGS__);
#endif

template <class F>
void show(const char* name, F closure) {
  unsigned long words[sizeof closure / 8];
  std::memcpy(words, &closure, sizeof words);
  std::printf("%s", name);
  for (const unsigned long word : words) word < 128 ? std::printf(" %c", int(word)) : std::printf(" this");
  std::puts("");
}

long two(long, long) { return 0; }
long refer(const long&) { return 0; }
struct Box {
  long value;
  long get(long) const { return 0; }
};

template <class T>
struct Cases {
  long member = 0;
  long method(long) { return 0; }
  static long shared(long) { return 0; }

  void run(T t, auto... p) {
    long a = 'a', b = 'b', c = 'c', v[1] = {'v'};
    const long k = 'k', n = t - 't' + 'n', &r = n - 'n' + 'r';
    const Box o{t - 't' + 'o'};
    constexpr long w[1] = {'w'};
    SHOW("in_order", [=] { return c + two(b, a) + t; })
    SHOW("assigned", [=]() mutable { c = a, b += v[0]; })
    SHOW("listed", [&, b, a, z = long('z')] { return a + z + b; })
    SHOW("listed_first", [=, z = long('z')] { return c + z + a; })
    SHOW("constant_read", [=] { return k + b + a; })
    SHOW("constant_referred_to", [=] { return k + b + refer(k) + a; })
    SHOW("constant_in_generic", [=](auto x) { return x * k + a; })
    SHOW("const_last", [=] { return a + n; })
    SHOW("const_object", [=] { return o.get(b) + r + a; })
    SHOW("unevaluated", [=] { return sizeof c + a + c; })
    SHOW("discarded_first", [=] {
      if constexpr (sizeof(T) == 1)
        return c;
      else
        return a + b + c;
    })
    SHOW("nested", [=] { return c + [=] { return v[0] + b; }() + [a, t] { return t + a; }(); })
    SHOW("loops", [=] {
      for (long i = c; i < a; i += b)
        for (long each : v) two(each, t);
    })
    SHOW("data_member", [=] { return a + member + b; })
    SHOW("member_function", [=] { return method(a) + b; })
    SHOW("member_function_in_generic", [=](auto x) { return method(x + a) + b; })
    SHOW("explicit_this", [=] { return this->method(a) + b; })
    SHOW("static_function", [=] { return shared(b) + a; })
    SHOW("unsure_const_first", [=] { return n + a; })
    SHOW("unsure_unused_constant", [=] {
      (void)k;
      return a;
    })
    SHOW("unsure_constant_array", [=] { return w[0] + a; })
    SHOW("unsure_discarded", [=] {
      if constexpr (sizeof(T) == 1)
        return c;
      else
        return a;
    })
    SHOW("unsure_nested_constant", [=] { return a + [=] { return refer(k); }(); })
    SHOW("unsure_pack", [=] { return (p + ...) + a; })
  }
};

struct Plain {
  long method(long) { return 0; }
  void run(long t) {
    long a = 'a', b = 'b';
    const long k = 'k', n = t - 't' + 'n';
    SHOW("plain", [=] { return n + refer(k) + method(b) + a; })
  }
};

int main() {
  Cases<long>().run('t', long('p'), long('p'));
  Plain().run('t');
}
