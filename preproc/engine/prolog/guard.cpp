#include "preproc/engine/prolog/guard.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <type_traits>
#include <utility>

#include "preproc/engine/prolog/harmless_imports.h"
#include "preproc/engine/prolog/interpreter.h"
#include "preproc/engine/prolog/watchdog.h"

namespace gpupp::prolog {
namespace {

namespace fs = std::filesystem;
using Access = Guard::Access;

Guard* guard = nullptr;

// Empty if it cannot be told. The first round may leave links behind a `missing/..`.
std::string real_path(const fs::path& path) {
  std::error_code error;
  const fs::path first = fs::weakly_canonical(fs::absolute(path, error), error);
  std::string real = error ? fs::path() : fs::weakly_canonical(first, error);
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  return error ? "" : real;
}

bool is_within(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

template <typename Result>
Result denied() {
  errno = EACCES;
  if constexpr (std::is_pointer_v<Result>) {
    return nullptr;
  } else {
    return -1;
  }
}

template <typename Function, typename... Rest>
auto if_permitted(Access access, Function function, const char* path, Rest... rest) {
  const std::optional<std::string> real = guard->permit(path, access);
  return real ? function(real->c_str(), rest...) : denied<decltype(function(path, rest...))>();
}

int guarded_open(const char* path, int flags, ...) {
  const bool changes = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
  const auto open_private = [flags](const char* real) { return open(real, flags, S_IRUSR | S_IWUSR); };
  return if_permitted(changes ? Access::change : Access::read, open_private, path);
}

FILE* guarded_fopen(const char* path, const char* mode) {
  // What is written through a FILE would not count towards the limit.
  if (std::strpbrk(mode, "wa+") == nullptr) return if_permitted(Access::read, fopen, path, mode);
  guard->refuse("write archives");
  return denied<FILE*>();
}

ssize_t guarded_write(int descriptor, const void* bytes, std::size_t size) {
  guard->count_written(size);
  return write(descriptor, bytes, size);
}

int guarded_rename(const char* from, const char* to) {
  const std::optional<std::string> real_to = guard->permit(to, Access::change);
  return real_to ? if_permitted(Access::change, rename, from, real_to->c_str()) : denied<int>();
}

ssize_t guarded_readlink(const char* path, char* target, std::size_t size) {
  return guard->permit(path, Access::look) ? readlink(path, target, size) : denied<ssize_t>();
}

int guarded_stat(const char* path, struct stat* status) {
  return if_permitted(Access::look, stat, path, status);
}
int guarded_xstat(int, const char* path, struct stat* status) { return guarded_stat(path, status); }
int guarded_access(const char* path, int mode) { return if_permitted(Access::look, access, path, mode); }
int guarded_chdir(const char* path) { return if_permitted(Access::read, chdir, path); }
DIR* guarded_opendir(const char* path) { return if_permitted(Access::read, opendir, path); }
int guarded_mkdir(const char* path, mode_t) { return if_permitted(Access::change, mkdir, path, S_IRWXU); }
int guarded_rmdir(const char* path) { return if_permitted(Access::change, rmdir, path); }
int guarded_remove(const char* path) { return if_permitted(Access::change, ::remove, path); }

// A stand-in that refuses needs none of its arguments, so one serves functions of any type.
template <typename Result, const char* Action>
Result refusing() {
  guard->refuse(Action);
  return denied<Result>();
}

constexpr char change_process[] = "change gpupp's process";
constexpr char change_modes[] = "change the modes of files";

[[noreturn]] void stop_at(std::string action) {
  guard->refuse(std::move(action));
  Watchdog::stop(Breach::guard);
}

// An error would not do: shell/1 turns it into a plain failure.
void refuse_program() { stop_at("run programs"); }

// Nor can a stand-in return from a function of which it knows only the name. Each has a number for that; the
// last one serves any that are left over.
constexpr std::size_t named_imports = 63;
std::array<std::string_view, named_imports + 1> unknown_imports;

template <std::size_t Number>
void refuse_unknown() {
  const std::string_view name = unknown_imports[Number];
  stop_at("have SWI-Prolog call " + (name.empty() ? "a function" : "'" + std::string(name) + "',") +
          " which the guard does not know");
}

template <std::size_t... Numbers>
std::array<void*, sizeof...(Numbers)> unknown_stand_ins(std::index_sequence<Numbers...>) {
  return {reinterpret_cast<void*>(refuse_unknown<Numbers>)...};
}

long guarded_syscall(long number) {
  if (number != SYS_gettid) stop_at("make system call " + std::to_string(number));
  return gettid();
}

// A handle also leads to the functions of the C library.
void* guarded_dlsym(void* library, const char* name) {
  const std::string_view entry = name;
  if (entry.starts_with("install") || entry.starts_with("uninstall")) return dlsym(library, name);
  guard->refuse("call foreign code");
  return nullptr;
}

void* guarded_dlopen(const char* path, int flags) {
  if (path != nullptr && guard->is_harmless_library(path)) return dlopen(real_path(path).c_str(), flags);
  guard->refuse("load foreign code");
  return nullptr;
}

char* explain_dlopen() {
  static char explanation[] = "refused";
  return explanation;
}

int refuse_thread() {
  guard->refuse("start threads");
  return EAGAIN;
}

// SWI-Prolog blocks and catches signals as it goes. That must have no effect, or a rule could outlive an
// interrupt.
int ignore_signal_request() { return 0; }

// With the names that a build for large files or with _FORTIFY_SOURCE calls instead.
std::map<std::string_view, void*> known_stand_ins() {
  std::map<std::string_view, void*> table;
  const auto use = [&](auto* function, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) table[name] = reinterpret_cast<void*>(function);
  };
  use(guarded_open, {"open", "open64", "__open_2", "__open64_2"});
  use(guarded_fopen, {"fopen", "fopen64"});
  use(guarded_write, {"write"});
  use(guarded_rename, {"rename"});
  use(guarded_readlink, {"readlink", "__readlink_chk"});
  use(guarded_stat, {"stat", "stat64"});
  use(guarded_xstat, {"__xstat", "__xstat64"});  // Built against a glibc before 2.33.
  use(guarded_access, {"access"});
  use(guarded_chdir, {"chdir"});
  use(guarded_opendir, {"opendir"});
  use(guarded_mkdir, {"mkdir"});
  use(guarded_rmdir, {"rmdir"});
  use(guarded_remove, {"remove", "unlink"});
  use(refusing<int, change_modes>, {"chmod"});
  use(refuse_program,
      {"fork", "vfork", "execve", "execvp", "system", "posix_spawn", "posix_spawnp", "popen"});
  use(guarded_dlopen, {"dlopen"});
  use(guarded_dlsym, {"dlsym"});
  use(guarded_syscall, {"syscall"});
  use(denied<int>, {"ioctl", "tcgetattr", "tcsetattr"});  // Rules have no terminal.
  use(explain_dlopen, {"dlerror"});
  use(refusing<int, change_process>, {"kill", "setenv", "unsetenv", "setitimer", "alarm"});
  use(refuse_thread, {"pthread_create"});
  use(ignore_signal_request, {"sigaction", "signal", "__sysv_signal", "pthread_sigmask", "sigprocmask"});
  return table;
}

std::map<std::string_view, void*> stand_ins(const ImportTable& imports) {
  std::map<std::string_view, void*> table = known_stand_ins();
  const auto refusals = unknown_stand_ins(std::make_index_sequence<unknown_imports.size()>());
  std::size_t number = 0;
  for (const std::string_view name : imports.function_names()) {
    if (table.contains(name) || is_harmless_import(name)) continue;
    table[name] = refusals[number];
    if (number < named_imports) unknown_imports[number++] = name;
  }
  return table;
}

}  // namespace

Guard::Guard(const std::string& scratch, std::size_t scratch_bytes,
             const std::vector<std::string>& project_folders)
    : scratch_(scratch), scratch_bytes_(scratch_bytes), readable_folders_{scratch, real_path(prolog_home())} {
  for (const std::string& folder : project_folders) project_folders_.push_back(real_path(folder));
  imports_.redirect(stand_ins(imports_));
  guard = this;
}

Guard::~Guard() { guard = nullptr; }

void Guard::allow_reading(const std::string& folder) { readable_folders_.push_back(real_path(folder)); }

void Guard::allow_library(const std::string& rule_file) {
  const fs::path file = real_path(rule_file);
  const std::string folder = file.parent_path();
  const auto is_below = [&](const std::string& project) { return is_within(project, folder); };
  if (std::any_of(project_folders_.begin(), project_folders_.end(), is_below)) {
    shared_rule_files_.push_back(file);
  } else {
    readable_folders_.push_back(folder);
  }
}

// library(readutil) does not load without its C part, which only reads from streams that are open already.
bool Guard::is_harmless_library(const char* path) const {
  const fs::path real = real_path(path);
  return real.filename() == "readutil.so" && is_within(real.native(), real_path(prolog_home()));
}

std::string Guard::take_refusal() { return std::exchange(refusal_, ""); }

void Guard::refuse(std::string action) { refusal_ = std::move(action); }

void Guard::count_written(std::size_t bytes) {
  written_ += bytes;
  if (scratch_bytes_ != 0 && written_ > scratch_bytes_) Watchdog::stop(Breach::scratch);
}

std::optional<std::string> Guard::permit(const char* path, Access access) {
  std::string real = real_path(path);
  if (allows(real, access)) return real;
  refuse((access == Access::change ? "change '" : "read '") + std::string(path) + "'");
  return std::nullopt;
}

bool Guard::allows(const std::string& path, Access access) const {
  if (access == Access::change) return is_within(path, scratch_) && path != scratch_;

  // SWI-Prolog looks at each folder on the way to a file.
  const auto leads_to = [&](const std::string& target) {
    return access == Access::look && is_within(target, path);
  };
  const auto is_readable_in = [&](const std::string& folder) {
    return (is_within(path, folder) &&
            (folder == scratch_ || path.find("/.", folder.size()) == std::string::npos)) ||
           leads_to(folder);
  };
  // For units.pl: Prolog files in and below its folder, units.*, and what is in units/.
  const auto belongs_to = [&](const std::string& rule_file) {
    const std::string stem = fs::path(rule_file).replace_extension();
    std::error_code error;
    const bool is_code = path.ends_with(".pl") || (access == Access::look && fs::is_directory(path, error));
    return (is_code && is_within(path, fs::path(rule_file).parent_path().string())) ||
           is_within(path, stem) || path.starts_with(stem + ".") || leads_to(rule_file);
  };
  return std::any_of(readable_folders_.begin(), readable_folders_.end(), is_readable_in) ||
         std::any_of(shared_rule_files_.begin(), shared_rule_files_.end(), belongs_to);
}

}  // namespace gpupp::prolog
