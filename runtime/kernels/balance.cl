// Prediction and ordering. Each item keeps its last HISTORY traces. Several extrapolations of their levels
// compete on that history, and the winner predicts the next call; a counting sort then orders the items by
// predicted cost, heaviest first, and path. runtime/balance/balancer.cpp defines GROUP, LANES, HISTORY
// and BINS.

#include <gpupp/trace.cl>

#define PATHS (1 << GPUPP_PATH_BITS)
#define ITEMS_A_SORTER 16
// In a prediction: the item's whole history is this very trace, so there is no need to read or extend it.
#define SETTLED 0x80000000u

// What one work-group saw: all of its items for the levels, a sample of them for the sums.
typedef struct {
  uint top_level;
  uint bottom_level;
  uint changes;
  float sampled;
  float work;
  float source_lockstep;
  float run_work;
  float run_lockstep;
  float hindsight_lockstep;
  float error;
} Survey;

#define PIVOT_PARAMETERS __global const char *pivot, long pivot_offset, int pivot_type

// The types are numbered as gpupp::detail::Scalar. A double is taken apart by hand, as a device may lack it.
float pivot_cost(PIVOT_PARAMETERS, uint item) {
  pivot += pivot_offset;
  switch (pivot_type) {
    case 2: return ((__global const char*)pivot)[item];
    case 4: return ((__global const short*)pivot)[item];
    case 5: return ((__global const ushort*)pivot)[item];
    case 6: return ((__global const int*)pivot)[item];
    case 7: return ((__global const uint*)pivot)[item];
    case 8: return ((__global const long*)pivot)[item];
    case 9: return ((__global const ulong*)pivot)[item];
    case 10: return ((__global const float*)pivot)[item];
    case 11: {
      const long bits = ((__global const long*)pivot)[item];
      if (bits <= 0 || bits > 0x7ff0000000000000L) return 0;
      return as_float((int)clamp((bits >> 29) - ((1023L - 127) << 23), 0L, 0x7f000000L));
    }
    default: return ((__global const uchar*)pivot)[item];
  }
}

uint observed(__global const uint* traces, PIVOT_PARAMETERS, uint item) {
  if (pivot_type == 0) return traces[item];
  return gpupp_trace(pivot_cost(pivot, pivot_offset, pivot_type, item), gpupp_path(traces[item]));
}

// The extrapolations: no change, a trend, a bending trend, and periods from 2 up.
#define STEADY 0
#define TREND 1
#define BEND 2
#define METHODS HISTORY
#define LONGEST_STEP (2 * GPUPP_LEVELS_AN_OCTAVE)

int calls_needed(int method) { return method <= BEND ? method + 1 : method - 1; }

// What a method expects of the call before `past[0]`, which is the newest that it may see.
uint extrapolated(int method, const uint* past) {
  if (method == STEADY) return past[0];
  if (method > BEND) return past[calls_needed(method) - 1];
  const float last = gpupp_level(past[0]), before = gpupp_level(past[1]);
  const float step = method == TREND ? last - before : 2 * last - 3 * before + gpupp_level(past[2]);
  return gpupp_trace_at(last + clamp(step, -LONGEST_STEP, LONGEST_STEP), gpupp_path(past[0]));
}

// One number for a trace, so that a difference tells how far two are apart, in cost or in path.
float place_of(uint trace) { return gpupp_level(trace) + gpupp_path(trace) * (GPUPP_LEVELS_AN_OCTAVE / 2); }

// By how much a method missed `places[0]`.
float miss(int method, const float* places) {
  if (method == TREND) return (places[0] - places[1]) - (places[1] - places[2]);
  if (method == BEND) return (places[0] - places[3]) - 3 * (places[1] - places[2]);
  return places[0] - places[calls_needed(method)];
}

// The winner's prediction of the next call (x), and what it would have said of the latest one (y).
uint2 compete(const uint* past, int depth) {
  float places[HISTORY];
#pragma unroll
  for (int age = 0; age < HISTORY; ++age) places[age] = place_of(past[age]);
  uint2 best = (uint2)(past[0], past[1]);
  float least = INFINITY;
#pragma unroll
  for (int method = 0; method < METHODS; ++method) {
    const int trials = depth - calls_needed(method);
    float misses = 0;
#pragma unroll
    for (int age = 0; age + calls_needed(method) < HISTORY; ++age)
      if (age < trials) misses += fabs(miss(method, places + age)) * (1.0f / (1 << age));
    const float mean = native_divide(misses, 1 - native_exp2((float)-trials));
    // A simpler method keeps the lead unless it is clearly beaten.
    if (trials > 0 && mean < 0.8f * least) {
      least = mean;
      best = (uint2)(extrapolated(method, past), extrapolated(method, past + 1));
    }
  }
  // An underrated item holds up all its neighbours and an overrated one idles a lane, so a rise that the
  // winner did not foresee is expected to go on.
  const float surprise = min((float)sub_sat(gpupp_level(past[0]), gpupp_level(best.y)), LONGEST_STEP);
  return (uint2)(gpupp_trace_at(gpupp_level(best.x) + surprise, gpupp_path(best.x)), best.y);
}

