// Plans on the host: order, lifetimes, references, reductions, results, parallel groups and chains.
#include <atomic>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "expect.h"
#include "shared_procedures.h"

string trail;
static string taken() { return std::exchange(trail, ""); }
static void note(int number) { trail += to_string(number) + ' '; }

#define TWICE(n) plan_last(n); plan_last(n)

reenterable Twice(int n) { note(n); if (n == 0) { TWICE(1); } if (n == 5) Twice(0); }

reenterable Markers(int n) {
  note(n);
  if (n != 0) return;
  int v = -1;
  plan_last(1);
  plan_group_first;
  plan_group_last;
  EXPECT(plan_get_first(v) == 0 && plan_get_last(v) == 0 && v == -1);
  plan_first(n + 2.9);
  plan_last(3);
}

reenterable static global Shared(int n) {
  note(n);
  if (n == 0) {
    plan_last(2);
    Shared(1);
    note(-1);
  }
}

reenterable static local ByDepth(int depth, int n) {
  note(10 * depth + n);
  if (n != 0) return;
  plan_last(depth, 1);
  if (depth == 0) ByDepth(1, 0); else plan_stop;
}

reenterable Nothing(void) { note(7); }
reenterable static NoParameters() { note(8); }

static double halve(double x) { return x / 2; }

reenterable Kinds(const string& text, map<int, int> table, int row[3], double (*apply)(double), ostream& out,
                  const char *label, int (*grid)[2], int extra = 4) {
  out << text << table[1] << row[2] << apply(8) << label << (grid ? grid[0][1] : 0) << extra << ' ';
  if (grid) plan_last("unused", {{1, 6}}, row, halve, out, "y", NULL, 0);
}

reenterable Forced(int n, double &x, int *&p, vector<int> &v) {
  note(static_cast<int>(x) + (p != nullptr) + static_cast<int>(v.size()));
  if (n == 0) plan_last(1!, n + 20!, 0!, vector<int>(3)!);
}

reenterable static Carried(int n, reduction(+) int &sum) {
  if (n == 1) {
    plan_last(0, 0);
    plan_last(0, 5!);
    sum = 2;
  }
}

reenterable Totals(int n, reduction(+) long long &sum, reduction(std::max) int &top, reduction(__min) int &low,
                   reduction(&&) bool &all, reduction(^) unsigned &bits) {
  for (int k = 1; n == 0 && k <= 1000; k++) plan_last(k, 0, 0, 0, 0, 0);
  if (n == 0) plan_group_parallelize;
  sum = n;
  top = low = n;
  all = n != 77;
  bits = n;
}

reenterable int Fibonacci(int n) { return n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2); }

reenterable string Falls(int n) {
  if (n == 0) {
    plan_last(1);
    return "first";
  }
}

reenterable int Threads(int) { return plan_processors() + plan_vector_size() + plan_processor_id(); }

std::atomic<int> visited{0};

reenterable Tree(int depth) {
  if (depth == 0) {
    plan_group_last;
    plan_last(-1);
    plan_group_parallelize;
  }
  if (depth < 0) return note(visited);
  EXPECT(plan_processor_id() < 3 && plan_vector_id() == plan_processor_id());
  visited++;
  for (int child = 0; child < 2 && depth < 8; child++) plan_first(depth + 1);
}

reenterable Atomic(int n, int &count) {
  for (int k = 0; n == 0 && k < 1000; k++) plan_last(1, count);
  if (n == 0) plan_group_atomize;
  count += n;
}

reenterable Throws(int n) {
  if (n == 1) throw std::runtime_error("stage");
  plan_last(1);
  plan_group_parallelize;
}

reenterable static Waits(int n) { EXPECT(plan_get_first(n) == 1); note(n); }

const int room = 4;
reenterable[room + 1] static Pairs(int key, double weight) { note(key + static_cast<int>(weight)); }
reenterable[room + 1] static Twins(int key, double weight) { note(-key); plan_group_last; plan_stop; }

std::atomic<int> arrived{0};

static int position_in_chain() { return throw_stage(); }

chain Meet(int base, reduction(+) int &sum) {
  for (arrived++; arrived < throw_num_stages();) std::this_thread::yield();
  const int position = position_in_chain();
#pragma omp parallel num_threads(2)
  EXPECT(throw_stage() == position);
  sum = base + position;
}

