// The kernel around a procedure's body (see gpupp/launch.h). runtime/kernel/frame.cpp defines what varies.

#define __GPU__
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// A dividend below 2^32 needs only a product with the divisor's reciprocal, scaled by 2^64 (0 for 1).
#if GPUPP_WIDE
typedef ulong gpupp_count;
#define gpupp_quotient(dividend, divisor, reciprocal) ((dividend) / (divisor))
#else
typedef uint gpupp_count;
uint gpupp_quotient(uint dividend, uint divisor, ulong reciprocal) {
  return reciprocal == 0 ? dividend : (uint)mul_hi((ulong)dividend, reciprocal);
}
#endif

#define gpupp_meets(parameter) gpupp_meets_##parameter
#if GPUPP_CHECKED
#include <gpupp/watch.cl>
#else
#define gpupp_read(parameter, ...) (__VA_ARGS__)
#define gpupp_read_apart(parameter, ...) (__VA_ARGS__)
#define gpupp_write(parameter, ...) (__VA_ARGS__)
#define gpupp_atomic(parameter, ...) (__VA_ARGS__)
#define gpupp_store(parameter, target, ...) (target) = (__VA_ARGS__)
#define gpupp_is_astray 0
#define GPUPP_WATCH_PARAMETERS
#define GPUPP_START_WATCH
#define GPUPP_END_WATCH
#endif

#define gpupp_add(parameter, target, ...) gpupp_add_##parameter(parameter, &gpupp_atomic(parameter, target), __VA_ARGS__)
#define GPUPP_ADD_GLOBALLY(parameter, ...) gpupp_atomic_add(__VA_ARGS__)
#ifdef GPUPP_EACH_TALLY
#include <gpupp/tally.cl>
#else
#define GPUPP_TALLY_PARAMETERS
#define GPUPP_OPEN_TALLIES
#define GPUPP_START_TALLIES
#define GPUPP_CLOSE_TALLIES
#endif

// Inlined, the counters are registers. They are floats, which stop growing instead of wrapping.
typedef struct {
  float spent[GPUPP_COUNTERS];
#if GPUPP_SAMPLED
  float passes[GPUPP_MARKS];
#endif
#if GPUPP_CHECKED
  gpupp_watcher gpupp_watcher;
#endif
#ifdef GPUPP_EACH_TALLY
  GPUPP_EACH_TALLY(GPUPP_TALLY_MEMBER)
#endif
#if GPUPP_FAILURES
  uint gpupp_failure;  // 0, or 1 more than the site at which the item first failed.
#endif
#if GPUPP_PRINTS || GPUPP_SPILLS
  gpupp_count gpupp_item;
  __global ulong *gpupp_output, *gpupp_pool;
#endif
} gpupp_context;

// The log has a word for each site and each 2^31 items, which keeps the lowest item (see opencl/failure_log.h).
#if GPUPP_FAILURES
void gpupp_note_failure(gpupp_context* context, uint site) {
  if (context->gpupp_failure == 0) context->gpupp_failure = min(site, GPUPP_FAILURES - 1u) + 1;
}
void gpupp_log_failure(const gpupp_context* context, __global uint* words, gpupp_count item) {
  if (context->gpupp_failure != 0)
    atomic_max(words + ((item >> 31) * GPUPP_FAILURES + context->gpupp_failure - 1), ~((uint)item & 0x7fffffffu));
}
#define gpupp_fail(site) gpupp_note_failure(gpupp_, site)
#define GPUPP_FAILURE_PARAMETERS , __global unsigned* gpupp_failure_log
#define GPUPP_STORE_FAILURE gpupp_log_failure(gpupp_, gpupp_failure_log, gpupp_item);
#else
#define GPUPP_FAILURE_PARAMETERS
#define GPUPP_STORE_FAILURE
#endif

void gpupp_count_mark(gpupp_context* context, int mark) {
#if GPUPP_COUNTED
  context->spent[gpupp_counter_of[mark]] += gpupp_weight_of[mark];
#endif
#if GPUPP_SAMPLED
  context->passes[mark] += 1;
#endif
}
#define gpupp_mark(mark) gpupp_count_mark(gpupp_, mark)

#if GPUPP_TRACED
#include <gpupp/trace.cl>

// The path is a digest of the counters that took a good part of the cost; a single one gives its own number.
uint gpupp_trace_of(const gpupp_context* context) {
  float cost = GPUPP_BASE_COST;
#pragma unroll
  for (int counter = 0; counter < GPUPP_COUNTERS; ++counter) cost += context->spent[counter];
  uint path = 0;
#pragma unroll
  for (int counter = 0; counter < GPUPP_COUNTERS; ++counter)
    if (context->spent[counter] * 6 > cost) path += (counter + 1) * (counter + 2) / 2;
  return gpupp_trace(cost, path);
}
#define GPUPP_TRACE_PARAMETERS \
  , __global uint* restrict gpupp_traces, __global const uint* restrict gpupp_order, int gpupp_is_ordered
