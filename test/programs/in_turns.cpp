// Loops that the host must run in order, wholly or in part. Gives the number of the first wrong one.
#include <istream>
#include <numeric>
#include <vector>

#include "gpu_parallelize.h"
#include "gpupp/resident.h"

extern int* known;
bool blinks(int step);
bool is_set(int place);

namespace {

std::vector<int> large(1 << 20);

bool keeps_clauses_midway() {
  int own = 5, last = 0, sum = 0;
#pragma omp parallel for private(own) lastprivate(last) reduction(+ : sum)
  gpu for (int i = 0; blinks(i); i++) {
    own = large[9] + 1;
    last = i;
    sum += own;
  }
  return own == 5 && last == 98 && sum == 106;
}

template <class T>
bool follows_local_parts() {
  std::vector<int> flags(20);
  known = flags.data();
  flags[0] = 1;
  int* next = flags.data() + 1;
  gpu<_local int * next> for (int i = 0; is_set(i); i++) {
    if (i == 9) goto end;
    *next = static_cast<int>(T{2});
  end:;
  }
  return std::accumulate(flags.begin(), flags.end(), 0) == 19;
}

class BlinkingBuffer : public std::streambuf {
  int_type underflow() override {
    if (!blinks(steps_++)) return traits_type::eof();
    setg(&letter_, &letter_, &letter_ + 1);
    return letter_;
  }

  int steps_ = 0;
  char letter_ = 'a';
};

bool sees_a_streams_own_buffer() {
  BlinkingBuffer buffer;
  std::istream in(&buffer);
  int sum = 0;
  gpu while (in.get() == 'a') sum += large[9] + 1;
  return sum == 106;
}

bool shows_a_resident_neighbour() {
  std::vector<int> values(500, 3);
  const gpupp::resident keeper(values);
  gpu for (int i = 0; i < 500; i++) values[i]++;
  try {
    gpu for (int i = 0; i < 500; i++) {
      values[i] = 100 + i;
      if (i == 200) throw 1000 * values[i - 1] + values[i + 1];
    }
  } catch (int shown) {
    return shown == 299004;
  }
  return false;
}

}  // namespace

int main() {
  int number = 0;
  for (const auto check : {keeps_clauses_midway, follows_local_parts<int>, follows_local_parts<double>,
                           sees_a_streams_own_buffer, shows_a_resident_neighbour}) {
    known = large.data();
    number++;
    if (!check()) return number;
  }
}
