#include "runtime/data/page_faults.h"

#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>

#include "runtime/data/deadlock_watch.h"
#include "runtime/data/pages.h"
#include "runtime/start/blocked_signals.h"
#include "runtime/start/unlisted.h"

namespace gpupp::detail {
namespace {

/// The handler reads these without a lock, so they are reused and never freed.
struct Watch {
  std::atomic<std::byte*> begin = nullptr;
  std::atomic<std::byte*> end = nullptr;
  PageOwner* owner = nullptr;
  Watch* next = nullptr;

  [[nodiscard]] bool holds(std::byte* address) const {
    return Bytes{begin, end}.overlaps({address, address + 1});
  }
};

enum Verdict : int { pending, opened, foreign };

struct Fault {
  std::byte* address;
  unsigned long changes = access_changes();
  std::atomic<int> verdict = pending;
  Fault* next = nullptr;
};

struct ThreadState {
  bool holds_lock;
  std::byte* foreign_address;
  unsigned long foreign_changes;
};

thread_local ThreadState this_thread;

std::mutex page_mutex;
std::atomic<Watch*> watches = nullptr;
std::atomic<Fault*> faults = nullptr;
std::atomic<bool> is_serving = false;
sem_t fault_count;
struct sigaction earlier_action;

void say(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

[[noreturn]] void give_up(std::string_view reason) {
  say("gpupp: host code needs a resident array, but ");
  say(reason);
  say("\n");
  std::abort();
}

bool open_page(const Fault& fault) {
  const PageLock lock;
  const bool is_fresh = fault.changes == access_changes();
  try {
    for (const Watch* watch = watches; watch != nullptr; watch = watch->next)
      if (watch->holds(fault.address) && watch->owner->open_at(fault.address, is_fresh)) return true;
  } catch (const std::exception& failure) {
    give_up(failure.what());
  }
  return false;
}

[[noreturn]] void serve_faults() {
  for (;;) {
    sem_wait(&fault_count);
    for (Fault* waiting = faults.exchange(nullptr); waiting != nullptr;) {
      Fault* fault = std::exchange(waiting, waiting->next);
      fault->verdict = open_page(*fault) ? opened : foreign;
      unlisted().syscall(SYS_futex, &fault->verdict, FUTEX_WAKE_PRIVATE, 1);
    }
  }
}

void start_serving() {
  sem_init(&fault_count, 0, 0);
  const BlockedSignals blocked;
  std::thread(serve_faults).detach();
  DeadlockWatch::start();
  is_serving = true;
}

bool is_watched(std::byte* address) {
  for (const Watch* watch = watches; watch != nullptr; watch = watch->next)
    if (watch->holds(address)) return true;
  return false;
}

/// Other signals do not shorten the second.
bool is_decided_in_a_second(Fault& fault) {
  timespec end{};
  clock_gettime(CLOCK_MONOTONIC, &end);
  ++end.tv_sec;
  while (fault.verdict == pending)
    if (unlisted().syscall(SYS_futex, &fault.verdict, FUTEX_WAIT_BITSET_PRIVATE, pending, &end, nullptr,
                           FUTEX_BITSET_MATCH_ANY) == -1 &&
        errno == ETIMEDOUT)
      break;
  return fault.verdict != pending;
}

/// Only freed memory can be touched under the PageLock, under a lock of malloc or the driver, or by a command
/// that the fetch has to wait for.
bool have_opened(std::byte* address) {
  if (!is_serving) give_up("it was on the device when this process was forked; call to_host() before fork()");
  constexpr std::string_view was_freed = "it was freed or has grown; end its gpupp::resident before that";
  if (this_thread.holds_lock) give_up(was_freed);
  Fault fault{address};
  fault.next = faults;
  while (!faults.compare_exchange_weak(fault.next, &fault)) {
  }
  sem_post(&fault_count);
  DeadlockWatch watch;
  while (!is_decided_in_a_second(fault))
    if (watch.is_hopeless()) give_up(was_freed);
  return fault.verdict == opened;
}

/// A page may have been opened between the fault and now, so only a second fault shows that it is foreign.
bool deserves_retry(std::byte* address) {
  const unsigned long changes = access_changes();
  const bool is_new = this_thread.foreign_address != address || this_thread.foreign_changes != changes;
  this_thread.foreign_address = address;
  this_thread.foreign_changes = changes;
  return is_new;
}

void pass_on(int signal, siginfo_t* info, void* context) {
  // A handler that was installed over this one may pass the fault back.
  constexpr int passed_on = -1;
  const struct sigaction action = earlier_action;
  if ((action.sa_flags & SA_RESETHAND) != 0) earlier_action.sa_handler = SIG_DFL;
  const bool was_sent = info->si_code <= 0;
  if (action.sa_handler == SIG_IGN && was_sent) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || info->si_errno == passed_on) {
    unlisted().signal(signal, SIG_DFL);
    if (was_sent) std::raise(signal);
    return;
  }
  info->si_errno = passed_on;
  sigset_t mask = action.sa_mask;
  if ((action.sa_flags & SA_NODEFER) == 0) sigaddset(&mask, signal);
  unlisted().pthread_sigmask(SIG_BLOCK, &mask, nullptr);
  (action.sa_flags & SA_SIGINFO) != 0 ? action.sa_sigaction(signal, info, context)
                                      : action.sa_handler(signal);
}

void on_fault(int signal, siginfo_t* info, void* context) {
  const int error = errno;
  auto* address = static_cast<std::byte*>(info->si_addr);
  const bool tries_again = info->si_code == SEGV_ACCERR &&
                           ((is_watched(address) && have_opened(address)) || deserves_retry(address));
  errno = error;
  if (!tries_again) pass_on(signal, info, context);
}

void install_handler() {
  struct sigaction action {};
  unlisted().sigaction(SIGSEGV, nullptr, &action);
  if (action.sa_sigaction == on_fault) return;
  earlier_action = action;
  action.sa_sigaction = on_fault;
  // Without SA_NODEFER, a handler that runs during the wait could not read a resident array.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER;
  sigemptyset(&action.sa_mask);
  unlisted().sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

void PageLock::acquire() {
  page_mutex.lock();
  this_thread.holds_lock = true;
}

void PageLock::release() {
  this_thread.holds_lock = false;
  page_mutex.unlock();
}

void watch_pages(Bytes pages, PageOwner& owner) {
  if (!is_serving) start_serving();
  install_handler();
  Watch* unused = nullptr;
  for (Watch* watch = watches; watch != nullptr; watch = watch->next) {
    if (watch->owner == &owner) return;
    if (watch->owner == nullptr) unused = watch;
  }
  if (unused == nullptr) watches = unused = new Watch{.next = watches};
  unused->owner = &owner;
  unused->begin = pages.begin;
  unused->end = pages.end;
}

void stop_watching(const PageOwner& owner) {
  for (Watch* watch = watches; watch != nullptr; watch = watch->next) {
    if (watch->owner != &owner) continue;
    watch->end = nullptr;
    watch->owner = nullptr;
  }
}

void renew_fault_handler() {
  if (!is_serving) return;
  const PageLock lock;
  for (const Watch* watch = watches; watch != nullptr; watch = watch->next)
    if (watch->owner != nullptr) return install_handler();
}

void stop_serving_faults() {
  is_serving = false;
  faults = nullptr;
}

}  // namespace gpupp::detail
