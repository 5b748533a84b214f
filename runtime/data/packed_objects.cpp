#include <optional>

#include "gpupp/loop_objects.h"
#include "runtime/data/graph_snapshot.h"
#include "runtime/data/kept_objects.h"
#include "runtime/data/object_copy.h"
#include "runtime/opencl/device.h"

namespace gpupp::detail {

struct PackedObjects::Packing : KeptPacking {
  Packing(Site site, const ObjectLayout& layout, std::initializer_list<ObjectEntry> entries,
          StatedSizes sizes, bool is_for_device)
      : graph(site, layout, entries, sizes, is_for_device) {
    if (is_for_device) copy.emplace(graph);
  }

  void make_lasting(GraphSnapshot::Signature signature, Packing* last) {
    snapshot.emplace(graph, std::move(signature), copy ? copy->size(false) : graph.marked(false).lay_out(0));
    if (copy) copy->keep_on_device(last != nullptr && last->copy ? &*last->copy : nullptr);
  }

  ObjectGraph graph;
  std::optional<ObjectCopy> copy;                     // Host threads need only the graph's checks.
  std::array<ObjectCopy::Word, 2> placeholders = {};  // Their arrays, in its place.
  std::optional<GraphSnapshot> snapshot;              // If it lasts beyond the call.
};

PackedObjects::PackedObjects(Site site, const Placement& placement, const ObjectLayout& layout,
                             std::initializer_list<ObjectEntry> entries, StatedSizes sizes) {
  const bool is_for_device = may_use_device(placement);
  // No snapshot shows whether the expression of a size has another value.
  const bool is_kept = !sizes && are_objects_kept();
  GraphSnapshot::Signature signature;
  if (is_kept) signature = GraphSnapshot::signature_of(layout, entries, is_for_device);
  std::unique_ptr<Packing> last(is_kept ? static_cast<Packing*>(take_packing(site).release()) : nullptr);
  if (last && last->snapshot && last->snapshot->is_current(signature)) {
    if (last->copy) last->copy->renew_written();
    packing_ = last.release();
    return;
  }
  auto packing = std::make_unique<Packing>(site, layout, entries, sizes, is_for_device);
  if (is_kept) packing->make_lasting(std::move(signature), last.get());
  packing_ = packing.release();
}

PackedObjects::~PackedObjects() {
  std::unique_ptr<Packing> packing(packing_);
  if (packing->snapshot) keep_packing(packing_->graph.site(), std::move(packing));
}

void PackedObjects::check_apart_from(std::initializer_list<UsedBytes> others) const {
  for (const UsedBytes& other : others) packing_->graph.check_apart_from(other);
}

void* PackedObjects::start(bool is_written) const {
  return packing_->copy ? packing_->copy->words(is_written) : &packing_->placeholders[is_written];
}

Count PackedObjects::packed_bytes(bool is_written) const {
  return 8 * static_cast<Count>(packing_->copy ? packing_->copy->size(is_written) : 1);
}

void PackedObjects::write_back() const {
  if (packing_->copy) packing_->copy->write_back();
}

}  // namespace gpupp::detail
