// Built programs on disk. The cache is disposable: a file that is missing, stale, damaged or unwritable only
// costs a build. Files appear by rename, so any number of processes may share the folder.
#ifndef GPUPP_RUNTIME_OPENCL_KERNEL_CACHE_H
#define GPUPP_RUNTIME_OPENCL_KERNEL_CACHE_H

#include <optional>
#include <string>

namespace gpupp::detail {

/// `key` is all that the binary depends on, and is stored whole.
std::optional<std::string> load_binary(const std::string& folder, const std::string& key);
void store_binary(const std::string& folder, const std::string& key, const std::string& binary);

}  // namespace gpupp::detail

#endif