// Different paths run one after the other, and each as long as its slowest lane. That lane answers for all.
float lockstep_cost(float cost, uint path, __local float* costs, __local uint* paths) {
  const uint me = get_local_id(0), first = me / LANES * LANES;
  barrier(CLK_LOCAL_MEM_FENCE);
  costs[me] = cost;
  paths[me] = path;
  barrier(CLK_LOCAL_MEM_FENCE);
  bool is_slowest = true;
  for (uint other = first; other < first + LANES; ++other)
    is_slowest &= paths[other] != path || costs[other] < cost || (costs[other] == cost && other >= me);
  return is_slowest ? cost * LANES : 0;
}

typedef struct {
  uint top;
  uint bottom;
  uint changes;
} Levels;

// A prediction stands until it is off by a 32nd of an octave, so that steady items need no new sort.
uint predict(uint earlier, uint trace, bool is_new, Levels* levels) {
  const bool moves = is_new || fabs(place_of(earlier) - place_of(trace)) > GPUPP_LEVELS_AN_OCTAVE / 32;
  levels->changes |= moves;
  levels->top = max(levels->top, gpupp_level(trace));
  if (gpupp_level(trace) > 0) levels->bottom = min(levels->bottom, gpupp_level(trace));
  return moves ? trace : earlier;
}

void store_survey(Levels levels, float8 sums, __local float8* all_sums, __local Levels* all_levels,
                  __global Survey* surveys) {
  const uint me = get_local_id(0);
  all_sums[me] = sums;
  all_levels[me] = levels;
  for (uint span = GROUP / 2; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < span) {
      const Levels other = all_levels[me + span];
      levels = (Levels){max(levels.top, other.top), min(levels.bottom, other.bottom), levels.changes | other.changes};
      sums += all_sums[me + span];
      all_sums[me] = sums;
      all_levels[me] = levels;
    }
  }
  if (me == 0)
    surveys[get_group_id(0)] = (Survey){levels.top, levels.bottom, levels.changes, sums.s0, sums.s1,
                                        sums.s2,    sums.s3,       sums.s4,        sums.s5, sums.s6};
}

// After a traced call. `history` has a row of `capacity` for each call, `newest` the row of this one; only
// the first `known` items have a past. A group takes `tiles` stretches of GROUP items, far apart so that
// busy regions are shared out, and surveys one.
__kernel void observe(uint items, uint tiles, uint known, uint capacity, int newest, int depth, int is_ordered,
                      __global const uint* traces, __global const uint* order, __global uint* history,
                      __global uint* predicted, __global Survey* surveys, PIVOT_PARAMETERS) {
  __local float costs[GROUP];
  __local uint paths[GROUP];
  __local float8 all_sums[GROUP];
  __local Levels all_levels[GROUP];
  const uint surveyed_tile = ((uint)get_group_id(0) * 2654435761u >> 16) % tiles;
  Levels levels = {0, UINT_MAX, 0};
  float8 sums = 0;
  float excess = 0;
  uint2 surveyed_paths = 0;
  for (uint tile = 0; tile < tiles; ++tile) {
    const uint item = tile * get_global_size(0) + get_global_id(0);
    if (item >= items) break;
    const uint trace = observed(traces, pivot, pivot_offset, pivot_type, item);
    const uint stored = item < known ? predicted[item] : 0, earlier = stored & ~SETTLED;
    uint2 winner = trace;
    bool is_steady = true;
    if (stored != (trace | SETTLED)) {
      uint past[HISTORY];
      past[0] = history[(size_t)newest * capacity + item] = trace;
#pragma unroll
      for (int age = 1; age < HISTORY; ++age) {
        __global uint* row = history + (size_t)((newest + HISTORY - age) % HISTORY) * capacity;
        past[age] = age < depth && item < known ? row[item] : trace;
        if (age < depth && item >= known) row[item] = trace;
        is_steady &= past[age] == trace;
      }
      if (!is_steady) winner = compete(past, depth);
    }
    uint next = predict(earlier, winner.x, item >= known, &levels);
    if (is_steady && depth == HISTORY) next = trace | SETTLED;
    if (next != stored || item >= known) predicted[item] = next;
    if (tile == surveyed_tile) {
      const uint run = is_ordered ? observed(traces, pivot, pivot_offset, pivot_type, order[item]) : trace;
      const float cost = gpupp_cost(trace);
      sums = (float8)(1, cost, 0, gpupp_cost(run), 0, cost, fabs(gpupp_cost(earlier) - cost), 0);
      surveyed_paths = (uint2)(gpupp_path(trace), gpupp_path(run));
      excess = gpupp_path(winner.y) == gpupp_path(trace) ? fmax(cost - gpupp_cost(winner.y), 0.0f) : cost;
    }
  }
  sums.s2 = lockstep_cost(sums.s1, surveyed_paths.x, costs, paths);
  sums.s4 = lockstep_cost(sums.s3, surveyed_paths.y, costs, paths);
  // Sorted by the winners, a group of lanes would still wait for the item that was underrated most.
  sums.s5 += lockstep_cost(excess, 0, costs, paths);
  store_survey(levels, sums, all_sums, all_levels, surveys);
}

