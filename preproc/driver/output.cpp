// A regular file is written under a temporary name and then renamed. Anything else is written in place, and
// if that is a redirection to a file, the file is cut back after a failure.
#include "preproc/driver/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <deque>
#include <filesystem>

#include "preproc/engine/source/diagnostics.h"

namespace gpupp::driver {
namespace {

namespace fs = std::filesystem;

volatile std::sig_atomic_t interrupt = 0;

/// While it lives, an interrupt is only noted, and a closed pipe or a limit on file size is a failed write.
class DeferredSignals {
 public:
  DeferredSignals() {
    for (std::size_t index = 0; index < signals.size(); ++index) {
      sigaction(signals[index], nullptr, &previous_[index]);
      if (previous_[index].sa_handler == SIG_IGN) continue;
      struct sigaction action {};
      action.sa_handler = [](int signal) { interrupt = signal; };
      if (signals[index] == SIGPIPE || signals[index] == SIGXFSZ) action.sa_handler = SIG_IGN;
      sigaction(signals[index], &action, nullptr);
    }
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() {
    for (std::size_t index = 0; index < signals.size(); ++index)
      sigaction(signals[index], &previous_[index], nullptr);
    if (interrupt != 0) std::raise(interrupt);
  }

 private:
  static constexpr std::array signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
  std::array<struct sigaction, signals.size()> previous_{};
};

/// The file that `path` names through symbolic links, whether or not it exists yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code failure;
  for (int links = 0; links < most_links && fs::is_symlink(path, failure); ++links) {
    path = path.parent_path() / fs::read_symlink(path, failure);
  }
  return path;
}

/// Undoes what it wrote unless it is committed.
class PendingFile {
 public:
  explicit PendingFile(std::string path) : path_(std::move(path)) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    if (size_before_ >= 0 && ftruncate(descriptor_, size_before_) == 0)
      lseek(descriptor_, size_before_, SEEK_SET);
    if (descriptor_ >= 0) close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  void write(std::string_view text) {
    open();
    while (!text.empty() && interrupt == 0) {
      const ssize_t count = ::write(descriptor_, text.data(), text.size());
      if (count < 0 && errno != EINTR) throw failure(errno);
      if (count > 0) text.remove_prefix(count);
    }
    if (interrupt != 0) throw failure(EINTR);
    // Some file systems report a full disk only here.
    if (close(dup(descriptor_)) != 0) throw failure(errno);
  }

  void commit() {
    if (!temporary_.empty() && rename(temporary_.c_str(), follow_links(path_).c_str()) != 0)
      throw failure(errno);
    temporary_.clear();
    size_before_ = -1;
  }

 private:
  [[nodiscard]] Error failure(int cause) const {
    const std::string name = path_.empty() ? "standard output" : "'" + path_ + "'";
    return {no_location, "cannot write " + name + ": " + std::strerror(cause)};
  }

  void open() {
    struct stat status {};
    const bool is_standard = path_.empty() || path_ == "/dev/stdout";
    const bool exists = (is_standard ? fstat(STDOUT_FILENO, &status) : stat(path_.c_str(), &status)) == 0;
    if (is_standard) {
      descriptor_ = dup(STDOUT_FILENO);
      if (exists && S_ISREG(status.st_mode)) size_before_ = status.st_size;
    } else if (exists && !S_ISREG(status.st_mode)) {
      descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
      open_temporary(exists ? status.st_mode : default_mode());
    }
    if (descriptor_ < 0) throw failure(errno);
  }

  void open_temporary(mode_t mode) {
    std::string name = (follow_links(path_).parent_path() / ".gpupp-XXXXXX").string();
    descriptor_ = mkstemp(name.data());
    if (descriptor_ < 0) return;
    temporary_ = name;
    fchmod(descriptor_, mode & ACCESSPERMS);
  }

  static mode_t default_mode() {
    const mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
  }

  std::string path_;
  std::string temporary_;
  int descriptor_ = -1;
  off_t size_before_ = -1;
};

}  // namespace

void write_outputs(const std::vector<Output>& outputs) {
  const DeferredSignals signals;
  std::deque<PendingFile> files;
  for (const Output& output : outputs) files.emplace_back(output.path).write(output.text);
  for (PendingFile& file : files) file.commit();
}

}  // namespace gpupp::driver
