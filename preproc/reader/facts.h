// From a file to its facts, as docs/reader.md describes them.
#pragma once

#include "compiler.h"
#include "terms.h"

namespace gpupp::reader {

/// Throws std::runtime_error if the compiler or a file cannot be had.
Terms read_facts(const Options& options);

}  // namespace gpupp::reader
