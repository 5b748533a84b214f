// Checks of sizes and dependences in the real run. runtime/kernel/watch.cpp chooses a code for each array, and
// mirrors the layouts. Codes are constants, so an access keeps only the branches that its array needs.
//
// An access must lie in its array's window, or else goes to a sink. Where items may meet, each grain of the
// memory has a shadow, in one of three forms. Each changes by atomic operations on one word, so of two items
// that meet the later one notices, whatever the timing, and no fence is needed.
//
//   signed  who touched the grain and how
//   valued  for an array that is never read: who stored what, so that equal values do not meet
//   ticked  for such an array, in a kernel that may run twice: one bit, which stays in the cache. If a bit is
//           set twice, the host runs the kernel again in another form.

#define GPUPP_BOUNDED 1
#define GPUPP_IN_PARTS 2
#define GPUPP_TICKED 4
#define GPUPP_VALUED 8
#define GPUPP_SIGNED 16
#define GPUPP_OVERLAPPED 32
#define GPUPP_EXCLUSIVE 64
#define GPUPP_LONG_WORDS 256
#define GPUPP_GRAIN_SHIFT 9
#define GPUPP_SHADOWED (GPUPP_TICKED | GPUPP_VALUED | GPUPP_SIGNED)

// A signature is an item's number above three bits. To read and to update together exclude as much as to write.
#define GPUPP_READ 1
#define GPUPP_UPDATE 2
#define GPUPP_WRITE 3
#define GPUPP_SEVERAL 4
#define GPUPP_SIGNATURE_SHIFT 3
// Kinds of access that no signature has.
#define GPUPP_APART 8
#define GPUPP_WITH_VALUE 16

#if GPUPP_ALL_CODES & (GPUPP_VALUED | GPUPP_LONG_WORDS)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#if GPUPP_ALL_CODES & GPUPP_LONG_WORDS
typedef ulong gpupp_signature;
#define gpupp_exchange atom_xchg
#define gpupp_swap atom_cmpxchg
#else
typedef uint gpupp_signature;
#define gpupp_exchange atomic_xchg
#define gpupp_swap atomic_cmpxchg
#endif

#define GPUPP_WATCH_FUNCTION static inline __attribute__((always_inline))

typedef struct {
  int is_claimed;
  int parameter;
  int access;
  int line;
  long item;
  long offset;  // In bytes from element 0.
  ulong grain;
  ulong other;  // A signature.
  char file[464];
} gpupp_finding;

typedef struct {
  ulong zeros[2];
  ulong sink[2];
  gpupp_finding stray;
  gpupp_finding meeting;
  long has_repeated_store;
} gpupp_findings;

typedef struct {
  int parameter;
  uint code;
  ulong element_0;  // An address.
  long first;       // In bytes from there.
  ulong bytes;
  __global void* shadow;
  long shadowed_before;  // The bytes from the first grain to element 0.
  ulong grains;
} gpupp_window;

#define GPUPP_WINDOW_MEMBER(number, shadow) gpupp_window gpupp_window_##number;
typedef struct {
  GPUPP_ARRAYS(GPUPP_WINDOW_MEMBER)
  __global gpupp_findings* found;
  gpupp_count item;
  bool is_astray;
  // The item's first stray access waits here for its end. A call at each access would cost far more than the test.
  __constant char* stray_file;
  uint stray_line;  // 0 if there is none.
  uint stray_kind;  // The parameter, above the access.
  long stray_offset;
} gpupp_watcher;

// Keeps the first finding of its kind, with the end of the file's name if that is long.
__attribute__((noinline)) void gpupp_claim(__global gpupp_finding* finding, int parameter, int access, long item,
                                           long offset, ulong grain, ulong other, __constant char* file, int line) {
  if (atomic_xchg(&finding->is_claimed, 1) != 0) return;
  finding->parameter = parameter;
  finding->access = access;
  finding->line = line;
  finding->item = item;
  finding->offset = offset;
  finding->grain = grain;
  finding->other = other;
  int end = 0;
  while (file[end] != 0) ++end;
  const int first = max(0, end + 1 - (int)sizeof finding->file);
  for (int at = first; at < end; ++at) finding->file[at - first] = file[at];
}

