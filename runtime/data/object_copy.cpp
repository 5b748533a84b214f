#include "runtime/data/object_copy.h"

#include <utility>

namespace gpupp::detail {
namespace {

// As in runtime/kernels/tagged.cl.
constexpr std::array<std::uint64_t, 2> tags = {0x70UL << 56, 0x68UL << 56};

}  // namespace

ObjectCopy::ObjectCopy(ObjectGraph& graph) : graph_(graph) {
  const std::size_t entries = graph.entries().size();
  const bool is_mapped = graph.is_mapped();
  for (const Kind& kind : graph.kinds())
    may_change_links_ |= !is_mapped && std::ranges::any_of(kind.links, &ObjectLink::may_change);
  sizes_ = {graph.marked(false).lay_out(2 * entries + (is_mapped ? 2 : 0)), graph.marked(true).lay_out(1)};
  std::array<Word, 2> maps{};
  for (int side = 0; is_mapped && side < 2; ++side)
    maps[side] = std::exchange(sizes_[0], sizes_[0] + graph.marked(side != 0).map_size());
  words_ = {new_words(sizes_[0]), new_words(sizes_[1])};
  for (int side = 0; is_mapped && side < 2; ++side) {
    words_[0][2 * entries + side] = maps[side];
    graph.marked(side != 0).write_map(&words_[0][maps[side]]);
  }
  fill(false);
  for (std::size_t at = 0; at < entries; ++at) {
    const Word first = number_of(graph.entries()[at].first);
    words_[0][at] = is_mapped ? first : device_pointer(first, graph.starts()[at]);
    words_[0][entries + at] = words_[0][at] + graph.starts()[at].bytes;
  }
  renew_written();
}

void ObjectCopy::renew_written() {
  words_[1][0] = 0;
  fill(true);
  original_.assign(words(true), words(true) + size(true));
}

void ObjectCopy::keep_on_device(ObjectCopy* last) {
  if (last != nullptr && last->on_device_ && last->size(false) == size(false) &&
      std::equal(words(false), words(false) + size(false), last->words(false))) {
    words_[0] = std::move(last->words_[0]);
    on_device_ = std::move(last->on_device_);
  } else {
    on_device_ = std::make_unique<resident>(words(false), size(false));
  }
}

void ObjectCopy::write_back() {
  if (may_change_links_) write_back_links();
  graph_.marked(true).store_changes(words(true), original_.data());
}

/// One that leads to nothing keeps its value, which may be a mark such as -1.
ObjectCopy::Word ObjectCopy::device_pointer(Word pointer, const Objects& targets) {
  const bool is_written = graph_.kinds()[targets.kind].is_written;
  return targets.bytes == 0 ? pointer : tags[is_written] + graph_.marked(is_written).place_of(pointer);
}

ObjectCopy::Word ObjectCopy::host_pointer(Word pointer) {
  for (const bool is_written : {false, true})
    if (const Word place = pointer - tags[is_written]; place / 8 < sizes_[is_written])
      if (const Word found = graph_.marked(is_written).address_of(place)) return found;
  return pointer;
}

/// Leaves no difference in them for store_changes().
void ObjectCopy::write_back_links() {
  graph_.for_each_holder([&](const Objects& holders) {
    if (!graph_.kinds()[holders.kind].is_written) return;
    graph_.for_each_link(holders, [&](const ObjectLink& link, Word slot) {
      if (!link.may_change) return;
      const Word place = graph_.marked(1).place_of(slot);
      const Address now = reinterpret_cast<Address>(words_[1].get()) + place;
      const Word before = peek<Word>(reinterpret_cast<Address>(original_.data()) + place);
      if (peek<Word>(now) == before) return;
      poke(address_at(slot), host_pointer(peek<Word>(now)));
      poke(now, before);
    });
  });
}

/// A pointer into none of the entries fails the kernel's check of their sizes, if it is followed.
ObjectCopy::Word ObjectCopy::listed_pointer(Word pointer, int kind) {
  Word found = pointer;
  for (const Objects& array : graph_.starts()) {
    if (array.kind != kind || array.bytes == 0 || pointer - array.first > array.bytes) continue;
    found = device_pointer(array.first, array) + (pointer - array.first);
  }
  return found;
}

/// `shift` leads from the object to its copy.
void ObjectCopy::rewrite(const Kind& kind, Word object, Word shift, bool is_sound) {
  if (graph_.is_mapped()) {
    return ObjectGraph::for_each_link(kind.links, object, [&](const ObjectLink& link, Word slot) {
      if (link.leads == Leads::nowhere) poke(address_at(slot + shift), static_cast<Word>(link.number));
    });
  }
  for (const auto [offset, target] : kind.branches) {
    const Word pointer = word_at(object + offset);
    if (pointer == 0) continue;
    const bool is_there = is_sound || graph_.stretch(pointer, target->size, 0).bytes != 0;
    poke(address_at(object + offset + shift),
         is_there ? tags[target->is_written] + graph_.marked(target->is_written).place_of(pointer) : pointer);
  }
  ObjectGraph::for_each_link(kind.other_links, object, [&](const ObjectLink& link, Word slot) {
    if (link.leads == Leads::ring_start || link.leads == Leads::ring) return;
    Word value = link.number;
    if (link.leads == Leads::beside)
      value = word_at(slot + link.at + shift) + (word_at(slot) - word_at(slot + link.at));
    else if (link.leads == Leads::listed)
      value = listed_pointer(word_at(slot), link.kind);
    else if (link.leads != Leads::nowhere)
      value = device_pointer(word_at(slot), graph_.follow(link, slot));
    poke(address_at(slot + shift), value);
  });
}

void ObjectCopy::fill(bool is_written) {
  MarkedMemory& marked = graph_.marked(is_written);
  marked.copy_to(words_[is_written].get());
  const auto copy = address(words(is_written));
  const bool is_sound = graph_.missing_pages().empty();
  for (const Objects& holders : graph_.stretches()) {
    const Kind& kind = graph_.kinds()[holders.kind];
    if (kind.is_written != is_written) continue;
    const Word shift = copy + marked.place_of(holders.first) - holders.first;
    graph_.for_each_object(holders, [&](Word object) { rewrite(kind, object, shift, is_sound); });
  }
  for (const Kind& kind : graph_.kinds())
    if (kind.searched && kind.is_written == is_written)
      kind.searched->for_each_word(
          [&](Word object) { rewrite(kind, object, copy + marked.place_of(object) - object, is_sound); });
}

}  // namespace gpupp::detail
