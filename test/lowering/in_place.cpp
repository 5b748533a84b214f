// Procedures in place, on whatever GPUPP_DEVICE names.
#include <gpupp/procedure.h>

#include <cstdint>
#include <string>

#include "expect.h"

using gpupp::detail::Column;
using gpupp::detail::Placement;
using gpupp::detail::range;

int count = 0;  // Ambiguous if lowering added `using namespace std`.

#pragma plan common begin
typedef struct { int x, y; } Point;
int area(__global const Point* p) { return p->x * p->y; }
#pragma plan common end

enum class Colour : unsigned char { red = 200 };

template <class T, int M>
static T weigh(const T (*rows)[M], int n) {
  T sum = 1;
  reenterable static Weigh(_range int i, _global(n) const T (*rows)[M], _fold(+) _as(half_) T& half)
      plan_types(real = T) plan_constants(width = M, red = Colour::red)
      plan_device { real twice(real x) { return 2 * x; } } {
#ifdef __GPU__
    for (int k = 0; k < width; k++) half_ += twice(rows[i][k]) + red - sizeof(")\"") * 0;
#else
    for (int k = 0; k < M; k++) half += 2 * rows[i][k] + static_cast<int>(Colour::red);
#endif
  }
  Weigh(Placement(), range(0, n), rows, sum);
  return sum;
}

static void nest() {
  int cells[2 * 3 * 4] = {};
  reenterable static Nest(_range std::uint8_t a, _range long b, int base, _range int c, _local(1) _overwrites int* cell) {
    *cell = base;
    if (c == 2) continue;
    *cell += a * 100 + b * 10 + c;
  }
  Nest(Placement(), range(std::uint8_t{255}, 2), range(4L, 3, -2), 7, range(1, 4), cells);
  EXPECT(cells[0] == 25548 && cells[1] == 7 && cells[4] == 25528 && cells[23] == 11);
}

static void columns() {
  Column<double> xs;
  Column<Point> corners;
  for (int k = 0; k < 100; k++) {
    xs.push(k < 50 ? 0.5 : k);
    corners.push({1, 2});
  }
  EXPECT(corners.items().stride == 0 && xs.size() == 100);
  double out[100][2] = {};
  const Point box{3, 4};
  reenterable static Sum(_range double x, Point corner, bool flag, _global(1) const Point* box, _local(2) double* out)
      plan_structs(::Point = "Point") {
    flag = corner.y + 254;
    out[1] = x + corner.y + area(box) + flag;
  }
  Sum(Placement(), xs.items(), corners.items(), false, &box, &out[0][0]);
  EXPECT(out[49][1] == 15.5 && out[99][1] == 114 && out[99][0] == 0);
}

// The generated code has words like these.
#define start 0
#define next(x) (x + 1)
#define max 1000

static void folds() {
  float best = 5;
  long first = -1;
  int last = -1, top = -9;
  unsigned bits = 0xFF;
  bool any = false;
  reenterable static Folds(_range int i, _fold(at_first best) long& first, _fold(min) float& best,
                           _fold(max) int& top, _fold(at_last top) int& last, _fold(&) unsigned& bits,
                           _fold(||) bool& any) {
    const int v = (i + 3) % 10;
    if (v < best) { best = v; first = i; }
    if (v >= top) { top = v; last = i; }
    bits &= 0x30 | v;
    any = any || i == 999;
  }
  Folds(Placement(), range(start, next(max - 1)), first, best, top, last, bits, any);
  EXPECT(best == 0 && first == 7 && top == 9 && last == 996 && bits == 0x30 && any);
}

struct Grid {
  long long rows = 2;
  int cells[6] = {};

  std::string fill() try {
    reenterable static Fill(_range int i, _global(rows, 3) _own(i, 3) int* cells) plan_at("grid.cpp", 12) {
      cells[3 * i + 2] = i + 1;
    }
    Fill(Placement(), range(0, 2), cells);
    return "";
  } catch (const gpupp::error& error) {
    return error.what();
  }
};

int main() {
  const float floats[2][3] = {{0.25F, 0, 0}, {0, 0, 1}};
  const long longs[1][2] = {{1L << 40, 1}};
  EXPECT(weigh(floats, 2) == 1203.5F && weigh(longs, 1) == (1L << 41) + 403 && weigh(longs, 0) == 1);
  nest();
  columns();
  folds();
  Grid grid;
  EXPECT(grid.fill().empty() && grid.cells[2] == 1 && grid.cells[5] == 2);
  for (const long long rows : {-1LL, 1LL << 62}) {
    grid.rows = rows;
    EXPECT(grid.fill().find("grid.cpp:12") != std::string::npos);
  }
  return failures + count;
}
