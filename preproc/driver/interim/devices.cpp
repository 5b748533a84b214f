#include <stdexcept>
#include "gpupp/launch.h"
#include "include/gpupp/devices.h"
namespace gpupp {
int device_count() { throw std::runtime_error("no runtime yet"); }
DeviceInfo find_device(const char*) { throw std::runtime_error("no runtime yet"); }
void detail::build_kernel(detail::Procedure&, bool) { throw std::runtime_error("no runtime yet"); }
DeviceInfo device_at(int) { throw std::runtime_error("no runtime yet"); }
const char* default_device_name() { throw std::runtime_error("no runtime yet"); }
}
