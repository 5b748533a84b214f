#include "preproc/engine/preprocess/meta_directives.h"

#include <algorithm>
#include <charconv>

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Checks that the operands are `(a, b, ...)`, maybe with a `;`, and gives the index of each item.
std::vector<std::size_t> list_items(const Directive& directive) {
  const auto expected = [&](std::size_t index, const std::string& what) {
    return Error(directive.operand_location(index), "expected " + what + " in #" + directive.name());
  };
  if (!directive.operand_is(0, "(")) throw expected(0, "'('");
  std::vector<std::size_t> items;
  std::size_t index = 1;
  while (!directive.operand_is(index, ")")) {
    if (!items.empty() && !directive.operand_is(index++, ",")) throw expected(index - 1, "',' or ')'");
    if (index >= directive.operands().size() || directive.operands()[index].kind == TokenKind::punct) {
      throw expected(index, "an argument");
    }
    items.push_back(index++);
  }
  index += directive.operand_is(index + 1, ";") ? 2 : 1;
  if (index < directive.operands().size()) throw expected(index, "the end of the line");
  return items;
}

std::string file_name(const Directive& directive, std::size_t index) {
  const std::string text = directive.operands()[index].spelling();
  if (text[0] != '"' || text.size() < 3) {
    throw Error(directive.operand_location(index), "expected a file name in double quotes");
  }
  return text.substr(1, text.size() - 2);
}

void list_scanners(const Directive& directive, const std::string& name, MetaSettings& settings) {
  if (!name.starts_with("add_")) settings.scanners.clear();
  settings.parse_mode = name.ends_with("parse");
  for (const std::size_t index : list_items(directive)) {
    settings.scanners.push_back(directive.operands()[index].spelling());
  }
}

void set_passes(const Directive& directive, const MacroTable& macros, MetaSettings& settings) {
  const std::vector<std::size_t> items = list_items(directive);
  if (items.size() > 2) {
    throw Error(directive.operand_location(items[2]), "#preproc_passes takes a number and at most one file");
  }
  const Macro* macro = items.empty() ? nullptr : macros.find(directive.operands()[1].spelling());
  const std::string digits = macro != nullptr ? macro->value.value_or("") : directive.word(1);
  int passes = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), passes).ptr;
  if (*end != '\0' || passes < 1 || passes > limits::passes) {
    throw Error(directive.operand_location(1),
                "the number of passes must be from 1 to " + std::to_string(limits::passes));
  }
  settings.passes = passes;
  settings.passes_location = directive.location();
  settings.restart_file.reset();
  if (items.size() == 2) settings.restart_file = file_name(directive, items[1]);
}

void use_rules(const Directive& directive, const IncludeSearch& search, const std::string& folder,
               MetaSettings& settings) {
  for (const std::size_t index : list_items(directive)) {
    const std::string name = file_name(directive, index);
    const auto found = search.find(name, folder);
    if (!found) {
      throw Error(directive.operand_location(index), "cannot find the rule file '" + name + "'")
          .note("it is looked for beside this file, and then in the -I folders");
    }
    settings.rule_files.push_back({found->path, directive.location()});
  }
}

class PlanBlockFinder {
 public:
  explicit PlanBlockFinder(Unit& unit) : unit_(unit) {}

  void run() {
    for (const Segment& segment : unit_.segments) {
      if (segment.kind == Segment::Kind::plan_pragma && !segment.is_hidden) {
        follow(segment);
      } else if (opened_at_ != no_location && !segment.in_hidden_header) {
        extend(segment);
      }
    }
    if (opened_at_ != no_location) {
      throw Error(opened_at_, "this block does not end")
          .note("close it with '#pragma plan " + word_ + " end'");
    }
  }

