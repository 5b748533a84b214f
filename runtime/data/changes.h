// Brings a copy's changes into the user's memory. A page without a change is not written: it may be
// read-only, if the body's write to it never happens.
#pragma once

#include <cstddef>

namespace gpupp::detail {

/// Makes `to` equal to `changed`.
void copy_changes(std::byte* to, const std::byte* changed, std::size_t bytes);

/// Takes over the bytes in which `changed` differs from `original`. Those beside them are written back.
void merge_changes(std::byte* to, const std::byte* changed, const std::byte* original, std::size_t bytes);

/// Slower, but touches no other byte.
void store_changes(std::byte* to, const std::byte* changed, const std::byte* original, std::size_t bytes);

}  // namespace gpupp::detail
