#include "runtime/start/unlisted.h"

#include <dlfcn.h>

namespace gpupp::detail {
namespace {

template <class Function>
void find(Function*& function, const char* name) {
  function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

const Unlisted& unlisted() {
  static const Unlisted functions = [] {
    Unlisted found{};
    find(found.close, "close");
    find(found.pthread_sigmask, "pthread_sigmask");
    find(found.sched_setaffinity, "sched_setaffinity");
    find(found.sigaction, "sigaction");
    find(found.signal, "signal");
    find(found.syscall, "syscall");
    return found;
  }();
  return functions;
}

}  // namespace gpupp::detail