// Gives the signature that this access meets, or 0. A stale load can only show a state that the word once had,
// and whoever changed that state to one that this access would meet has met it too. So the readers of a hot
// element need no atomic operation. The word `grains` further on keeps the second of several, for the message.
GPUPP_WATCH_FUNCTION gpupp_signature gpupp_sign(volatile __global gpupp_signature* word, ulong grains,
                                                gpupp_signature item, int access) {
  const gpupp_signature others = ~(gpupp_signature)GPUPP_WRITE;
  if (access == GPUPP_WRITE) {
    const gpupp_signature seen = gpupp_exchange(word, item | GPUPP_WRITE);
    return (seen & others) == item ? 0 : seen;
  }
  for (gpupp_signature seen = *word;;) {
    const bool is_own = seen == 0 || (seen & others) == item;
    if (!is_own && (seen & GPUPP_WRITE) != access) return seen;
    const gpupp_signature next = is_own ? seen | item | access : seen | GPUPP_SEVERAL;
    if (next == seen) return 0;
    const gpupp_signature found = gpupp_swap(word, seen, next);
    if (found == seen) {
      if (!is_own) word[grains] = item | access;
      return 0;
    }
    seen = found;
  }
}

#if GPUPP_ALL_CODES & GPUPP_VALUED
// The same for a word with a value in its upper half. The signature's access is GPUPP_WRITE while that value is
// all that the grain has been given, and else GPUPP_UPDATE, which leaves it to one item.
GPUPP_WATCH_FUNCTION uint gpupp_sign_value(volatile __global ulong* word, uint item, bool has_value, uint value) {
  const ulong mine = has_value ? upsample(value, item | GPUPP_WRITE) : item | GPUPP_UPDATE;
  for (ulong seen = *word;;) {
    const bool is_equal = has_value && (uint)(seen >> 32) == value && (seen & GPUPP_WRITE) == GPUPP_WRITE;
    ulong next = mine;
    if (seen != 0 && ((uint)seen & ~GPUPP_WRITE) == item) {
      next = is_equal ? seen : item | GPUPP_UPDATE;
    } else if (seen != 0) {
      if (!is_equal) return (uint)seen | GPUPP_WRITE;
      next = (seen & GPUPP_SEVERAL) != 0 ? seen : mine | GPUPP_SEVERAL;
    }
    if (next == seen) return 0;
    const ulong found = atom_cmpxchg(word, seen, next);
    if (found == seen) return 0;
    seen = found;
  }
}
#else
#define gpupp_sign_value(word, item, has_value, value) 0
#endif

// Neighbouring grains have their bits in neighbouring words, so that the lanes of a warp do not queue for one.
GPUPP_WATCH_FUNCTION bool gpupp_tick(__global uint* words, ulong grain) {
  const uint bit = 1u << (grain / 32 % 32);
  return (atomic_or(words + grain / 1024 * 32 + grain % 32, bit) & bit) != 0;
}

// One comparison, with a bound that is the same for all accesses of a size.
GPUPP_WATCH_FUNCTION bool gpupp_holds(gpupp_window window, __global char* address, ulong size) {
  return (ulong)address - (window.element_0 + window.first) < (window.bytes < size ? 0 : window.bytes - size + 1);
}

// How far an access lies outside a window; 0 inside.
GPUPP_WATCH_FUNCTION ulong gpupp_distance(gpupp_window window, __global char* address, ulong size) {
  if (gpupp_holds(window, address, size)) return 0;
  const ulong at = (ulong)address - window.element_0 - window.first;
  return (long)at < 0 ? -at : at + size - window.bytes;
}

