// The header of a definition, and the division of its body at @begin and @end.
#include <algorithm>

#include "preproc/engine/scanner/encoding.h"
#include "preproc/engine/scanner/parser.h"

namespace gpupp::scanner {
namespace {

constexpr std::size_t max_definition_bytes = 1 << 20;
constexpr std::size_t max_path_steps = 32;
constexpr const char* path_forms = "write //NAME/@Value or /root/A/B/@Value";

std::vector<Argument> parse_arguments(Cursor& in, std::string_view closing);

Argument parse_path(Cursor& in) {
  const std::size_t start = in.offset();
  Argument argument;
  if (!in.rest().starts_with("//")) {
    in.skip(1);
    if (in.take_name("'root' after '/'") != "root")
      throw PatternError(start, std::string("a path starts with // or /root; ") + path_forms);
  }
  while (!in.accept_token("/@")) {
    const bool any_depth = in.accept("//");
    if (in.peek() == '[') fail_unsupported(in.offset(), "an XPath predicate", path_forms);
    if (!any_depth && !in.accept("/")) in.fail("expected '/@Value' or '/@Source' to end the path");
    if (!is_word_character(in.peek())) fail_unsupported(in.offset(), "this XPath step", path_forms);
    argument.path.push_back({in.take_name("a group's name"), any_depth});
    if (in.peek() == ':' || in.peek() == '(') fail_unsupported(in.offset(), "this XPath step", path_forms);
    if (argument.path.size() > max_path_steps)
      in.fail("a path has at most " + std::to_string(max_path_steps) + " steps");
  }
  const std::size_t attribute_offset = in.offset();
  const std::string attribute = in.take_name("'Value' or 'Source' after '@'");
  if (attribute != "Value" && attribute != "Source")
    throw PatternError(attribute_offset, "a capture has @Value and @Source, but no @" + attribute);
  argument.kind = attribute == "Value" ? Argument::Kind::values : Argument::Kind::extents;
  return argument;
}

Argument parse_function(Cursor& in) {
  const std::size_t start = in.offset();
  const std::string name = in.take_name("an argument: a path, 'text', gid(), randomid(), source() or a list");
  if (!in.accept_token("("))
    fail_unsupported(start, "the XPath expression '" + name + "'", "put a constant in apostrophes");
  Argument argument;
  if (name == "gid")
    argument.kind = Argument::Kind::gid;
  else if (name == "randomid")
    argument.kind = Argument::Kind::random_id;
  else if (name == "source")
    argument.kind = Argument::Kind::target_extent;
  else
    fail_unsupported(start, "the XPath function '" + name + "()'", "compute the value in the module");
  in.expect_token(")", "after '" + name + "('");
  return argument;
}

Argument parse_argument(Cursor& in) {
  in.skip_blanks();
  if (in.peek() == '/') return parse_path(in);
  Argument argument;
  if (in.peek() == '\'' || in.peek() == '"') {
    argument.text = in.take_quoted();
  } else if (in.accept("[")) {
    argument.kind = Argument::Kind::list;
    argument.items = parse_arguments(in, "]");
  } else {
    argument = parse_function(in);
  }
  return argument;
}

std::vector<Argument> parse_arguments(Cursor& in, std::string_view closing) {
  const Cursor::Nesting nesting(in);
  std::vector<Argument> arguments;
  if (in.accept_token(closing)) return arguments;
  do arguments.push_back(parse_argument(in));
  while (in.accept_token(","));
  if (std::string_view("|+-*=!<>").find(in.peek()) != std::string_view::npos)
    fail_unsupported(in.offset(), std::string("the XPath operator '") + in.peek() + "'");
  in.expect_token(closing, "or ',' after an argument");
  return arguments;
}

Extent trimmed(std::string_view text, Extent extent) {
  while (extent.begin < extent.end && is_space(text[extent.begin])) ++extent.begin;
  while (extent.begin < extent.end && is_space(text[extent.end - 1])) --extent.end;
  return extent;
}

// From `begin` to the last brace of the definition.
Extent body_extent(std::string_view text, std::size_t begin) {
  Extent body = trimmed(text, {begin, text.size()});
  if (body.size() > 0 && text[body.end - 1] == ';') body = trimmed(text, {begin, body.end - 1});
  if (body.size() == 0 || text[body.end - 1] != '}')
    throw PatternError(begin - 1, "expected '};' at the end of this body");
  return {begin, body.end - 1};
}

std::array<Cursor, 3> split_body(std::string_view text, Extent body) {
  constexpr std::array<std::string_view, 2> markers = {"@begin", "@end"};
  std::array<std::vector<Extent>, 3> lines;
  std::array<std::size_t, 3> ends = {0, 0, body.end};
  std::size_t part = 0;
  for (std::size_t begin = body.begin; begin < body.end;) {
    const std::size_t end = std::min(text.find('\n', begin), body.end);
    const Extent line = trimmed(text, {begin, end});
    const std::string_view content = text.substr(line.begin, line.size());
    if (part < markers.size() && content == markers[part])
      ends[part++] = line.begin;
    else if (content == markers[0] || content == markers[1])
      throw PatternError(line.begin, "a pattern has one @begin, and after it one @end");
    else
      lines[part].push_back(line);
    begin = end + 1;
  }
  if (part < markers.size())
    throw PatternError(body.begin - 1,
                       "this pattern lacks " + std::string(markers[part]) + " on a line of its own");
  return {Cursor(text, lines[0], ends[0]), Cursor(text, lines[1], ends[1]), Cursor(text, lines[2], ends[2])};
}

}  // namespace

Definition parse_definition(std::string_view text) {
  if (text.size() > max_definition_bytes) throw PatternError(0, "a pattern's definition is at most 1 MiB");
  Cursor in(text, {{0, text.size()}}, text.size());
  Definition definition;
  definition.name = in.take_name("the pattern's name");
  in.expect_token("=>", "after the pattern's name");
  definition.asserts_fact = in.accept_token("[");
  definition.callee = in.take_name("the name of a module, or of a fact in square brackets");
  if (definition.asserts_fact) in.expect_token("]", "after the fact's name");
  in.expect_token("(", "before the arguments");
  definition.arguments = parse_arguments(in, ")");
  in.expect_token("{", "before the pattern's body");
  definition.body_offset = in.offset() - 1;
  std::array<Cursor, 3> parts = split_body(text, body_extent(text, in.offset()));
  definition.expression = parse_expression(parts);
  return definition;
}

}  // namespace gpupp::scanner
