// The table through which a loaded shared library calls the functions of other libraries (ELF's global offset
// table). Changing it changes what that one library calls, and nothing else in the process.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace gpupp::prolog {

class ImportTable {
 public:
  // Of the loaded library whose file name starts with `library`. Throws std::runtime_error if there is none.
  explicit ImportTable(std::string_view library);
  ~ImportTable();  // Undoes redirect().
  ImportTable(const ImportTable&) = delete;
  ImportTable& operator=(const ImportTable&) = delete;

  // Of the functions that it imports and that are there.
  [[nodiscard]] std::set<std::string_view> function_names() const;

  // A name that the library does not import is skipped.
  void redirect(const std::map<std::string_view, void*>& replacements);

 private:
  using Slots = std::vector<std::pair<void**, void*>>;
  // Writes the values, and leaves the old ones in their place.
  bool exchange(Slots& slots) const;

  std::multimap<std::string_view, void**> slots_;
  Slots originals_;
  char* read_only_ = nullptr;  // The pages that the loader protected after filling them.
  std::size_t read_only_size_ = 0;
};

}  // namespace gpupp::prolog
