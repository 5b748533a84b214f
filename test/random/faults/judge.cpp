#include "judge.h"

#include <gpupp/error.h>

#include <algorithm>
#include <iostream>
#include <string>

namespace judge {
namespace {

/// A failed call must not spoil the next, so all sizes are tried.
std::string verdict(const Program& program) {
  std::string outcome = "right";
  int call = 0;
  for (const int n : {13, 40003, 600, 12}) {
    const int k = 2 + call++ % 3;
    Run expected;
    Run actual;
    program.twin(expected, n, k);
    try {
      program.annotated(actual, n, k);
      if (actual.records() != expected.records()) return "wrong with n = " + std::to_string(n);
    } catch (const gpupp::error& error) {
      outcome = std::string("thrown ") + error.what();
    }
  }
  std::ranges::replace(outcome, '\n', ' ');
  return outcome;
}

}  // namespace

int Run::below(int count) {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  return static_cast<int>((state_ >> 32) * count >> 32);
}

void Run::shuffle(int* first, int count) {
  for (int at = 1; at < count; at++) std::swap(first[at], first[below(at + 1)]);
}

template <class T>
void Run::fill(T* first, int count) {
  for (int at = 0; at < count; at++) first[at] = static_cast<T>(below(100));
}
template void Run::fill(unsigned char*, int);
template void Run::fill(short*, int);
template void Run::fill(int*, int);
template void Run::fill(unsigned*, int);
template void Run::fill(long*, int);
template void Run::fill(float*, int);
template void Run::fill(double*, int);

void Run::record_bytes(const void* first, std::size_t bytes) {
  const char* begin = static_cast<const char*>(first);
  records_.insert(records_.end(), begin, begin + bytes);
}

void compare(std::initializer_list<Program> programs) {
  for (const Program& program : programs) {
    std::cout << program.label << ' ' << std::flush;  // A crash then shows whose it is.
    std::cout << verdict(program) << '\n';
  }
}

}  // namespace judge
