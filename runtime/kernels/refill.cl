// Refill. A few lasting work-items take the items from a queue. A lane that leaves the hot loop goes on, in the
// same item or in a new one, until it comes to that loop again. The body has this shape (rules/device/refill.pl):
//
//   variables  GPUPP_ITEM_BEGIN  the code around the hot loop
//   GPUPP_HOT_LOOP_BEGIN  one pass  GPUPP_HOT_LOOP_END  gpupp_exit_to(1, label) ...  gpupp_resume_at(case 1: ...)
//
// All of it is one block, so a lane keeps its variables when it jumps back over their declarations. In a round, the
// lanes outside the hot loop first come to it, and then all take GPUPP_BURST passes at a time.

#if GPUPP_REFILLED

// A lane's stage is one of these, or the number of the exit at which it waits.
enum { gpupp_is_new = -1, gpupp_is_hot = -2, gpupp_is_done = -3 };

// NVIDIA's lanes meet at each vote. They leave the hot loop once waiting has cost what a refill does.
#ifdef NVIDIA_TENSOR_CAPABLE
static inline __attribute__((always_inline)) uint gpupp_lanes_that(int condition) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                   : "=r"(lanes) : "r"(condition) : "memory");
  return lanes;
}
#else
uint gpupp_lanes_that(int condition) { return condition ? ~0u : 0; }
#endif

static inline __attribute__((always_inline)) bool gpupp_keeps_stepping(int stage, uint busy, int* waited) {
#ifdef NVIDIA_TENSOR_CAPABLE
  const uint hot = gpupp_lanes_that(stage == gpupp_is_hot);
  *waited += popcount(busy ^ hot);
  return hot != 0 && *waited < GPUPP_PATIENCE;
#else
  *waited += 8;
  return stage == gpupp_is_hot && *waited < GPUPP_PATIENCE;
#endif
}

// The queue has the next position and the last one's successor.
bool gpupp_take(__global uint* queue, gpupp_count* position) {
  *position = atomic_inc(queue);
  return *position < queue[1];
}

// Uneven items are done soonest by few lanes, and even ones by many. So the lanes that come to a compute unit after
// its first GPUPP_FIRST_LANES are a reserve, which joins only if those have all found their first items even.
#if defined NVIDIA_TENSOR_CAPABLE && GPUPP_FIRST_LANES < 1024
enum { gpupp_even = 1, gpupp_uneven = 1 << 16 };

// A unit has four schedulers, and each must get its share of the first lanes. Each has an entry of four words, of which
// the third counts the lanes that have come. The first one's last word has the sum of the unit's verdicts.
static inline __attribute__((always_inline)) __global uint* gpupp_unit_entries(__global uint* queue) {
  uint unit;
  __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(unit));
  return queue + 16 * (1 + unit % 255);
}

static inline __attribute__((always_inline)) void gpupp_tell_reserve(__global uint* queue, bool is_even) {
  if (get_local_id(0) % 32 == 0) atomic_add(gpupp_unit_entries(queue) + 3, is_even ? gpupp_even : gpupp_uneven);
}

static inline __attribute__((always_inline)) bool gpupp_is_wanted(__global uint* queue) {
  volatile __global uint* entries = gpupp_unit_entries(queue);
  uint warp;
  __asm__ volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
  if (atomic_inc(entries + 4 * (warp % 4) + 2) < GPUPP_FIRST_LANES / 4) return true;
  // The wait is bounded, since a warp may have moved to another unit.
  for (int looks = 0; looks < 1024; ++looks) {
    const uint verdicts = entries[3];
    if (verdicts >= GPUPP_FIRST_LANES / 32) return verdicts < gpupp_uneven;
    __asm__ volatile("nanosleep.u32 %0;" : : "r"(1000 + 200 * looks));
  }
  return false;
}
#else
#define gpupp_tell_reserve(queue, is_even)
#define gpupp_is_wanted(queue) true
#endif

