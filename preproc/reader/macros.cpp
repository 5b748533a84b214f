#include "macros.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace gpupp::reader {

using namespace clang;

/// Follows the names in a text to their definitions, and those to the conditionals around them.
class Macros::Search {
 public:
  explicit Search(const Macros& index) : index_(index), unit_(index.unit_), sources_(*unit_.sources) {}
  std::map<std::string, Term> found;

  void add_text(SourceRange range) {
    range = sources_.getExpansionRange(range).getAsRange();
    if (!texts_.insert(range).second) return;
    const bool is_system = sources_.isInSystemHeader(range.getBegin());
    unit_.lex(range, [&](const Token&, StringRef name) { add_name(name, false, is_system); });
    for (auto each = index_.pasted_.lower_bound(range.getBegin());
         each != index_.pasted_.end() && each->first <= range.getEnd(); ++each)
      add_name(each->second, false, is_system);
    add_conditionals(range);
  }

 private:
  void add_conditionals(SourceRange range) {
    const FileID file = sources_.getFileID(range.getBegin());
    const bool is_system = sources_.isInSystemHeader(range.getBegin());
    if (const auto in_file = index_.conditionals_.find(file); in_file != index_.conditionals_.end())
      for (const Conditional* each : in_file->second)
        if (each->range.getBegin() <= range.getEnd() && range.getBegin() <= each->range.getEnd() &&
            conditionals_.insert(each).second)
          for (const SourceLocation test : each->tests) add_test(test, is_system);
    // A system header would be the same wherever it was first included.
    if (const SourceLocation inclusion = sources_.getIncludeLoc(file);
        !is_system && inclusion.isValid() && files_.insert(file).second)
      add_conditionals(inclusion);
  }

  void add_test(SourceLocation directive, bool is_system) {
    const auto [file, offset] = sources_.getDecomposedLoc(directive);
    const StringRef text = sources_.getBufferData(file);
    Lexer line(sources_.getLocForStartOfFile(file), unit_.preprocessor->getLangOpts(), text.begin(),
               text.begin() + offset, text.end());
    line.setParsingPreprocessorDirective(true);
    Token token;
    for (line.LexFromRawLexer(token); line.LexFromRawLexer(token), !token.isOneOf(tok::eod, tok::eof);)
      if (token.is(tok::raw_identifier)) add_name(token.getRawIdentifier(), true, is_system);
  }

  void add_name(StringRef name, bool is_tested, bool is_system) {
    if (name.empty()) return;
    IdentifierInfo* identifier = unit_.preprocessor->getIdentifierInfo(name);
    const auto skipped = index_.skipped_definitions_.find(name);
    const bool has_skipped = skipped != index_.skipped_definitions_.end();
    if (!is_tested && !has_skipped && !identifier->hadMacroDefinition()) return;
    if (!names_.insert({identifier, is_tested * 2 + is_system}).second) return;

    const auto given = unit_.given_macros.find(name.str());
    const bool is_given = given != unit_.given_macros.end();
    bool is_left_out = name == "defined" || name == "__GPU__" || name == "GPUPP_READER" ||
                       identifier->getTokenID() != tok::identifier ||
                       (!is_given && unit_.compiler.macros.contains(name.str()));
    if (is_system && name.starts_with("_"))
      is_left_out |= name != "_GLIBCXX_DEBUG" && name != "_GLIBCXX_USE_CXX11_ABI";
    for (const MacroDirective* each = unit_.preprocessor->getLocalMacroDirectiveHistory(identifier);
         each != nullptr; each = each->getPrevious()) {
      const auto* definition = dyn_cast<DefMacroDirective>(each);
      const MacroInfo* macro = definition != nullptr ? definition->getInfo() : nullptr;
      const SourceLocation place = macro != nullptr ? macro->getDefinitionLoc() : each->getLocation();
      const bool is_predefined =
          place.isInvalid() || sources_.getFileID(place) == unit_.preprocessor->getPredefinesFileID();
      is_left_out |= macro != nullptr && (macro->isUsedForHeaderGuard() || (is_predefined && !is_given));
      if (!is_predefined && !name.starts_with("__clang")) add_conditionals(place);
      if (macro == nullptr) continue;
      for (const Token& token : macro->tokens())
        if (const IdentifierInfo* used = token.getIdentifierInfo();
            used != nullptr && macro->getParameterNum(used) < 0)
          add_name(used->getName(), is_tested, !is_predefined && sources_.isInSystemHeader(place));
    }
    if (has_skipped)
      for (const SourceLocation place : skipped->second) add_conditionals(place);

    if (name == "__cplusplus" && is_tested && !is_system)
      found[name.str()] = term("defined", atom(StringRef(unit_.compiler.macros.at("__cplusplus")).trim()));
    else if (!is_left_out && (is_tested || is_given))
      found[name.str()] = is_given ? term("defined", atom(given->second)) : "undefined";
  }

  const Macros& index_;
  const Unit& unit_;
  const SourceManager& sources_;
  struct Earlier {
    bool operator()(SourceRange a, SourceRange b) const {
      return std::pair(a.getBegin(), a.getEnd()) < std::pair(b.getBegin(), b.getEnd());
    }
  };
  std::set<SourceRange, Earlier> texts_;
  llvm::DenseSet<FileID> files_;
  llvm::DenseSet<const Conditional*> conditionals_;
  llvm::DenseSet<std::pair<const IdentifierInfo*, int>> names_;
};

Macros::Macros(const Unit& unit) : unit_(unit) {
  const SourceManager& sources = *unit.sources;
  for (const Conditional& each : unit.conditionals)
    conditionals_[sources.getFileID(each.range.getBegin())].push_back(&each);
  for (const Located& each : unit.pasted_macros)
    pasted_.emplace(sources.getExpansionLoc(each.place), each.text);
  for (const SourceRange range : unit.skipped) {
    const StringRef text =
        Lexer::getSourceText(CharSourceRange::getCharRange(range), sources, unit.preprocessor->getLangOpts());
    for (std::size_t at = text.find('#'); at != StringRef::npos; at = text.find('#', at + 1)) {
      StringRef rest = text.substr(at + 1).ltrim(" \t");
      if (rest.consume_front("define") || rest.consume_front("undef"))
        skipped_definitions_[rest.ltrim(" \t").take_while([](char c) {
          return isAsciiIdentifierContinue(c);
        })].push_back(range.getBegin().getLocWithOffset(at));
    }
  }
}

std::map<std::string, Term> Macros::deciding(const std::vector<SourceRange>& text) const {
  Search search(*this);
  for (const SourceRange range : text) search.add_text(range);
  return std::move(search.found);
}

}  // namespace gpupp::reader