// Gives the address to use. An item that `has_failed` goes on with anything, and has nothing more to report.
GPUPP_WATCH_FUNCTION __global char* gpupp_watch(gpupp_watcher* watcher, bool has_failed, gpupp_window window,
                                                uint code, __global char* address, ulong size, int kind,
                                                ulong value, __constant char* file, int line) {
  if (kind == (GPUPP_READ | GPUPP_APART) && (code & GPUPP_OVERLAPPED) == 0) code &= ~GPUPP_SHADOWED;
  if ((code & (GPUPP_BOUNDED | GPUPP_SHADOWED)) == 0) return address;
  __global gpupp_findings* found = watcher->found;
  const long offset = (ulong)address - window.element_0;
  int access = kind & GPUPP_WRITE;
  has_failed |= watcher->is_astray;
  if (__builtin_expect(!gpupp_holds(window, address, size), 0)) {
#ifdef NVIDIA_TENSOR_CAPABLE
    __asm__ volatile("");  // One branch costs less than a selection for each of these.
#endif
    if (!has_failed) {
      watcher->stray_file = file;
      watcher->stray_line = line;
      watcher->stray_kind = window.parameter << 2 | access;
      watcher->stray_offset = (code & GPUPP_IN_PARTS) != 0 ? offset - window.first : offset;
    }
    watcher->is_astray = true;
    return (__global char*)(access == GPUPP_READ ? found->zeros : found->sink);
  }
  if ((code & GPUPP_SHADOWED) == 0) return address;
  const uint shift = code >> GPUPP_GRAIN_SHIFT;
  const gpupp_signature item = (gpupp_signature)watcher->item << GPUPP_SIGNATURE_SHIFT;
  for (uint at = 0; at < size; at += 1u << shift) {
    const ulong grain = (ulong)(window.shadowed_before + offset + at) >> shift;
    gpupp_signature other = 0;
    if ((code & GPUPP_TICKED) != 0) {
      if (gpupp_tick(window.shadow, grain)) atomic_or((__global uint*)&found->has_repeated_store, 1);
    } else if ((code & GPUPP_VALUED) != 0) {
      other = gpupp_sign_value((__global ulong*)window.shadow + grain, item, (kind & GPUPP_WITH_VALUE) != 0,
                               (value >> 8 * at) & ~(~0UL << (8 << shift)));
    } else {
      other = gpupp_sign((__global gpupp_signature*)window.shadow + grain, window.grains, item,
                         access == GPUPP_UPDATE && (code & GPUPP_EXCLUSIVE) != 0 ? GPUPP_WRITE : access);
    }
    if (other != 0 && !has_failed)
      gpupp_claim(&found->meeting, window.parameter, access, watcher->item, offset + at, grain, other, file, line);
  }
  return address;
}

