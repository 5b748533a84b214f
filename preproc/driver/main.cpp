#include <cstdio>
#include <new>
#include <string>

#include "gpupp/devices.h"
#include "preproc/driver/output.h"
#include "preproc/driver/translate.h"

namespace gpupp::driver {
namespace {

enum ExitStatus : int { success, bad_input, bad_usage };

std::string device_list() {
  std::string list;
  for (int number = 0; number < device_count(); ++number) {
    const DeviceInfo device = device_at(number);
    list += std::string(device.name) + "\n    " + (device.is_gpu ? "GPU, " : "not a GPU, ") +
            std::to_string(device.compute_units) + " compute units, " +
            format_mebibytes(device.global_bytes) + (device.has_double ? ", double\n" : ", no double\n");
  }
  if (list.empty()) list = "There is no OpenCL device.\n";
  try {
    return list + "A gpu loop runs on: " + default_device_name() + '\n';
  } catch (const std::exception& error) {
    return list + "A gpu loop cannot run: " + error.what() + '\n';  // The list is what helps with that.
  }
}

std::string build_flags(const Options& options) {
  const Installation installation;
  return (options.cflags ? installation.compiler_flags() : "") + (options.cflags && options.libs ? " " : "") +
         (options.libs ? installation.linker_flags() : "") + '\n';
}

bool print(std::string text) {
  write_outputs({{"", std::move(text)}});
  return true;
}

bool act(const Options& options, SourceManager& sources, Diagnostics& diagnostics) {
  switch (options.action) {
    case Options::Action::help:
      return print(help_text);
    case Options::Action::version:
      return print("gpupp " GPUPP_VERSION "\n");
    case Options::Action::flags:
      return print(build_flags(options));
    case Options::Action::devices:
      return print(device_list());
    case Options::Action::test_rules:
      return test_rules(options, Installation(), sources, diagnostics);
    case Options::Action::translate:
      break;
  }
  return translate(options, Installation(), sources, diagnostics);
}

ExitStatus run(int argc, char** argv) {
  SourceManager sources;
  Diagnostics diagnostics(sources);
  try {
    return act(parse_options(argc, argv), sources, diagnostics) ? success : bad_input;
  } catch (const UsageError& error) {
    diagnostics.error(Error(no_location, error.what()).note("'gpupp --help' lists the options"));
    return bad_usage;
  } catch (const ErrorsReported&) {
    return bad_input;
  } catch (const Error& error) {
    diagnostics.error(error);
  } catch (const std::bad_alloc&) {
    std::fputs("gpupp: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    diagnostics.error({no_location, error.what()});
  }
  return bad_input;
}

}  // namespace
}  // namespace gpupp::driver

int main(int argc, char** argv) { return gpupp::driver::run(argc, argv); }
