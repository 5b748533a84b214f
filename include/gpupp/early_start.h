// Tells the runtime, before main(), where the program's gpu loops will run, so that it may open that device.
#ifndef GPUPP_EARLY_START_H
#define GPUPP_EARLY_START_H

namespace gpupp::detail {

void announce_loop(bool is_on_default_device) noexcept;

/// Code that mentions `announce` has it called at the start, whether that code ever runs or not.
template <bool IsOnDefaultDevice>
struct Announcement {
  __attribute__((constructor, used)) static void announce() { announce_loop(IsOnDefaultDevice); }
};

}  // namespace gpupp::detail

#endif
