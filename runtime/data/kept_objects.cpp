#include "runtime/data/kept_objects.h"

#include <map>
#include <mutex>
#include <string_view>

#include "gpupp/resident.h"

namespace gpupp::detail {
namespace {

struct Copies {
  std::mutex mutex;
  int keepers = 0;
  std::map<std::pair<std::string_view, int>, std::unique_ptr<KeptPacking>> by_loop;
};

Copies& copies() {
  static auto& never_destroyed = *new Copies;
  return never_destroyed;
}

}  // namespace

ObjectKeeper::ObjectKeeper(bool is_active) : is_active_(is_active) {
  if (!is_active_) return;
  const std::lock_guard lock(copies().mutex);
  ++copies().keepers;
}

ObjectKeeper::~ObjectKeeper() {
  if (!is_active_) return;
  const std::lock_guard lock(copies().mutex);
  if (--copies().keepers == 0) copies().by_loop.clear();
}

bool are_objects_kept() {
  const std::lock_guard lock(copies().mutex);
  return copies().keepers > 0;
}

std::unique_ptr<KeptPacking> take_packing(Site site) {
  const std::lock_guard lock(copies().mutex);
  auto entry = copies().by_loop.extract({site.file, site.line});
  return entry ? std::move(entry.mapped()) : nullptr;
}

void keep_packing(Site site, std::unique_ptr<KeptPacking> packing) {
  const std::lock_guard lock(copies().mutex);
  if (copies().keepers > 0) copies().by_loop[{site.file, site.line}] = std::move(packing);
}

}  // namespace gpupp::detail
