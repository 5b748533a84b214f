// Keeps rules from running programs, loading foreign code and touching other files than their own.
//
// All that Prolog code does to the world goes through the few C library functions that libswipl imports. The
// guard stands in for those, so it makes no difference which predicate a rule calls, or how. Sockets and
// processes are foreign libraries, and so out of reach. A call of a function that is neither guarded nor
// known to be harmless ends the translation, so a new release of SWI-Prolog opens no new way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "preproc/engine/prolog/import_table.h"

namespace gpupp::prolog {

// At most one at a time, made after Prolog has started.
class Guard {
 public:
  enum class Access : std::uint8_t { look, read, change };

  // Rules may write up to `scratch_bytes` (0 is no limit) in `scratch`. The `project_folders` are the user's
  // own, so a rule file that lies in or above one does not make it a library's.
  Guard(const std::string& scratch, std::size_t scratch_bytes,
        const std::vector<std::string>& project_folders);
  ~Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

  void allow_reading(const std::string& folder);
  void allow_library(const std::string& rule_file);

  // What was refused last since the call before, such as "run programs". Empty if nothing was.
  std::string take_refusal();
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  // These are for the stand-ins. permit() gives the real path, which is the one to use.
  std::optional<std::string> permit(const char* path, Access access);
  bool is_harmless_library(const char* path) const;
  void refuse(std::string action);
  void count_written(std::size_t bytes);

 private:
  bool allows(const std::string& path, Access access) const;

  std::string scratch_;
  std::size_t scratch_bytes_;
  std::size_t written_ = 0;
  std::vector<std::string> project_folders_;
  std::vector<std::string> readable_folders_;
  std::vector<std::string> shared_rule_files_;  // Those that lie among the user's files.
  std::string refusal_;
  ImportTable imports_{"libswipl"};
};

}  // namespace gpupp::prolog
