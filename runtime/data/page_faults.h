// Lets host code touch pages that the runtime has closed. The handler of SIGSEGV only passes the address to a
// thread of the runtime and waits, so the faulting thread may be anywhere: in the C library, in a loop's
// body, on a small signal stack. Any other SIGSEGV goes to the handler that was there before.
#ifndef GPUPP_RUNTIME_DATA_PAGE_FAULTS_H
#define GPUPP_RUNTIME_DATA_PAGE_FAULTS_H

#include "runtime/call.h"

namespace gpupp::detail {

/// Held while pages change hands. It is the last lock to take, and its holder touches no closed page.
class PageLock {
 public:
  PageLock() { acquire(); }
  PageLock(const PageLock&) = delete;
  PageLock& operator=(const PageLock&) = delete;
  ~PageLock() { release(); }

  static void acquire();
  static void release();
};

class PageOwner {
 public:
  /// Opens the page at `address`, or gives false if it is none that this owner has closed. `is_fresh` says
  /// that no page's access has changed since the fault. Called under the PageLock; an exception ends the
  /// process.
  virtual bool open_at(std::byte* address, bool is_fresh) = 0;

 protected:
  ~PageOwner() = default;
};

/// From now on, faults in `pages` go to `owner`. These two need the PageLock.
void watch_pages(Bytes pages, PageOwner& owner);
void stop_watching(const PageOwner& owner);

/// Puts the handler back in front, if pages are watched and somebody has installed another since.
void renew_fault_handler();

/// For the child of a fork, which lacks the runtime's thread. A fault in watched pages ends it.
void stop_serving_faults();

}  // namespace gpupp::detail

#endif
