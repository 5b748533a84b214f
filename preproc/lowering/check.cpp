// Builds kernels at translation time. Where only the C++ compiler knows a type or a constant, the kernel is
// tried with stand-ins; its errors then prove nothing, and are no more than a warning.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <optional>
#include <set>
#include <sstream>

#include "gpupp/devices.h"
#include "preproc/engine/source/lexer.h"
#include "preproc/lowering/edits.h"
#include "preproc/lowering/lowering.h"

namespace gpupp::lowering {
namespace {

using detail::Scalar;

struct StandIn {
  Scalar scalar;
  const char* name;
};

/// The runtime keeps a procedure's address for as long as the program runs.
struct Trial {
  std::string file;
  std::string source;
  std::vector<KernelParameter> names;
  std::vector<detail::Parameter> parameters;
  std::vector<KernelParameter> blob_types;
  std::vector<detail::Binding> bindings;
  std::vector<detail::Mark> marks;
  detail::Procedure procedure;
};

/// PoCL counts its errors on standard error, even those of a trial that is meant to fail quietly.
class Silence {
 public:
  Silence() {
    const int sink = open("/dev/null", O_WRONLY);
    dup2(sink, STDERR_FILENO);
    close(sink);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() {
    dup2(saved_, STDERR_FILENO);
    close(saved_);
  }

 private:
  int saved_ = dup(STDERR_FILENO);
};

std::size_t size_of(Scalar scalar) {
  constexpr std::size_t sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes[static_cast<int>(scalar)];
}

detail::Type blob_type(const KernelParameter& blob) { return {Scalar::none, blob.blob_bytes, nullptr, true}; }

/// The runtime's message if the kernel does not build.
std::optional<std::string> build(const Kernel& kernel, Position position, StandIn stand_in) {
  static std::deque<Trial> trials;
  Trial& trial = trials.emplace_back();
  trial.file = position.file;
  for (const Unknown& unknown : kernel.unknowns) {
    if (unknown.macro.empty()) continue;
    trial.source += "#define " + unknown.macro + ' ' + (unknown.is_constant ? "1" : stand_in.name) + '\n';
  }
  trial.source += kernel.definitions + kernel.source;
  trial.names = kernel.parameters;
  for (const KernelParameter& parameter : trial.names) {
    detail::Type type{parameter.scalar, size_of(parameter.scalar), parameter.type_name.c_str()};
    if (parameter.blob_bytes != 0) {
      type = blob_type(parameter);
    } else if (parameter.scalar == Scalar::none && parameter.type_name.empty()) {
      const Scalar scalar = parameter.role == detail::Role::index ? Scalar::i32 : stand_in.scalar;
      type = {scalar, size_of(scalar)};
    }
    trial.parameters.push_back({parameter.name.c_str(), parameter.role, type, detail::reads | detail::writes,
                                parameter.partner, parameter.fold});
  }
  trial.blob_types = kernel.blob_types;
  for (const KernelParameter& blob : trial.blob_types)
    trial.bindings.push_back({blob.name.c_str(), blob_type(blob)});
  trial.marks.resize(kernel.marks);
  trial.procedure = {trial.file.c_str(),
                     position.line,
                     trial.source.c_str(),
                     {trial.parameters.data(), static_cast<int>(trial.parameters.size())},
                     {trial.marks.data(), kernel.marks},
                     {trial.bindings.data(), static_cast<int>(trial.bindings.size())},
                     {},
                     kernel.needs};
  try {
    const Silence silence;
    detail::build_kernel(trial.procedure, kernel.is_exact);
    return std::nullopt;
  } catch (const error& failure) {
    return failure.what();
  }
}

/// Removes `:number` from the end of `place`, and gives the number or 0.
int take_number(std::string_view& place) {
  const std::size_t colon = place.rfind(':');
  int number = 0;
  if (colon == std::string_view::npos) return 0;
  std::from_chars(place.data() + colon + 1, place.data() + place.size(), number);
  place = place.substr(0, colon);
  return number;
}

/// Reads `FILE:LINE:COLUMN: error: TEXT`, and PoCL's `error: FILE:LINE:COLUMN [<Spelling=...>]: TEXT`.
std::optional<Error> read_log_line(std::string_view line, SourceManager& sources) {
  const bool is_prefixed = line.starts_with("error: ");
  if (is_prefixed) line.remove_prefix(std::string_view("error: ").size());
  const std::string_view separator = is_prefixed ? ": " : ": error: ";
  const std::size_t place_end = line.find(separator);
  if (place_end == std::string_view::npos) return std::nullopt;
  std::string_view place = line.substr(0, std::min(place_end, line.find(" <Spelling=")));
  const int column = take_number(place);
  const int number = take_number(place);
  if (number <= 0 || column <= 0) return std::nullopt;
  const Location start = sources.line_start(place, number);
  const std::size_t offset =
      static_cast<std::size_t>(column) <= sources.line_text(start).size() ? column - 1 : 0;
  return Error(start + offset, std::string(line.substr(place_end + separator.size())));
}

std::string list_unknowns(const Kernel& kernel) {
  std::vector<std::string> names;
  for (const Unknown& unknown : kernel.unknowns) {
    const std::string name = "'" + unknown.written + "'";
    if (!unknown.written.empty() && std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return joined(names);
}

class Checker {
 public:
  Checker(SourceManager& sources, Diagnostics& diagnostics) : sources_(sources), diagnostics_(diagnostics) {}

  /// Returns false after an error.
  bool check(const Kernel& kernel) {
    const Position position = sources_.position(kernel.location);
    const std::string unknowns = list_unknowns(kernel);
    std::optional<std::string> failure = build(kernel, position, {Scalar::i32, "int"});
    if (unknowns.empty()) {
      if (failure) report(kernel, *failure);
      return !failure;
    }
    if (failure) failure = build(kernel, position, {Scalar::f32, "float"});
    Error warning(
        kernel.location,
        "this kernel cannot be checked in full before the C++ compiler instantiates it with " + unknowns);
    diagnostics_.warning(warning.note(failure
                                          ? "it does not build with plain numbers in their place: " + *failure
                                          : "it builds with plain numbers in their place"));
    return true;
  }

 private:
  void report(const Kernel& kernel, const std::string& message) {
    std::istringstream log(message);
    bool is_understood = false;
    for (std::string line; std::getline(log, line);) {
      std::optional<Error> error = read_log_line(line, sources_);
      if (!error) continue;
      is_understood = true;
      if (!reported_.insert(line).second) continue;
      diagnostics_.error(error->note(kernel.location, "in the kernel that starts here"));
    }
    if (!is_understood) diagnostics_.error(Error(kernel.location, "the kernel does not build").note(message));
  }

  SourceManager& sources_;
  Diagnostics& diagnostics_;
  std::set<std::string> reported_;  ///< Every kernel repeats the errors in the blocks.
};

}  // namespace

bool check_kernels(const std::vector<Kernel>& kernels, SourceManager& sources, Diagnostics& diagnostics) {
  if (kernels.empty()) return true;
  try {
    find_device(nullptr);
  } catch (const error& failure) {
    diagnostics.error(
        Error(kernels.front().location, "'-check' needs an OpenCL device").note(failure.what()));
    return false;
  }
  Checker checker(sources, diagnostics);
  bool all_build = true;
  for (const Kernel& kernel : kernels) all_build = checker.check(kernel) && all_build;
  return all_build;
}

}  // namespace gpupp::lowering
