// Groups on an OpenCL device: types, sizes, slices, macros and queries. With an argument, the failure it names.
#pragma plan vectorized
#include <sys/mman.h>
#include <unistd.h>

#include "expect.h"

#define OUTER_BASE 3
#define OUTER (OUTER_BASE + 1)
#ifndef M_PI
#define M_PI 3
#endif
#ifdef __GPU__
#define SIDE 2
#else
#define SIDE 1
#endif

#pragma plan common begin
#define WIDTH (OUTER - 2)
typedef struct { int id; double mass; } Body;
#ifdef __GPU__
#define OWN 20
#else
#define OWN 10
#endif
int sides() { return M_PI > 3 ? SIDE + OWN + plan_vector_id() * 0 : -1; }
void bump(__global long long *p) { *p += 1LL << 40; }
#pragma plan common end

#pragma plan gpu begin
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
int quoted() { return sizeof(")\"??/\\") + '\''; }  // it's R"x(
#pragma plan gpu end

int host_rows = 2;

reenterable Types(bool start, bool flag, long big, unsigned long long huge, char c, Body body, int *unused,
                  _global(host_rows * WIDTH) long long *out, _global(1) const Body *table, _global(2) int (*grid)[3]) {
  if (start) {
    plan_last(false, true, 1L << 35, ~0ULL, 'a', body, unused, out, table, grid);
    plan_last(false, false, 0, 0, 0, body, unused, nullptr, nullptr, nullptr);
    plan_group_vectorize(NULL);
    if (unused) unused[0] = sides();
    return;
  }
  if (!flag) return;
  out[0] = big + (huge >> 60) + c + sizeof(long long);
  out[1] = body.id + table->mass;
  bump(out + 2);
  grid[1][2] = sides() + throw_num_stages() + plan_empty;
#ifdef __GPU__
  if (quoted() == 7 + 39) {
#else
  if (false) {
#endif
    out[3] = plan_vector_size();
  }
}

reenterable Sizes(int start, int n, int rows, _global(n * __planned__.rows) int *a, _global(0) int *none,
                  _global(2) int *same, _local(n * (__planned__.rows - 1)) int *slice) {
  if (start) {
    plan_last(0, 0, 2, a, NULL, a, slice);
    plan_last(0, 0, 1, NULL, NULL, NULL, NULL);
    n = 3;
    plan_group_vectorize(get_device_id(0));
    plan_group_vectorize("no launch, so no device either");
  } else if (rows == 2) {
    a[5] = 5;
    same[0] = 7;
    slice[2]++;
  }
}

reenterable static Slices(int mode, _local(2) int *pair, _local(__planned__.mode > 0) int *planned) {
  if (mode < 0) {
    plan_group_vectorize(NULL);
    return;
  }
  pair[0] += 10 * mode;
  pair++;
  *pair += 100 * mode;
  if (mode == 3) plan_undo_locals();
  *planned = mode;
}

reenterable static Padded(int mode, _local(1) int *cell) {
  switch (mode) {
    case 1: plan_group_vectorize(NULL); break;
    case 2: plan_undo_locals(); break;
    default: ++*cell;
  }
}

#ifndef __GPU__
reenterable int Shares(int n, int &found, reduction(+) int &sum) {
  if (n == 0) {
    for (int k = 1; k <= 4; k++) plan_last(k, found, sum);
    plan_group_vectorize(NULL);
  }
  sum = n;
  if (n != 3) return n + 5;
  return found = 33;
}
#endif

reenterable Counts(int items, int group, const char *device, _global(2) int *out) {
  for (int k = 0; k < items; k++) plan_last(0, 0, NULL, out);
  if (group > 0) plan_group_typize(device, group); else plan_group_typize(device);
#ifdef __GPU__
  atomic_inc(out);
  out[1] = get_local_size(0);
#endif
}

reenterable Broken(int size, _global(size) int *out) {
  plan_last(0, out);
  plan_group_vectorize(NULL);
  *out = host_rows;
  plan_stop;
}

reenterable HostOnly(string text) { trim: text.clear(); if (!text.empty()) goto trim; }

static void slices() {
  int data[] = {1, 2, 3, 4, 5, 6, 7};
  int marks[4] = {};
  *Slices << plan_item_type(Slices){1, data, marks} << plan_item_type(Slices){2, data + 1, marks + 1};
  *Slices << plan_item_type(Slices){3, data + 3, marks + 2} << plan_item_type(Slices){4, data + 5, marks + 3};
  Slices(-1, NULL, NULL);
  EXPECT(vector<int>(data, data + 7) == vector<int>{11, 22, 203, 4, 5, 46, 407});
  EXPECT(vector<int>(marks, marks + 4) == vector<int>{1, 2, 3, 4});

  const long page = sysconf(_SC_PAGESIZE);
  char *pages = static_cast<char *>(mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, page, PROT_NONE);
  int *last = reinterpret_cast<int *>(pages + page) - 1;
  last[-1] = 4;
  *Padded << plan_item_type(Padded){0, last} << plan_item_type(Padded){2, last + 1};
  *Padded << plan_item_type(Padded){2, NULL} << plan_item_type(Padded){0, last - 1};
  Padded(1, NULL);
  EXPECT(last[0] == 1 && last[-1] == 5);
}

static void queries() {
  const char *name = get_device_id(0);
  int out[2] = {};
  EXPECT(name != NULL && get_device_id(1000) == NULL);
  EXPECT(vector_max_size(name) >= vector_max_units(name) && vector_max_units(name) > 0 && local_memory_size(name) > 0);
  last_execution_time(name);
  Counts(64, 0, name, out);
  EXPECT(out[0] == 64 && out[1] == 32);
  EXPECT(last_execution_time(name) > 0 && last_execution_time(name) == 0);
  EXPECT(last_compile_time(name) > 0 && last_compile_time(name) == 0);
  EXPECT(get_max_group_threads() == 128);
  Counts(512, 256, name, out);
  EXPECT(out[0] == 64 + 512 && out[1] == 256 && last_compile_time(name) == 0);
  set_max_group_threads(16);
  EXPECT(get_max_group_threads() == 16);
}

static void fail_by(const string &name) {
  int out[2] = {};
  if (name == "device") Counts(32, 0, "No Such Device", out);
  if (name == "group") Counts(5, 2, NULL, out);
  if (name == "size") Broken(-1, out);
  if (name == "pointer") *Padded << plan_item_type(Padded){0, NULL}, Padded(1, NULL);
  if (name == "build") Broken(1, out);
}

int main(int count, char **arguments) {
  if (count > 1) {
    fail_by(arguments[1]);
    return 0;
  }
  long long out[4] = {};
  int host_sides = 0;
  int grid[2][3] = {};
  const Body table{0, 2.0};
  Types(true, false, 0, 0, 0, Body{40, 0}, &host_sides, out, &table, grid);
  EXPECT(out[0] == (1LL << 35) + 15 + 'a' + 8 && out[1] == 42 && out[2] == 1LL << 40 && out[3] == 2);
  EXPECT(host_sides == 11 && grid[1][2] == 24);

  int a[6] = {};
  int slice[3] = {0, 0, 8};
  Sizes(1, 0, 0, a, NULL, a, slice);
  EXPECT(a[0] == 7 && a[5] == 5 && slice[2] == 9);

  int found = 0, sum = 100;
  EXPECT(Shares(0, found, sum) == 5 && found == 33 && sum == 110);
  slices();
  queries();
  HostOnly("");
  return failures;
}
