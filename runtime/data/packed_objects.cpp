// Packing marks all that the entries lead to, copies the marked words, and rewrites the links in the copies.
// Each object is searched once for each of its kinds, so cycles end and the work is linear.
#include <deque>
#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <typeinfo>
#include <unordered_map>
#include <vector>

#include "gpupp/loop_objects.h"
#include "gpupp/resident.h"
#include "runtime/data/kept_objects.h"
#include "runtime/data/marked_memory.h"
#include "runtime/data/packed_words.h"
#include "runtime/failure.h"
#include "runtime/opencl/device.h"
#include "runtime/process.h"
#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

using Word = MarkedMemory::Word;

// As in runtime/kernels/tagged.cl.
constexpr std::array<Word, 2> tags = {Word{0x70} << 56, Word{0x68} << 56};

// NOLINTNEXTLINE(performance-no-int-to-ptr)
Address address_at(Word number) { return reinterpret_cast<Address>(number); }
Word word_at(Word address) { return peek<Word>(address_at(address)); }

/// A device that cannot be opened is for the launch to report.
bool may_use_device(const Placement& placement) {
  if (!can_use_drivers()) return false;
  try {
    return check_setting() || (placement.use_device && device_for_loop(placement.device) != nullptr);
  } catch (const Failure&) {
    return true;
  }
}

/// Objects side by side. With no bytes, there is nothing to send.
struct Objects {
  Word first = 0;
  Word bytes = 0;
  int kind = 0;

  bool operator<(const Objects& other) const {
    return std::tie(first, bytes, kind) < std::tie(other.first, other.bytes, other.kind);
  }
};

/// What some words of the host's memory held.
class Snapshot {
 public:
  void take(const MarkedMemory& memory, Word size) {
    memory_ = &memory;
    words_ = new_words(size);
    memory.copy_to(words_.get());
  }
  bool is_current(ReadablePages& pages) const {
    return memory_->is_readable(pages) && memory_->equals(words_.get());
  }

 private:
  const MarkedMemory* memory_ = nullptr;
  PackedWords words_;
};

/// Equal for calls that pack the same memory in the same way.
std::vector<Word> signature_of(const ObjectLayout& layout, std::initializer_list<ObjectEntry> entries,
                               bool is_for_device) {
  std::vector<Word> words;
  const auto add = [&](auto... values) { (words.push_back(static_cast<Word>(values)), ...); };
  add(is_for_device, layout.may_dangle, layout.kinds.size(), layout.uses.size(), layout.classes.size(),
      layout.links.size());
  for (const auto& [size, is_written, name] : layout.kinds)
    add(size, is_written, reinterpret_cast<Word>(name));
  for (const auto& [kind, begin, end, is_written] : layout.uses) add(kind, begin, end, is_written);
  for (const auto& [name, kind, is_own, type_info] : layout.classes)
    add(reinterpret_cast<Word>(name), kind, is_own, reinterpret_cast<Word>(type_info));
  for (const auto& [holder, offset, repeats, stride, leads, kind, at, number, may_change] : layout.links)
    add(holder, offset, repeats, stride, leads, kind, at, number, may_change);
  for (const auto& [first, leads, kind, bytes] : entries) add(number_of(first), leads, kind, bytes);
  return words;
}

bool leads_to_class(Leads leads) { return leads == Leads::any_class || leads == Leads::known_class; }

}  // namespace

class PackedObjects::Packer : public KeptPacking {
 public:
  Packer(Site site, const ObjectLayout& layout, std::initializer_list<ObjectEntry> entries,
         bool is_for_device)
      : site_(site),
        is_for_device_(is_for_device),
        may_dangle_(layout.may_dangle),
        may_change_links_(std::ranges::any_of(layout.links, &ObjectLink::may_change)),
        classes_(layout.classes),
        entries_(entries) {
    for (const ObjectKind& kind : layout.kinds) kinds_.push_back({kind});
    for (const ObjectUse& use : layout.uses) kinds_[use.kind].uses.push_back(use);
    for (const ObjectLink& link : layout.links) kinds_[link.holder].links.push_back(link);
    for (const ObjectLink& link : layout.links) {
      if (link.leads != Leads::nowhere && link.leads != Leads::beside && link.leads != Leads::up_to &&
          link.leads != Leads::listed)
        let_be_shared(kinds_[link.kind]);
    }
    for (const ObjectClass& each : classes_) let_be_shared(kinds_[each.kind]);
    for (const ObjectLink& link : layout.links) sort_out(link);
  }

