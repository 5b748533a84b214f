#include "unit.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>

#include <stdexcept>

#include "closures.h"
#include "fallback.h"

namespace gpupp::reader {
namespace {

using namespace clang;

constexpr const char* host_prefix = "__gpupp_host_";

constexpr const char* probe_declarations = R"(
template <class... F> void gpupp_probe(const char*, F&&...) {}
#if __cplusplus >= 201703L
namespace gpupp::detail {
template <class...> struct Key;
template <auto> struct Value;
template <template <class...> class> struct Template;
}
#endif
)";

/// Advice for the errors that a flag given only to the compiler explains.
const char* missing_flag(const Diagnostic& error, StringRef message) {
  if (error.getID() == diag::err_pp_file_not_found)
    return "if the compiler finds it through -I, give gpupp the same -I";
  const StringRef name = message.split('\'').second.split('\'').first;
  const bool is_unknown =
      message.contains("undeclared identifier") || message.starts_with("unknown type name");
  if (error.getID() == diag::err_pp_hash_error || (is_unknown && name == name.upper()))
    return "if the compiler gets a -D for this, give gpupp the same -D";
  if (message.starts_with("no ") && message.contains("in namespace 'std'"))
    return "if the compiler gets a -std= for this, give gpupp the same -std=";
  return nullptr;
}

class ErrorCollector : public DiagnosticConsumer {
 public:
  explicit ErrorCollector(std::vector<Error>& errors) : errors_(errors) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const Located located{diagnostic.getLocation(), message.str().str()};
    if (level == DiagnosticsEngine::Note) {
      if (after_error_) errors_.back().notes.push_back(located);
      return;
    }
    after_error_ = level >= DiagnosticsEngine::Error;
    if (!after_error_) return;
    // An #error says that the file is not meant to be read with these macros.
    const bool is_fatal =
        level == DiagnosticsEngine::Fatal || (diagnostic.getID() == diag::err_pp_hash_error &&
                                              !diagnostic.getSourceManager().isInSystemHeader(located.place));
    errors_.push_back({located, is_fatal, {}});
    if (const char* advice = missing_flag(diagnostic, message))
      errors_.back().notes.push_back({located.place, advice});
  }

 private:
  std::vector<Error>& errors_;
  bool after_error_ = false;
};

/// Shows the user's files the macros of the user's compiler, and system headers those of Clang.
class Disguise : public PPCallbacks {
 public:
  explicit Disguise(const Unit& unit) : unit_(unit), preprocessor_(*unit.preprocessor) {}

  void FileChanged(SourceLocation place, FileChangeReason reason, SrcMgr::CharacteristicKind kind,
                   FileID previous) override {
    if (reason == ExitFile && previous == preprocessor_.getPredefinesFileID()) find_differences();
    if (differences_.empty() || is_worn_ == !isSystem(kind)) return;
    is_worn_ = !is_worn_;
    for (auto [name, from, to] : differences_) {
      if (!is_worn_) std::swap(from, to);
      if (preprocessor_.getMacroInfo(name) != from) continue;
      if (to != nullptr)
        preprocessor_.appendDefMacroDirective(name, to, place);
      else
        preprocessor_.appendMacroDirective(name, new UndefMacroDirective({}));
    }
  }

 private:
  void find_differences() {
    const auto compare = [&](const std::string& text) {
      IdentifierInfo* name = preprocessor_.getIdentifierInfo(text);
      MacroInfo* own = preprocessor_.getMacroInfo(name);
      MacroInfo* host = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(host_prefix + text));
      if (own != nullptr && host != nullptr && own->isIdenticalTo(*host, preprocessor_, true)) return;
      if (!unit_.given_macros.contains(text)) differences_.emplace_back(name, own, host);
    };
    for (const auto& [name, definition] : unit_.compiler.macros)
      if (name.starts_with("__")) compare(name);
    if (unit_.compiler.macros.contains("__clang__")) return;
    for (const char* name : {"__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__",
                             "__clang_version__", "__llvm__"})
      compare(name);
  }

  const Unit& unit_;
  Preprocessor& preprocessor_;
  std::vector<std::tuple<IdentifierInfo*, MacroInfo*, MacroInfo*>> differences_;  // Clang's, the host's
  bool is_worn_ = false;
};

/// Notes what the preprocessor sees and the syntax tree does not keep.
class Recorder : public PPCallbacks {
 public:
  Recorder(Unit& unit, Role role) : unit_(unit), role_(role) {}

