// What the programs with planted faults call. A program and its twin draw the same inputs from a Run, and
// record their results in it.
#ifndef GPUPP_TEST_RANDOM_FAULTS_JUDGE_H
#define GPUPP_TEST_RANDOM_FAULTS_JUDGE_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace judge {

/// No store has more elements.
constexpr int capacity = 80100;

template <class T>
struct Pair {
  T first, second;
};

template <class Element>
struct Table {
  Element* cells;
  int size;
};

template <std::size_t Width, class Element>
std::span<std::array<Element, Width>> rows_of(Element* first, std::size_t count) {
  return {reinterpret_cast<std::array<Element, Width>*>(first), count};
}

class Run {
 public:
  int below(int count);
  void shuffle(int* first, int count);

  template <class T>
  void fill(T* first, int count);
  template <class T>
  void fill(Pair<T>* first, int count) {
    fill(&first->first, 2 * count);
  }

  template <class T>
  void record(const T* first, int count) {
    record_bytes(first, count * sizeof(T));
  }
  const std::vector<char>& records() const { return records_; }

 private:
  void record_bytes(const void* first, std::size_t bytes);

  std::uint64_t state_ = 1;
  std::vector<char> records_;
};

struct Program {
  const char* label;
  void (*twin)(Run&, int n, int k);
  void (*annotated)(Run&, int n, int k);
};

/// Prints a line for each program: its label, and `right`, `wrong` or `thrown` with the error.
void compare(std::initializer_list<Program> programs);

}  // namespace judge

#endif