  void pack() {
    for (const ObjectEntry& entry : entries_) {
      starts_.push_back(entry.leads == Leads::fixed
                            ? stretch(number_of(entry.first), std::max<Count>(entry.bytes, 0), entry.kind)
                            : whole_object(number_of(entry.first), entry.leads, entry.kind));
      add(starts_.back().first, starts_.back().bytes, starts_.back().kind);
    }
    search();
    if (!is_for_device_) return;  // Host threads need only check_apart_from().
    if (const Word both = marked_[1].common_word(marked_[0])) {
      fail_loop(site_, "'%s' and '%s' are the same memory, which the body writes; use one name for it",
                name_at(both, true), name_at(both, false));
    }
    for (const bool is_written : {false, true}) {
      sizes_[is_written] = marked_[is_written].lay_out(is_written ? 1 : 2 * entries_.size());
      words_[is_written] = new_words(sizes_[is_written]);
    }
    fill(false);
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      words_[0][at] = device_pointer(number_of(entries_[at].first), starts_[at]);
      words_[0][entries_.size() + at] = words_[0][at] + starts_[at].bytes;
    }
    pack_written();
  }

  /// All that a packing which is current needs for another call.
  void pack_written() {
    if (!is_for_device_) return;
    words_[1][0] = 0;
    fill(true);
    original_.assign(words_[1].get(), words_[1].get() + sizes_[1]);
  }

  /// Notes all that the search went by, and leaves what is only read on the device. `last` may have it there.
  void make_lasting(std::vector<Word> signature, Packer* last) {
    signature_ = std::move(signature);
    mark_shape_of_written();
    snapshots_[0].take(marked_[0], is_for_device_ ? sizes_[0] : marked_[0].lay_out(0));
    snapshots_[1].take(shape_of_written_, shape_of_written_.lay_out(0));
    if (!is_for_device_) return;
    if (last != nullptr && last->on_device_ && last->sizes_[0] == sizes_[0] &&
        std::equal(words_[0].get(), words_[0].get() + sizes_[0], last->words_[0].get())) {
      words_[0] = std::move(last->words_[0]);
      on_device_ = std::move(last->on_device_);
    } else {
      on_device_ = std::make_unique<resident>(words_[0].get(), sizes_[0]);
    }
  }

  [[nodiscard]] bool is_lasting() const { return !signature_.empty(); }
  [[nodiscard]] Site site() const { return site_; }

  /// Whether a new search would find the same objects, and those that are only read unchanged.
  [[nodiscard]] bool is_current(const std::vector<Word>& signature) const {
    ReadablePages pages;
    return signature == signature_ && snapshots_[0].is_current(pages) && snapshots_[1].is_current(pages) &&
           (!may_dangle_ || marked_[1].is_readable(pages)) &&
           std::ranges::none_of(readable_.missing(), [&](Word page) { return pages.hold(page, 1); });
  }

  void check_apart_from(const UsedBytes& other) {
    const Word first = number_of(other.bytes.begin);
    const Word size = std::max<Count>(other.bytes.size, 0);
    const bool is_written = other.use == Use::variable || other.use == Use::written_array;
    if (!marked_[1].holds_any(first, size) && !(is_written && marked_[0].holds_any(first, size))) return;
    for_all([&](const Objects& objects) {
      const Kind& kind = kinds_[objects.kind];
      Word object =
          objects.first + (first > objects.first ? (first - objects.first) / kind.size * kind.size : 0);
      for (; object < std::min(objects.first + objects.bytes, first + size); object += kind.size)
        for (const ObjectUse& use : kind.uses)
          if ((is_written || use.is_written) && object + use.begin < first + size &&
              first < object + use.end) {
            fail_loop(site_, "'%s' and '%s' are the same memory, which the body writes; use one name for it",
                      other.bytes.name, kind.name);
          }
    });
  }

  void* start(bool is_written) {
    return words_[is_written] ? words_[is_written].get() : &placeholders_[is_written];
  }
  [[nodiscard]] Count bytes(bool is_written) const { return 8 * static_cast<Count>(sizes_[is_written]); }

  void write_back() {
    if (!is_for_device_) return;
    if (may_change_links_) write_back_links();
    marked_[1].store_changes(words_[1].get(), original_.data());
  }

 private:
  struct Kind;

  /// A link to one object that has links. Trees and lists consist of them, so they have loops of their own.
  struct Branch {
    Word offset;
    Kind* target;
  };

  struct Kind : ObjectKind {
    std::vector<ObjectUse> uses = {};
    std::vector<ObjectLink> links = {};
    std::vector<Branch> branches = {};  // With `other_links`, the same as `links`.
    std::vector<ObjectLink> other_links = {};
    std::unique_ptr<MarkedMemory> searched =
        {};  // The starts of single objects, if several links may lead to one.
    std::vector<Word> waiting = {};
  };

  struct DynamicClass {
    int kind = -1;
    Word to_top = 0;
    const char* name = nullptr;  // Null if the pointer leads to no vtable.
  };

  static void let_be_shared(Kind& kind) {
    if (!kind.links.empty() && !kind.searched) kind.searched = std::make_unique<MarkedMemory>();
  }

  void sort_out(const ObjectLink& link) {
    Kind& holder = kinds_[link.holder];
    if (link.leads != Leads::fixed || link.number != 1 || !kinds_[link.kind].searched)
      return holder.other_links.push_back(link);
    for (Count repeat = 0; repeat < link.repeats; ++repeat)
      holder.branches.push_back({static_cast<Word>(link.offset + repeat * link.stride), &kinds_[link.kind]});
  }

  [[gnu::always_inline]] Objects stretch(Word first, Word bytes, int kind) {
    return first == 0 || (may_dangle_ && !readable_.hold(first, bytes)) ? Objects{0, 0, kind}
                                                                        : Objects{first, bytes, kind};
  }

  /// The Itanium ABI puts the distance to the whole object, and the type_info, before a vtable's functions.
  DynamicClass class_of(Word vtable) {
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
      if (std::string_view(each.name) == found.name && (!each.is_own || each.type_info == &info))
        found.kind = each.kind;
    return found;
  }

  Objects whole_object(Word pointer, Leads leads, int kind) {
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

  /// What the link at `slot` leads to.
  [[gnu::always_inline]] Objects follow(const ObjectLink& link, Word slot) {
    const Word pointer = word_at(slot);
    if (pointer == 0) return {};
    const Word size = kinds_[link.kind].size;
    switch (link.leads) {
      case Leads::nowhere:
      case Leads::beside:
      case Leads::listed:
        return {};
      case Leads::fixed:
        return stretch(pointer, link.number * size, link.kind);
      case Leads::ring_start:
        rings_.mark(slot, 8);
        [[fallthrough]];
      case Leads::ring:
        return rings_.holds_any(pointer, 8) ? Objects{} : stretch(pointer, size, link.kind);
      case Leads::counted:
        return stretch(pointer, (word_at(slot + link.at) + link.number) * size, link.kind);
      case Leads::up_to:
        return stretch(pointer, word_at(slot + link.at) - pointer, link.kind);
      default:
        return whole_object(pointer, link.leads, link.kind);
    }
  }

  template <class Visit>
  [[gnu::always_inline]] static void for_each_link(const std::vector<ObjectLink>& links, Word object,
                                                   const Visit& visit) {
    for (const ObjectLink& link : links)
      for (Count repeat = 0; repeat < link.repeats; ++repeat)
        visit(link, object + link.offset + repeat * link.stride);
  }

  template <class Visit>
  void for_each_object(Objects objects, const Visit& visit) {
    const Word size = kinds_[objects.kind].size;
    for (Word object = objects.first; object + size <= objects.first + objects.bytes; object += size)
      visit(object);
  }

  template <class Visit>
  void for_each_link(Objects holders, const Visit& visit) {
    for_each_object(holders, [&](Word object) { for_each_link(kinds_[holders.kind].links, object, visit); });
  }

  /// All that have links.
  template <class Visit>
  void for_each_holder(const Visit& visit) {
    for (const Objects& holders : stretches_) visit(holders);
    for (int number = 0; number < std::ssize(kinds_); ++number)
      if (const Kind& kind = kinds_[number]; kind.searched)
        kind.searched->for_each_word([&](Word object) {
          visit(Objects{object, static_cast<Word>(kind.size), number});
        });
  }

  template <class Visit>
  void for_all(const Visit& visit) {
    for (const Objects& objects : starts_) visit(objects);
    for_each_holder([&](const Objects& holders) {
      for_each_link(holders, [&](const ObjectLink& link, Word slot) { visit(follow(link, slot)); });
    });
  }

  const char* name_at(Word word, bool is_written) {
    const char* name = "";
    for_all([&](const Objects& objects) {
      if (kinds_[objects.kind].is_written == is_written && objects.first < word + 8 &&
          word < objects.first + objects.bytes)
        name = kinds_[objects.kind].name;
    });
    return name;
  }

  [[gnu::always_inline]] void add(Word first, Word bytes, int number) {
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

  [[gnu::noinline]] void add_one(Word first, const Kind& kind) {
    const Objects object = stretch(first, kind.size, static_cast<int>(&kind - kinds_.data()));
    add(object.first, object.bytes, object.kind);
  }

  [[gnu::always_inline]] void search_object(const Kind& kind, Word object) {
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
      const Objects targets = follow(link, slot);
      add(targets.first, targets.bytes, targets.kind);
    });
  }

  /// In batches, whose objects come from memory at the same time.
  [[gnu::noinline]] void search_waiting(Kind& kind) {
    std::array<Word, 64> batch{};
    while (!kind.waiting.empty()) {
      const auto count = std::min(std::ssize(batch), std::ssize(kind.waiting));
      std::copy(kind.waiting.end() - count, kind.waiting.end(), batch.begin());
      kind.waiting.erase(kind.waiting.end() - count, kind.waiting.end());
      for (const Word object : std::span(batch).first(count)) search_object(kind, object);
    }
  }

  void search() {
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

  [[gnu::always_inline]] Word device_pointer(Word pointer, const Objects& targets) {
    if (pointer == 0) return 0;
    const bool is_written = kinds_[targets.kind].is_written;
    return targets.bytes == 0 ? to_nothing(pointer, is_written)
                              : tags[is_written] + marked_[is_written].place_of(pointer);
  }

  /// One that the loop may copy has to keep its value.
  [[nodiscard]] Word to_nothing(Word pointer, bool is_written) const {
    return may_change_links_ ? pointer : tags[is_written];
  }

  Word host_pointer(Word pointer) {
    for (const bool is_written : {false, true})
      if (const Word place = pointer - tags[is_written]; place / 8 < sizes_[is_written])
        if (const Word address = marked_[is_written].address_of(place)) return address;
    return pointer;
  }

  /// Leaves no difference in them for store_changes().
  void write_back_links() {
    for_each_holder([&](const Objects& holders) {
      if (!kinds_[holders.kind].is_written) return;
      for_each_link(holders, [&](const ObjectLink& link, Word slot) {
        if (!link.may_change) return;
        const Word place = marked_[1].place_of(slot);
        const Address now = reinterpret_cast<Address>(words_[1].get()) + place;
        const Word before = peek<Word>(reinterpret_cast<Address>(original_.data()) + place);
        if (peek<Word>(now) == before) return;
        poke(address_at(slot), host_pointer(peek<Word>(now)));
        poke(now, before);
      });
    });
  }

  /// A pointer into none of the entries fails the kernel's check of their sizes, if it is followed.
  Word listed_pointer(Word pointer, int kind) {
    Word found = device_pointer(pointer, {0, 0, kind});
    for (const Objects& array : starts_) {
      if (array.kind != kind || array.bytes == 0 || pointer - array.first > array.bytes) continue;
      found = device_pointer(array.first, array) + (pointer - array.first);
    }
    return found;
  }

  /// `shift` leads from the object to its copy.
  [[gnu::always_inline]] void rewrite(const Kind& kind, Word object, Word shift, bool is_sound) {
    for (const auto [offset, target] : kind.branches) {
      const Word pointer = word_at(object + offset);
      if (pointer == 0) continue;
      const bool is_there = is_sound || stretch(pointer, target->size, 0).bytes != 0;
      poke(address_at(object + offset + shift),
           is_there ? tags[target->is_written] + marked_[target->is_written].place_of(pointer)
                    : to_nothing(pointer, target->is_written));
    }
    for_each_link(kind.other_links, object, [&](const ObjectLink& link, Word slot) {
      if (link.leads == Leads::ring_start || link.leads == Leads::ring) return;
      Word value = link.number;
      if (link.leads == Leads::beside)
        value = word_at(slot + link.at + shift) + (word_at(slot) - word_at(slot + link.at));
      else if (link.leads == Leads::listed)
        value = listed_pointer(word_at(slot), link.kind);
      else if (link.leads != Leads::nowhere)
        value = device_pointer(word_at(slot), follow(link, slot));
      poke(address_at(slot + shift), value);
    });
  }

  [[gnu::noinline]] void fill(bool is_written) {
    MarkedMemory& marked = marked_[is_written];
    marked.copy_to(words_[is_written].get());
    const auto copy = reinterpret_cast<Word>(words_[is_written].get());
    const bool is_sound = readable_.missing().empty();
    for (const Objects& holders : stretches_) {
      const Kind& kind = kinds_[holders.kind];
      if (kind.is_written != is_written) continue;
      const Word shift = copy + marked.place_of(holders.first) - holders.first;
      for_each_object(holders, [&](Word object) { rewrite(kind, object, shift, is_sound); });
    }
    for (const Kind& kind : kinds_)
      if (kind.searched && kind.is_written == is_written)
        kind.searched->for_each_word(
            [&](Word object) { rewrite(kind, object, copy + marked.place_of(object) - object, is_sound); });
  }

  void mark_shape_of_written() {
    if (std::ranges::none_of(kinds_, &Kind::is_written)) return;
    const auto mark_class = [&](Word pointer, const Objects& object) {
      if (object.bytes != 0 && kinds_[object.kind].is_written) shape_of_written_.mark(pointer, 8);
    };
    for (std::size_t at = 0; at < entries_.size(); ++at)
      if (leads_to_class(entries_[at].leads)) mark_class(number_of(entries_[at].first), starts_[at]);
    for_each_holder([&](const Objects& holders) {
      for_each_link(holders, [&](const ObjectLink& link, Word slot) {
        if (leads_to_class(link.leads)) mark_class(word_at(slot), follow(link, slot));
        if (!kinds_[holders.kind].is_written) return;
        shape_of_written_.mark(slot, 8);
        shape_of_written_.mark(slot + link.at, 8);
      });
    });
  }

  Site site_;
  bool is_for_device_;
  bool may_dangle_;
  bool may_change_links_;
  std::vector<ObjectClass> classes_;
  std::vector<ObjectEntry> entries_;
  std::vector<Kind> kinds_;
  std::unordered_map<Word, DynamicClass> dynamic_classes_;
  ReadablePages readable_;
  MarkedMemory rings_;  // Where lists start and end.
  std::vector<Objects> starts_;
  std::deque<Objects> stretches_;  // Those with links that are not in a kind's `searched`.
  std::set<Objects> stretches_seen_;

  // Each has one for what is only read, and one for the rest.
  std::array<MarkedMemory, 2> marked_;
  std::array<PackedWords, 2> words_;
  std::array<Word, 2> sizes_ = {1, 1};
  std::array<Word, 2> placeholders_ = {};

  std::vector<Word> original_;

  // Only for one that lasts.
  std::vector<Word> signature_;
  MarkedMemory shape_of_written_;  // Their pointers, counts and vtable pointers.
  std::array<Snapshot, 2> snapshots_;
  std::unique_ptr<resident> on_device_;
};

