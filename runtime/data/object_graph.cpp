#include "runtime/data/object_graph.h"

#include <span>
#include <typeinfo>

namespace gpupp::detail {
namespace {

void let_be_shared(ObjectGraph::Kind& kind) {
  if (!kind.links.empty() && !kind.searched) kind.searched = std::make_unique<MarkedMemory>();
}

}  // namespace

ObjectGraph::ObjectGraph(Site site, const ObjectLayout& layout, std::initializer_list<ObjectEntry> entries,
                         StatedSizes sizes, bool is_for_device)
    : site_(site),
      is_for_device_(is_for_device),
      may_dangle_(layout.may_dangle),
      is_mapped_(layout.is_mapped),
      sizes_(sizes),
      classes_(layout.classes),
      entries_(entries) {
  for (const ObjectKind& kind : layout.kinds) kinds_.push_back({kind});
  for (const ObjectUse& use : layout.uses) kinds_[use.kind].uses.push_back(use);
  for (const ObjectLink& link : layout.links) kinds_[link.holder].links.push_back(link);
  for (const ObjectLink& link : layout.links) {
    if (link.leads != Leads::nowhere && link.leads != Leads::beside && link.leads != Leads::up_to &&
        (link.leads != Leads::listed || is_mapped_))
      let_be_shared(kinds_[link.kind]);
  }
  for (const ObjectClass& each : classes_) let_be_shared(kinds_[each.kind]);
  for (const ObjectLink& link : layout.links) sort_out(link);
  search();
  if (is_for_device && marked_[1].shares_word_with(marked_[0])) check_sides_apart();
}

void ObjectGraph::sort_out(const ObjectLink& link) {
  Kind& holder = kinds_[link.holder];
  if (link.leads != Leads::fixed || link.number != 1 || !kinds_[link.kind].searched)
    return holder.other_links.push_back(link);
  for (Count repeat = 0; repeat < link.repeats; ++repeat)
    holder.branches.push_back({static_cast<Word>(link.offset + repeat * link.stride), &kinds_[link.kind]});
}

/// The Itanium ABI puts the distance to the whole object, and the type_info, before a vtable's functions.
ObjectGraph::DynamicClass ObjectGraph::class_of(Word vtable) {
  DynamicClass found;
  if (!readable_.hold(vtable - 16, 16)) return found;
  const Word type = word_at(vtable - 8);
  if (type == 0) {
    found.name = "(compiled without RTTI)";
    return found;
  }
  if (!readable_.hold(type, 16) || !readable_.hold(word_at(type + 8), 1)) return found;
  found.to_top = word_at(vtable - 16);
  const auto& info = *reinterpret_cast<const std::type_info*>(address_at(type));
  found.name = info.name();
  for (const ObjectClass& each : classes_)
    if (is_class(each, info)) found.kind = each.kind;
  return found;
}

ObjectGraph::Objects ObjectGraph::whole_object(Word pointer, Leads leads, int kind) {
  if (stretch(pointer, 8, kind).bytes == 0) return {0, 0, kind};
  const Word vtable = word_at(pointer);
  auto known = dynamic_classes_.find(vtable);
  if (known == dynamic_classes_.end()) known = dynamic_classes_.emplace(vtable, class_of(vtable)).first;
  const DynamicClass& found = known->second;
  if (found.kind >= 0) return stretch(pointer + found.to_top, kinds_[found.kind].size, found.kind);
  if (is_for_device_ && leads == Leads::known_class && found.name != nullptr) {
    fail_loop(site_, "'%s' holds an object of the class %s, which gpupp has not seen; include its header",
              kinds_[kind].name, found.name);
  }
  return stretch(pointer, kinds_[kind].size, kind);
}

void ObjectGraph::add(Word first, Word bytes, int number) {
  if (bytes == 0) return;
  Kind& kind = kinds_[number];
  if (kind.searched && bytes == static_cast<Word>(kind.size) && first % 8 == 0) {
    __builtin_prefetch(address_at(first));
    if (kind.searched->mark_once(first)) kind.waiting.push_back(first);
    return;
  }
  marked_[kind.is_written].mark(first, bytes);
  if (!kind.links.empty() && (!kind.searched || stretches_seen_.insert({first, bytes, number}).second))
    stretches_.push_back({first, bytes, number});
}

bool ObjectGraph::add_array(int kind, Address first, Count count) {
  const Objects array =
      stretch(number_of(first), std::max<Count>(product(count, kinds_[kind].size), 0), kind);
  if (array.bytes == 0) return false;
  stated_.push_back(array);
  add(array.first, array.bytes, kind);
  return true;
}

void ObjectGraph::add_one(Word first, const Kind& kind) {
  const Objects object = stretch(first, kind.size, static_cast<int>(&kind - kinds_.data()));
  add(object.first, object.bytes, object.kind);
}

void ObjectGraph::search_object(const Kind& kind, Word object) {
  for (const auto [offset, target] : kind.branches) {
    const Word pointer = word_at(object + offset);
    if (pointer == 0) continue;
    if (pointer % 8 != 0 || (may_dangle_ && !readable_.hold(pointer, target->size))) {
      add_one(pointer, *target);
    } else if (target->searched->mark_once(pointer)) {
      __builtin_prefetch(address_at(pointer));
      target->waiting.push_back(pointer);
    }
  }
  for_each_link(kind.other_links, object, [&](const ObjectLink& link, Word slot) {
    if (link.leads == Leads::stated)
      return sizes_(*this, link.number, address_at(slot), address_at(slot + link.at));
    const Objects targets = follow(link, slot);
    add(targets.first, targets.bytes, targets.kind);
  });
}

/// In batches, whose objects come from memory at the same time.
void ObjectGraph::search_waiting(Kind& kind) {
  std::array<Word, 64> batch{};
  while (!kind.waiting.empty()) {
    const auto count = std::min(std::ssize(batch), std::ssize(kind.waiting));
    std::copy(kind.waiting.end() - count, kind.waiting.end(), batch.begin());
    kind.waiting.erase(kind.waiting.end() - count, kind.waiting.end());
    for (const Word object : std::span(batch).first(count)) search_object(kind, object);
  }
}

ObjectGraph::Objects ObjectGraph::start_of(const ObjectEntry& entry) {
  const Word first = number_of(entry.first);
  if (entry.leads == Leads::fixed) return stretch(first, std::max<Count>(entry.bytes, 0), entry.kind);
  if (entry.leads != Leads::inside) return whole_object(first, entry.leads, entry.kind);
  return stretch(first != 0 ? first - entry.bytes : 0, kinds_[entry.kind].size, entry.kind);
}

void ObjectGraph::search() {
  for (const ObjectEntry& entry : entries_) {
    starts_.push_back(start_of(entry));
    add(starts_.back().first, starts_.back().bytes, starts_.back().kind);
  }
  if (sizes_) sizes_(*this, StatedSizes::of_rows, nullptr, nullptr);
  const auto is_due = [](const Kind& kind) { return !kind.waiting.empty(); };
  for (std::size_t next = 0; next < stretches_.size() || std::ranges::any_of(kinds_, is_due);) {
    while (next < stretches_.size()) {
      const Objects holders = stretches_[next++];
      for_each_object(holders, [&](Word object) { search_object(kinds_[holders.kind], object); });
    }
    for (Kind& kind : kinds_) search_waiting(kind);
  }
  for (const Kind& kind : kinds_)
    if (kind.searched) marked_[kind.is_written].mark_from_each(*kind.searched, (kind.size + 7) / 8);
}

template <class Visit>
void ObjectGraph::for_all(const Visit& visit) {
  for (const Objects& objects : starts_) visit(objects);
  for (const Objects& objects : stated_) visit(objects);
  for_each_holder([&](const Objects& holders) {
    for_each_link(holders, [&](const ObjectLink& link, Word slot) { visit(follow(link, slot)); });
  });
}

/// Neighbours may share a word, and each side then has its own copy of that.
void ObjectGraph::check_sides_apart() {
  std::vector<Objects> all;
  for_all([&](const Objects& objects) {
    if (objects.bytes != 0) all.push_back(objects);
  });
  std::ranges::sort(all);
  std::array<Objects, 2> furthest;
  for (const Objects& objects : all) {
    const bool is_written = kinds_[objects.kind].is_written;
    if (const Objects& other = furthest[!is_written]; objects.first < other.first + other.bytes)
      refuse_two_names(kinds_[(is_written ? objects : other).kind].name,
                       kinds_[(is_written ? other : objects).kind].name);
    if (Objects& own = furthest[is_written]; objects.first + objects.bytes > own.first + own.bytes)
      own = objects;
  }
}

void ObjectGraph::refuse_two_names(const char* one, const char* other) const {
  fail_loop(site_, "'%s' and '%s' are the same memory, which the body writes; use one name for it", one,
            other);
}

void ObjectGraph::check_apart_from(const UsedBytes& other) {
  const Word first = number_of(other.bytes.begin);
  const Word size = std::max<Count>(other.bytes.size, 0);
  const bool is_written = other.use == Use::variable || other.use >= Use::written_array;
  if (!marked_[1].holds_any(first, size) && !(is_written && marked_[0].holds_any(first, size))) return;
  for_all([&](const Objects& objects) {
    const Kind& kind = kinds_[objects.kind];
    Word object =
        objects.first + (first > objects.first ? (first - objects.first) / kind.size * kind.size : 0);
    for (; object < std::min(objects.first + objects.bytes, first + size); object += kind.size)
      for (const ObjectUse& use : kind.uses)
        if ((is_written || use.is_written) && object + use.begin < first + size && first < object + use.end) {
          refuse_two_names(other.bytes.name, kind.name);
        }
  });
}

}  // namespace gpupp::detail
