// Each instantiation prints its tag, and the tag of the instance that it is matched with.
#include <cstdio>

#include <gpupp/instance.h>

#ifdef GPUPP_READER
#define LOOP(name, tag) gpupp_probe(#name, [&] { return int(tag); })
#else
#define LOOP(name, tag) \
  report(               \
      tag, name##_tags, \
      gpupp::detail::instance_number<__LINE__, name##_type>(name##_keys, sizeof name##_tags / sizeof(int)))
void report(int tag, const int* tags, int number) {
  std::printf("%d %d\n", tag, number < 0 ? -1 : tags[number]);
}
#endif

template <class F>
int apply(F) {
  LOOP(apply, F()(0));
  return 0;
}
template <int N, class... Rest>
void counted(Rest...) {
  LOOP(counted, N + sizeof...(Rest));
}
template <auto... N>
void values() {
  LOOP(values, (N + ... + 0));
}
void abbreviated(auto x) { LOOP(abbreviated, sizeof x); }
template <class T>
struct One {
  char bytes[1];
};
template <class T>
struct Two {
  char bytes[2];
};
template <template <class> class Box>
void boxed(Box<int>) {
  LOOP(boxed, sizeof(Box<int>));
}
template <class T>
struct Grid {
  struct Row {
    template <class U>
    static void step();
  };
};
template <class Renamed>
template <class V>
void Grid<Renamed>::Row::step() {
  LOOP(step, sizeof(Renamed) * 10 + sizeof(V));
}

const int early = apply([](int) { return 1; });
auto named = [](int) { return 2; };
namespace {
struct Hidden {
  int operator()(int) { return 3; }
};
}  // namespace
template <class T>
requires(sizeof(T) > 1) void inner(T) {
  apply([](int) { return 10 + sizeof(T); });
  apply([](int) { return 20 + sizeof(T); });
}
static void local() {
  auto second = [](int) { return 4; };
  apply([](int) { return 5; });
  apply(second);
}

int main() {
  apply([](int) { return 6; });
  apply([](long) { return 7; });
  [[maybe_unused]] auto unused = [](int) {};
  apply([](int) { return 8; });
  apply([](auto) { return 9; });
  struct {
    int operator()(int) { return 30; }
  } unnamed;
  apply(unnamed), apply(named), apply(Hidden()), inner(1), inner(1.0), local();
  counted<1>(), counted<1>(0, 'c'), counted<-5>(0), values<>(), values<1, 'a'>(), values<2L>();
  abbreviated('c'), abbreviated(1.0), boxed(One<int>()), boxed(Two<int>());
  Grid<int>::Row::step<char>(), Grid<int>::Row::step<long>(), Grid<char>::Row::step<char>();
  const auto generic = [](auto x) { LOOP(generic, sizeof x); };
  generic(1), generic(1L);
}