  void FileChanged(SourceLocation place, FileChangeReason, SrcMgr::CharacteristicKind kind, FileID) override {
    const SourceManager& sources = *unit_.sources;
    const auto file = sources.getFileEntryRefForID(sources.getFileID(place));
    if (!file) return;
    if (isSystem(kind) || role_ == Role::library)
      unit_.system_files.insert(sources.getPresumedLoc(place).getFilename());
    else
      unit_.user_files.insert(file->getName().str());
  }

  void PragmaDirective(SourceLocation place, PragmaIntroducerKind) override {
    const auto* lexer = static_cast<const Lexer*>(unit_.preprocessor->getCurrentLexer());
    if (lexer == nullptr || unit_.openmp == OpenMP::off) return;
    const StringRef buffer = lexer->getBuffer();
    const LangOptions& language = unit_.preprocessor->getLangOpts();
    // The lexer of a _Pragma has a macro's place, from which a raw one cannot count.
    const SourceLocation start = unit_.sources->getLocForStartOfFile(
        unit_.sources->getFileID(unit_.sources->getSpellingLoc(lexer->getFileLoc())));
    Lexer line(start, language, buffer.begin(), lexer->getBufferLocation(), buffer.end());
    line.setParsingPreprocessorDirective(true);
    std::string text;
    for (Token token; line.LexFromRawLexer(token), !token.isOneOf(tok::eod, tok::eof);) {
      if (!text.empty() && token.hasLeadingSpace()) text += ' ';
      const std::string word = Lexer::getSpelling(token, *unit_.sources, language);
      text += text.empty() ? word : expanded(word, {});
      if (text != "omp" && !text.starts_with("omp ")) return;
    }
    if (!text.empty()) unit_.pragmas.push_back({{place, text}});
  }

  void MacroExpands(const Token& name, const MacroDefinition&, SourceRange, const MacroArgs*) override {
    const SourceLocation place = name.getLocation();
    if (place.isMacroID() && unit_.sources->getFileEntryForID(
                                 unit_.sources->getFileID(unit_.sources->getSpellingLoc(place))) == nullptr)
      unit_.pasted_macros.push_back({place, name.getIdentifierInfo()->getName().str()});
  }

  void If(SourceLocation place, SourceRange, ConditionValueKind) override { open(place); }
  void Ifdef(SourceLocation place, const Token&, const MacroDefinition&) override { open(place); }
  void Ifndef(SourceLocation place, const Token&, const MacroDefinition&) override { open(place); }
  void Elif(SourceLocation place, SourceRange, ConditionValueKind, SourceLocation) override {
    if (!open_.empty()) open_.back().tests.push_back(place);
  }
  void Endif(SourceLocation place, SourceLocation) override {
    if (open_.empty()) return;
    open_.back().range.setEnd(place);
    unit_.conditionals.push_back(open_.pop_back_val());
  }
  void SourceRangeSkipped(SourceRange range, SourceLocation) override { unit_.skipped.push_back(range); }

 private:
  void open(SourceLocation place) { open_.push_back({place, {place}}); }

  std::string expanded(const std::string& word, std::set<std::string> hidden) const {
    Preprocessor& preprocessor = *unit_.preprocessor;
    const MacroInfo* macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(word));
    if (macro == nullptr || macro->isFunctionLike() || macro->isBuiltinMacro() || !hidden.insert(word).second)
      return word;
    std::string text;
    for (const Token& token : macro->tokens())
      text += (!text.empty() && token.hasLeadingSpace() ? " " : "") +
              expanded(preprocessor.getSpelling(token), hidden);
    return text;
  }

  Unit& unit_;
  Role role_;
  SmallVector<Conditional> open_;
};

/// Finds the tokens `gpupp_probe ( "name" ... )`.
class ProbeWatcher {
 public:
  explicit ProbeWatcher(Unit& unit)
      : unit_(unit), name_(unit.preprocessor->getIdentifierInfo("gpupp_probe")) {}

