// The objects of a graph side by side, with their links rewritten for a device, or with maps of their places.
#pragma once

#include "gpupp/resident.h"
#include "runtime/data/object_graph.h"
#include "runtime/data/packed_words.h"

namespace gpupp::detail {

class ObjectCopy {
 public:
  using Word = ObjectGraph::Word;

  explicit ObjectCopy(ObjectGraph& graph);

  /// All that a copy of a graph that is still current needs for another call.
  void renew_written();

  /// Leaves what is only read on the device. `last`, if any, may have the same there already.
  void keep_on_device(ObjectCopy* last);

  /// Gives the host the bytes that a device has changed.
  void write_back();

  [[nodiscard]] Word* words(bool is_written) const { return words_[is_written].get(); }
  [[nodiscard]] Word size(bool is_written) const { return sizes_[is_written]; }

 private:
  using Objects = ObjectGraph::Objects;
  using Kind = ObjectGraph::Kind;

  [[gnu::always_inline]] inline Word device_pointer(Word pointer, const Objects& targets);
  Word listed_pointer(Word pointer, int kind);
  Word host_pointer(Word pointer);
  [[gnu::always_inline]] inline void rewrite(const Kind& kind, Word object, Word shift, bool is_sound);
  [[gnu::noinline]] void fill(bool is_written);
  void write_back_links();

  ObjectGraph& graph_;
  bool may_change_links_ = false;

  // Each has one for what is only read, and one for the rest.
  std::array<PackedWords, 2> words_;
  std::array<Word, 2> sizes_{};

  std::vector<Word> original_;  // Of the rest.
  std::unique_ptr<resident> on_device_;
};

}  // namespace gpupp::detail
