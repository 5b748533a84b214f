#include "runtime/data/graph_snapshot.h"

namespace gpupp::detail {
namespace {

bool leads_to_class(Leads leads) { return leads == Leads::any_class || leads == Leads::known_class; }

PackedWords copy_of(const MarkedMemory& memory, std::size_t size) {
  PackedWords words = new_words(size);
  memory.copy_to(words.get());
  return words;
}

}  // namespace

GraphSnapshot::Signature GraphSnapshot::signature_of(const ObjectLayout& layout,
                                                     std::initializer_list<ObjectEntry> entries,
                                                     bool is_for_device) {
  Signature words;
  const auto add = [&](auto... values) { (words.push_back(static_cast<Word>(values)), ...); };
  add(is_for_device, layout.may_dangle, layout.is_mapped, layout.kinds.size(), layout.uses.size(),
      layout.classes.size(), layout.links.size());
  for (const auto& [size, is_written, name] : layout.kinds) add(size, is_written, address(name));
  for (const auto& [kind, begin, end, is_written] : layout.uses) add(kind, begin, end, is_written);
  for (const auto& [name, kind, is_own, type_info] : layout.classes)
    add(address(name), kind, is_own, reinterpret_cast<Word>(type_info));
  for (const auto& [holder, offset, repeats, stride, leads, kind, at, number, may_change] : layout.links)
    add(holder, offset, repeats, stride, leads, kind, at, number, may_change);
  for (const auto& [first, leads, kind, bytes] : entries) add(number_of(first), leads, kind, bytes);
  return words;
}

GraphSnapshot::GraphSnapshot(ObjectGraph& graph, Signature signature, Word read_only_end)
    : graph_(graph), signature_(std::move(signature)) {
  mark_shape_of_written();
  read_only_words_ = copy_of(graph.marked(false), read_only_end);
  shape_words_ = copy_of(shape_of_written_, shape_of_written_.lay_out(0));
}

bool GraphSnapshot::is_current(const Signature& signature) const {
  ReadablePages pages;
  const auto holds = [&](const MarkedMemory& memory, const PackedWords& words) {
    return memory.is_readable(pages) && memory.equals(words.get());
  };
  return signature == signature_ && holds(graph_.marked(false), read_only_words_) &&
         holds(shape_of_written_, shape_words_) &&
         (!graph_.may_dangle() || graph_.marked(true).is_readable(pages)) &&
         std::ranges::none_of(graph_.missing_pages(), [&](Word page) { return pages.hold(page, 1); });
}

void GraphSnapshot::mark_shape_of_written() {
  if (std::ranges::none_of(graph_.kinds(), &ObjectKind::is_written)) return;
  const auto mark_class = [&](Word pointer, const ObjectGraph::Objects& object) {
    if (object.bytes != 0 && graph_.kinds()[object.kind].is_written) shape_of_written_.mark(pointer, 8);
  };
  for (std::size_t at = 0; at < graph_.entries().size(); ++at)
    if (leads_to_class(graph_.entries()[at].leads))
      mark_class(number_of(graph_.entries()[at].first), graph_.starts()[at]);
  graph_.for_each_holder([&](const ObjectGraph::Objects& holders) {
    graph_.for_each_link(holders, [&](const ObjectLink& link, Word slot) {
      if (leads_to_class(link.leads)) mark_class(word_at(slot), graph_.follow(link, slot));
      if (!graph_.kinds()[holders.kind].is_written) return;
      shape_of_written_.mark(slot, 8);
      shape_of_written_.mark(slot + link.at, 8);
    });
  });
}

}  // namespace gpupp::detail
