// What a Pattern holds.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>
#include <string>

#include "preproc/engine/scanner/scanner.h"
#include "preproc/engine/scanner/syntax.h"
#include "preproc/engine/scanner/translation.h"

namespace gpupp::scanner {

template <auto Free>
struct Freer {
  void operator()(auto* handle) const noexcept { Free(handle); }
};

template <class Handle, auto Free>
using Owned = std::unique_ptr<Handle, Freer<Free>>;

// PCRE2's constructors return null for want of memory.
template <class Handle>
Handle* allocated(Handle* handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

std::string pcre2_message(int error);

struct Pattern::Compiled {
  explicit Compiled(std::string_view text);

  Definition definition;
  Translation translation;
  Owned<pcre2_code, pcre2_code_free> code;
  std::size_t target_group = 0;  // PCRE2's number for it.
};

}  // namespace gpupp::scanner