  void operator()(const Token& token) {
    if (token.is(tok::l_paren)) depth_++;
    if (token.is(tok::r_paren) && !open_.empty() && open_.back().second == depth_)
      unit_.probes[open_.pop_back_val().first].range.setEnd(token.getLocation());
    if (token.is(tok::r_paren)) depth_--;
    if (start_.isValid() && token.is(tok::string_literal)) {
      const std::string literal = unit_.preprocessor->getSpelling(token);
      open_.emplace_back(unit_.probes.size(), depth_);
      unit_.probes.push_back({literal.substr(1, literal.size() - 2), start_});
    }
    if (token.is(tok::identifier) && token.getIdentifierInfo() == name_)
      start_ = token.getLocation();
    else if (token.isNot(tok::l_paren))
      start_ = {};
  }

 private:
  Unit& unit_;
  const IdentifierInfo* name_;
  SourceLocation start_;
  int depth_ = 0;
  SmallVector<std::pair<std::size_t, int>> open_;  // each unclosed probe, and its depth of parentheses
};

/// Turns off Eigen's use of the processor's vectors, threads and caches, just after Eigen has chosen its
/// alignments, which so stay the host's.
class ScalarEigen : public PPCallbacks {
 public:
  explicit ScalarEigen(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const Token& name, const MacroDirective*) override {
    if (!name.getIdentifierInfo()->isStr("EIGEN_DEFAULT_ALIGN_BYTES")) return;
    for (const char* option : {"EIGEN_DONT_VECTORIZE", "EIGEN_DONT_PARALLELIZE", "EIGEN_NO_CPUID"})
      preprocessor_.appendDefMacroDirective(preprocessor_.getIdentifierInfo(option),
                                            preprocessor_.AllocateMacroInfo({}));
  }

 private:
  Preprocessor& preprocessor_;
};

std::vector<std::string> clang_flags(const std::string& file, Role role, const Options& options, Unit& unit) {
  const Compiler& compiler = unit.compiler;
  // -O2 makes Clang emit the inline members of extern templates. No pass of its own runs.
  std::vector<std::string> flags = {"clang", compiler.standard,
                                    std::string("-resource-dir=") + GPUPP_CLANG_RESOURCES};
  for (const StringRef flag :
       llvm::split("-fsyntax-only -nostdinc -w -Wno-everything -ferror-limit=0 -fno-spell-checking "
                   "-fbracket-depth=4096 "
                   "-O2 -U__OPTIMIZE__ -D__NO_INLINE__ -fno-math-errno -fno-strict-aliasing -ffp-contract=on "
                   "-fno-finite-loops -fno-discard-value-names -fno-threadsafe-statics -gline-tables-only "
                   "-fdebug-compilation-dir=. -DGPUPP_READER",
                   ' '))
    flags.push_back(flag.str());
  for (const auto& [name, definition] : compiler.macros)
    if (!name.starts_with("__"))
      flags.push_back("-D" + name + std::string(definition).replace(definition.find(' '), 1, "="));
  for (const std::string& flag : options.flags) {
    const auto [name, replacement] = StringRef(flag).drop_front(2).split('=');
    const std::string bare = name.split('(').first.str();
    if (flag.starts_with("-D")) unit.given_macros[bare] = StringRef(flag).contains('=') ? replacement : "1";
    if (flag.starts_with("-U")) unit.given_macros.erase(bare);
    if (role != Role::library || flag[1] != 'D') flags.push_back(flag);
  }
  // These decide how Eigen aligns its matrices.
  if (compiler.macros.contains("__AVX__")) flags.emplace_back("-mavx");
  if (compiler.macros.contains("__AVX512F__")) flags.emplace_back("-mavx512f");
  flags.insert(flags.end(), compiler.flags.begin(), compiler.flags.end());
  flags.insert(flags.end(), {"-x", is_c_source(file, role) ? "c" : "c++", "--", file});
  return flags;
}

}  // namespace

Term Unit::place(SourceLocation location) const {
  const PresumedLoc at =
      sources->getPresumedLoc(location.isValid() ? sources->getFileLoc(location) : location);
  return at.isValid() ? term("at", atom(at.getFilename()), at.getLine(), at.getColumn()) : "nowhere";
}

bool Unit::is_before(SourceLocation first, SourceLocation second) const {
  return sources->isBeforeInTranslationUnit(sources->getExpansionLoc(first),
                                            sources->getExpansionLoc(second));
}

bool Unit::holds(SourceRange range, SourceLocation location) const {
  return range.isValid() && location.isValid() && !is_before(location, range.getBegin()) &&
         !is_before(sources->getExpansionRange(range.getEnd()).getEnd(), location);
}

