#include "preproc/engine/prolog/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

namespace gpupp::prolog {
namespace {

constexpr int tick_milliseconds = 20;
// Sleep has to count, or a rule could block for ever. Waiting for a processor or a disk does not.
constexpr double share_of_sleep = 0.25;
constexpr int patience_milliseconds = 5000;  // Of one thread for the other, once the end is decided.
constexpr std::size_t stack_bytes = 512 << 10;

constexpr std::array crash_signals = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr std::array ending_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};

std::atomic<Watchdog*> instance = nullptr;

}  // namespace

Watchdog::Watch::Watch(Watchdog& watchdog) : watchdog_(watchdog) {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.slept_ = 0;
  watchdog_.worked_before_ = watchdog_.worked_seconds();
  watchdog_.is_watching_ = true;
}

Watchdog::Watch::~Watch() {
  const std::lock_guard lock(watchdog_.mutex_);
  watchdog_.is_watching_ = false;
}

Watchdog::Watchdog(Limits limits, const ScratchFolder& scratch, std::function<void(Breach)> report)
    : limits_(limits),
      scratch_(scratch),
      report_(std::move(report)),
      wake_event_(eventfd(0, EFD_CLOEXEC), "cannot start the watchdog of the rules"),
      memory_status_(open("/proc/self/statm", O_RDONLY | O_CLOEXEC), "cannot read /proc/self/statm"),
      rules_status_(open("/proc/thread-self/stat", O_RDONLY | O_CLOEXEC),
                    "cannot read /proc/thread-self/stat") {
  pthread_getcpuclockid(rules_thread_, &rules_clock_);
  signal_stack_.reserve(stack_bytes);
  reserve_.reserve(std::size_t{1} << 20);
  last_resident_ = resident_bytes();
  start_thread();
  instance = this;
  catch_signals();
}

Watchdog::~Watchdog() {
  is_closing_ = true;
  wake();
  pthread_join(thread_, nullptr);
  scratch_.remove();  // While a signal would still finish the job.
  for (const auto& [signal, action] : previous_actions_) sigaction(signal, &action, nullptr);
  sigaltstack(&previous_stack_, nullptr);
  instance = nullptr;
}

void Watchdog::set_limits(Limits limits) {
  const std::lock_guard lock(mutex_);
  limits_ = limits;
}

// Not std::thread, whose stack would take 8 MB of a limited address space.
void Watchdog::start_thread() {
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 4 * stack_bytes);
  pthread_attr_setsigmask_np(&attributes, &all);
  const auto run = [](void* self) -> void* {
    static_cast<Watchdog*>(self)->patrol();
    return nullptr;
  };
  const int error = pthread_create(&thread_, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start the watchdog of the rules");
}

void Watchdog::catch_signals() {
  stack_t stack{};  // A deep term can overflow the ordinary one.
  stack.ss_sp = signal_stack_.data();
  stack.ss_size = stack_bytes;
  sigaltstack(&stack, &previous_stack_);

  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK;
  sigfillset(&action.sa_mask);
  const auto remember = [&](int signal) {
    struct sigaction previous {};
    sigaction(signal, nullptr, &previous);
    if (previous.sa_handler != SIG_IGN) previous_actions_.emplace_back(signal, previous);
  };
  std::for_each(crash_signals.begin(), crash_signals.end(), remember);
  std::for_each(ending_signals.begin(), ending_signals.end(), remember);
  for (const auto& previous : previous_actions_) sigaction(previous.first, &action, nullptr);
}

void Watchdog::on_signal(int signal) {
  const Watchdog& self = *instance;
  if (self.is_watching_ && std::count(crash_signals.begin(), crash_signals.end(), signal) != 0) {
    stop(errno == ENOMEM ? Breach::memory : Breach::crash);
  }
  self.scratch_.remove();
  for (const auto& [number, action] : self.previous_actions_) {
    if (number == signal) sigaction(signal, &action, nullptr);
  }
  raise(signal);
}

void Watchdog::stop(Breach breach) {
  Watchdog& self = *instance;
  self.breach_ = breach;
  self.wake();
  for (int waited = 0; !self.has_reported_ && waited < patience_milliseconds; ++waited) poll(nullptr, 0, 1);
  self.end_process();
}

void Watchdog::end_process() const {
  if (!has_reported_) {
    constexpr std::string_view message = "gpupp: error: a module's rules ran out of memory or crashed\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  }
  scratch_.remove();
  _exit(1);
}

void Watchdog::wake() const { eventfd_write(wake_event_.get(), 1); }

void Watchdog::patrol() {
  pollfd event{wake_event_.get(), POLLIN, 0};
  while (poll(&event, 1, tick_milliseconds), !is_closing_) {
    const std::lock_guard lock(mutex_);
    const Breach breach = breach_ != Breach::none ? breach_.load() : measure();
    if (breach == Breach::none) continue;
    reserve_ = std::vector<char>();
    try {
      report_(breach);
      has_reported_ = true;
    } catch (const std::exception&) {
      end_process();
    }
    // The rules' thread removes the folder itself, so that it adds no file meanwhile.
    pthread_kill(rules_thread_, SIGABRT);
    poll(nullptr, 0, 2 * patience_milliseconds);
    end_process();
  }
}

Breach Watchdog::measure() {
  const std::ptrdiff_t resident = resident_bytes();
  const std::ptrdiff_t growth = resident - std::exchange(last_resident_, resident);
  if (!is_watching_) return Breach::none;
  gained_ = std::min(gained_ + growth, resident);  // The translator frees some of it between calls.
  if (limits_.bytes != 0 && std::cmp_greater(gained_, limits_.bytes)) return Breach::memory;
  if (rules_are_asleep()) slept_ += share_of_sleep * tick_milliseconds / 1000;
  const double seconds = worked_seconds() - worked_before_ + slept_;
  return limits_.seconds != 0 && seconds > limits_.seconds ? Breach::time : Breach::none;
}

double Watchdog::worked_seconds() const {
  timespec time{};
  clock_gettime(rules_clock_, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

// The state follows the program's name, which is short and stands in brackets.
bool Watchdog::rules_are_asleep() const {
  std::array<char, 64> bytes{};
  const ssize_t size = pread(rules_status_.get(), bytes.data(), bytes.size(), 0);
  const std::string_view status(bytes.data(), std::max<ssize_t>(size, 0));
  return status.substr(status.rfind(')') + 1).starts_with(" S");
}

std::ptrdiff_t Watchdog::resident_bytes() const {
  std::array<char, 128> status{};
  long pages = 0;
  if (pread(memory_status_.get(), status.data(), status.size() - 1, 0) > 0) {
    std::sscanf(status.data(), "%*d %ld", &pages);
  }
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace gpupp::prolog
