// Opens the default GPU while the program does its own set-up, if nothing that the program does can depend on
// when that happens. The thread does only what the first loop would. The first use of a device ends it, and
// does what is left or has failed, so the two never run at once.
//
// An exit must wait for it too, before any exit handler: a driver that is loading registers its destructors
// later than the runtime can, so they would run first, and the driver would crash.
#include "gpupp/early_start.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <atomic>
#include <cstdlib>

#include "gpupp/launch.h"
#include "runtime/opencl/session.h"
#include "runtime/process.h"
#include "runtime/ranks.h"
#include "runtime/settings.h"
#include "runtime/start/imports.h"

extern "C" {
/// The linker's name for the header of the executable or library that holds this code.
extern __attribute__((visibility("hidden"))) const ElfW(Ehdr) __ehdr_start;
/// Every sanitizer has it.
__attribute__((weak)) void __sanitizer_set_report_path(const char*);
}

namespace gpupp::detail {
namespace {

/// A program that only prints its usage has ended by then.
constexpr std::chrono::milliseconds delay{10};

bool has_default_loop = false;
bool has_other_loop = false;
std::atomic<bool> has_started = false;

/// A library's loops say nothing of what the program will run.
bool is_in_executable() {
  return reinterpret_cast<ElfW(Addr)>(&__ehdr_start) + __ehdr_start.e_phoff == getauxval(AT_PHDR);
}

/// A sanitizer that is linked in hides the program's imports, and some drivers do not load under one.
bool is_safe() {
  return is_in_executable() && __sanitizer_set_report_path == nullptr && read_ranks().ranks == 1 &&
         !has_risky_imports();
}

/// Null unless all loops will use one GPU, whatever they need.
Device* common_gpu() {
  Device* device = device_for_loop(nullptr);
  const bool is_common = device == device_for_loop(nullptr, needs_double | needs_atomics64);
  return is_common && device != nullptr && device->is_gpu ? device : nullptr;
}

void list_devices() {
  all_devices();
  note_drivers_loaded();
}

void open_gpu() {
  if (Device* gpu = common_gpu()) {
    const OpenDevice session(*gpu);
    note_drivers_loaded();
  }
}

void pin_staging() {
  if (Device* gpu = common_gpu(); gpu != nullptr && !gpu->shares_host_memory) {
    const OpenDevice session(*gpu);
    session->staging().pin(session->queue());
  }
}

// The runtime is linked after the loops, so they have been announced by now.
__attribute__((constructor)) void start_early() {
  if (!has_default_loop || has_other_loop || device_setting() == "host" || !is_safe()) return;
  // For a return from main(), which does not pass through exit() below.
  thread_local const struct BeforeExitHandlers {
    ~BeforeExitHandlers() { early_start().finish(); }
  } main_thread;
  has_started = true;
  early_start().start(delay, {list_devices, open_gpu, pin_staging});
}

}  // namespace

void announce_loop(bool is_on_default_device) noexcept {
  (is_on_default_device ? has_default_loop : has_other_loop) = true;
}

}  // namespace gpupp::detail

/// Stands before the C library's, since any thread may call it.
extern "C" __attribute__((weak)) void exit(int status) noexcept {
  if (gpupp::detail::has_started) gpupp::detail::early_start().finish();
  void* next = dlsym(RTLD_NEXT, "exit");
  if (next == nullptr) next = dlsym(RTLD_DEFAULT, "exit");  // This is a library that was loaded after libc.
  reinterpret_cast<void (*)(int)>(next)(status);
  __builtin_unreachable();
}
