#include "runtime/opencl/driver_code.h"

#include <CL/cl_icd.h>
#include <link.h>

#include <atomic>
#include <span>

#include "gpupp/launch.h"

namespace gpupp::detail {
namespace {

/// Read without a lock, so never freed.
struct Segment {
  std::uintptr_t begin;
  std::size_t size;
  const Segment* next;
};

std::atomic<const Segment*> segments = nullptr;

int note_if_it_holds(dl_phdr_info* library, std::size_t /*size*/, void* function) {
  for (const auto& header : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
    const std::uintptr_t begin = library->dlpi_addr + header.p_vaddr;
    if (header.p_type != PT_LOAD || reinterpret_cast<std::uintptr_t>(function) - begin >= header.p_memsz)
      continue;
    auto* segment = new Segment{begin, header.p_memsz, segments};
    while (!segments.compare_exchange_weak(segment->next, segment)) {
    }
    return 1;
  }
  return 0;
}

}  // namespace

// Under cl_khr_icd, each object starts with a pointer to its driver's functions. Without it, that is
// anything.
void note_driver_code(cl_device_id device) {
  const std::byte* table = nullptr;
  void* function = nullptr;
  if (read_cautiously(&table, device, sizeof table) && table != nullptr &&
      read_cautiously(&function, table + offsetof(cl_icd_dispatch, clEnqueueReadBuffer), sizeof function))
    dl_iterate_phdr(note_if_it_holds, function);
}

bool is_driver_code(std::uintptr_t instruction) {
  for (const Segment* segment = segments; segment != nullptr; segment = segment->next)
    if (instruction - segment->begin < segment->size) return true;
  return false;
}

}  // namespace gpupp::detail