void Unit::lex(SourceRange range, llvm::function_ref<void(const Token&, StringRef)> visit) const {
  const auto [file, first] = sources->getDecomposedExpansionLoc(range.getBegin());
  const auto [end_file, last] =
      sources->getDecomposedLoc(sources->getExpansionRange(range.getEnd()).getEnd());
  const std::optional<StringRef> text = sources->getBufferDataOrNone(file);
  if (!text) return;
  Lexer lexer(sources->getLocForStartOfFile(file), preprocessor->getLangOpts(), text->begin(),
              text->begin() + first, text->end());
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (file == end_file && sources->getFileOffset(token.getLocation()) > last) return;
    visit(token, token.is(tok::raw_identifier) ? token.getRawIdentifier() : "");
  }
}

bool is_c_source(const std::string& file, Role role) {
  return file.ends_with(".c") && role != Role::main && role != Role::c_as_cpp;
}

DiagnosticConsumer* error_collector(std::vector<Error>& errors) { return new ErrorCollector(errors); }

Unit& parse(const std::string& file, Role role, const Options& options, const Compiler& compiler) {
  if (const auto error = llvm::sys::fs::access(file, llvm::sys::fs::AccessMode::Exist))
    throw std::runtime_error("cannot read '" + file + "': " + error.message());
  Unit& unit = *new Unit;
  unit.compiler = compiler;
  unit.openmp = options.openmp;
  if (unit.openmp == OpenMP::off)
    for (const char* macro : openmp_macros) unit.compiler.macros.erase(macro);
  const auto check = [&](bool succeeded) {
    if (!succeeded || !unit.errors.empty())
      throw std::runtime_error("Clang cannot start" +
                               (unit.errors.empty() ? "" : ": " + unit.errors[0].text));
  };

  const std::vector<std::string> flags = clang_flags(file, role, options, unit);
  std::vector<const char*> arguments(flags.size());
  llvm::transform(flags, arguments.begin(), [](const std::string& flag) { return flag.c_str(); });
  CreateInvocationOptions driver;
  driver.Diags = CompilerInstance::createDiagnostics(new DiagnosticOptions, error_collector(unit.errors));
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, driver);
  check(invocation != nullptr);
  invocation->getCodeGenOpts().DisableLifetimeMarkers = true;
  invocation->getCodeGenOpts().CXXCtorDtorAliases = false;
  // Virtual calls and vtables then say which classes they are for.
  invocation->getCodeGenOpts().WholeProgramVTables = true;
  invocation->getCodeGenOpts().LTOUnit = true;

  auto& clang = *new CompilerInstance;
  clang.setInvocation(invocation);
  clang.createDiagnostics(error_collector(unit.errors));
  auto& action = *new SyntaxOnlyAction;
  check(clang.createTarget() && action.BeginSourceFile(clang, clang.getFrontendOpts().Inputs[0]));
  unit.ast = &clang.getASTContext();
  unit.sources = &clang.getSourceManager();
  if (compiler.is_gcc()) lay_out_closures_as_gcc(*unit.ast);
  unit.preprocessor = &clang.getPreprocessor();
  unit.code_options = &clang.getCodeGenOpts();

  std::string predefines = unit.preprocessor->getPredefines() + "# 1 \"<built-in>\" 3\n";
  // Clang knows this attribute only without the arguments that it has in g++'s omp.h.
  predefines += "#define __malloc__(...) __malloc__\n";
  for (const auto& [name, definition] : unit.compiler.macros)
    predefines += std::string("#define ") + host_prefix + name + definition + "\n";
  if (clang.getLangOpts().CPlusPlus) predefines += probe_declarations;
  unit.preprocessor->setPredefines(predefines);
  unit.preprocessor->addPPCallbacks(std::make_unique<Disguise>(unit));
  unit.preprocessor->addPPCallbacks(std::make_unique<Recorder>(unit, role));
  unit.preprocessor->addPPCallbacks(std::make_unique<ScalarEigen>(*unit.preprocessor));
  unit.preprocessor->setTokenWatcher([&unit, role, probes = ProbeWatcher(unit)](const Token& token) mutable {
    if (role == Role::main) probes(token);
    if (token.is(tok::kw_for))
      for (Pragma& pragma : llvm::reverse(unit.pragmas)) {
        if (pragma.next_for.isValid()) break;
        pragma.next_for = token.getLocation();
      }
  });
  look_up_fallbacks(clang);
  llvm::consumeError(action.Execute());
  return unit;
}

}  // namespace gpupp::reader
