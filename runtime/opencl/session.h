// An open device: its context, its queues, and the memory that all launches reuse.
#ifndef GPUPP_RUNTIME_OPENCL_SESSION_H
#define GPUPP_RUNTIME_OPENCL_SESSION_H

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/opencl/backlog.h"
#include "runtime/opencl/device.h"
#include "runtime/opencl/device_work.h"
#include "runtime/opencl/failure_log.h"
#include "runtime/opencl/staging.h"

namespace gpupp::detail {

class Courier;
struct BuildCounts;

class Session {
 public:
  /// Three, so that one part of a launch can be copied in and one out while a third computes.
  static constexpr int queue_count = 3;

  explicit Session(Device& device);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] cl_context context() const { return context_.get(); }
  /// Waits for the backlog first, so that whatever is queued comes after it.
  cl_command_queue queue(int number = 0);
  /// For the rest of a launch that has nothing under way and reads no event's times. Copies and waits are
  /// faster without them.
  void stop_timing() { is_timed_ = false; }
  Commands& commands() { return commands_; }
  Backlog& backlog() { return backlog_; }
  Staging& staging() { return staging_; }
  /// Null until it is hired, which does nothing on a device that can have none.
  Courier* courier() { return courier_.get(); }
  void hire_courier(BuildCounts& counts);
  FailureLog& failure_log() { return failure_log_; }

  /// Throws a Failure that gives both sizes unless the device can hold that much at once.
  void require_room(std::size_t bytes) const;
  Memory allocate(std::size_t bytes);

  /// A buffer that stays the caller's until the launch ends, and is then kept for later launches.
  cl_mem borrow(std::size_t bytes);

  /// Copies that wait, for the runtime's own variables: those may be gone before a failed launch is cleaned
  /// up.
  void write_now(cl_mem buffer, const void* from, std::size_t bytes);
  void read_now(cl_mem buffer, void* to, std::size_t bytes, int queue_number = 0);
  /// A borrowed buffer of zeros.
  cl_mem borrow_zeroed(std::size_t bytes);

  /// Waits for the first `queues` queues, completes their copies, and verifies the commands.
  void finish(int queues = 1);

  /// Counts allocations and first launches, whose one-time cost spoils a measurement.
  [[nodiscard]] long setups() const { return setups_; }
  void note_setup() { ++setups_; }
  void note_first_launch();
  /// Whether the present call has launched a kernel for the first time.
  [[nodiscard]] bool had_first_launch() const { return had_first_launch_; }

  /// The runtime's own programs, by file name.
  std::map<std::string, Program>& library() { return library_; }

 private:
  friend class OpenDevice;

  struct Spare {
    Memory memory;
    std::size_t bytes = 0;
  };

  void end_launch(bool failed) noexcept;

  Device& device_;
  Context context_;
  std::array<Queue, queue_count> queues_;
  Commands commands_;
  Backlog backlog_;
  Staging staging_;
  std::unique_ptr<Courier> courier_;
  FailureLog failure_log_{*this};
  std::vector<Spare> spares_;
  std::size_t borrowed_ = 0;
  long setups_ = 0;
  bool had_first_launch_ = false;
  bool is_timed_ = true;
  std::map<std::string, Program> library_;
};

/// Sole use of a device. If an exception ends it, no command is left that could touch the user's memory.
/// Throws a Failure for a device that cannot be used, or on which a command has failed.
class OpenDevice {
 public:
  explicit OpenDevice(Device& device);
  OpenDevice(const OpenDevice&) = delete;
  OpenDevice& operator=(const OpenDevice&) = delete;
  ~OpenDevice();

  Session& operator*() const { return *session_; }
  Session* operator->() const { return session_; }

 private:
  std::lock_guard<std::mutex> lock_;
  DeviceWork work_;
  Session* session_;
  int exceptions_;
};

}  // namespace gpupp::detail

#endif