// Before a call whose costs the host has written into the pivot.
__kernel void forecast(uint items, uint tiles, uint known, __global uint* predicted, __global Survey* surveys,
                       PIVOT_PARAMETERS) {
  __local float8 all_sums[GROUP];
  __local Levels all_levels[GROUP];
  Levels levels = {0, UINT_MAX, 0};
  for (uint tile = 0; tile < tiles; ++tile) {
    const uint item = tile * get_global_size(0) + get_global_id(0);
    if (item >= items) break;
    const uint earlier = item < known ? predicted[item] & ~SETTLED : 0;
    const uint trace = gpupp_trace(pivot_cost(pivot, pivot_offset, pivot_type, item), gpupp_path(earlier));
    predicted[item] = predict(earlier, trace, item >= known, &levels);
  }
  store_survey(levels, 0, all_sums, all_levels, surveys);
}

#define SORT_PARAMETERS \
  uint items, uint known, uint top_level, float bins_a_level, __global const uint *predicted, __global uint *bins

// Items without a prediction go first.
uint bin_of(uint item, uint known, uint top_level, float bins_a_level, __global const uint* predicted) {
  if (item >= known) return 0;
  const uint below = sub_sat(top_level, gpupp_level(predicted[item] & ~SETTLED));
  return min((uint)(below * bins_a_level), (uint)(BINS / PATHS - 1)) * PATHS + gpupp_path(predicted[item]);
}

uint sorted_item(int turn) { return ((uint)get_group_id(0) * ITEMS_A_SORTER + turn) * GROUP + get_local_id(0); }

void clear(__local uint* counts) {
  for (uint bin = get_local_id(0); bin < BINS; bin += GROUP) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// `bins` holds BINS counts, which start as zeros, and then BINS cursors.
__kernel void count(SORT_PARAMETERS) {
  __local uint counts[BINS];
  clear(counts);
  for (int turn = 0; turn < ITEMS_A_SORTER; ++turn)
    if (sorted_item(turn) < items) atomic_inc(counts + bin_of(sorted_item(turn), known, top_level, bins_a_level, predicted));
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < BINS; bin += GROUP)
    if (counts[bin] != 0) atomic_add(bins + bin, counts[bin]);
}

// One group turns the counts into cursors, and leaves zeros for the next sort.
__kernel void scan(__global uint* bins) {
  __local uint counts[BINS];
  __local uint totals[GROUP];
  const uint me = get_local_id(0), first = me * (BINS / GROUP);
#pragma unroll 16
  for (uint turn = 0; turn < BINS / GROUP; ++turn) {
    counts[turn * GROUP + me] = bins[turn * GROUP + me];
    bins[turn * GROUP + me] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint total = 0;
  for (uint bin = first; bin < first + BINS / GROUP; ++bin) total += counts[bin];
  totals[me] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint cursor = 0;
#pragma unroll 32
  for (uint other = 0; other < GROUP; ++other) cursor += other < me ? totals[other] : 0;
  for (uint bin = first; bin < first + BINS / GROUP; ++bin) {
    bins[BINS + bin] = cursor;
    cursor += counts[bin];
  }
}

__kernel void scatter(SORT_PARAMETERS, __global uint* order) {
  __local uint counts[BINS];
  uint places[ITEMS_A_SORTER];  // The rank within this group's part of the bin, and the bin.
  clear(counts);
#pragma unroll
  for (int turn = 0; turn < ITEMS_A_SORTER; ++turn) {
    if (sorted_item(turn) >= items) continue;
    const uint bin = bin_of(sorted_item(turn), known, top_level, bins_a_level, predicted);
    places[turn] = atomic_inc(counts + bin) * BINS + bin;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < BINS; bin += GROUP)
    if (counts[bin] != 0) counts[bin] = atomic_add(bins + BINS + bin, counts[bin]);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int turn = 0; turn < ITEMS_A_SORTER; ++turn)
    if (sorted_item(turn) < items) order[counts[places[turn] % BINS] + places[turn] / BINS] = sorted_item(turn);
}