namespace inner {
reenterable static Twice(int n) { note(100 + n); }
}  // namespace inner

static void order() {
  ::Shared(0);
  EXPECT(taken() == "0 1 2 -1 ");
  Markers(0);
  EXPECT(taken() == "0 2 1 3 ");
  Twice(5);
  EXPECT(taken() == "5 0 1 1 ");
  ByDepth(0, 0);
  EXPECT(taken() == "0 10 1 ");
  ByDepth(0, 0);
  EXPECT(taken() == "0 10 1 ");
  Nothing();
  Nothing([]);
  if (trail.empty()) NoParameters(); else continue NoParameters();
  EXPECT(taken() == "7 ");
  plan_item_type(inner::Twice) item{1};
  *inner::Twice << item;
  continue inner::Twice(0);
  EXPECT(taken() == "101 ");
}

static void parameters() {
  int row[] = {1, 2, 3};
  int grid[1][2] = {{0, 9}};
  ostringstream out;
  Kinds("t", {{1, 5}}, row, halve, out, "x", grid);
  EXPECT(out.str() == "t534x94 t634y00 ");
  double x = 1;
  int *p = row;
  vector<int> v;
  Forced(0, x, p, v);
  EXPECT(taken() == "2 23 " && p == nullptr);
}

reenterable Oversees(int n, std::atomic<int> *done) {
  if (n > 0) {
    *done += plan_processor_id() == omp_get_thread_num() ? n : -100;
    return;
  }
  plan_last(1, done);
  plan_group_parallelize;
  plan_last(2, done);
  plan_group_last;
  plan_last(4, done);
  while (*done == 0 || *done == 1 || *done == 2) std::this_thread::yield();
  note(*done);
}

static void reductions() {
  int sum = 100;
  Carried(1, sum);
  EXPECT(sum == 100 + 2 + 2 + 5);
  long long total = 1000;
  int top = -5, low = 9;
  bool all = true;
  unsigned bits = 1;
  Totals(0, total, top, low, all, bits)/4;
  EXPECT(total == 501500 && top == 1000 && low == 0 && !all && bits == 1001);
  sum = 1;
  int evaluated = 10;
  plan_parallel_chain(1, 2 + 1, Meet(evaluated++, sum));
  EXPECT(sum == 34 && evaluated == 11);
}

static void threads() {
  const int three = 3;
  EXPECT(Fibonacci(15) == 610 && Falls(0) == "first");
  const int counts[] = {Threads(0)/5, Threads(0) / three, Threads(0)};
  EXPECT(counts[0] == 10 && counts[1] == 6 && counts[2] == 2 * omp_get_max_threads());
  Tree(0)/three;
  EXPECT(taken() == "511 ");
  std::atomic<int> done{0};
  Oversees(0, &done)/3;
  EXPECT(taken() == "3 " && done == 7);
  int count = 0;
  Atomic(0, count)/4;
  EXPECT(count == 1000);
  try {
    Throws(0)/2;
  } catch (const std::runtime_error &error) {
    trail = error.what();
  }
  EXPECT(taken() == "stage");
  std::thread waiting(Waits, 0);
  *Waits << plan_item_type(Waits){42};
  waiting.join();
  EXPECT(taken() == "42 ");
}

static void from_outside() {
  vector<plan_item_type(Pairs)> items(1);
  for (int k = 0; k < 3 * room; k++) {
    items[0] = {k, 0.5};
    *Pairs << items[0];
  }
  *Pairs[1].key = 50;
  const int size = _size(*Pairs);
  EXPECT(size == 3 * room);
  Pairs([0, 0])/1;
  EXPECT(taken() == "0 50 2 3 4 5 6 7 8 9 10 11 ");
  *Twins << *((plan_item_type(Twins) *)&items[0]);
  Twins([0, 0]);
  const int left = _size(*Twins);
  EXPECT(taken() == "-11 " && left == 1);
}

int main() {
  order();
  parameters();
  reductions();
  threads();
  from_outside();
  fill_from_other_unit();
  continue Queue(0);
  EXPECT(queue_total == 3 && Declared(4) == 8);
  EXPECT(__max(1, 2) == 2 && __REENT__ && CLK_LOCAL_MEM_FENCE + CLK_GLOBAL_MEM_FENCE == 3);
  return failures;
}
