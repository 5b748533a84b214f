#include "preproc/engine/prolog/session.h"

#include <fcntl.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/limits.h"

namespace gpupp::prolog {
namespace {

constexpr const char* way_past_guard =
    "rules work in a scratch folder and read their own library; if you trust these, --allow-unsafe-rules "
    "lets them do anything";

bool is_running_rules = false;

// Under `ulimit -v` the rules get half, so that their limit usually comes before the system's.
std::size_t memory_limit(std::size_t megabytes) {
  const std::size_t asked = megabytes * limits::mebibyte;
  rlimit system{};
  if (getrlimit(RLIMIT_AS, &system) != 0 || system.rlim_cur == RLIM_INFINITY) return asked;
  const std::size_t half = system.rlim_cur / 2 / limits::mebibyte * limits::mebibyte;
  return asked == 0 ? half : std::min(asked, half);
}

Watchdog::Limits limits_for(const Options& options, std::size_t fact_bytes) {
  const double more_seconds =
      std::floor(options.seconds * static_cast<double>(fact_bytes) / limits::fact_bytes_for_time);
  const std::size_t more_megabytes = options.megabytes * fact_bytes / limits::fact_bytes_for_memory;
  return {options.seconds + more_seconds, memory_limit(options.megabytes + more_megabytes)};
}

// SWI-Prolog also halts when it cannot allocate.
int on_halt(int, void*) {
  if (is_running_rules) Watchdog::stop(errno == ENOMEM ? Breach::memory : Breach::halt);
  return 0;
}

// Past the blanks at `column` (from 0) of `line` (from 1).
std::size_t offset_at(std::string_view text, std::size_t line, std::size_t column) {
  std::size_t offset = byte_order_mark_size(text);
  for (; line > 1 && text.find('\n', offset) != std::string_view::npos; --line)
    offset = text.find('\n', offset) + 1;
  const auto is_in_line = [&] { return offset < text.size() && text[offset] != '\n'; };
  for (std::size_t at = 0; at < column && is_in_line(); ++offset)
    at = text[offset] == '\t' ? (at | 7) + 1 : at + 1;
  while (is_in_line() && is_blank(text[offset])) ++offset;
  return offset;
}

}  // namespace

Session::Session(Context& context, const Options& options, const std::string& state_file,
                 const Task& first_task)
    : context_(context),
      options_(options),
      limits_(limits_for(options, 0)),
      watchdog_(limits_, scratch_, [this](Breach breach) {
        const std::lock_guard lock(context_.host_mutex);
        context_.host.print_error(describe(breach));
      }) {
  stop_prolog();
  scratch_.create();
  const std::string working_folder = std::filesystem::current_path();
  const std::string input_folder =
      std::filesystem::absolute(options.input.empty() ? "." : options.input).parent_path();
  const std::string rules_folder = std::filesystem::absolute(options.data_folder) / "rules";
  const std::string state_path = std::filesystem::absolute(state_file);
  run(first_task, [&] {
    PL_on_halt(on_halt, nullptr);
    start_prolog(state_path);
    define_host_predicates(context_);
    streams_.emplace([this](std::string_view text) { write_output(text); });
    const Frame frame;
    ask(make_compound("start", {make_path(scratch_.path()), make_integer(stack_bytes())}));
    if (options.unrestricted) return;
    guard_.emplace(scratch_.path(), limits::expansion_bytes, std::vector{working_folder, input_folder});
    guard_->allow_reading(rules_folder);
  });
}

void Session::run(const Task& task, const std::function<void()>& work) {
  task_ = &task;
  context_.site = 0;
  const FixedLocale locale;
  const ScratchFolder::Visit visit(scratch_);
  std::optional<Redirection> output_of_programs;
  if (options_.unrestricted) output_of_programs.emplace(STDOUT_FILENO, STDERR_FILENO);
  const Watchdog::Watch watch(watchdog_);
  struct Running {
    Running() { is_running_rules = true; }
    ~Running() { is_running_rules = false; }
  } const running;
  try {
    work();
  } catch (const std::bad_alloc&) {
    throw RuleError(describe(Breach::memory));
  } catch (const PendingException&) {
    throw RuleError(describe(errno == ENOMEM ? Breach::memory : Breach::halt));  // abort/0 cannot be caught.
  }
}

void Session::ask(term_t goal) {
  if (guard_) guard_->take_refusal();
  errno = 0;
  const term_t outcome = request(goal);
  CapturedStreams::flush();
  if (has_functor(outcome, "none", 0)) return;
  if (has_functor(outcome, "out_of_memory", 0)) throw RuleError(describe(Breach::memory));
  if (has_functor(outcome, "source_error", 1)) throw RuleError(message_of(argument(outcome, 1)));

  const bool is_from_system = has_functor(outcome, "system_error", 1);
  const std::string refusal = guard_ && is_from_system ? guard_->take_refusal() : "";
  Message error = message_of(is_from_system ? argument(outcome, 1) : outcome);
  if (refusal.empty()) throw RuleError(in_context(error));
  error.text = task_->subject + " may not " + refusal;
  error = in_context(error);
  error.notes.push_back({0, way_past_guard});
  throw RuleError(error);
}

void Session::widen_limits(std::size_t fact_bytes) {
  limits_ = limits_for(options_, fact_bytes);
  watchdog_.set_limits(limits_);
}

// Stacks are copied as they grow.
std::size_t Session::stack_bytes() const {
  return limits_.bytes == 0 ? std::size_t{1} << 46 : limits_.bytes / 2;
}

void Session::allow_library(const std::string& rule_file) {
  if (guard_) guard_->allow_library(rule_file);
}

// What a directive writes while its file is loaded belongs to no call.
void Session::write_output(std::string_view text) {
  if (context_.call == nullptr) return;
  context_.call->expansion.write(text);
  if (context_.call->expansion.size() > limits::expansion_bytes) Watchdog::stop(Breach::output);
}

// A rule can make up any number.
Place Session::known(Place place) const {
  try {
    context_.host.text(place, place);
    return place;
  } catch (const std::exception&) {
    return 0;
  }
}

Place Session::place_of(term_t where) {
  if (PL_is_integer(where)) return known(integer_of(where));
  if (!has_functor(where, "file", 3)) return 0;
  const std::string path = path_of(argument(where, 1));
  // The message shows a line of the file, so it must be one that the rule could read itself.
  if (guard_ && !guard_->permit(path.c_str(), Guard::Access::read)) return 0;
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  const std::lock_guard lock(context_.host_mutex);
  return context_.host.add_text(path, text.str()) +
         offset_at(text.str(), integer_of(argument(where, 2)), integer_of(argument(where, 3)));
}

Place Session::current_place() const {
  const Place site = known(context_.site);
  return site != 0 ? site : task_->cause.place;
}

Message Session::message_of(term_t message) {
  Message result{place_of(argument(message, 1)), bytes_of(argument(message, 2)), {}};
  if (result.place == 0) result.place = current_place();
  for (const term_t note : elements(argument(message, 3))) {
    result.notes.push_back(has_functor(note, "note", 2)
                               ? Note{place_of(argument(note, 1)), bytes_of(argument(note, 2))}
                               : Note{0, bytes_of(note)});
  }
  return result;
}

std::vector<Message> Session::messages_of(term_t list) {
  std::vector<Message> messages;
  for (const term_t message : elements(list)) messages.push_back(message_of(message));
  return messages;
}

// Leads from the error to the call that ran it.
Message Session::in_context(Message error) const {
  const Place site = known(context_.site);
  if (error.place == 0) error.place = current_place();
  if (site != 0 && site != error.place) error.notes.push_back({site, "called from here"});
  if (task_->cause.place != error.place) error.notes.push_back(task_->cause);
  return error;
}

Message Session::describe(Breach breach) const {
  std::ostringstream text;
  text << task_->subject;
  const char* advice = nullptr;
  switch (breach) {
    case Breach::time:
      text << " runs longer than the limit of " << limits_.seconds << " s";
      advice = "if it is not stuck in a loop, raise the limit with --rule-time=SECONDS";
      break;
    case Breach::memory:
      text << " runs out of memory";
      if (limits_.bytes != 0) text << " (the limit is " << format_mebibytes(limits_.bytes) << ")";
      advice = "if it does not recurse or assert without end, raise the limit with --rule-memory=MB";
      break;
    case Breach::output:
      text << " writes more than the limit of " << format_mebibytes(limits::expansion_bytes);
      break;
    case Breach::scratch:
      text << " takes what rules write to files past the limit of "
           << format_mebibytes(limits::expansion_bytes);
      break;
    case Breach::guard:
      text << " may not " << guard_->refusal();
      advice = way_past_guard;
      break;
    case Breach::halt:
      text << " may not halt or abort";
      advice = "source_error/3 ends a translation with a message";
      break;
    default:
      text << " crashes SWI-Prolog";
      advice = "a term that is nested very deeply can do that";
  }
  Message error = in_context({0, text.str(), {}});
  if (advice != nullptr) error.notes.push_back({0, advice});
  return error;
}

}  // namespace gpupp::prolog
