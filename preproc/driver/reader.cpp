#include "preproc/driver/reader.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "preproc/engine/preprocess/include_search.h"
#include "preproc/engine/prolog/descriptor.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp::driver {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* cannot_start = "cannot start the reader";
constexpr int not_started = 127;

[[noreturn]] void fail(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

/// It leaves nothing behind, and no header can be found beside it.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("gpupp", MFD_CLOEXEC), cannot_start) {}

  [[nodiscard]] int number() const { return descriptor_.get(); }

  void write(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t count = ::write(number(), text.data(), text.size());
      if (count < 0) fail(cannot_start);
      text.remove_prefix(count);
    }
  }

  [[nodiscard]] std::string text() const {
    std::string bytes(lseek(number(), 0, SEEK_END), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count = pread(number(), &bytes[done], bytes.size() - done, static_cast<off_t>(done));
      if (count <= 0) fail("cannot read the reader's answer");
      done += count;
    }
    return bytes;
  }

 private:
  prolog::Descriptor descriptor_;
};

Words library_files(const Installation& installation) {
  Words files;
  std::error_code none_there;
  for (const fs::directory_entry& entry : fs::directory_iterator(installation.library(), none_there)) {
    if (entry.path().extension() == ".c") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Words reader_command(const Options& options, const Installation& installation) {
  const std::string folder = folder_of(options.input);
  Words words = {installation.reader(), "--compiler", options.compiler, "-iquote",
                 folder.empty() ? "." : folder};
  words.insert(words.end(), options.reader_flags.begin(), options.reader_flags.end());
  words.insert(words.end(), {"-isystem", installation.headers()});
  for (const std::string& file : options.other_sources) {
    if (access(file.c_str(), R_OK) != 0) {
      throw Error(no_location, "cannot read '" + file + "', which --with names: " + std::strerror(errno));
    }
  }
  words.insert(words.end(), options.with_words.begin(), options.with_words.end());
  for (const std::string& file : library_files(installation)) words.insert(words.end(), {"--library", file});
  return words;
}

/// Gives the status of waitpid(). The program finds `input` open, and is killed if gpupp ends first.
int run(Words words, const MemoryFile& input, const MemoryFile& output, const MemoryFile& errors) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, there is no status to wait for.
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) fail(cannot_start);
  if (child == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        fcntl(input.number(), F_SETFD, 0) == 0 && dup2(output.number(), STDOUT_FILENO) >= 0 &&
        dup2(errors.number(), STDERR_FILENO) >= 0) {
      execv(arguments[0], arguments.data());
    }
    _exit(not_started);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail("cannot wait for the reader");
  }
  return status;
}

Error failure(int status, const std::string& program, std::string_view message) {
  Error error(no_location, "the reader of C++ fails");
  if (WIFSIGNALED(status)) {
    error.message = std::string("the reader of C++ is ended by a signal: ") + strsignal(WTERMSIG(status));
  } else if (WEXITSTATUS(status) == not_started) {
    error.message = "cannot run the reader of C++, '" + program + "'";
    error.note("it is installed with gpupp, and needs the libraries of Clang and LLVM");
  }
  if (!message.empty()) error.note(std::string(message));
  return error;
}

}  // namespace

std::string run_reader(const std::string& text, const Options& options, const Installation& installation) {
  const MemoryFile input;
  const MemoryFile facts;
  const MemoryFile errors;
  input.write(text);
  Words words = reader_command(options, installation);
  words.push_back("/proc/self/fd/" + std::to_string(input.number()));
  const int status = run(std::move(words), input, facts, errors);
  const std::string message = errors.text();
  if (status != 0) throw failure(status, installation.reader(), trim(message));
  std::fputs(message.c_str(), stderr);
  return facts.text();
}

}  // namespace gpupp::driver
