// The variables that every case starts with, and how it shows what it has left in them.
#ifndef GPUPP_TEST_LOOP_VERDICTS_DATA_H
#define GPUPP_TEST_LOOP_VERDICTS_DATA_H

#include <cstdio>
#include <exception>
#include <vector>

/// Whole numbers from 0 to 6, so that their sums are exact in any order.
template <class T>
std::vector<T> numbers(unsigned seed) {
  std::vector<T> values(4096);
  for (T& value : values) value = static_cast<T>(((seed = seed * 1664525U + 1013904223U) >> 16U) % 7);
  return values;
}

inline void show_one(long double value) { std::printf(" %.12Lg", value); }

template <class Range>
auto show_one(const Range& values) -> decltype(void(std::begin(values))) {
  long double weighted = 0;
  int place = 0;
  for (const auto& value : values) weighted += static_cast<long double>(value) * (place++ % 1021 + 1);
  show_one(weighted);
}

template <class... Values>
void show(const Values&... values) {
  (show_one(values), ...);
}

/// The vectors a, d, b and h, and the pointers pa, pd and pb to others like them.
#define CASE_DATA                                                             \
  int n = 60, m = 5, p = 3;                                                   \
  auto a = numbers<double>(1), d = numbers<double>(2);                        \
  auto b = numbers<int>(3), h = numbers<int>(4), behind_pb = numbers<int>(5); \
  auto behind_pa = numbers<double>(6), behind_pd = numbers<double>(7);        \
  [[maybe_unused]] double* pa = behind_pa.data();                             \
  [[maybe_unused]] const double* pd = behind_pd.data();                       \
  [[maybe_unused]] int* pb = behind_pb.data();
#define SHOW_CASE_DATA show(n, m, p, a, d, b, h, behind_pa, behind_pb);

/// After an exception, what a loop writes is unspecified.
#define RESET_CASE_DATA a.clear(), b.clear(), h.clear(), behind_pa.clear(), behind_pb.clear();
#define SHOW_THROWN \
  catch (...) {     \
    show_thrown();  \
  }                 \
  RESET_CASE_DATA

inline void show_thrown() {
  try {
    throw;
  } catch (int number) {
    show(number);
  } catch (long number) {
    show(number);
  } catch (double number) {
    show(number);
  } catch (const std::exception& error) {
    std::printf(" %s", error.what());
  }
}

inline void run_case(void (*run)()) {
  try {
    run();
  } catch (const std::exception& error) {
    std::printf(" throws %s", error.what());
  }
  std::printf("\n");
}

#endif
