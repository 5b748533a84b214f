// The linker sends two of the runtime's OpenCL calls through this file (--wrap), so the counts do not rest on
// what gpupp says of itself.
#include "bench/workloads/facts.h"

#include <CL/cl.h>
#include <gpupp/devices.h>
#include <gpupp/resident.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include "bench/harness/measure.h"
#include "bench/harness/process.h"
#include "bench/workloads/workload.h"

namespace {

bool counting = false;
std::atomic<int> programs_built;
std::atomic<long long> device_bytes;

void CL_CALLBACK forget_buffer(cl_mem /*buffer*/, void* data) {
  const std::unique_ptr<std::size_t> size(static_cast<std::size_t*>(data));
  device_bytes -= static_cast<long long>(*size);
}

}  // namespace

extern "C" {
decltype(clCreateBuffer) __real_clCreateBuffer;
decltype(clCreateProgramWithSource) __real_clCreateProgramWithSource;

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                             cl_int* status) {
  cl_mem buffer = __real_clCreateBuffer(context, flags, size, host, status);
  if (counting && buffer != nullptr && (flags & CL_MEM_ALLOC_HOST_PTR) == 0) {
    device_bytes += static_cast<long long>(size);
    clSetMemObjectDestructorCallback(buffer, forget_buffer, new std::size_t(size));
  }
  return buffer;
}

cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                            const size_t* lengths, cl_int* status) {
  programs_built++;
  return __real_clCreateProgramWithSource(context, count, strings, lengths, status);
}
}

namespace bench {
namespace {

void report(const Row& row, const char* column, const char* meaning, double value, const Options& options) {
  Result result;
  result.row = row;
  result.column = column;
  result.device = gpupp::default_device_name();
  result.mean = result.median = value;
  result.note = meaning;
  std::printf("\n%s on %s: %.4g %s\n", row.workload.c_str(), result.device.c_str(), value, meaning);
  append_csv(options.output + ".csv", {result});
}

void start(const Workload& workload, bool is_first, const Options& options) {
  counting = true;
  const Row row{workload.name, "facts", options.small ? 1 << 10 : 1 << 20};
  Arrays arrays = workload.make_arrays(static_cast<int>(row.iterations));
  steer_gpupp(options.device, "off");
  const gpupp::resident x(arrays.x);
  const gpupp::resident y(arrays.y);
  arrays.run(workload.annotated[resident_off_site], 0);
  const long long without_balancing = device_bytes;
  steer_gpupp(options.device, "on");
  for (int step = 0; step < learning_effort.first_calls; step++)
    arrays.run(workload.annotated[resident_site], step);

  if (!is_first) return report(row, "rebuilt", "programs built by a second start", programs_built, options);
  if (programs_built == 0 || without_balancing == 0)
    throw std::runtime_error("the runtime's OpenCL calls were not seen; link it statically");
  report(row, "built", "programs built by a first start", programs_built, options);
  report(row, "bytes", "bytes an iteration kept on the device for balancing",
         static_cast<double>(device_bytes - without_balancing) / arrays.size(), options);
}

}  // namespace

bool measure_facts(const Options& options) {
  bool succeeded = true;
  for (const Workload& workload : all_workloads()) {
    // It has the most marks.
    if (workload.name != "branches" || !options.workloads.has(workload.name)) continue;
    std::string cache = std::filesystem::temp_directory_path() / "gpupp-bench-XXXXXX";
    if (mkdtemp(cache.data()) == nullptr) throw std::system_error(errno, std::generic_category(), cache);
    for (const bool is_first : {true, false})
      succeeded = succeeded && run_in_fresh_process([&] {
                    setenv("GPUPP_CACHE_DIR", cache.c_str(), 1);
                    start(workload, is_first, options);
                  });
    std::filesystem::remove_all(cache);
  }
  return succeeded;
}

}  // namespace bench
