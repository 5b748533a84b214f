// Work that a background thread does ahead of time, and that may be called off between its steps.
#ifndef GPUPP_RUNTIME_START_ERRAND_H
#define GPUPP_RUNTIME_START_ERRAND_H

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gpupp::detail {

class Errand {
 public:
  using Steps = std::vector<std::function<void()>>;

  /// Takes the steps after `delay`, up to one that throws. Neither the thread nor those that it starts get
  /// the program's signals. Does nothing after finish(), or if there is no thread to be had.
  void start(std::chrono::milliseconds delay, Steps steps);

  /// Waits for the step that is under way and drops the rest. Does nothing within a step.
  void finish();

 private:
  void run(std::chrono::milliseconds delay, const Steps& steps);
  bool is_called_off_within(std::chrono::milliseconds delay);

  std::mutex mutex_;
  std::condition_variable alarm_;
  bool is_called_off_ = false;
  std::once_flag finished_;
  std::thread thread_;
};

}  // namespace gpupp::detail

#endif
