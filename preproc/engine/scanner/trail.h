// What has happened on the path that matching is now on. PCRE2 keeps only a group's last value, so the
// history is kept here, and unwound as PCRE2 backtracks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/scanner/scanner.h"
#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {

// An open group, or a turn of a counted repeat.
struct Scope {
  std::size_t begin = 0;
  std::size_t limit = unbounded;  // Nothing inside can end beyond it.
  std::size_t test = 0;           // Names this opening of the innermost tested group.
  std::size_t turns = 0;
  std::size_t parent = 0;
};

class Trail {
 public:
  Trail(const Expression& expression, std::string_view subject);

  void clear();
  const Scope& scope() const { return scopes_[events_.back().scope]; }

  // Each of these four is one step for undo(). `group` may be `none`.
  void open(std::size_t group, const Scope& scope);
  void close(std::size_t group, std::size_t position);
  void next_turn();
  void mark();
  void undo();

  // An assignment belongs to the close() that follows it.
  void assign(std::size_t variable, std::string value);
  void drop_assignments(std::size_t keep = 0);
  std::size_t size() const { return events_.size(); }
  std::string_view value(std::size_t variable) const;

  std::vector<Capture> capture_tree() const;

 private:
  struct Event {
    enum class Kind : std::uint8_t { open, close, assign, mark };

    Kind kind = Kind::mark;
    std::size_t scope = 0;  // The innermost one after this event.
    std::size_t group = none;
    Extent extent = {};
    std::size_t variable = none;
    std::size_t previous = none;  // The event that gave the variable its value before.
    std::size_t text = none;      // Index in assigned_.
  };

  void push(Event event);
  void pop();

  const Expression& expression_;
  std::string_view subject_;
  std::vector<Event> events_;
  std::vector<Scope> scopes_;
  std::vector<std::string> assigned_;
  std::vector<std::size_t> latest_;  // For each variable, the event that gave it its value.
};

}  // namespace gpupp::scanner
