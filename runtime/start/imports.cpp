#include "runtime/start/imports.h"

#include <link.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <unordered_set>

namespace gpupp::detail {
namespace {

// The runtime must not import any of these itself; see unlisted.h.
constexpr auto risky_names = std::to_array<std::string_view>(
    {// A child would lose the device, or inherit its descriptors. A wait could reap a driver's child.
     "fork", "_Fork", "vfork", "clone", "daemon", "forkpty", "system", "popen", "wordexp", "execl", "execle",
     "execlp", "execv", "execve", "execveat", "execvp", "execvpe", "fexecve", "wait", "wait3", "wait4",
     "waitid", "waitpid",
     // Drivers and the runtime read these.
     "setenv", "unsetenv", "putenv", "clearenv", "environ", "_environ", "__environ", "setlocale", "chdir",
     "fchdir", "umask",
     // Code that is not there yet, which includes the runtime in a plug-in, or calls that have no name.
     "dlopen", "dlmopen", "syscall",
     // Rights and limits that a driver's threads would escape, or that need a single thread.
     "setuid", "seteuid", "setreuid", "setresuid", "setfsuid", "setgid", "setegid", "setregid", "setresgid",
     "setfsgid", "setgroups", "initgroups", "capset", "chroot", "unshare", "setns", "prctl", "personality",
     "setrlimit", "setrlimit64", "prlimit", "prlimit64", "mlockall", "nice", "setpriority",
     "sched_setaffinity", "sched_setscheduler", "pthread_setaffinity_np", "pthread_setschedparam",
     "pthread_setattr_default_np", "brk", "sbrk", "mallopt",
     // A driver's compiler installs handlers too.
     "signal", "sigaction", "sigset", "sigignore", "siginterrupt", "bsd_signal", "sysv_signal",
     "__sysv_signal", "sigprocmask", "pthread_sigmask",
     // A driver's descriptors could be closed, or take a number that the program counts on.
     "close", "close_range", "closefrom", "dup", "dup2", "dup3",
     // Hidden state that a driver may use at the same time, as Mesa does rand().
     "rand", "random", "drand48", "lrand48", "mrand48", "strtok",
     // A driver's threads would keep the process alive.
     "pthread_exit", "thrd_exit",
     // These end the process without the wait in early_start.cpp.
     "err", "errx", "verr", "verrx", "error", "error_at_line"});

constexpr auto risky_prefixes = std::to_array<std::string_view>(
    {"posix_spawn", "pidfd_spawn", "MPI_", "PMPI_",
     "GOMP_offload",  // These two load plug-ins.
     "__tgt_", "_ZNSt6locale6global", "_ZNSt3__16locale6global", "_ZNSt10filesystem12current_pathERK",
     "_ZNSt3__14__fs10filesystem14__current_pathERK"});

constexpr auto system_libraries = std::to_array<std::string_view>(
    {"linux-vdso", "ld-linux", "libc.so", "libm.so", "libgcc_s.so", "libc++.so", "libc++abi.so",
     "libunwind.so", "libstdc++.so", "libgomp.so", "libomp.so", "libOpenCL.so"});

bool starts_with_any(std::string_view text, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool is_risky_import(std::string_view symbol) {
  static const std::unordered_set<std::string_view> names(risky_names.begin(), risky_names.end());
  return names.contains(symbol) || starts_with_any(symbol, risky_prefixes);
}

/// The dynamic section of a loaded object.
class Dynamic {
 public:
  explicit Dynamic(const dl_phdr_info& object) : base_(object.dlpi_addr) {
    for (const ElfW(Phdr) & header : std::span(object.dlpi_phdr, object.dlpi_phnum))
      if (header.p_type == PT_DYNAMIC) entries_ = at<ElfW(Dyn)>(base_ + header.p_vaddr);
  }

  /// 0 if there is no such entry.
  [[nodiscard]] ElfW(Addr) value(int tag) const {
    for (const ElfW(Dyn)* entry = entries_; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
      if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
  }

  /// The loader has added the base only if the section is writable.
  template <class T>
  [[nodiscard]] const T* table(int tag) const {
    const ElfW(Addr) address = value(tag);
    return at<T>(address < base_ ? base_ + address : address);
  }

 private:
  template <class T>
  static const T* at(ElfW(Addr) address) {
    return reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  ElfW(Addr) base_;
  const ElfW(Dyn) * entries_ = nullptr;
};

/// Each use of a symbol has a relocation. Only the format of 64-bit machines is read.
bool is_risky(const Dynamic& object) {
  if (sizeof(void*) != 8 || object.value(DT_RELA) == 0) return true;
  const auto* symbols = object.table<Elf64_Sym>(DT_SYMTAB);
  const auto* names = object.table<char>(DT_STRTAB);
  const auto is_risky_table = [&](int table, int bytes) {
    const std::span relocations(object.table<Elf64_Rela>(table), object.value(bytes) / sizeof(Elf64_Rela));
    return std::ranges::any_of(relocations, [&](const Elf64_Rela& relocation) {
      const auto symbol = ELF64_R_SYM(relocation.r_info);
      return symbol != STN_UNDEF && is_risky_import(names + symbols[symbol].st_name);
    });
  };
  return is_risky_table(DT_JMPREL, DT_PLTRELSZ) || is_risky_table(DT_RELA, DT_RELASZ);
}

}  // namespace

bool has_risky_imports() {
  const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) -> int {
    const std::string_view path = object->dlpi_name;
    return !starts_with_any(path.substr(path.rfind('/') + 1), system_libraries) && is_risky(Dynamic(*object));
  };
  return dl_iterate_phdr(visit, nullptr) != 0;
}

}  // namespace gpupp::detail
