// Comes after bodies.cl. WORK is the workload's expression for y[i], which also sets `steps`; STORES_COST
// says whether cost[i] is one of its outputs.
#define PARAMETERS \
  global const float *restrict x, global float *restrict y, global int *restrict cost, int n, int step

enum { bins = 256, items_per_thread = 8 };

int iteration(PARAMETERS, int i) {
  int steps;
  y[i] = WORK;
  if (STORES_COST) cost[i] = steps;
  return steps;
}

kernel void source_order(PARAMETERS) {
  int i = get_global_id(0);
  if (i < n) iteration(x, y, cost, n, step, i);
}

kernel void given_order(PARAMETERS, global const int* order) {
  int at = get_global_id(0);
  if (at < n) iteration(x, y, cost, n, step, order[at]);
}

// Untimed: the reference answer, and the costs for the perfect order.
kernel void with_costs(PARAMETERS) {
  int i = get_global_id(0);
  if (i < n) cost[i] = iteration(x, y, cost, n, step, i);
}

// Also leaves each iteration's key for the next call's sort: twelve bins to a doubling, the dearest first.
kernel void last_cost_order(PARAMETERS, global const int* order, global uchar* key) {
  int at = get_global_id(0);
  if (at >= n) return;
  int i = order[at];
  int steps = iteration(x, y, cost, n, step, i);
  key[i] = bins - 1 - min((int)(12 * log2(1.0f + steps)), bins - 1);
}

// A counting sort in three kernels, each with work-groups of `bins` threads.
int item(int turn) { return (get_group_id(0) * items_per_thread + turn) * bins + get_local_id(0); }

kernel void count_keys(global const uchar* key, global uint* total, int n) {
  local uint count[bins];
  int bin = get_local_id(0);
  count[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int turn = 0; turn < items_per_thread; turn++)
    if (item(turn) < n) atomic_inc(count + key[item(turn)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (count[bin]) atomic_add(total + bin, count[bin]);
}

kernel void place_bins(global uint* total, global uint* next) {
  local uint count[bins];
  int bin = get_local_id(0);
  count[bin] = total[bin];
  total[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint before = 0;
  for (int other = 0; other < bin; other++) before += count[other];
  next[bin] = before;
}

kernel void scatter(global const uchar* key, global uint* next, global int* order, int n) {
  local uint place[bins];
  uint rank[items_per_thread];
  int bin = get_local_id(0);
  place[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int turn = 0; turn < items_per_thread; turn++)
    if (item(turn) < n) rank[turn] = atomic_inc(place + key[item(turn)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (place[bin]) place[bin] = atomic_add(next + bin, place[bin]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int turn = 0; turn < items_per_thread; turn++)
    if (item(turn) < n) order[place[key[item(turn)]] + rank[turn]] = item(turn);
}
