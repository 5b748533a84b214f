// The environment of a translated program. It is read at each call, so a program may change it.
#ifndef GPUPP_RUNTIME_SETTINGS_H
#define GPUPP_RUNTIME_SETTINGS_H

#include <optional>
#include <string>
#include <string_view>

namespace gpupp::detail {

enum class Balance : unsigned char { automatic, on, off, refill };

/// The value of a variable; empty if it is not set.
std::string_view environment(const char* name);

/// GPUPP_DEVICE, "auto" by default.
std::string_view device_setting();
/// GPUPP_BALANCE. Throws Failure for an unknown value.
Balance balance_setting();
/// GPUPP_CHECK. Throws Failure for an unknown value.
bool check_setting();
/// A variable that holds a number of bytes, or `usual` if it is not set. Throws Failure for any other value.
std::size_t bytes_setting(const char* name, std::size_t usual);
/// Whether GPUPP_REPORT is set.
bool is_reporting();
/// Where built kernels are kept; nothing if the cache is off.
std::optional<std::string> cache_folder();

}  // namespace gpupp::detail

#endif
