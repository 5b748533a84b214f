// Translated without the -D options that it is compiled with. Each loop must make the compiler refuse.
#include "gpu_parallelize.h"

#ifndef STEPS
#define STEPS 10
#endif
#ifndef COUNTER
#define COUNTER int
#endif
#ifdef HALVED
#define SCALE(x) ((x) / 2)
#else
#define SCALE(x) (x)
#endif

#pragma plan common begin
#ifdef SINGLE
using real = float;
#else
using real = double;
#endif
#pragma pack(push, 1)
struct Packed { char tag; int count; };
#pragma pack(pop)
struct Linked { int* next; };
inline int one(int) { return 1; }
constexpr COUNTER first = 1, second = 2, third = 3;
inline int last() { return third; }
#pragma plan common end

void run(int* a, Packed* packed, Linked* linked) {
  vectorized(NULL, 8) gpu<int i, _global int a[4], _global Packed packed[4]>
  for (int i = 0; i < 4; ++i) {
    a[i] = STEPS + SCALE(i) + static_cast<int>(sizeof(real)) + packed[i].count + last();
    a[i] *= BARE_SUM;
    a[i] *= NOWHERE;
  }
  vectorized(NULL, 8) gpu<int i, _global Linked linked[4]>
  for (int i = 0; i < 4; ++i) {
    *linked[i].next = 0;
  }
  vectorized(NULL, 8) gpu<int i, _global int a[4]>
  for (int i = 0; i < 4; ++i) {
    a[i] = one(1, 2);
  }
  const int second = 7;
  using real = int;
  vectorized(NULL, 8) gpu<int i, _global int a[4]>
  for (int i = 0; i < 4; ++i) {
    a[i] = second + static_cast<real>(0.5);
  }
#ifdef ROUNDED
#define one(x) 0
#endif
  vectorized(NULL, 8) gpu<int i,
#ifndef WIDE
      _global int a[4]>
#else
      _global int a[8]>
#endif
  for (int i = 0; i < 4; ++i) {
#define LEAST 1
#if LEVEL > LEAST
    a[i] = 2;
#else
    a[i] = one(i);
#endif
  }
}

#pragma plan common begin
struct Special { int value; };
template <class Any> int kind(Any) { return 0; }
inline int kind(Special) { return 1; }
#pragma plan common end

template <class Thing>
void classify(Thing thing, int* a) {
  vectorized(NULL, 8) gpu<int i, Thing thing, _global int a[4]>
  for (int i = 0; i < 4; ++i) a[i] = kind(thing);
}
template void classify(Special, int*);
