// A name that nothing else declares is looked for in the namespace gpupp_fallback. So a library can offer
// functions with everyday names, and clash with none of the user's.
#pragma once

namespace clang {
class CompilerInstance;
}

namespace gpupp::reader {

/// Call just before parsing.
void look_up_fallbacks(clang::CompilerInstance& clang);

}  // namespace gpupp::reader
