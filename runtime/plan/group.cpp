// Runs a group as one exact launch. The items' values become columns, and the slices of a `_local` parameter
// are packed into one array, since they may lie anywhere and overlap.
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "gpupp/procedure.h"
#include "runtime/plan/call.h"
#include "runtime/plan/cautious_read.h"
#include "runtime/plan/failure.h"

namespace gpupp::plan {
namespace {

/// Aligned for any type of OpenCL C.
struct alignas(128) Chunk {
  unsigned char bytes[128];
};

struct Packed {
  const detail::Parameter& parameter;
  std::vector<Group::Slice> slices;
  const unsigned char* data;
  const Count* offsets;
  bool can_undo;
};

std::string place_of(const detail::Procedure& procedure) {
  return std::string(procedure.file) + ':' + std::to_string(procedure.line) + ": ";
}

/// Gives the bytes of `elements`, or fails.
Count checked_bytes(const detail::Procedure& procedure, const detail::Parameter& parameter, bool is_null,
                    Count elements) {
  const Count bytes = detail::product(elements, parameter.type.size);
  if (bytes < 0) fail(place_of(procedure) + "the size of '" + parameter.name + "' is negative or too large");
  if (bytes > 0 && is_null) {
    fail(place_of(procedure) + "'" + parameter.name + "' is null, but its size is " +
         std::to_string(elements));
  }
  return bytes;
}

}  // namespace

struct Group::Arguments {
  std::vector<detail::Argument> all;
  std::vector<std::vector<Chunk>> storage;
  std::vector<Packed> packed;
  const unsigned char* undone = nullptr;

  unsigned char* allocate(Count bytes) {
    return reinterpret_cast<unsigned char*>(storage.emplace_back(bytes / sizeof(Chunk) + 1).data());
  }

  /// Item by item, so that the last one wins where slices overlap.
  void unpack(const detail::Procedure& procedure, std::size_t items) const {
    for (std::size_t item = 0; item < items; ++item) {
      for (const auto& [parameter, slices, data, offsets, can_undo] : packed) {
        const Slice& slice = slices[item];
        if (slice.elements == 0 || (can_undo && undone[item] != 0)) continue;
        if (slice.is_unreadable) {
          fail(place_of(procedure) + "'" + parameter.name + "' of item " + std::to_string(item) +
               " points outside the program's memory");
        }
        if ((parameter.access & detail::writes) == 0) continue;
        std::memcpy(detail::untyped(slice.data), data + offsets[item], slice.elements * parameter.type.size);
      }
    }
  }
};

Group::Group(const Stage& stage, detail::Procedure& procedure)
    : stage_(stage), procedure_(procedure), arguments_(std::make_unique<Arguments>()) {
  Plan& plan = stage.call.plan;
  const std::lock_guard lock(plan.mutex);
  while (!plan.entries.empty() && plan.entries.front() != nullptr)
    entries_.push_back(plan.remove(End::front));
  if (!entries_.empty() && !plan.entries.empty()) plan.entries.pop_front();
}

Group::~Group() = default;

void* Group::add_column() {
  const detail::Parameter& parameter = procedure_.parameters[static_cast<int>(arguments_->all.size())];
  const auto items = static_cast<Count>(size());
  const auto bytes = static_cast<Count>(parameter.type.size);
  void* column = arguments_->allocate(items * bytes);
  arguments_->all.push_back({column, items, parameter.role == detail::Role::value ? bytes : 1});
  return column;
}

void Group::add_undo_flags() { arguments_->undone = static_cast<unsigned char*>(add_column()); }

void Group::add_array(const volatile void* data, Count elements) {
  checked_bytes(procedure_, procedure_.parameters[static_cast<int>(arguments_->all.size())], data == nullptr,
                elements);
  arguments_->all.push_back({detail::untyped(data), elements, 1});
}

void Group::add_packed(std::vector<Slice> slices, bool can_undo) {
  const std::size_t number = arguments_->all.size();
  const detail::Parameter& parameter = procedure_.parameters[static_cast<int>(number)];
  const auto element_bytes = static_cast<Count>(parameter.type.size);
  arguments_->all.emplace_back();
  auto* offsets = static_cast<Count*>(add_column());
  Count total = 0;
  for (std::size_t item = 0; item < slices.size(); ++item) {
    offsets[item] = total;
    const Count bytes = checked_bytes(procedure_, parameter, slices[item].data == nullptr && !can_undo,
                                      slices[item].elements);
    if (__builtin_add_overflow(total, bytes, &total)) {
      fail(place_of(procedure_) + "the slices of '" + parameter.name + "' are too large");
    }
  }
  unsigned char* data = arguments_->allocate(total);
  if (can_undo) {
    // An item that only pads the group may point anywhere, and which items do so shows only after the launch.
    read_cautiously(slices, element_bytes, data);
  } else {
    for (std::size_t item = 0; item < slices.size(); ++item) {
      const Slice& slice = slices[item];
      if (slice.elements > 0)
        std::memcpy(data + offsets[item], detail::untyped(slice.data), slice.elements * element_bytes);
    }
  }
  arguments_->all[number] = {data, total / element_bytes, 1};
  arguments_->packed.push_back({parameter, std::move(slices), data, offsets, can_undo});
}

void Group::merge_value(std::size_t position, void* value) const {
  stage_.call.team.body.merge(position, value);
}

void Group::launch(const Target& target) {
  const auto items = static_cast<Count>(size());
  if (target.has_group_size && (target.group_size < 1 || items % target.group_size != 0)) {
    fail(place_of(procedure_) + "plan_group_typize cannot divide " + std::to_string(items) +
         " items into work-groups of " + std::to_string(target.group_size));
  }
  try {
    detail::launch(procedure_, {.items = items,
                                .arguments = arguments_->all.data(),
                                .placement = {.device = target.device},
                                .group_size = target.group_size});
  } catch (const error& failure) {
    fail(failure.what());
  }
  arguments_->unpack(procedure_, size());
}

}  // namespace gpupp::plan
