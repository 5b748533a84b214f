#include "runtime/opencl/program.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>
#include <vector>

#include "runtime/clock.h"
#include "runtime/failure.h"
#include "runtime/opencl/kept_handlers.h"
#include "runtime/opencl/kernel_cache.h"
#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

struct LibraryFile {
  std::string_view name;
  std::string_view text;
};

constexpr LibraryFile library_files[] = {
#include "kernel_files.inc"
};

std::string_view library_text(std::string_view name) {
  for (const LibraryFile& file : library_files)
    if (file.name == name) return file.text;
  throw Failure("this runtime was built without the device library " + std::string(name));
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

/// Takes the number off the front of `text`; 0 if there is none.
std::size_t take_number(std::string_view& text) {
  std::size_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

/// "file:line" for line `physical` of the source, counted from 1.
std::string user_place(const std::vector<std::string_view>& source, std::size_t physical) {
  constexpr std::string_view directive = "#line ";
  std::string_view file = "<kernel>";
  std::size_t line = 1;
  for (std::size_t at = 0; at + 1 < physical && at < source.size(); ++at) {
    ++line;
    if (!source[at].starts_with(directive)) continue;
    std::string_view rest = source[at].substr(directive.size());
    line = take_number(rest);
    const std::size_t quote = rest.find('"');
    if (quote != std::string_view::npos) file = rest.substr(quote + 1, rest.rfind('"') - quote - 1);
  }
  return std::string(file) + ':' + std::to_string(line);
}

std::string build_options(const Device& device) {
  // Drivers count warnings on standard error, and the C++ compiler has already judged the code.
  // OpenCL C 1.2 is the default; naming it makes NVIDIA refuse variadic macros.
  return std::string("-w") + (device.rounds_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "") +
         (device.has_tensor_cores ? " -DNVIDIA_TENSOR_CAPABLE" : "");
}

cl_int build(const Program& program, const Device& device) {
  return clBuildProgram(program.get(), 1, &device.id, build_options(device).c_str(), nullptr, nullptr);
}

/// Null if the driver no longer takes the binary.
Program from_binary(Session& session, const std::string& binary) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  Program program{
      clCreateProgramWithBinary(session.context(), 1, &session.device().id, &size, &bytes, nullptr, nullptr)};
  if (program && build(program, session.device()) != CL_SUCCESS) program.reset();
  return program;
}

Program from_source(Session& session, const std::string& source) {
  const char* text = source.c_str();
  auto program = create<Program>("clCreateProgramWithSource", clCreateProgramWithSource, session.context(), 1,
                                 &text, nullptr);
  const cl_int status = build(program, session.device());
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const std::string log = query_text("clGetProgramBuildInfo", clGetProgramBuildInfo, program.get(),
                                       session.device().id, CL_PROGRAM_BUILD_LOG);
    throw Failure("the kernel does not build:\n" + with_user_places(log, source));
  }
  check(status, "clBuildProgram");
  return program;
}

std::string binary_of(const Program& program) {
  std::string binary(
      query<std::size_t>("clGetProgramInfo", clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* bytes = binary.data();
  check(clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr),
        "clGetProgramInfo");
  return binary;
}

Program cached_or_built(Session& session, const std::string& source, BuildCounts& counts) {
  const auto folder = cache_folder();
  const std::string key = session.device().identity + '\n' + build_options(session.device()) + '\n' + source;
  if (const auto binary = folder ? load_binary(*folder, key) : std::nullopt) {
    if (Program program = from_binary(session, *binary)) {
      ++counts.from_cache;
      return program;
    }
  }
  Program program = from_source(session, source);
  ++counts.built;
  if (folder) store_binary(*folder, key, binary_of(program));
  return program;
}

}  // namespace

std::string with_library(std::string_view source) {
  constexpr std::string_view directive = "#include <gpupp/";
  std::string text;
  for (const std::string_view line : lines_of(source)) {
    const std::string_view code = line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    if (code.starts_with(directive)) {
      text += with_library(library_text(code.substr(directive.size(), code.find('>') - directive.size())));
    } else {
      text.append(line) += '\n';
    }
  }
  return text;
}

std::string with_user_places(std::string_view log, std::string_view source) {
  constexpr std::string_view unnamed = "<kernel>:";
  const auto source_lines = lines_of(source);
  std::string text;
  for (std::string_view line : lines_of(log)) {
    if (line.starts_with(unnamed)) {
      line.remove_prefix(unnamed.size());
      text += user_place(source_lines, take_number(line));
    }
    text.append(line) += '\n';
  }
  return text;
}

Program build_program(Session& session, std::string_view source, BuildCounts& counts) {
  const Stopwatch watch;
  const KeptHandlers handlers;
  Program program = cached_or_built(session, with_library(source), counts);
  session.device().compile_seconds = watch.seconds();
  return program;
}

Kernel::Kernel(Session& session, const Program& program, const char* name)
    : session_(&session),
      handle_(create<KernelHandle>("clCreateKernel", clCreateKernel, program.get(), name)) {}

std::size_t Kernel::property(cl_kernel_work_group_info what) const {
  return query<std::size_t>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, handle_.get(),
                            session_->device().id, what);
}

std::size_t Kernel::find_lanes() const {
  if (!session_->device().is_gpu) return 32;
  return std::bit_floor(
      std::clamp<std::size_t>(property(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), 1, 128));
}

void Kernel::push_bytes(const void* bytes, std::size_t size) {
  if (next_argument_ == 0) copies_.clear();
  const cl_int status = clSetKernelArg(handle_.get(), next_argument_, size, bytes);
  next_argument_ = status == CL_SUCCESS ? next_argument_ + 1 : 0;
  check(status, "clSetKernelArg");
}

void Kernel::push_in_memory(const void* bytes, std::size_t size) {
  const cl_uint number = std::exchange(next_argument_, 0);  // Should this throw.
  auto copy = create<Memory>("clCreateBuffer", clCreateBuffer, session_->context(),
                             CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, const_cast<void*>(bytes));
  next_argument_ = number;
  push(copy.get());
  copies_.push_back(std::move(copy));
}

Event Kernel::run(cl_command_queue queue, std::size_t items, std::size_t group, bool with_event,
                  std::size_t first) {
  next_argument_ = 0;
  if (!std::exchange(has_run_, true)) session_->note_first_launch();
  const std::size_t covered = group == 0 ? items : (items + group - 1) / group * group;
  return session_->commands().send_for(with_event, "clEnqueueNDRangeKernel", clEnqueueNDRangeKernel, queue,
                                       handle_.get(), 1, first == 0 ? nullptr : &first, &covered,
                                       group == 0 ? nullptr : &group);
}

}  // namespace gpupp::detail
