// The glue of a loop that may end the program renames the C library's functions to those at the end of this
// file. They are declared not to throw, so they leave the item by a jump.
#include "runtime/item_failure.h"

#include <csetjmp>
#include <cstdlib>
#include <utility>

// NOLINTNEXTLINE(bugprone-reserved-identifier): <cassert> hides it under NDEBUG.
extern "C" [[noreturn]] void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;

namespace gpupp::detail {
namespace {

/// An assertion knows its place. Without one, `text` is the function that was called.
thread_local FailureSite last_ending;
thread_local std::jmp_buf* way_out = nullptr;

void leave_item(const char* text, const char* file = nullptr, unsigned line = 0) {
  if (way_out == nullptr) return;
  last_ending = {file, static_cast<int>(line), text};
  std::longjmp(*way_out, 1);  // NOLINT(cert-err52-cpp)
}

ItemFailure failure_of(const Procedure& procedure, Count item) {
  if (last_ending.file != nullptr) {
    const std::string text = std::string("the assertion '") + last_ending.text + "' failed";
    return {{last_ending.file, last_ending.line, text.c_str()}, item};
  }
  const std::string text = std::string("'") + last_ending.text + "' was called";
  std::string files;
  int line = procedure.line;
  for (const FailureSite& site : procedure.failures) {
    if (site.text != text) continue;
    if (!files.empty()) files += ':' + std::to_string(line) + " or ";
    files += site.file;
    line = site.line;
  }
  return {{files.empty() ? procedure.file : files.c_str(), line, text.c_str()}, item};
}

class WayOut {
 public:
  explicit WayOut(std::jmp_buf* target) : outer_(std::exchange(way_out, target)) {}
  WayOut(const WayOut&) = delete;
  WayOut& operator=(const WayOut&) = delete;
  ~WayOut() { way_out = outer_; }

 private:
  std::jmp_buf* outer_;
};

}  // namespace

void run_host_items(const Call& call, Count& item, Count end, void* const* folds) {
  if (!may_end_in(call.procedure, Ending::exit))
    return call.launch.host(call.launch.closure, item, end, folds);
  std::jmp_buf target;
  const WayOut open(&target);
  if (setjmp(target) != 0) throw failure_of(call.procedure, item);  // NOLINT(cert-err52-cpp)
  call.launch.host(call.launch.closure, item, end, folds);
}

extern "C" {

[[noreturn]] void gpupp_assert_fail(const char* text, const char* file, unsigned line,
                                    const char* function) noexcept {
  leave_item(text, file, line);
  __assert_fail(text, file, line, function);
}

[[noreturn]] void gpupp_abort() noexcept {
  leave_item("abort");
  std::abort();
}

[[noreturn]] void gpupp_exit(int status) noexcept {
  leave_item("exit");
  std::exit(status);  // NOLINT(concurrency-mt-unsafe)
}
}

}  // namespace gpupp::detail