// Adding a zero that the compiler does not know keeps it from joining the stages back into nested loops.
#define GPUPP_REFILL_PARAMETERS , __global unsigned* gpupp_queue, int gpupp_zero
#define GPUPP_KERNEL_BEGIN                    \
  GPUPP_KERNEL_HEAD GPUPP_OPEN_TALLIES        \
  int gpupp_has_told = 0;                     \
  {                                           \
    gpupp_count gpupp_position;               \
    gpupp_context gpupp_state;                \
    gpupp_context* const gpupp_ = &gpupp_state; \
    int gpupp_stage = (gpupp_is_wanted(gpupp_queue) ? gpupp_is_new : gpupp_is_done) + gpupp_zero; \
    int gpupp_waited;                         \
    unsigned gpupp_busy;
#define GPUPP_ITEM_BEGIN                                \
  gpupp_round:                                          \
  if (gpupp_stage < gpupp_is_new) goto gpupp_meeting;   \
  if (gpupp_stage > gpupp_is_new) goto gpupp_resume;    \
  gpupp_stage = gpupp_is_done;                          \
  if (!gpupp_take(gpupp_queue, &gpupp_position)) goto gpupp_meeting; \
  const gpupp_count gpupp_item = GPUPP_ITEM;            \
  gpupp_state = (gpupp_context){{0}};                   \
  GPUPP_START_FOLDS GPUPP_START_WATCH GPUPP_START_TALLIES GPUPP_PROLOGUE GPUPP_ITEM_VARIABLES
#define GPUPP_HOT_LOOP_BEGIN                                            \
  gpupp_stage = gpupp_is_hot;                                           \
  gpupp_meeting:                                                        \
  gpupp_stage += gpupp_zero;                                            \
  if (gpupp_lanes_that(gpupp_stage == gpupp_is_new) != 0) goto gpupp_round; \
  gpupp_busy = gpupp_lanes_that(gpupp_stage == gpupp_is_hot);           \
  if (gpupp_busy == 0) goto gpupp_end;                                  \
  gpupp_waited = 0;                                                     \
  gpupp_burst:                                                          \
  if (gpupp_stage == gpupp_is_hot) {                                    \
    _Pragma("unroll") for (int gpupp_pass = 0; gpupp_pass < GPUPP_BURST; ++gpupp_pass) {
#define GPUPP_HOT_LOOP_END                                                            \
    }                                                                                 \
  }                                                                                   \
  gpupp_pause:                                                                        \
  gpupp_stage += gpupp_zero;                                                          \
  if (gpupp_keeps_stepping(gpupp_stage, gpupp_busy, &gpupp_waited)) goto gpupp_burst; \
  if (!gpupp_has_told) gpupp_tell_reserve(gpupp_queue, gpupp_lanes_that(gpupp_stage == gpupp_is_hot) == 0); \
  gpupp_has_told = 1;                                                                 \
  goto gpupp_round;
#define gpupp_exit_to(number, label) gpupp_stage = number; goto gpupp_pause
#define gpupp_resume_at(...) gpupp_resume: switch (gpupp_stage) { __VA_ARGS__ }
#define GPUPP_KERNEL_END                                            \
  GPUPP_END_ITEM gpupp_stage = gpupp_is_new; goto gpupp_meeting; }  \
  gpupp_end:                                                        \
  if (!gpupp_has_told) gpupp_tell_reserve(gpupp_queue, false);      \
  GPUPP_CLOSE_TALLIES }

#else

#define GPUPP_REFILL_PARAMETERS
#define GPUPP_ITEM_BEGIN GPUPP_ITEM_VARIABLES
#define GPUPP_HOT_LOOP_BEGIN for (;;) {
#define GPUPP_HOT_LOOP_END }
#define gpupp_exit_to(number, label) goto label
#define gpupp_resume_at(...)

#endif
