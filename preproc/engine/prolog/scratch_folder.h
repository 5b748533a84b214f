// The private folder in which the rules of one translation work.
#pragma once

#include <string>

#include "preproc/engine/prolog/descriptor.h"

namespace gpupp::prolog {

class ScratchFolder {
 public:
  // Makes it the working folder of the process for a while.
  class Visit {
   public:
    explicit Visit(const ScratchFolder& folder);
    ~Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

   private:
    Descriptor previous_;
  };

  // Chooses a name under $TMPDIR. Whoever removes it on a signal can be in place before create().
  ScratchFolder();
  ~ScratchFolder() { remove(); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  // Throws std::system_error.
  void create();
  // With all that is in it. Safe in a signal handler.
  void remove() const noexcept;
  // Absolute, and free of links.
  const std::string& path() const { return path_; }

 private:
  std::string path_;
  bool exists_ = false;
};

}  // namespace gpupp::prolog
