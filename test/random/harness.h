// What the generated programs call. Each is written twice, as a serial twin and annotated. Both draw the same
// inputs from a Run and record their results in it, and harness.cpp compares the records.
#ifndef GPUPP_TEST_RANDOM_HARNESS_H
#define GPUPP_TEST_RANDOM_HARNESS_H

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace harness {

class Run {
 public:
  virtual ~Run() = default;
  virtual std::uint64_t draw() = 0;
  /// The K of optimized(K).
  virtual double share() const = 0;
  virtual void begin_call(int size) = 0;
  virtual void record(const char* name, long index, std::uint64_t value) = 0;

  bool flip() { return draw() % 2 == 0; }
};

/// Calls `action` for each number in a value, so padding is never compared. Programs define for_members.
template <class T, class Action>
void for_numbers(T& value, Action action) {
  if constexpr (std::is_array_v<T>) {
    for (auto& element : value) for_numbers(element, action);
  } else if constexpr (std::is_class_v<T>) {
    for_members(value, action);
  } else {
    action(value);
  }
}

/// Floating-point numbers are quarters below 256, so that a product of two plus a third is exact.
struct Filler {
  Run& run;
  template <class T>
  void operator()(T& number) const {
    const std::uint64_t bits = run.draw();
    if constexpr (std::is_floating_point_v<T>)
      number = static_cast<T>(static_cast<int>(bits % 2001) - 1000) / 4;
    else if constexpr (std::is_same_v<T, bool>)
      number = bits % 2 == 0;
    else
      number = static_cast<T>(bits % 4 == 0 ? (bits >> 8) % 7 - 3 : bits >> 2 | bits << 62);
  }
};

struct Recorder {
  Run& run;
  const char* name;
  long index;
  template <class T>
  void operator()(T number) const {
    if constexpr (std::is_floating_point_v<T>)
      run.record(name, index, static_cast<std::int64_t>(number * 4));
    else
      run.record(name, index, static_cast<std::uint64_t>(number));
  }
};

template <class T>
void fill(Run& run, T* first, std::size_t count = 1) {
  for (std::size_t k = 0; k < count; k++) for_numbers(first[k], Filler{run});
}

template <class T>
void record(Run& run, const char* name, T* first, std::size_t count = 1, long first_index = 0) {
  for (std::size_t k = 0; k < count; k++)
    for_numbers(first[k], Recorder{run, name, first_index + static_cast<long>(k)});
}

/// Memory for an array, between guard zones that are filled and recorded with it.
template <class T>
class Store {
 public:
  Store(Run& run, const char* name, std::size_t count)
      : run_(run), name_(name), count_(count + 2 * guard), all_(new T[count_]()) {
    refill();
  }
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() { delete[] all_; }

  T* data() { return all_ + guard; }
  void refill() { fill(run_, all_, count_); }
  void record() { harness::record(run_, name_, all_, count_, -guard); }

 private:
  static constexpr long guard = 5;
  Run& run_;
  const char* name_;
  std::size_t count_;
  T* all_;
};

/// The twin's forms of the atomic updates. A signed sum wraps around.
template <class T>
void add(T& target, T value) {
  if constexpr (std::is_integral_v<T>)
    target = static_cast<T>(static_cast<std::uint64_t>(target) + value);
  else
    target += value;
}
template <class T>
void min(T& target, T value) {
  if (value < target) target = value;
}
template <class T>
void max(T& target, T value) {
  if (value > target) target = value;
}

/// Writes the numbers below `count` in a random order.
void shuffle(Run& run, int* first, int count);

struct Program {
  int seed;
  void (*twin)(Run&);
  void (*annotated)(Run&);
};

/// Runs each program in every way. The arguments are `host` or parts of devices' names.
int check(std::initializer_list<Program> programs, int argc, char** argv);

}  // namespace harness

#endif