// The window of an access to `any` array: the one that holds it, else the nearest of those that are bounded.
#define GPUPP_TRY_WINDOW(number, shadow)                                                     \
  distance = gpupp_distance(watcher->gpupp_window_##number, address, size);                  \
  if (distance < least && (distance == 0 || (gpupp_code_##number & GPUPP_BOUNDED) != 0)) {   \
    nearest = watcher->gpupp_window_##number;                                                \
    least = distance;                                                                        \
  }
GPUPP_WATCH_FUNCTION __global char* gpupp_watch_any(gpupp_watcher* watcher, bool has_failed, __global char* address,
                                                    ulong size, int kind, ulong value, __constant char* file,
                                                    int line) {
  gpupp_window nearest = {0};
  ulong least = ULONG_MAX;
  ulong distance = 0;
  GPUPP_ARRAYS(GPUPP_TRY_WINDOW)
  return gpupp_watch(watcher, has_failed, nearest, nearest.code & GPUPP_ALL_CODES, address, size,
                     kind & ~GPUPP_APART, value, file, line);
}

GPUPP_WATCH_FUNCTION gpupp_window gpupp_open_window(int parameter, uint code, __global char* element_0, long first,
                                                    ulong bytes, gpupp_count item, __global void* shadow,
                                                    long shadowed_before, ulong grains) {
  if ((code & GPUPP_IN_PARTS) != 0) first += item * bytes;
  const gpupp_window window = {parameter, code, (ulong)element_0, first, bytes, shadow, shadowed_before, grains};
  return window;
}

GPUPP_WATCH_FUNCTION void gpupp_start_watcher(gpupp_watcher* watcher, __global gpupp_findings* found,
                                              gpupp_count item) {
  watcher->found = found;
  watcher->item = item;
}

GPUPP_WATCH_FUNCTION void gpupp_end_watcher(const gpupp_watcher* watcher) {
  if (watcher->stray_line != 0)
    gpupp_claim(&watcher->found->stray, (int)watcher->stray_kind >> 2, watcher->stray_kind & GPUPP_WRITE, watcher->item,
                watcher->stray_offset, 0, 0, watcher->stray_file, watcher->stray_line);
}

GPUPP_WATCH_FUNCTION bool gpupp_watcher_is_astray(const gpupp_watcher* watcher) { return watcher->is_astray; }

// These macros expand after the user's, so they use no name that a user might define.
#define GPUPP_WATCH_PARAMETERS , __global gpupp_findings* gpupp_found
#define GPUPP_SHADOW(number) gpupp_shadow_##number, gpupp_shadowed_before_##number, gpupp_grains_##number
#define GPUPP_NO_SHADOW(number) 0, 0, 0
#define GPUPP_OPEN_WINDOW(number, shadow)                                                            \
  gpupp_->gpupp_watcher.gpupp_window_##number =                                                      \
      gpupp_open_window(number, gpupp_code_##number, gpupp_buffer_##number + gpupp_offset_##number, \
                        gpupp_window_first_##number, gpupp_window_bytes_##number, gpupp_item, shadow(number));
#define GPUPP_START_WATCH \
  gpupp_start_watcher(&gpupp_->gpupp_watcher, gpupp_found, gpupp_item); GPUPP_ARRAYS(GPUPP_OPEN_WINDOW)
#define GPUPP_END_WATCH gpupp_end_watcher(&gpupp_->gpupp_watcher);

#if GPUPP_FAILURES
#define GPUPP_WATCHER &gpupp_->gpupp_watcher, gpupp_->gpupp_failure != 0
#else
#define GPUPP_WATCHER &gpupp_->gpupp_watcher, false
#endif
#define GPUPP_WATCH_ARRAY(number, ...) \
  gpupp_watch(GPUPP_WATCHER, gpupp_->gpupp_watcher.gpupp_window_##number, gpupp_code_##number, __VA_ARGS__, __FILE__, __LINE__)
#define GPUPP_WATCH_ANY(number, ...) gpupp_watch_any(GPUPP_WATCHER, __VA_ARGS__, __FILE__, __LINE__)

#define GPUPP_ACCESS_BY(watch, number, kind, ...) \
  (*(__typeof__(&(__VA_ARGS__)))watch(number, (__global char*)&(__VA_ARGS__), sizeof(__VA_ARGS__), kind, 0))
// The comma takes the address space off the type.
#define GPUPP_STORE_BY(watch, number, target, ...)                                                            \
  do {                                                                                                        \
    union { unsigned long gpupp_bits; __typeof__((void)0, (target)) gpupp_value; } gpupp_stored = {0};        \
    gpupp_stored.gpupp_value = (__VA_ARGS__);                                                                 \
    *(__typeof__(&(target)))watch(number, (__global char*)&(target), sizeof gpupp_stored.gpupp_value,         \
                                  GPUPP_WRITE | GPUPP_WITH_VALUE, gpupp_stored.gpupp_bits) = gpupp_stored.gpupp_value; \
  } while (0)

#define GPUPP_BARE_ACCESS(number, kind, ...) (__VA_ARGS__)
#define GPUPP_BARE_STORE(number, target, ...) (target) = (__VA_ARGS__)
#define GPUPP_WATCHED_ACCESS(...) GPUPP_ACCESS_BY(GPUPP_WATCH_ARRAY, __VA_ARGS__)
#define GPUPP_WATCHED_STORE(...) GPUPP_STORE_BY(GPUPP_WATCH_ARRAY, __VA_ARGS__)
#define gpupp_access_any(...) GPUPP_ACCESS_BY(GPUPP_WATCH_ANY, __VA_ARGS__)
#define gpupp_store_any(...) GPUPP_STORE_BY(GPUPP_WATCH_ANY, __VA_ARGS__)

#define gpupp_read(number, ...) gpupp_access_##number(number, GPUPP_READ, __VA_ARGS__)
#define gpupp_read_apart(number, ...) gpupp_access_##number(number, GPUPP_READ | GPUPP_APART, __VA_ARGS__)
#define gpupp_write(number, ...) gpupp_access_##number(number, GPUPP_WRITE, __VA_ARGS__)
#define gpupp_atomic(number, ...) gpupp_access_##number(number, GPUPP_UPDATE, __VA_ARGS__)
#define gpupp_store(number, ...) gpupp_store_##number(number, __VA_ARGS__)
#define gpupp_is_astray gpupp_watcher_is_astray(&gpupp_->gpupp_watcher)
