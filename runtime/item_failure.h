// What becomes of an item that throws, fails an assertion or ends the program.
#ifndef GPUPP_RUNTIME_ITEM_FAILURE_H
#define GPUPP_RUNTIME_ITEM_FAILURE_H

#include <algorithm>
#include <string>

#include "runtime/call.h"
#include "runtime/failure.h"

namespace gpupp::detail {

class ItemFailure : public Failure {
 public:
  ItemFailure(const FailureSite& site, Count item)
      : Failure(std::string(site.file) + ':' + std::to_string(site.line) + ": iteration " +
                std::to_string(item) + ": " + site.text),
        item_(item),
        ending_(site.ending) {}

  [[nodiscard]] Count item() const { return item_; }
  [[nodiscard]] bool has_thrown() const {
    return ending_ == Ending::exception || ending_ == Ending::exception_after_stores;
  }

 private:
  Count item_;
  Ending ending_;
};

inline bool may_end_in(const Procedure& procedure, Ending ending) {
  return std::any_of(procedure.failures.begin(), procedure.failures.end(),
                     [&](const FailureSite& site) { return site.ending == ending; });
}

/// Calls Launch::host. If the procedure has a site of Ending::exit, an item that calls assert, abort or exit
/// throws an ItemFailure; the destructors of its local variables do not run.
void run_host_items(const Call& call, Count& item, Count end, void* const* folds);

}  // namespace gpupp::detail

#endif