#define GPUPP_ITEM (gpupp_is_ordered ? gpupp_order[gpupp_position] : gpupp_position)
// Without counters all traces are alike, and neighbours can store theirs side by side.
#define GPUPP_STORE_TRACE gpupp_traces[GPUPP_COUNTED ? gpupp_item : gpupp_position] = gpupp_trace_of(gpupp_);
#else
#define GPUPP_TRACE_PARAMETERS
#define GPUPP_ITEM (gpupp_first + gpupp_position)
#define GPUPP_STORE_TRACE
#endif

#if GPUPP_SAMPLED
void gpupp_store_sample(const gpupp_context* context, __global float* samples, uint spacing, uint lanes,
                        gpupp_count position) {
  const size_t group = position / lanes;
  if (group % spacing != 0) return;
  samples += (group / spacing * lanes + position % lanes) * GPUPP_MARKS;
  for (int mark = 0; mark < GPUPP_MARKS; ++mark) samples[mark] = context->passes[mark];
}
#define GPUPP_SAMPLE_PARAMETERS , __global float *gpupp_samples, unsigned gpupp_spacing, unsigned gpupp_lanes
#define GPUPP_STORE_SAMPLE gpupp_store_sample(gpupp_, gpupp_samples, gpupp_spacing, gpupp_lanes, gpupp_position);
#else
#define GPUPP_SAMPLE_PARAMETERS
#define GPUPP_STORE_SAMPLE
#endif

#if GPUPP_FOLDS
#include <gpupp/fold.cl>
#else
#define GPUPP_FOLD_PARAMETERS
#define GPUPP_START_FOLDS
#define GPUPP_STORE_ITEM_FOLDS
#define GPUPP_STORE_GROUP_FOLDS
#endif

// These macros expand after the user's, so they use no name that a user might define.
gpupp_count gpupp_work_item(void) { return get_global_id(0); }

#define GPUPP_KERNEL_HEAD                                                                              \
  __kernel GPUPP_GROUP_ATTRIBUTE                                                                       \
  void gpupp_run(gpupp_count gpupp_first, gpupp_count gpupp_items GPUPP_PARAMETERS            \
                 GPUPP_FOLD_PARAMETERS GPUPP_TRACE_PARAMETERS GPUPP_SAMPLE_PARAMETERS         \
                 GPUPP_WATCH_PARAMETERS GPUPP_FAILURE_PARAMETERS GPUPP_TALLY_PARAMETERS       \
                 GPUPP_REFILL_PARAMETERS) {
#define GPUPP_START_ITEM                          \
  const gpupp_count gpupp_item = GPUPP_ITEM;      \
  gpupp_context gpupp_state = {{0}};              \
  gpupp_context* const gpupp_ = &gpupp_state;     \
  GPUPP_START_WATCH GPUPP_START_TALLIES GPUPP_PROLOGUE
#define GPUPP_END_ITEM \
  GPUPP_EPILOGUE GPUPP_END_WATCH GPUPP_STORE_FAILURE GPUPP_STORE_TRACE GPUPP_STORE_SAMPLE GPUPP_STORE_ITEM_FOLDS

#if defined GPUPP_EACH_TALLY && !GPUPP_FOLDS
#define GPUPP_EACH_POSITION                                               \
  for (unsigned gpupp_turn = 0; gpupp_turn < gpupp_turns; ++gpupp_turn) { \
    const gpupp_count gpupp_position = gpupp_position_in(gpupp_turn, gpupp_turns);
#else
#define GPUPP_EACH_POSITION { const gpupp_count gpupp_position = gpupp_work_item();
#endif

#include <gpupp/refill.cl>
#if GPUPP_EXACT
#define GPUPP_KERNEL_BEGIN GPUPP_KERNEL_HEAD const gpupp_count gpupp_position = gpupp_work_item(); GPUPP_START_ITEM
#define GPUPP_KERNEL_END GPUPP_STORE_FAILURE }
#elif !GPUPP_REFILLED
#define GPUPP_KERNEL_BEGIN                                                   \
  GPUPP_KERNEL_HEAD GPUPP_OPEN_TALLIES GPUPP_START_FOLDS GPUPP_EACH_POSITION \
  if (gpupp_position < gpupp_items) { GPUPP_START_ITEM
#define GPUPP_KERNEL_END GPUPP_END_ITEM }} GPUPP_STORE_GROUP_FOLDS GPUPP_CLOSE_TALLIES }
#endif