 private:
  void follow(const Segment& segment) {
    const std::string_view line =
        std::string_view(unit_.text.text()).substr(segment.range.begin, segment.range.size());
    const Directive directive(line, unit_.text.location_at(segment.range.begin));
    const std::string word = directive.word(1);
    if (word != "common" && word != "gpu") return;
    if (directive.word(2) == "begin") {
      if (opened_at_ != no_location) {
        throw Error(directive.location(), "'#pragma plan' blocks cannot be nested")
            .note(opened_at_, "the open block begins here");
      }
      opened_at_ = directive.location();
      word_ = word;
    } else if (directive.word(2) != "end") {
      throw Error(directive.operand_location(2), "expected 'begin' or 'end'");
    } else if (opened_at_ == no_location || word != word_) {
      throw Error(directive.location(), "there is no '#pragma plan " + word + " begin' for this end");
    } else {
      opened_at_ = no_location;
    }
  }

  void extend(const Segment& segment) {
    using Kind = Segment::Kind;
    if (segment.kind == Kind::include && !segment.is_hidden) {
      const Include& include = unit_.includes[segment.item];
      if (include.kind == Include::Kind::read) unit_.files[include.header].is_in_plan_block = true;
      return;
    }
    if (segment.kind == Kind::meta || segment.kind == Kind::hint || segment.kind == Kind::once) return;
    const MappedText::Piece& piece = unit_.text.pieces()[unit_.text.piece_index(segment.range.begin)];
    if (!piece.is_verbatim) return;  // The line end that a header lacked.
    const Location begin = piece.location_at(segment.range.begin);
    std::vector<PlanBlock>& blocks = unit_.plan_blocks;
    if (blocks.empty() || blocks.back().span.end != begin) {
      blocks.push_back({word_ == "gpu" ? PlanBlock::Kind::gpu : PlanBlock::Kind::common, {begin, begin}});
    }
    blocks.back().span.end += segment.range.size();
  }

  Unit& unit_;
  Location opened_at_ = no_location;
  std::string word_;
};

}  // namespace

std::optional<Segment::Kind> meta_kind(const Directive& directive) {
  const std::string name = lower_case(directive.name());
  if (is_one_of(name,
                {"scan", "add_scan", "parse", "add_parse", "preproc_passes", "use_rules", "def_xpath"})) {
    return Segment::Kind::meta;
  }
  if (name != "pragma") return std::nullopt;
  const std::string topic = directive.word(0);
  if (topic == "plan") return Segment::Kind::plan_pragma;
  if ((topic == "syntax" && is_one_of(directive.word(1), {"check", "nocheck"})) ||
      (is_one_of(topic, {"scan", "parse"}) && is_one_of(directive.word(1), {"parallel", "sequential"}))) {
    return Segment::Kind::hint;
  }
  return std::nullopt;
}

void follow_meta_directive(const Directive& directive, const IncludeSearch& search, const std::string& folder,
                           Unit& unit) {
  const std::string name = lower_case(directive.name());
  if (name == "def_xpath") throw Error(directive.location(), "gpupp does not support #def_xpath");
  if (name == "preproc_passes") {
    set_passes(directive, unit.macros, unit.meta);
  } else if (name == "use_rules") {
    use_rules(directive, search, folder, unit.meta);
  } else {
    list_scanners(directive, name, unit.meta);
  }
}

void add_definition(DefinitionKind kind, Definition definition, MetaSettings& settings) {
  if (kind == DefinitionKind::module) {
    settings.modules.push_back(std::move(definition));
    return;
  }
  const Token name = Lexer(definition.text.text()).next();
  const Location location = definition.text.location_at(name.begin);
  if (name.kind != TokenKind::name) throw Error(location, "expected the pattern's name");
  const std::string spelling = name.spelling();
  if (const auto earlier = settings.patterns.find(spelling); earlier != settings.patterns.end()) {
    throw Error(location, "redefinition of pattern '" + spelling + "'")
        .note(earlier->second.location, "the first definition is here");
  }
  settings.patterns.emplace(spelling, std::move(definition));
}

void find_plan_blocks(Unit& unit) { PlanBlockFinder(unit).run(); }

}  // namespace gpupp
