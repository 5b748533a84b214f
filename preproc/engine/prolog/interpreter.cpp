#include "preproc/engine/prolog/interpreter.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <array>
#include <span>

namespace gpupp::prolog {
namespace {

// SWI-Prolog keeps its resources open for as long as it runs.
std::span<unsigned char> state;

// Given by address, the file needs no name in any encoding.
void map_state(const std::string& state_file) {
  const std::string failure = "cannot read '" + state_file + "'";
  const Descriptor file(open(state_file.c_str(), O_RDONLY | O_CLOEXEC), failure.c_str());
  const std::size_t size = lseek(file.get(), 0, SEEK_END);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file.get(), 0);
  if (bytes == MAP_FAILED) throw std::runtime_error(failure);
  state = {static_cast<unsigned char*>(bytes), size};
  if (!PL_set_resource_db_mem(state.data(), state.size())) throw std::runtime_error(failure);
}

std::string version_text(unsigned version) {
  return std::to_string(version / 10000) + '.' + std::to_string(version / 100 % 100) + '.' +
         std::to_string(version % 100);
}

// A saved state holds the compiled system of the release that wrote it, and another release aborts on it.
void require_same_release() {
  const unsigned loaded = PL_version_info(PL_VERSION_SYSTEM);
  if (loaded == PLVERSION) return;
  throw std::runtime_error("gpupp was built with SWI-Prolog " + version_text(PLVERSION) +
                           ", but libswipl is now " + version_text(loaded) +
                           "; rebuild gpupp in an empty build folder");
}

ssize_t read_nothing(void*, char*, std::size_t) { return 0; }
int stay_open(void*) { return 0; }
int no_control(void*, int action, void*) {
  return action == SIO_SETENCODING || action == SIO_FLUSHOUTPUT ? 0 : -1;
}

ssize_t write_to_sink(void* sink, char* bytes, std::size_t size) {
  try {
    (*static_cast<std::function<void(std::string_view)>*>(sink))({bytes, size});
    return static_cast<ssize_t>(size);
  } catch (const std::bad_alloc&) {
    errno = ENOMEM;
    return -1;
  }
}

IOFUNCTIONS captured_functions = {read_nothing, write_to_sink, nullptr, stay_open, no_control, nullptr};

}  // namespace

FixedLocale::FixedLocale() {
  static const locale_t fixed = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  previous_ = uselocale(fixed);
}

Redirection::Redirection(int descriptor, int target)
    : descriptor_(descriptor), saved_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "a standard stream is closed") {
  dup2(target, descriptor);
}

void stop_prolog() {
  if (PL_is_initialised(nullptr, nullptr)) PL_cleanup(PL_CLEANUP_NO_CANCEL);
  if (!state.empty()) munmap(state.data(), state.size());
  state = {};
}

void start_prolog(const std::string& state_file) {
  require_same_release();
  map_state(state_file);

  static std::array<std::string, 7> words = {
      "gpupp", "--home=" + prolog_home(), "--no-signals", "--no-packs", "--no-threads", "--no-tty",

      "-q"};
  static std::array<char*, words.size() + 1> arguments{};
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const std::string locale = std::setlocale(LC_ALL, nullptr);
  const bool has_started = PL_initialise(words.size(), arguments.data());
  std::setlocale(LC_ALL, locale.c_str());  // It has taken the user's for the whole process.
  if (!has_started) throw std::runtime_error("SWI-Prolog cannot start from '" + state_file + "'");
}

std::string prolog_home() { return GPUPP_SWIPL_HOME; }

CapturedStreams::CapturedStreams(std::function<void(std::string_view)> sink)
    : sink_(std::move(sink)), output_before_(*Soutput), input_functions_before_(Sinput->functions) {
  Sinput->functions = &captured_functions;
  Soutput->functions = &captured_functions;
  Soutput->handle = &sink_;
  Soutput->encoding = ENC_ISO_LATIN_1;
  Soutput->flags =
      (Soutput->flags & ~(SIO_LBUF | SIO_NBUF | SIO_FILE | SIO_ISATTY | SIO_REPPL | SIO_REPPLU)) | SIO_FBUF;
}

CapturedStreams::~CapturedStreams() {
  flush();
  Sinput->functions = input_functions_before_;
  Soutput->functions = output_before_.functions;
  Soutput->handle = output_before_.handle;
}

void CapturedStreams::flush() {
  Sflush(Soutput);
  if (Soutput->position != nullptr) Soutput->position->linepos = 0;
}

term_t request(term_t goal) {
  const term_t arguments = PL_new_term_refs(2);
  check(arguments != 0 && PL_put_term(arguments, goal));
  // Not PL_Q_NODEBUG, which would also switch off the exception hook.
  check(PL_call_predicate(nullptr, PL_Q_CATCH_EXCEPTION, PL_predicate("request", 2, "gpupp_engine"),
                          arguments));
  return arguments + 1;
}

}  // namespace gpupp::prolog
