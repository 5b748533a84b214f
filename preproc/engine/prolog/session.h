// A running Prolog with all that surrounds it: the scratch folder, the guard and the watchdog.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "preproc/engine/prolog/guard.h"
#include "preproc/engine/prolog/interpreter.h"
#include "preproc/engine/prolog/library.h"
#include "preproc/engine/prolog/scratch_folder.h"
#include "preproc/engine/prolog/watchdog.h"

namespace gpupp::prolog {

// What rules run for, in the words of an error.
struct Task {
  std::string subject;  // Such as "module 'twice'".
  Note cause;           // The call or the directive.
};

class Session {
 public:
  Session(Context& context, const Options& options, const std::string& state_file, const Task& first_task);

  // Does `work`, which calls ask(), in the scratch folder and within the limits. Throws RuleError.
  void run(const Task& task, const std::function<void()>& work);
  // Carries out a request of engine.pl. Throws RuleError.
  void ask(term_t goal);
  // Reads a list of engine.pl's messages.
  std::vector<Message> messages_of(term_t list);

  // From now on the limits are those for so many bytes of the reader's facts.
  void widen_limits(std::size_t fact_bytes);
  // For Prolog's flag stack_limit.
  std::size_t stack_bytes() const;

  void allow_library(const std::string& rule_file);
  const std::string& scratch_path() const { return scratch_.path(); }

 private:
  void write_output(std::string_view text);
  Place known(Place place) const;
  Place current_place() const;
  Place place_of(term_t where);
  Message message_of(term_t message);
  Message in_context(Message error) const;
  Message describe(Breach breach) const;

  Context& context_;
  Options options_;
  Watchdog::Limits limits_;
  const Task* task_ = nullptr;
  ScratchFolder scratch_;
  Watchdog watchdog_;
  std::optional<CapturedStreams> streams_;
  std::optional<Guard> guard_;
};

}  // namespace gpupp::prolog
