// The scanners of #def_pattern. They work on plain strings and offsets: the subject is the encoded text of a
// pass, in which a line end is `\n`, a tab `\t` and a backslash `\\`, two characters each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gpupp::scanner {

struct Extent {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool operator==(const Extent&) const = default;
};

// A mistake in a definition, at `offset` in the text given to Pattern.
struct PatternError : std::runtime_error {
  PatternError(std::size_t offset, const std::string& message) : runtime_error(message), offset(offset) {}
  std::size_t offset;
};

// Matching went past a limit, or no scanner fits in parse mode, at `offset` in the subject. The message
// names the pattern, if one is at fault.
struct ScanError : std::runtime_error {
  static constexpr std::size_t no_scanner = SIZE_MAX;

  ScanError(std::size_t scanner, std::size_t offset, const std::string& message)
      : runtime_error(message), scanner(scanner), offset(offset) {}
  std::size_t scanner;  // Index in the list, or no_scanner.
  std::size_t offset;
};

// A compiled definition. Copies share it, so keep one across passes.
class Pattern {
 public:
  // `definition` is what follows `#def_pattern`, without comments and not encoded:
  // `name => module(arguments) { body }` or `name => [fact](arguments) { body }`, and optionally the `;`.
  // Throws PatternError.
  explicit Pattern(std::string_view definition);

  const std::string& name() const;
  const std::string& callee() const;  // The module, or the fact's name.
  bool asserts_fact() const;

  struct Compiled;
  const Compiled& compiled() const { return *compiled_; }

 private:
  std::shared_ptr<const Compiled> compiled_;
};

// One element of the capture tree.
struct Capture {
  std::string name;
  std::string text;  // Encoded. It differs from the subject's text only if a predicate overwrote it.
  Extent extent;
  std::size_t depth = 0;  // 0 for a child of the root.
};

// The value of one argument of the call.
struct Value {
  enum class Kind : std::uint8_t { atom, list, extent };

  Kind kind = Kind::atom;
  std::string text;          // An atom, encoded and without apostrophes around it.
  std::vector<Value> items;  // A list.
  Extent extent;             // Of `//NAME/@Source` or `source()`.
};

struct Match {
  std::size_t scanner = 0;  // Index in the list.
  std::size_t gid = 0;
  Extent target;                  // Never splits a two-character code. It may be empty.
  std::vector<Capture> captures;  // The tree in preorder.
  std::vector<Value> arguments;
};

enum class Mode : std::uint8_t { scan, parse };

struct ScanOptions {
  Mode mode = Mode::scan;
  // randomid() is a function of this and the gid. Give each pass and each input a seed of its own.
  std::uint64_t seed = 0;
};

// The accepted matches in text order. Targets share no character, but an empty one may lie inside another.
// Throws ScanError.
std::vector<Match> scan(const std::vector<Pattern>& scanners, std::string_view subject,
                        const ScanOptions& options = {});

// An atom's text as Prolog reads it: in apostrophes, with each apostrophe doubled.
std::string quoted_atom(std::string_view encoded);

// One line for each element, indented by depth: `NAME = 'text'`.
std::string format_captures(const std::vector<Capture>& captures, std::size_t indent);

}  // namespace gpupp::scanner
