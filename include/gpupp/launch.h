// The one way into the runtime: a procedure described once, and a launch that runs many items of it.
// Lowered code calls this; users do not. Everything here is C++17 and keeps the C library out of scope.
//
// The device source of a procedure is OpenCL C 1.2 in this frame, whose macros the runtime defines:
//
//   #include <gpupp/NAME.cl>                          // replaced by runtime/kernels/NAME.cl
//   float helper(gpupp_context* gpupp_, float x) { gpupp_mark(1); ... }
//   GPUPP_KERNEL_BEGIN                                // declares gpupp_context* gpupp_
//     gpupp_type_0 i = gpupp_argument_0;              // a value or an index
//     __global gpupp_type_1* a = gpupp_argument_1;    // an array, given as __global void*
//     gpupp_type_2 sum = gpupp_argument_2;            // a fold, given as its identity
//     sum += helper(gpupp_, gpupp_read(1, a[i]));
//     gpupp_result_2 = sum;
//   GPUPP_KERNEL_END
//
// gpupp_type_N is the device's name for the type of parameter N (for an array, of one element).
// gpupp_mark(M) is a statement that counts mark M. gpupp_read(N, lvalue), gpupp_read_apart(N, lvalue),
// gpupp_write(N, lvalue) and gpupp_atomic(N, lvalue) stand for a __global lvalue in array N, and the
// statement gpupp_store(N, lvalue, value) assigns one; they check the access if the call needs it
// (docs/plan-language.md). gpupp_fail(K) makes the launch throw for Procedure::failures[K]; the item goes on,
// and its first one counts. gpupp_item is the item's number, between the two macros.
// gpupp_add(N, lvalue, value) adds atomically, with <gpupp/atomic.cl>; to `sums` perhaps only at the kernel's
// end.
// __GPU__ is defined, and so is each Binding. Only an exact launch may `return` or declare __local data.
#ifndef GPUPP_LAUNCH_H
#define GPUPP_LAUNCH_H

#include <cstddef>

#include "error.h"

