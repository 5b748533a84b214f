// The process's one SWI-Prolog, started from a saved state.
#pragma once

#include <clocale>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "preproc/engine/prolog/descriptor.h"
#include "preproc/engine/prolog/term.h"

namespace gpupp::prolog {

// Whatever the user's locale is, SWI-Prolog gets one in which file names are UTF-8 and numbers have a point.
class FixedLocale {
 public:
  FixedLocale();
  ~FixedLocale() { uselocale(previous_); }
  FixedLocale(const FixedLocale&) = delete;
  FixedLocale& operator=(const FixedLocale&) = delete;

 private:
  locale_t previous_;
};

// Makes one standard descriptor stand for another for a while. Programs that a rule runs inherit that.
class Redirection {
 public:
  Redirection(int descriptor, int target);
  ~Redirection() { dup2(saved_.get(), descriptor_); }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;

 private:
  int descriptor_;
  Descriptor saved_;
};

// Only needed to start it again: a process that ends saves the time.
void stop_prolog();

// Throws std::runtime_error.
void start_prolog(const std::string& state_file);

// The folder of SWI-Prolog's own libraries.
std::string prolog_home();

// While one exists, what Prolog writes to its standard output goes to `sink`, and its standard input is
// empty.
class CapturedStreams {
 public:
  explicit CapturedStreams(std::function<void(std::string_view)> sink);
  ~CapturedStreams();
  CapturedStreams(const CapturedStreams&) = delete;
  CapturedStreams& operator=(const CapturedStreams&) = delete;

  // Hands over what is buffered, and goes back to column 0.
  static void flush();

 private:
  std::function<void(std::string_view)> sink_;
  IOSTREAM output_before_;
  IOFUNCTIONS* input_functions_before_;
};

// Calls request/2 of engine.pl, and gives its Error.
term_t request(term_t goal);

}  // namespace gpupp::prolog
