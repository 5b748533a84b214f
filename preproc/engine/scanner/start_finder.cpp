#include "preproc/engine/scanner/start_finder.h"

#include <algorithm>
#include <cstring>

#include "preproc/engine/scanner/analysis.h"

namespace gpupp::scanner {
namespace {

constexpr std::size_t max_landmarks = 4;

char only_member(const CharacterSet& characters) {
  std::size_t c = 0;
  while (!characters[c]) ++c;
  return static_cast<char>(c);
}

}  // namespace

StartFinder::StartFinder(const Expression& expression, std::string_view subject)
    : subject_(subject),
      may_be_empty_(length_of(expression.root).min == 0),
      first_(first_characters(expression.root)) {
  Landmark current;
  collect_landmarks(expression.root, current);
  end_landmark(current);
}

void StartFinder::collect_landmarks(const Node& node, Landmark& current) {
  if (node.kind == Node::Kind::sequence || node.kind == Node::Kind::group) {
    for (const Node& child : node.children) collect_landmarks(child, current);
  } else if (node.kind == Node::Kind::character && node.characters.count() == 1) {
    current.text += only_member(node.characters);
  } else if (const std::size_t longest = length_of(node).max; longest > 0) {
    end_landmark(current);
    current.lead_characters |= all_characters(node);
    current.max_lead = add_lengths(current.max_lead, longest);
  }
}

void StartFinder::end_landmark(Landmark& current) {
  if (!current.text.empty() && landmarks_.size() < max_landmarks) landmarks_.push_back(current);
  for (const unsigned char c : current.text) current.lead_characters.set(c);
  current.max_lead = add_lengths(current.max_lead, current.text.size());
  current.text.clear();
}

bool StartFinder::find(Landmark& landmark, std::size_t position) const {
  const void* found = memmem(subject_.data() + position, subject_.size() - position, landmark.text.data(),
                             landmark.text.size());
  if (found == nullptr) return false;
  landmark.found = static_cast<const char*>(found) - subject_.data();
  const std::size_t lowest = landmark.found - std::min(landmark.max_lead, landmark.found - position);
  std::size_t start = landmark.lead_characters.all() ? lowest : landmark.found;
  while (start > lowest && landmark.lead_characters[static_cast<unsigned char>(subject_[start - 1])]) --start;
  landmark.earliest_start = start;
  return true;
}

bool StartFinder::may_start_at(std::size_t position) const {
  return may_be_empty_ ||
         (position < subject_.size() && first_[static_cast<unsigned char>(subject_[position])]);
}

std::size_t StartFinder::next(std::size_t position) {
  while (position < subject_.size()) {
    const std::size_t before = position;
    for (Landmark& landmark : landmarks_) {
      if ((landmark.found == none || landmark.found < position) && !find(landmark, position)) return none;
      position = std::max(position, landmark.earliest_start);
    }
    while (position < subject_.size() && !may_start_at(position)) ++position;
    if (position == before) return position;
  }
  return position == subject_.size() && may_be_empty_ ? position : none;
}

}  // namespace gpupp::scanner
