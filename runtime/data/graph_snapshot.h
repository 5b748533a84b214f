// All that the search for a graph went by, to tell in a later call whether it would find the same.
#pragma once

#include "runtime/data/object_graph.h"
#include "runtime/data/packed_words.h"

namespace gpupp::detail {

class GraphSnapshot {
 public:
  using Word = ObjectGraph::Word;

  /// Equal for calls that pack the same memory in the same way.
  using Signature = std::vector<Word>;
  static Signature signature_of(const ObjectLayout& layout, std::initializer_list<ObjectEntry> entries,
                                bool is_for_device);

  /// The graph's read-only words have been laid out, up to `read_only_end`.
  GraphSnapshot(ObjectGraph& graph, Signature signature, Word read_only_end);

  /// Whether a new search would find the same objects, and those that are only read unchanged.
  [[nodiscard]] bool is_current(const Signature& signature) const;

 private:
  void mark_shape_of_written();

  ObjectGraph& graph_;
  Signature signature_;
  MarkedMemory shape_of_written_;  // Their pointers, counts and vtable pointers.
  PackedWords read_only_words_, shape_words_;
};

}  // namespace gpupp::detail
