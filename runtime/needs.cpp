#include "runtime/needs.h"

#include <pthread.h>

#include <algorithm>
#include <limits>
#include <string>

#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

std::size_t private_bytes(const Procedure& procedure) {
  std::size_t bytes = 0;
  for (const Parameter& parameter : procedure.parameters)
    if (parameter.role == Role::value || parameter.role == Role::fold) bytes += parameter.type.size;
  return std::max(bytes + procedure.private_bytes, procedure.private_bytes);
}

/// A CPU driver keeps a whole group's private memory on one thread's stack, and crashes if that is too small.
/// Half of it is left for the copies that its compiler makes.
std::size_t stack_room() {
  std::size_t bytes = 2 << 20;
  pthread_attr_t defaults;
  if (pthread_getattr_default_np(&defaults) == 0) {
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
  }
  return bytes / 2;
}

/// NVIDIA's limit for one item, and the highest among GPUs.
constexpr std::size_t most_private_gpu_bytes = 512 << 10;

std::string private_size_text(const Procedure& procedure) {
  return "an iteration's local variables take " + std::to_string(private_bytes(procedure)) + " bytes";
}

std::string private_size_advice(const Procedure& procedure) {
  // Every recursion has side entries, and little else does.
  const std::string frames =
      (procedure.needs & needs_side_entries) != 0
          ? "; a recursion has them once for each call, so give gpupp a smaller -DGPUPP_RECURSION_DEPTH, "
          : "; ";
  return frames + "use an array from outside the loop, or GPUPP_DEVICE=host";
}

}  // namespace

unsigned all_needs(const Procedure& procedure) {
  unsigned needs = procedure.needs;
  for (const Parameter& parameter : procedure.parameters) {
    const Scalar scalar = parameter.type.scalar;
    const bool is_array = parameter.role == Role::global || parameter.role == Role::local;
    if (scalar == Scalar::f64) needs |= needs_double;
    if (is_array && (parameter.access & (atomics | tally)) != 0 && scalar != Scalar::none &&
        parameter.type.size == 8)
      needs |= needs_atomics64;
  }
  for (const Binding& binding : procedure.bindings)
    if (binding.type.scalar == Scalar::f64) needs |= needs_double;
  return needs;
}

void require_abilities(const Device& device, const Procedure& procedure) {
  const unsigned lacking = lacks(device, all_needs(procedure));
  if ((lacking & needs_double) != 0)
    throw Failure(
        "the loop uses double, which this device lacks; use float and constants like 0.3f, or "
        "GPUPP_DEVICE=host");
  if ((lacking & needs_atomics64) != 0)
    throw Failure(
        "the loop uses 64-bit atomics, which this device lacks; use a 32-bit type, or GPUPP_DEVICE=host");
  const std::size_t room = device.is_gpu ? most_private_gpu_bytes : stack_room();
  if (private_bytes(procedure) <= room) return;
  throw Failure(private_size_text(procedure) + ", but this device has room for " + std::to_string(room) +
                private_size_advice(procedure));
}

std::string why_launch_may_fail(const Device& device, const Procedure& procedure) {
  // That much takes 1 GB on a large GPU.
  constexpr std::size_t notable_bytes = 4 << 10;
  if (!device.is_gpu || private_bytes(procedure) < notable_bytes) return "";
  return "; " + private_size_text(procedure) + ", which the driver may lack the memory to give every lane" +
         private_size_advice(procedure);
}

std::size_t items_that_fit(const Device& device, const Procedure& procedure) {
  if (device.is_gpu) return std::numeric_limits<std::size_t>::max();
  return stack_room() / std::max<std::size_t>(private_bytes(procedure), 1);
}

}  // namespace gpupp::detail
