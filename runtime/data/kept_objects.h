// While a gpupp::resident keeps a whole object, the packed copies of what loops only read stay on the device.
#ifndef GPUPP_RUNTIME_DATA_KEPT_OBJECTS_H
#define GPUPP_RUNTIME_DATA_KEPT_OBJECTS_H

#include <cstdint>
#include <memory>

#include "gpupp/loop_error.h"

namespace gpupp::detail {

using PackedWords = std::unique_ptr<std::uint64_t[]>;  // NOLINT(*-avoid-c-arrays)

/// A resident array equal to `words`: that of the loop's last call, or else a new one, which takes them over.
/// Null if no object is kept.
std::shared_ptr<const std::uint64_t> kept_copy(Site site, PackedWords& words, std::size_t count);

}  // namespace gpupp::detail

#endif
