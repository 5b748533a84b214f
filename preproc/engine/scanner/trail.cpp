#include "preproc/engine/scanner/trail.h"

#include <algorithm>
#include <utility>

#include "preproc/engine/scanner/encoding.h"

namespace gpupp::scanner {
namespace {

// A capture may start or end inside a code, yet its text must be well formed: the letter of `\n` or `\t`
// counts as a letter, and the backslash before it as nothing.
std::string captured_text(std::string_view subject, Extent extent) {
  if (extent.size() == 0) return {};
  if (subject[extent.begin] == '\\' && splits_code(subject, extent.begin)) --extent.begin;
  if (splits_code(subject, extent.end)) --extent.end;
  return std::string(subject.substr(extent.begin, extent.size()));
}

}  // namespace

Trail::Trail(const Expression& expression, std::string_view subject)
    : expression_(expression),
      subject_(subject),
      events_(1),
      scopes_(1),
      latest_(expression.variables, none) {}

void Trail::clear() {
  while (events_.size() > 1) pop();
}

void Trail::push(Event event) {
  if (event.variable != none) event.previous = std::exchange(latest_[event.variable], events_.size());
  events_.push_back(event);
}

void Trail::pop() {
  const Event& event = events_.back();
  if (event.variable != none) latest_[event.variable] = event.previous;
  if (event.kind == Event::Kind::open) scopes_.pop_back();
  if (event.kind == Event::Kind::assign) assigned_.pop_back();
  events_.pop_back();
}

void Trail::open(std::size_t group, const Scope& scope) {
  scopes_.push_back(scope);
  scopes_.back().parent = events_.back().scope;
  push({.kind = Event::Kind::open, .scope = scopes_.size() - 1, .group = group});
}

void Trail::close(std::size_t group, std::size_t position) {
  push({.kind = Event::Kind::close,
        .scope = scope().parent,
        .group = group,
        .extent = {scope().begin, position},
        .variable = group == none ? none : expression_.groups[group].variable});
}

void Trail::next_turn() {
  Scope turn = scope();
  ++turn.turns;
  scopes_.push_back(turn);
  push({.kind = Event::Kind::open, .scope = scopes_.size() - 1});
}

void Trail::mark() { push({.scope = events_.back().scope}); }

void Trail::undo() {
  pop();
  drop_assignments();
}

void Trail::assign(std::size_t variable, std::string value) {
  assigned_.push_back(std::move(value));
  push({.kind = Event::Kind::assign,
        .scope = events_.back().scope,
        .variable = variable,
        .text = assigned_.size() - 1});
}

void Trail::drop_assignments(std::size_t keep) {
  while (events_.size() > keep && events_.back().kind == Event::Kind::assign) pop();
}

std::string_view Trail::value(std::size_t variable) const {
  if (latest_[variable] == none) return {};
  const Event& event = events_[latest_[variable]];
  if (event.kind == Event::Kind::assign) return assigned_[event.text];
  return subject_.substr(event.extent.begin, event.extent.size());
}

std::vector<Capture> Trail::capture_tree() const {
  struct Element {
    Capture capture;
    std::size_t top_group;  // Of its ancestor among the children of the root.
  };
  std::vector<Element> elements;
  std::vector<std::size_t> open;
  std::vector<std::size_t> assignable(latest_.size(), none);
  for (const Event& event : events_) {
    if (event.kind == Event::Kind::assign && assignable[event.variable] != none) {
      const std::string& text = assigned_[event.text];
      elements[assignable[event.variable]].capture.text = captured_text(text, {0, text.size()});
    }
    if (event.group == none || expression_.groups[event.group].name.empty()) continue;
    if (event.kind == Event::Kind::open) {
      elements.push_back({{expression_.groups[event.group].name, {}, {}, open.size()},
                          open.empty() ? event.group : elements[open.front()].top_group});
      open.push_back(elements.size() - 1);
      continue;
    }
    Capture& capture = elements[open.back()].capture;
    capture.extent = event.extent;
    capture.text = captured_text(subject_, event.extent);
    if (event.variable != none && capture.depth == 0) assignable[event.variable] = open.back();
    open.pop_back();
  }
  std::ranges::stable_sort(elements, {}, &Element::top_group);
  std::vector<Capture> tree;
  tree.reserve(elements.size());
  for (Element& element : elements) tree.push_back(std::move(element.capture));
  return tree;
}

}  // namespace gpupp::scanner
