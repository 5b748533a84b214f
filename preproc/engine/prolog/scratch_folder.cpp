#include "preproc/engine/prolog/scratch_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace gpupp::prolog {
namespace {

// std::filesystem::remove_all and readdir allocate, which a signal handler may not.
void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  alignas(dirent64) char entries[512];
  for (ssize_t size = 0; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries + offset);
      const std::string_view entry_name = entry->d_name;
      if (entry_name != "." && entry_name != "..") remove_tree(folder, entry->d_name);
      offset += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

}  // namespace

ScratchFolder::Visit::Visit(const ScratchFolder& folder)
    : previous_(open(".", O_PATH | O_CLOEXEC), "cannot open the working folder") {
  std::filesystem::current_path(folder.path());
}

ScratchFolder::Visit::~Visit() { [[maybe_unused]] const int status = fchdir(previous_.get()); }

ScratchFolder::ScratchFolder() {
  const char* parent = std::getenv("TMPDIR");
  path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(parent && *parent ? parent : "/tmp")) /
          "gpupp-XXXXXX";
}

void ScratchFolder::create() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);  // A handler must not find it made and not yet known.
  exists_ = mkdtemp(path_.data()) != nullptr;
  const int error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!exists_) {
    throw std::system_error(error, std::generic_category(),
                            "cannot make a scratch folder in '" +
                                std::filesystem::path(path_).parent_path().string() +
                                "' (TMPDIR chooses another place)");
  }
}

void ScratchFolder::remove() const noexcept {
  if (exists_) remove_tree(AT_FDCWD, path_.c_str());
}

}  // namespace gpupp::prolog
