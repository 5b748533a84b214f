// Threads that help with a copy if they have a core. An OpenMP team will not do: its barrier waits for every
// thread, so one busy core costs each piece a whole time slice. Here the caller waits only for the parts that
// somebody has begun.
#ifndef GPUPP_RUNTIME_OPENCL_COPIERS_H
#define GPUPP_RUNTIME_OPENCL_COPIERS_H

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace gpupp::detail {

class Copiers {
 public:
  Copiers() = default;
  Copiers(const Copiers&) = delete;
  Copiers& operator=(const Copiers&) = delete;
  ~Copiers();

  /// Calls `work(offset, size)`, which must not throw, for parts that cover `bytes`. One caller at a time.
  template <class Work>
  void share(std::size_t bytes, const Work& work) {
    const auto call = [](const void* closure, std::size_t offset, std::size_t size) {
      (*static_cast<const Work*>(closure))(offset, size);
    };
    run({call, &work, bytes});
  }

  /// Until their next job, all helpers sleep at once, since host threads want the cores.
  static void rest();

 private:
  struct Job {
    void (*call)(const void* closure, std::size_t offset, std::size_t size) = nullptr;
    const void* closure = nullptr;
    std::size_t bytes = 0;
  };

  void run(const Job& job);
  void take_parts(int thread);
  void help(int thread);
  void wake_one();

  Job job_;  ///< Steady while any part is unfinished.
  std::atomic<long> jobs_ = 0;
  int threads_ = 1;
  std::atomic<std::uint32_t> untaken_ = 0;  ///< A bit for each part.
  alignas(64) std::atomic<long> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> is_closing_ = false;
  std::mutex mutex_;
  std::condition_variable alarm_;
  std::vector<std::thread> helpers_;
};

}  // namespace gpupp::detail

#endif
