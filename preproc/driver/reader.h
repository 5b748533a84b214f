// Runs gpupp-reader, which turns C++ into facts for the rules. It is a process of its own so that a file
// that asks for no reading never loads Clang.
#pragma once

#include <string>

#include "preproc/driver/installation.h"
#include "preproc/driver/options.h"

namespace gpupp::driver {

/// The Prolog text of the facts about `text`, which stands for the input. Throws Error.
std::string run_reader(const std::string& text, const Options& options, const Installation& installation);

}  // namespace gpupp::driver
