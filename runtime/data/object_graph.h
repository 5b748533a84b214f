// All that a loop's entries lead to in the host's memory. Each object is searched once for each of its kinds,
// so cycles end and the work is linear.
#pragma once

#include <compare>
#include <deque>
#include <memory>
#include <set>
#include <string_view>
#include <typeinfo>
#include <unordered_map>
#include <vector>

#include "gpupp/loop_objects.h"
#include "runtime/data/addresses.h"
#include "runtime/data/marked_memory.h"

namespace gpupp::detail {

inline Address address_at(std::uint64_t number) { return reinterpret_cast<Address>(pointer_to(number)); }
inline std::uint64_t word_at(std::uint64_t at) { return peek<std::uint64_t>(address_at(at)); }

inline bool is_class(const ObjectClass& seen, const std::type_info& info) {
  return std::string_view(seen.name) == info.name() && (!seen.is_own || seen.type_info == &info);
}

class ObjectGraph final : StatedSizes::Arrays {
 public:
  using Word = MarkedMemory::Word;

  /// Objects side by side. With no bytes, there is nothing to send.
  struct Objects {
    Word first = 0;
    Word bytes = 0;
    int kind = 0;

    auto operator<=>(const Objects&) const = default;  // NOLINT(modernize-use-nullptr)
  };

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
    /// The starts of single objects, if several links may lead to one.
    std::unique_ptr<MarkedMemory> searched = {};
    std::vector<Word> waiting = {};
  };

  /// Searches. For a device, it throws at an unseen class, and at memory that is both read-only and written.
  ObjectGraph(Site site, const ObjectLayout& layout, std::initializer_list<ObjectEntry> entries,
              StatedSizes sizes, bool is_for_device);

  /// Throws if the loop also gets at these bytes through the graph, and one of the two writes them.
  void check_apart_from(const UsedBytes& other);

  [[nodiscard]] Site site() const { return site_; }
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  [[nodiscard]] const std::vector<ObjectEntry>& entries() const { return entries_; }
  /// What each entry leads to.
  [[nodiscard]] const std::vector<Objects>& starts() const { return starts_; }
  /// The objects with links that are not in a kind's `searched`.
  [[nodiscard]] const std::deque<Objects>& stretches() const { return stretches_; }
  MarkedMemory& marked(bool is_written) { return marked_[is_written]; }
  [[nodiscard]] bool may_dangle() const { return may_dangle_; }
  [[nodiscard]] bool is_mapped() const { return is_mapped_; }
  /// Where dangling pointers led.
  [[nodiscard]] const std::unordered_set<Word>& missing_pages() const { return readable_.missing(); }

  [[gnu::always_inline]] Objects stretch(Word first, Word bytes, int kind) {
    return first == 0 || (may_dangle_ && !readable_.hold(first, bytes)) ? Objects{0, 0, kind}
                                                                        : Objects{first, bytes, kind};
  }

  /// What the link at `slot` leads to.
  [[gnu::always_inline]] Objects follow(const ObjectLink& link, Word slot) {
    const Word pointer = word_at(slot);
    if (pointer == 0) return {};
    const Word size = kinds_[link.kind].size;
    switch (link.leads) {
      case Leads::nowhere:
      case Leads::beside:
      case Leads::stated:
        return {};
      case Leads::listed:
        return is_mapped_ ? stretch(pointer, size, link.kind) : Objects{};
      case Leads::fixed:
        return stretch(pointer, link.number * size, link.kind);
      case Leads::inside:
        return stretch(pointer - link.number, size, link.kind);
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

 private:
  struct DynamicClass {
    int kind = -1;
    Word to_top = 0;
    const char* name = nullptr;  // Null if the pointer leads to no vtable.
  };

  void sort_out(const ObjectLink& link);
  DynamicClass class_of(Word vtable);
  Objects whole_object(Word pointer, Leads leads, int kind);

  [[gnu::always_inline]] inline void add(Word first, Word bytes, int number);
  bool add_array(int kind, Address first, Count count) override;
  [[gnu::noinline]] void add_one(Word first, const Kind& kind);
  [[gnu::always_inline]] inline void search_object(const Kind& kind, Word object);
  [[gnu::noinline]] void search_waiting(Kind& kind);
  Objects start_of(const ObjectEntry& entry);
  void search();

  template <class Visit>
  void for_all(const Visit& visit);
  void check_sides_apart();
  [[noreturn]] void refuse_two_names(const char* one, const char* other) const;

  Site site_;
  bool is_for_device_;
  bool may_dangle_;
  bool is_mapped_;
  StatedSizes sizes_;
  std::vector<ObjectClass> classes_;
  std::vector<ObjectEntry> entries_;
  std::vector<Kind> kinds_;
  std::unordered_map<Word, DynamicClass> dynamic_classes_;
  ReadablePages readable_;
  MarkedMemory rings_;  // Where lists start and end.
  std::vector<Objects> starts_;
  std::vector<Objects> stated_;
  std::deque<Objects> stretches_;
  std::set<Objects> stretches_seen_;
  std::array<MarkedMemory, 2> marked_;  // What is only read, and the rest.
};

}  // namespace gpupp::detail
