#include "compiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

#include <stdexcept>

namespace gpupp::reader {
namespace {

using llvm::StringRef;

/// Both output streams of a command that must succeed.
std::string output_of(std::vector<StringRef> words) {
  const std::string name = words[0].str();
  if (!llvm::sys::findProgramByName(name))
    throw std::runtime_error("cannot find the compiler '" + name + "'; name one with --compiler");
  words.insert(words.begin(), {"env", "LC_ALL=C"});
  llvm::SmallString<128> paths[2];
  llvm::FileRemover removers[2];
  for (const int stream : {0, 1}) {
    if (const auto error = llvm::sys::fs::createTemporaryFile("gpupp", "txt", paths[stream]))
      throw std::runtime_error("cannot make a temporary file: " + error.message());
    removers[stream].setFile(paths[stream]);
  }
  const int status = llvm::sys::ExecuteAndWait("/usr/bin/env", words, std::nullopt,
                                               {StringRef(""), paths[0].str(), paths[1].str()});
  std::string output, complaints;
  for (const auto& path : paths)
    if (const auto text = llvm::MemoryBuffer::getFile(path)) output += (*text)->getBuffer();
  if (status == 0 && StringRef(output).contains("#define ")) return output;
  for (const StringRef line : llvm::split(output, '\n'))
    if (line.contains("error") || line.starts_with("env:")) complaints += "\n" + line.str();
  throw std::runtime_error("the compiler '" + name + "' did not list its macros" + complaints);
}

std::string standard_of(const Compiler& compiler) {
  const auto version = compiler.macros.find("__cplusplus");
  if (version == compiler.macros.end()) return "-std=gnu17";
  const long date = std::stol(version->second);
  const char* year = date > 202302   ? "26"
                     : date > 202002 ? "23"
                     : date > 201703 ? "20"
                     : date > 201402 ? "17"
                     : date > 201103 ? "14"
                                     : "11";
  return std::string(compiler.macros.contains("__STRICT_ANSI__") ? "-std=c++" : "-std=gnu++") + year;
}

}  // namespace

Compiler ask_compiler(const std::string& command, const std::string& language, const std::string& standard) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char*> given;
  llvm::cl::TokenizeGNUCommandLine(command, saver, given);
  if (given.empty()) throw std::runtime_error("--compiler names no command");

  Compiler compiler;
  std::vector<StringRef> words, user_folders;
  for (const StringRef word : given) {
    if (word.starts_with("-I") && word != "-I") user_folders.push_back(word.drop_front(2));
    if (!words.empty() && words.back() == "-I") user_folders.push_back(word);
    if (word.starts_with("-fpack-struct") || word == "-fshort-enums" || word == "-fwrapv" ||
        word == "-funsigned-char" || word == "-fsigned-char")
      compiler.flags.push_back(word.str());
    if (language == "c++" || !word.starts_with("-std=")) words.push_back(word);
  }
  if (!standard.empty()) words.emplace_back(standard);
  words.insert(words.end(), {"-fopenmp", "-E", "-dM", "-v", "-x", language, "/dev/null"});

  const std::string output = output_of(words);
  std::string search, own_headers;
  for (StringRef line : llvm::split(output, '\n')) {
    if (line.consume_front("#define ")) {
      const StringRef name = line.take_until([](char c) { return c == ' ' || c == '('; });
      compiler.macros[name.str()] = line.drop_front(name.size());
    } else if (line.starts_with("#include ")) {
      search = line.contains('<') ? "-isystem" : "-iquote";
    } else if (!line.consume_front(" ")) {
      search.clear();
    } else if (!search.empty() && own_headers.empty() && llvm::sys::fs::exists(line + "/stdarg.h")) {
      // A compiler's own headers, such as its intrinsics, are written for it alone. Clang's come first.
      own_headers = line;
      compiler.flags.push_back(search + GPUPP_CLANG_RESOURCES "/include");
    } else if (!search.empty()) {
      compiler.flags.push_back((llvm::is_contained(user_folders, line) ? "-I" : search) + line.str());
    }
  }
  compiler.flags.push_back("-idirafter" GPUPP_CLANG_RESOURCES "/include");
  if (!own_headers.empty()) compiler.flags.push_back("-idirafter" + own_headers);
  compiler.standard = standard_of(compiler);
  return compiler;
}

}  // namespace gpupp::reader