namespace gpupp::detail {

using Count = long long;

/// A view of `size` objects that somebody else owns.
template <class T>
struct List {
  const T* data = nullptr;
  int size = 0;
  [[nodiscard]] constexpr const T* begin() const { return data; }
  [[nodiscard]] constexpr const T* end() const { return data + size; }
  constexpr const T& operator[](int at) const { return data[at]; }
};

enum class Scalar : unsigned char { none, boolean, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

struct Type {
  Scalar scalar = Scalar::none;
  std::size_t size = 0;
  const char* name = nullptr;  ///< The device's name for a type that is no scalar.
  bool is_blob = false;        ///< Plain bytes, for which the runtime declares a type.
};

enum class Role : unsigned char {
  value,   ///< Copied in: one for all items, or one for each.
  index,   ///< Runs through a range. Several make a nest, the last one fastest.
  global,  ///< An array that all items share.
  local,   ///< An array of which item k gets the k-th part.
  fold,    ///< A variable into which every item's result is combined.
};

/// What the body may do with an array; a set of these bits.
enum Access : unsigned {
  reads = 1,
  writes = 2,
  overwrites = 4,    ///< Each item surely writes every byte of its own part before it reads any.
  atomics = 8,       ///< Items update shared elements, so the two sides of a split cannot be merged.
  pivot = 16,        ///< Element k tells the cost of item k.
  tally = 32,        ///< The body only updates it, and does so atomically where gpupp_meets(N) is 1.
  sums = 64,         ///< A tally whose updates are all gpupp_add() on whole elements.
  per_thread = 128,  ///< The host body reaches these sums only through the parameter, which may be a copy.
};

enum class Fold : unsigned char {
  none,
  add,
  multiply,  ///< Of a Blob: see loop_product.h.
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  all,
  any,
  at_first,  ///< Any type: the value from the first item that reached the partner's minimum or maximum.
  at_last,   ///< The same, from the last such item.
};

struct Parameter {
  const char* name = "";
  Role role = Role::value;
  Type type;
  /// Fold::at_last `overwrites` if every tie is sure to change it, and min or max if a tie replaces it.
  unsigned access = reads | writes;
  /// Role::global: the index parameter whose value picks the only row that an item touches.
  /// Fold::at_first and at_last: the min or max fold that they follow. Otherwise -1.
  int partner = -1;
  Fold fold = Fold::none;
  std::size_t grain = 0;  ///< An array's accesses cover whole units of so many bytes; 0 for its elements.
};

/// A branch arm or loop body that the device source counts.
struct Mark {
  float weight = 1;   ///< Rough cost of one pass in simple operations, without the marks inside it.
  bool loop = false;  ///< A loop body, as opposed to a branch arm or a function's entry.
  const char* file = "";
  int line = 0;
  const char* text = "";  ///< The user's words, such as "while (t < 1)".
};

/// The inner loop around which the device source is shaped for refill (see runtime/kernels/refill.cl).
struct HotLoop {
  float step_weight = 0;      ///< Of one pass, as for a Mark; 0 if there is no such loop.
  float rest_weight = 0;      ///< Of the way from its end back to its start.
  bool is_nested = false;     ///< An item may come to it many times.
  bool is_promising = false;  ///< Refill is worth trying before anything has been measured.
  bool gathers = false;       ///< Each lane waits for reads at addresses of its own.
};

/// A macro for the device whose meaning only the C++ compiler knows: a type, or a constant of that type.
struct Binding {
  const char* name = "";
  Type type;
  bool is_constant = false;
  long long integer = 0;
  double real = 0;
};

/// What the host's body does where the device's fails.
enum class Ending : unsigned char {
  error,
  exception,  ///< The caller gets it; after a failure on the device, the host runs that item again to throw
              ///< it.
  exception_after_stores,  ///< The same, but the item may have changed its own inputs by then.
  exit,                    ///< It calls assert, abort or exit, under the names of runtime/item_failure.cpp.
};

/// A place where an item can fail.
struct FailureSite {
  const char* file = "";
  int line = 0;
  const char* text = "";
  Ending ending = Ending::error;
};

/// Where a call prints. `given` has the stream's address as the record's first word.
enum class Stream : unsigned char { none, given, c_output, c_errors, cpp_output, cpp_errors, cpp_log };

struct OutputValues {
  const unsigned long* next_word;
  const char* const* next_text;
};

/// What the host does for one kind of record (see runtime/kernels/output.cl). One without a stream makes a
/// text for the next call: it adds the byte in its word, or it adds `literal` and ends the text.
struct OutputSite {
  const char* call = "";  ///< One of runtime/output/replay.cpp, unless there is a `formatter`.
  Stream stream = Stream::none;
  int words = 0;
  void (*formatter)(void* file, OutputValues values) = nullptr;
  const char* literal = "";
  std::size_t literal_bytes = 0;
};

/// What the device source asks of the device and the runtime; a set of these bits. The types of parameters
/// and bindings, and a list of failures, add to it.
enum Needs : unsigned {
  needs_double = 1,
  needs_atomics64 = 2,
  needs_failures = 4,
  needs_printf = 8,         ///< The device's own, in any order.
  needs_output = 16,        ///< Records for Procedure::outputs.
  needs_spills = 32,        ///< The pool of runtime/kernels/spill.cl.
  needs_side_entries = 64,  ///< Jumps into the middle of a loop.
};

struct ProcedureState;

/// Has static storage, as has all that it points to, and needs no destructor.
struct Procedure {
  const char* file = "";
  int line = 0;
  const char* source = "";
  List<Parameter> parameters;
  List<Mark> marks;
  List<Binding> bindings;
  List<FailureSite> failures = {};
  unsigned needs = 0;
  std::size_t private_bytes = 0;  ///< Of one item, without its parameters.
  bool is_in_order = false;       ///< Host threads cannot share the items; see launch().
  bool is_independent = false;    ///< Arrays that overlap are not checked for meetings.
  HotLoop hot_loop = {};
  List<OutputSite> outputs = {};
  ProcedureState* state = nullptr;  ///< The runtime's: kernels and history.
};

struct Argument {
  /// value: its bytes, or the first item's. global, local: element 0. fold: the variable.
  void* data = nullptr;
  /// index: how many values. global: how many elements in all; negative if the size is invalid.
  Count count = 0;
  /// value: bytes from one item's value to the next, 0 if shared. global: elements in a row (see
  /// Parameter::partner). local: elements for each item.
  Count stride = 0;
  Count start = 0;  ///< index: the first value; the arithmetic wraps. global: the first element's number.
  Count step = 0;
  /// An array: false takes back the parameter's `overwrites` for this call.
  bool may_overwrite = true;
  /// global: the elements are only an upper estimate, and may reach beyond the allocation.
  bool is_unsure = false;
  bool may_meet = false;   ///< An array: nothing has proved that the items do not meet in it.
  bool may_stray = false;  ///< An array: nothing has proved that the items stay within it.
};

enum class Split : unsigned char { none, fixed, tuned };

/// Where a launch runs.
struct Placement {
  const char* device = nullptr;  ///< Part of a name, or null for the default.
  bool use_device = true;        ///< False: host threads.
  Split split = Split::none;
  double share = 0.5;  ///< The device's part of the work, or where tuning starts.
};

/// Runs items [item, end) in order on the calling thread; if one throws, `item` is left at it. `folds` has an
/// entry for each parameter; that of a fold points to an accumulator, which holds what each item starts from.
/// That of a `per_thread` array is null, or stands for its element 0.
using HostItems = void (*)(void* closure, Count& item, Count end, void* const* folds);

struct Launch {
  Count items = 0;                      ///< With indexes, the product of their counts; negative on overflow.
  const Argument* arguments = nullptr;  ///< One for each parameter.
  Placement placement;
  /// Null makes the launch exact: always on an OpenCL device, item k as work-item k, no extra work-items.
  HostItems host = nullptr;
  void* closure = nullptr;
  Count group_size = 0;  ///< Exact launches: the work-group size, or 0 for any.
};

/// Runs all items and waits (but see gpupp::wait). Any number of threads may call it at once. Throws
/// gpupp::error. Gives false if the calling thread ran the items of a procedure that `is_in_order`: the
/// folds' variables are then as its host body left them.
bool launch(Procedure& procedure, const Launch& launch);

/// Builds the procedure's kernel on the default OpenCL device, as for a launch without per-item values.
/// Throws gpupp::error with the compiler's log.
void build_kernel(Procedure& procedure, bool exact);

/// As memcpy, but gives false where that would crash on a bad `from`. No sanitizer sees the read.
bool read_cautiously(void* to, const void* from, std::size_t bytes);

}  // namespace gpupp::detail

#endif
