// Loops that look like faults from afar must run, and the faults beside them must still be found.
#include <vector>

#include "expect.h"
#include "gpu_parallelize.h"

static void subtract(std::vector<int>& values, const int& amount) {
  gpu for (std::size_t i = 1; i < values.size(); i++) values[i] -= amount;
}

static void reference_to_an_element() {
  std::vector<int> values = {2, 5, 9};
  subtract(values, values[0]);
  EXPECT(values == std::vector<int>{2, 3, 7});
  EXPECT(fails_with("'amount' and 'values' are the same memory", [&] { subtract(values, values[1]); }));
}

static void add_in_tiles(std::vector<int>& values, int end, const int& amount) {
  collapse(2) gpu for (int row = 0; row < end / 4 + 1; row++) for (int lane = 0; lane < 4; lane++) {
    const int i = row * 4 + lane;
    if (i < 1 || i >= end) continue;
    values[i] += amount;
    values[15 - i] -= amount;
  }
}

static void guard_on_a_sum() {
  std::vector<int> values(16, 2);
  add_in_tiles(values, 6, values[0]);
  add_in_tiles(values, 6, values[15]);
  EXPECT(values == std::vector<int>{2, 6, 6, 6, 6, 6, 2, 2, 2, 2, -2, -2, -2, -2, -2, 2});
  for (const int at : {1, 5, 10, 14})
    EXPECT(fails_with("are the same memory", [&] { add_in_tiles(values, 6, values[at]); }));
}

static int halve(std::vector<int>& values, int end, const int* count) {
  int i = 0;
  gpu for (i = 0; i != end && i < *count; i++) values[i] /= 2;
  return i;
}

static int counter;
static long room_left() { return 10L - counter; }

static void bound_that_reads_the_counter(long end) {
  enum { size = 10 };
  std::vector<int> values(size);
  gpu for (counter = 0; counter < size; counter++) values[counter] = 0;
  gpu for (counter = 0; counter < end && counter < room_left(); counter++) values[counter] = 1;
  EXPECT(counter == 5 && values[4] == 1 && values[5] == 0);
  gpu for (counter = 0; counter < room_left(); counter++) values[counter] = 2;
  EXPECT(counter == 5 && values[4] == 2 && values[5] == 0);
}

static void bounds_joined_by_and() {
  std::vector<int> values = {8, 8, 8, 3};
  EXPECT(halve(values, 0, nullptr) == 0);
  EXPECT(halve(values, 2, &values[3]) == 2);
  EXPECT(halve(values, -1, &values[3]) == 3);
  EXPECT(values == std::vector<int>{2, 2, 4, 3});
  EXPECT(fails_with("the loop's header reads", [&] { halve(values, 4, &values[1]); }));
}

struct Scatter {
  int* marks;

  void run(const int* to, int* copies, int stated) {
    const auto step = [&](int i) { marks[to[i]] = copies[to[i]] = i; };
    gpu<marks[3], copies[stated]> for (int i = 0; i < 3; i++) step(i);
  }
};

static void sizes_of_captured_pointers() {
  const int to[] = {2, 0, 1};
  std::vector<int> marks(3), copies(3);
  Scatter{marks.data()}.run(to, copies.data(), 3);
  EXPECT(marks == std::vector<int>{1, 2, 0} && copies == marks);
  EXPECT(fails_with("outside its size of 2", [&] { Scatter{marks.data()}.run(to, copies.data(), 2); }));
}

// The 0 that a stray read gives would make these subscripts wild.
static void stray_read_in_a_subscript() {
  const std::vector<long> all(8, 1L << 40);
  const long* labels = all.data();
  std::vector<int> picked(8);
  const auto pick = [&](int stated) {
    gpu<labels[stated]> for (int i = 0; i < 8; i++) {
      std::vector<int> cells(labels[i * i % 8] >> 38);
      cells[2] = i;
      picked[i] = cells[labels[i * 3 % 8] - (1L << 40) + 2];
    }
  };
  pick(8);
  EXPECT(picked[7] == 7);
  EXPECT(fails_with("outside its size of 4", [&] { pick(4); }));
}

static void constant_reference_in_a_closure() {
  static int cells[3], extra = 5;
  int(&row)[3] = cells;
  const int& offset = extra;
  int factor = 2, base = 100;
  const auto shift = [&] { return offset; };
  const auto step = [&](int i) {
    const int scaled = factor * i;
    row[i] = scaled + base + shift();
  };
  gpu for (int i = 0; i < 3; i++) step(i);
  EXPECT(cells[0] == 105 && cells[2] == 109);
  gpu for (int i = 0; i < 3; i++) row[i] = offset + factor * i;
  EXPECT(cells[0] == 5 && cells[2] == 9);
}

int main() {
  reference_to_an_element();
  guard_on_a_sum();
  bounds_joined_by_and();
  bound_that_reads_the_counter(9);
  sizes_of_captured_pointers();
  stray_read_in_a_subscript();
  constant_reference_in_a_closure();
  return failures;
}
