// Ends the process when a rule goes past a limit, halts or crashes: a rule could catch any exception. It also
// removes the scratch folder, then and when a signal ends the process.
#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "preproc/engine/prolog/descriptor.h"
#include "preproc/engine/prolog/scratch_folder.h"

namespace gpupp::prolog {

enum class Breach : std::uint8_t { none, time, memory, output, scratch, guard, halt, crash };

// At most one at a time, made by the thread that runs the rules.
class Watchdog {
 public:
  struct Limits {
    double seconds;     // For one Watch. 0 is no limit.
    std::size_t bytes;  // Gained during all of them. 0 is no limit.
  };

  // While one exists, rules are running.
  class Watch {
   public:
    explicit Watch(Watchdog& watchdog);
    ~Watch();
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

   private:
    Watchdog& watchdog_;
  };

  // `report` prints the error. It is called once, on the watchdog's thread, while the Watch still exists.
  Watchdog(Limits limits, const ScratchFolder& scratch, std::function<void(Breach)> report);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  void set_limits(Limits limits);

  // Has `breach` reported, and exits with status 1. For the rules' thread, during a Watch; safe in a signal
  // handler.
  [[noreturn]] static void stop(Breach breach);

 private:
  static void on_signal(int signal);
  void catch_signals();
  void start_thread();
  void patrol();
  Breach measure();
  std::ptrdiff_t resident_bytes() const;
  double worked_seconds() const;
  bool rules_are_asleep() const;
  void wake() const;
  [[noreturn]] void end_process() const;

  Limits limits_;
  const ScratchFolder& scratch_;
  std::function<void(Breach)> report_;
  Descriptor wake_event_;
  Descriptor memory_status_;
  Descriptor rules_status_;
  clockid_t rules_clock_{};
  pthread_t rules_thread_ = pthread_self();
  pthread_t thread_{};
  std::vector<std::pair<int, struct sigaction>> previous_actions_;
  std::vector<char> signal_stack_;
  stack_t previous_stack_{};
  std::vector<char> reserve_;  // Given up so that running out of memory can be reported.

  std::mutex mutex_;  // Held from a breach on, so that the Watch cannot end.
  std::atomic<bool> is_watching_ = false;
  std::atomic<bool> is_closing_ = false;
  std::atomic<bool> has_reported_ = false;
  std::atomic<Breach> breach_ = Breach::none;
  double worked_before_ = 0;  // This Watch.
  double slept_ = 0;          // In this Watch. It stands still while the process is suspended.
  std::ptrdiff_t last_resident_ = 0;
  std::ptrdiff_t gained_ = 0;
};

}  // namespace gpupp::prolog
