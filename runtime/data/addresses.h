// Pointers as numbers, and back.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gpupp::detail {

/// No system has smaller pages.
constexpr std::uintptr_t smallest_page = 4096;

inline std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline std::byte* pointer_to(std::uintptr_t at) { return reinterpret_cast<std::byte*>(at); }

}  // namespace gpupp::detail
