// Turns one module call into text by running its goals in SWI-Prolog, and keeps the facts from call to call
// and from pass to pass. Prolog starts at the first expand(), so a file that calls no module never pays for
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gpupp::prolog {

// A Location of the source model, as the integer that rules see. 0 is nowhere. Within a file, the next byte
// is the next integer.
using Place = std::uint64_t;

struct Note {
  Place place = 0;
  std::string text;
};

struct Message {
  Place place = 0;
  std::string text;
  std::vector<Note> notes;
};

// Ends the translation.
struct RuleError : std::runtime_error {
  explicit RuleError(Message message) : runtime_error(message.text), message(std::move(message)) {}
  Message message;
};

// What library(gpupp) asks of the translator. A member may throw std::exception, for a place that is in no
// file, say: the rule then gets an error with that text.
class Host {
 public:
  struct Position {
    std::string file;
    std::size_t line = 0;
    std::size_t column = 0;
  };
  struct Macro {
    std::optional<std::vector<std::string>> parameters;  // `...` is one of them.
    Place begin = 0;                                     // The replacement, as raw text for text().
    Place end = 0;
  };
  struct Block {
    bool gpu_only = false;
    Place begin = 0;
    Place end = 0;
  };

  virtual ~Host() = default;

  // The raw bytes of [begin, end), which lie in one file.
  virtual std::string_view text(Place begin, Place end) = 0;
  // Adds a file that is not on the disk, and gives the place of its first byte.
  virtual Place add_text(std::string name, std::string text) = 0;
  virtual Position position(Place place) = 0;
  // Any position has a place. With `may_read`, its file is read if need be.
  virtual Place locate(const Position& position, bool may_read) = 0;
  virtual std::string_view line_text(Place place) = 0;
  virtual std::optional<Macro> macro_at(Place place, std::string_view name) = 0;
  virtual std::vector<Block> plan_blocks() = 0;
  // Each of the user's files that was read, as a whole: [begin, end).
  virtual std::vector<std::pair<Place, Place>> input_spans() = 0;
  virtual void warn(const Message& warning) = 0;
  virtual void inform(const Message& note) = 0;
  // Prints an error now. The watchdog calls it too, from its own thread, and then ends the process.
  virtual void print_error(const Message& error) = 0;
};

struct Module {
  std::string name;
  std::string prefix;
  std::vector<std::string> parameters;
  std::string body;  // What stands between the braces, without comments and otherwise as written.
  std::function<Place(std::size_t offset)> place_in_body;
  Place place = 0;  // Of the definition.
};

// A part of a call's result. The parts follow each other with nothing in between.
struct Piece {
  enum class Kind : std::uint8_t {
    generated,  // By a goal or as literal text. It is attributed to `origin`: the call, or write_origin/1.
    verbatim,   // By write_source/1: the raw text that starts at `origin`. Not to be searched for calls.
  };
  Kind kind = Kind::generated;
  Place origin = 0;
  std::string text;
};

// What write_outside/2 was given in this pass, as whole lines.
struct OutsideLines {
  std::vector<Piece> start;
  std::vector<Piece> end;
};

struct Options {
  std::string data_folder;       // Holds prolog/ and rules/.
  bool unrestricted = false;     // Rules may run programs, load foreign code and touch any file.
  double seconds = 10;           // For one call; 0 is no limit.
  std::size_t megabytes = 1024;  // For all rules together; 0 is no limit.
  std::string input{};           // Its folder is not that of a library, so rules may not read it.
};

// At most one at a time in a process, used from one thread. Members throw RuleError.
class RuleEngine {
 public:
  RuleEngine(Host& host, Options options);
  ~RuleEngine();  // Removes the scratch folder.

  // Forgets `prune`, the reading, the outside lines and the warnings of the pass before.
  // `pass` counts from 1.
  void begin_pass(int pass, int passes);
  // Whether a goal of this pass has called `prune`.
  bool pruned() const;
  // Whether report_error/3 has printed anything.
  bool has_reported_errors() const;
  const OutsideLines& outside_lines() const;
  // Gives the warnings and notes of the last pass to the host. Call it once, after that pass.
  void finish();

  // #use_rules: `path` exists. It is loaded before the next call runs, and once however often it is named.
  void use_rules(const std::string& path, Place directive);
  // The target of a `[fact]` pattern. Arguments are Prolog text, as for expand().
  void add_fact(const std::string& name, const std::vector<std::string>& arguments, Place target);

  // Everything but the search for further calls. There is one argument for each parameter, trimmed: an
  // atom, list or "text" as written, a number already evaluated.
  std::vector<Piece> expand(const Module& module, const std::vector<std::string>& arguments, Place call);

  // Whether a goal has called request_reading/0 since the last time this was asked.
  bool take_reading_request();
  // Makes the Prolog terms in `facts` those of reading/1, and widens the limits by their size. Gives the
  // paths of the file/1 facts.
  std::vector<std::string> load_reading(const std::string& facts, Place cause);

  // The path of a file that rules wrote as `name`, for #preproc_passes(N,"name"). Nothing if there is none.
  std::optional<std::string> scratch_file(const std::string& name) const;
  // The users' rule files that were read, those they load included, for a dependency file.
  std::vector<std::string> rule_files() const;

  // Loads plunit files and runs their tests, with no guard and no limit. True if all load cleanly and pass.
  bool run_tests(const std::vector<std::string>& files);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace gpupp::prolog
