#include "runtime/data/kept_objects.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>

#include "gpupp/resident.h"

namespace gpupp::detail {
namespace {

struct Copy {
  Copy(PackedWords packed, std::size_t size)
      : words(std::move(packed)), count(size), keep(words.get(), size) {}

  PackedWords words;
  std::size_t count;
  resident keep;
};

struct Copies {
  std::mutex mutex;
  int keepers = 0;
  std::map<std::pair<std::string_view, int>, std::shared_ptr<Copy>> by_loop;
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

std::shared_ptr<const std::uint64_t> kept_copy(Site site, PackedWords& words, std::size_t count) {
  const std::lock_guard lock(copies().mutex);
  if (copies().keepers == 0) return nullptr;
  std::shared_ptr<Copy>& copy = copies().by_loop[{site.file, site.line}];
  if (!copy || copy->count != count || !std::equal(words.get(), words.get() + count, copy->words.get()))
    copy = std::make_shared<Copy>(std::move(words), count);
  return {copy, copy->words.get()};
}

}  // namespace gpupp::detail
