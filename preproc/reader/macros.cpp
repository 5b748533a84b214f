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
    const Use use = {{}, sources_.isInSystemHeader(range.getBegin()), true};
    unit_.lex(range, [&](const Token&, StringRef name) { add_name(name, use); });
    for (auto each = index_.pasted_.lower_bound(range.getBegin());
         each != index_.pasted_.end() && each->first <= range.getEnd(); ++each)
      add_name(each->second, use);
    add_conditionals(range);
  }

 private:
  struct Use {
    SourceLocation test;  // the directive, if the name stands in one
    bool is_system = false, is_expanded = false;
  };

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
    line.LexFromRawLexer(token);
    StringRef before = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    while (line.LexFromRawLexer(token), !token.isOneOf(tok::eod, tok::eof)) {
      if (token.is(tok::r_paren)) before = "";
      if (token.isNot(tok::raw_identifier) || before.starts_with("__has_")) continue;
      add_name(token.getRawIdentifier(),
               {directive, is_system, !before.ends_with("def") && before != "defined"});
      before = token.getRawIdentifier();
    }
  }

  bool is_predefined(SourceLocation place) const {
    return place.isInvalid() || sources_.getFileID(place) == unit_.preprocessor->getPredefinesFileID();
  }

  void add_name(StringRef name, Use use) {
    if (name.empty()) return;
    const IdentifierInfo* identifier = unit_.preprocessor->getIdentifierInfo(name);
    const auto skipped = index_.skipped_definitions_.find(name);
    const bool has_skipped = skipped != index_.skipped_definitions_.end();
    if ((use.test.isInvalid() && !has_skipped && !identifier->hadMacroDefinition()) ||
        !uses_.insert({identifier, use.test, use.is_system * 2 + use.is_expanded}).second)
      return;
    if (has_skipped)
      for (const SourceLocation place : skipped->second) add_conditionals(place);

    const auto given = unit_.given_macros.find(name.str());
    const bool is_given = given != unit_.given_macros.end();
    bool matters = (is_given || (use.test.isValid() && !unit_.compiler.macros.contains(name.str()))) &&
                   identifier->getTokenID() == tok::identifier && name != "defined" && name != "__GPU__" &&
                   (!use.is_system || !name.starts_with("_") || name == "_GLIBCXX_DEBUG" ||
                    name == "_GLIBCXX_USE_CXX11_ABI");
    for (const MacroDirective* each = unit_.preprocessor->getLocalMacroDirectiveHistory(identifier);
         each != nullptr; each = each->getPrevious()) {
      const auto* definition = dyn_cast<DefMacroDirective>(each);
      const MacroInfo* macro = definition != nullptr ? definition->getInfo() : nullptr;
      const SourceLocation place = macro != nullptr ? macro->getDefinitionLoc() : each->getLocation();
      const bool is_own = !is_predefined(place);
      // A test sees nothing of the start of the file once the file has defined the name itself.
      if (is_own ? use.test.isValid() && unit_.is_before(place, use.test) : !is_given && macro != nullptr)
        matters = false;
      if (macro != nullptr && macro->isUsedForHeaderGuard()) matters = false;
      if (is_own) add_conditionals(place);
      if (macro == nullptr || !use.is_expanded) continue;
      StringRef before;
      for (const Token& token : macro->tokens())
        if (const IdentifierInfo* part = token.getIdentifierInfo()) {
          if (macro->getParameterNum(part) < 0 && !before.starts_with("__has_"))
            add_name(part->getName(), {use.test, is_own && sources_.isInSystemHeader(place), true});
          before = part->getName();
        }
    }
    if (name == "__cplusplus" && use.test.isValid() && !use.is_system &&
        unit_.compiler.macros.contains(name.str()))
      found[name.str()] = term("defined", atom(StringRef(unit_.compiler.macros.at(name.str())).trim()));
    else if (matters)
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
  llvm::DenseSet<std::tuple<const IdentifierInfo*, SourceLocation, int>> uses_;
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