PackedObjects::PackedObjects(Site site, const Placement& placement, const ObjectLayout& layout,
                             std::initializer_list<ObjectEntry> entries) {
  const bool is_for_device = may_use_device(placement);
  const bool is_kept = are_objects_kept();
  std::vector<Word> signature = is_kept ? signature_of(layout, entries, is_for_device) : std::vector<Word>();
  std::unique_ptr<Packer> last(is_kept ? static_cast<Packer*>(take_packing(site).release()) : nullptr);
  if (last && last->is_current(signature)) {
    last->pack_written();
    packer_ = last.release();
    return;
  }
  auto packer = std::make_unique<Packer>(site, layout, entries, is_for_device);
  packer->pack();
  if (is_kept) packer->make_lasting(std::move(signature), last.get());
  packer_ = packer.release();
}

PackedObjects::~PackedObjects() {
  std::unique_ptr<Packer> packer(packer_);
  if (packer->is_lasting()) keep_packing(packer_->site(), std::move(packer));
}

void PackedObjects::check_apart_from(std::initializer_list<UsedBytes> others) const {
  for (const UsedBytes& other : others) packer_->check_apart_from(other);
}

void* PackedObjects::start(bool is_written) const { return packer_->start(is_written); }
Count PackedObjects::packed_bytes(bool is_written) const { return packer_->bytes(is_written); }
void PackedObjects::write_back() const { packer_->write_back(); }

UnpackedBits::UnpackedBits(const Placement& placement, const Extent& words)
    : words_(words.base),
      // Host threads use the words themselves, but an empty array would not make them keep order.
      count_(may_use_device(placement) ? 8 * words.end_element * words.element_bytes
                                       : std::min<Count>(words.end_element, 1)),
      bytes_(new unsigned char[2 * count_ + 1]()) {
  for (Count bit = 0; bit < count_; ++bit)
    bytes_[bit] = bytes_[count_ + bit] = words_[bit / 8] >> bit % 8 & 1;
}

UnpackedBits::~UnpackedBits() { delete[] bytes_; }

void UnpackedBits::write_back() const {
  for (Count bit = 0; bit < count_; ++bit)
    if (bytes_[bit] != bytes_[count_ + bit]) words_[bit / 8] ^= 1 << bit % 8;
}

}  // namespace gpupp::detail
