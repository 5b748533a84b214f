#pragma once

#include "preproc/driver/installation.h"
#include "preproc/driver/options.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/source_manager.h"

namespace gpupp::driver {

/// Writes the output and the dependency file. False if -check has reported errors. Throws Error and
/// UsageError.
bool translate(const Options& options, const Installation& installation, SourceManager& sources,
               Diagnostics& diagnostics);

/// Runs plunit files. False if a test fails. Throws Error.
bool test_rules(const Options& options, const Installation& installation, SourceManager& sources,
                Diagnostics& diagnostics);

}  // namespace gpupp::driver
