// What iterations print comes out as from the serial twin, which made output.stdout.
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "gpu_parallelize.h"

namespace {

struct Point {
  float x;
  short y;
};

std::ostream& operator<<(std::ostream& out, const Point& point) { return out << '(' << point.x << ", " << point.y << ')'; }
std::ostream& bar(std::ostream& out) { return out << " | "; }

void print_moves(std::ostream& out, int discs, char from, char to, char spare) {
  if (discs == 0) return;
  print_moves(out, discs - 1, from, spare, to);
  out << from << to << ' ';
  print_moves(out, discs - 1, spare, to, from);
}

// Its trips differ, so that balancing has something to reorder.
void uneven_rows(int rows) {
  std::vector<int> steps(rows);
  for (int call = 0; call < 3; call++) {
    gpu for (int i = 0; i < rows; i++) {
      int count = 0;
      for (long value = i + 1; value != 1; count++) {
        value = value % 2 != 0 ? 3 * value + 1 : value / 2;
        if (value > 200000) printf("%d:%d ", i, count);
      }
      steps[i] += count;
    }
    std::printf("/ %d\n", steps[rows - 1]);
  }
}

void c_functions(FILE* file, const std::string& name, const char* format) {
  static const char* const colours[] = {"red", "green", "blue"};
  gpu<format[8]> for (int i = 0; i < 3; i++) {
    const char letters[3] = {'a', static_cast<char>('b' + i), 'c'};
    std::printf("%*d %lld %zu %5.2f %s %.2s %.*s%%", i + 1, -i, i * 5000000000LL, sizeof i, i / 3.0F, colours[i], letters, i,
                name.c_str());
    std::fprintf(file, format, i, 'x');
    std::fputs(i == 1 ? " one" : " other", file);
    std::fwrite(letters, 1, 3, stdout);
    std::putchar('!');
    std::fputc('?', file);
    std::puts("");
    std::fflush(file);
  }
}

void insertions(const std::vector<std::string>& words) {
  std::ostringstream even, odd;
  odd << std::showpos;
  collapse(2) gpu for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) {
      std::ostream& out = j == 0 ? even : odd;
      out << Point{i / 7.0F, static_cast<short>(-j)} << bar << std::setw(6) << std::setfill('.') << words[i + j] << bar
          << std::string_view("view").substr(j) << bar << (i == j) << std::boolalpha << bar << std::hex << 255U - i
          << std::dec << bar << std::setprecision(3) << std::complex<double>(i / 3.0, j) << bar << ~0UL << std::endl;
      print_moves(out, i + j, 'a', 'b', 'c');
      out.put('\n').write("ab", i).flush();
    }
  std::cout << even.str() << odd.str() << 1 / 3.0 << '\n';
}

void streams_in_turn() {
  std::vector<std::ostringstream> parts(3);
  const std::vector<FILE*> files = {stdout, stdout};
  gpu for (int i = 0; i < 6; i++) {
    parts[i % 3] << i;
    std::fputs("+", files[i % 2]);
  }
  gpu for (std::ostringstream& part : parts) part << '.';
  for (const std::ostringstream& part : parts) std::puts(part.str().c_str());
}

struct Table {
  std::ostream& out;
  FILE* file;
  std::vector<std::vector<int>> rows;

  void print() {
    gpu for (int i = 0; i < 2; i++) {
      out << rows[i].back();
      std::fprintf(file, "/%zu\n", rows[i].size());
    }
  }
};

void progress(int rows) {
  long sum = 0;
  gpu for (int row = 0; row < rows; row++) {
    if (row % 100 == 0) std::cout << "row " << row << ' ' << std::flush;
    sum += row;
  }
  std::cout << sum << '\n';
}

void failing(std::vector<int> limits) {
  try {
    gpu for (int i = 0; i < 500; i++) {
      if (i % 50 == 0) std::printf("%d ", i);
      if (i > limits.at(i / 100)) std::putchar('>');
    }
  } catch (const std::out_of_range&) {
    std::puts("thrown");
  }
}

void last_words(int first_bad) {
  try {
    gpu for (int i = 0; i < 1000; i++) {
      if (i < 3) std::printf("row %d ", i);
      if (i >= first_bad) {
        std::cout << "bad row " << i << std::endl;
        throw std::runtime_error("bad");
      }
    }
  } catch (const std::runtime_error&) {
    std::puts("thrown");
  }
}

// The first kernel of the call finds no room, and must leave no trace.
void small_log() {
  setenv("GPUPP_OUTPUT_BYTES", "40", 1);
  std::vector<int> counts(20, 1);
  {
    const gpupp::resident kept(counts);
    gpu for (int i = 0; i < 20; i++) std::cout << (counts[i] += i) << ' ';
  }
  std::cout << counts[19] << '\n';
}

}  // namespace

int main() {
  uneven_rows(1000);
  c_functions(stdout, "name", " [%d%c]");
  insertions({"ab", "", "a long word on the heap"});
  streams_in_turn();
  Table{std::cout, stdout, {{1, 2}, {3}}}.print();
  progress(1000);
  failing({98, 200, 297});
  last_words(300);
  small_log();
}
