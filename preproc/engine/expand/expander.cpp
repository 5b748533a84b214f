#include "preproc/engine/expand/expander.h"

#include "preproc/engine/expand/arguments.h"
#include "preproc/engine/expand/generated_text.h"
#include "preproc/engine/preprocess/meta_directives.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

using Locator = std::function<Location(std::size_t)>;

/// The module that `name` calls, given the lexer that has just read it.
const prolog::Module* callee(const Token& name, Lexer lexer, const ModuleTable& modules) {
  if (name.kind != TokenKind::name || name.in_directive) return nullptr;
  const prolog::Module* module = modules.find(name.spelling());
  return module != nullptr && lexer.next().is("(") ? module : nullptr;
}

std::string count_of(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string indented(std::string_view text) {
  std::string lines = "\n    ";
  for (const char byte : trim(text)) lines += byte == '\n' ? std::string("\n    ") : std::string(1, byte);
  return trim(text).empty() ? " nothing" : lines;
}

class Expander {
 public:
  explicit Expander(const PassContext& context)
      : context_(context), visible_(context.visible), arguments_(context.sources, context.unit.macros) {}

  PassResult run(const std::vector<Target>& targets) {
    for (const Target& target : targets) {
      const Location location = visible_.location_at(target.range.begin);
      if (!target.trace.empty())
        context_.diagnostics.trace(location, context_.trace_prefix + std::string(trim(target.trace)));
      if (!target.pattern->asserts_fact()) continue;
      context_.rules.add_fact(target.pattern->callee(), target.arguments, location);
      result_.fact_targets.push_back(target.range);
    }
    std::size_t done = 0;
    for (const Target& target : targets) {
      if (target.pattern->asserts_fact()) continue;
      expand_source({done, target.range.begin}, &target);
      expand_target(target);
      done = target.range.end;
    }
    expand_source({done, visible_.text().size()}, nullptr);
    expand_postponed();
    return std::move(result_);
  }

 private:
  struct Call {
    const prolog::Module& module;
    std::vector<std::string> arguments;
    Location location;
  };

  struct Postponed {
    std::size_t replacement;
    Call call;
  };

  void define_modules_before(std::size_t offset) {
    const std::vector<Definition>& definitions = context_.unit.meta.modules;
    while (next_definition_ < definitions.size() && offset >= next_definition_offset()) {
      result_.modules.define(definitions[next_definition_++]);
      next_definition_offset_.reset();
    }
  }

  std::size_t next_definition_offset() {
    if (!next_definition_offset_) {
      next_definition_offset_ = visible_.offset_of_raw(context_.unit.meta.modules[next_definition_].offset);
    }
    return *next_definition_offset_;
  }

  /// Expands the hand-written calls in `range`, which ends at the target `next`, if there is one.
  void expand_source(Range range, const Target* next) {
    const std::vector<Definition>& definitions = context_.unit.meta.modules;
    const bool has_modules = !definitions.empty() && definitions.back().offset >= context_.unit.first_offset;
    const std::string_view text = visible_.text().substr(0, range.end);
    const Locator locate = [this](std::size_t offset) { return visible_.location_at(offset); };
    Lexer lexer(text, has_modules ? range.begin : range.end);
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      define_modules_before(token.begin);
      if (ArgumentEvaluator::starts_constant_line(token)) arguments_.add_line(lexer, true);
      const prolog::Module* module = callee(token, lexer, result_.modules);
      if (module == nullptr) continue;

      const std::size_t open = lexer.next().begin;
      const auto list = read_list(text, open);
      if (!list && next != nullptr && read_list(visible_.text(), open)) {
        throw Error(locate(token.begin), "the arguments of '" + module->name +
                                             "' hold a target of pattern '" + next->pattern->name() + "'")
            .note(locate(next->range.begin), "the target begins here");
      }
      start_replacement();
      const Call call = read_call(*module, text, list, token.begin, locate);
      replace({token.begin, list ? list->end : range.end}, call);
      lexer = Lexer(text, result_.replacements.back().range.end);
    }
    define_modules_before(range.end);
  }

  void expand_target(const Target& target) {
    const Location location = visible_.location_at(target.range.begin);
    const prolog::Module* module = result_.modules.find(target.pattern->callee());
    if (module == nullptr) {
      throw Error(location, "pattern '" + target.pattern->name() + "' matches here, but its module '" +
                                target.pattern->callee() + "' is not defined above")
          .note(target.definition, "the pattern is defined here");
    }
    if (module->parameters.size() != target.arguments.size()) {
      throw wrong_count(*module, target.arguments.size(), target.definition)
          .note(location, "the pattern matches here");
    }
    start_replacement();
    replace(target.range, {*module, target.arguments, location});
    result_.replacements.back().is_target = true;
    result_.replacements.back().passes_source = target.passes_source;
  }

  void start_replacement() {
    inputs_ = {};
    nested_calls_ = 0;
  }

  /// What replaced `range` in the pass before, if anything did. Ranges come in text order.
  const Replacement* earlier_replacement(Range range) {
    const std::vector<Replacement>& before = context_.before;
    while (next_before_ < before.size() && before[next_before_].range.begin < range.begin) ++next_before_;
    return next_before_ < before.size() && before[next_before_].range == range ? &before[next_before_++]
                                                                               : nullptr;
  }

  void replace(Range range, const Call& call) {
    Replacement replacement;
    replacement.range = range;
    if (const Replacement* earlier = earlier_replacement(range);
        earlier != nullptr && earlier->wants_reading) {
      replacement.text = earlier->text;
      postponed_.push_back({result_.replacements.size(), call});
    } else {
      replacement.text = expand_call(call, 1);
      replacement.wants_reading = context_.rules.take_reading_request();
    }
    replacement.macros = std::move(inputs_.macros);
    replacement.constants = std::move(inputs_.constants);
    result_.replacements.push_back(std::move(replacement));
  }

  void expand_postponed() {
    if (postponed_.empty()) return;
    context_.read(result_, postponed_.front().call.location);
    for (const auto& [index, call] : postponed_) {
      Replacement& replacement = result_.replacements[index];
      start_replacement();
      std::swap(inputs_.macros, replacement.macros);
      std::swap(inputs_.constants, replacement.constants);
      replacement.text = expand_call(call, 1);
      std::swap(inputs_.macros, replacement.macros);
      std::swap(inputs_.constants, replacement.constants);
    }
  }

  static Error wrong_count(const prolog::Module& module, std::size_t given, Location location) {
    return Error(location, "module '" + module.name + "' takes " +
                               count_of(module.parameters.size(), "argument") + ", not " +
                               std::to_string(given))
        .note(module.place, "it is defined here");
  }

  Call read_call(const prolog::Module& module, std::string_view text,
                 const std::optional<BracketedList>& list, std::size_t begin, const Locator& locate) {
    Call call{module, {}, locate(begin)};
    if (!list || text[list->end - 1] != ')') {
      throw Error(call.location, "the call of module '" + module.name + "' has no closing ')'");
    }
    if (list->items.size() != module.parameters.size())
      throw wrong_count(module, list->items.size(), call.location);
    for (const Range& item : list->items) {
      const std::string_view argument = trim(text.substr(item.begin, item.size()));
      call.arguments.push_back(arguments_.value(argument, locate(argument.data() - text.data()), inputs_));
    }
    return call;
  }

  void check_limits(const Call& call, int depth) const {
    const auto past = [&](const std::string& what) {
      return Error(call.location, "module '" + call.module.name + "' " + what)
          .note(call.module.place, "it is defined here");
    };
    if (depth > limits::expansion_depth) {
      throw past("is expanded deeper than the limit of " + std::to_string(limits::expansion_depth) +
                 " calls");
    }
    if (nested_calls_ > limits::nested_calls) {
      throw past("takes this expansion past the limit of " + std::to_string(limits::nested_calls) + " calls");
    }
    if (written_bytes_ > limits::expansion_bytes) {
      throw past("takes the generated text past the limit of " + format_mebibytes(limits::expansion_bytes));
    }
  }

  MappedText expand_call(const Call& call, int depth) {
    ++nested_calls_;
    check_limits(call, depth);
    const MappedText written =
        map_pieces(context_.rules.expand(call.module, call.arguments, call.location), context_.sources);
    written_bytes_ += written.size();
    check_limits(call, depth);
    if (!context_.trace_prefix.empty()) {
      std::string head = call.module.name + '(';
      for (const std::string& argument : call.arguments) head += (head.ends_with('(') ? "" : ", ") + argument;
      context_.diagnostics.trace(call.location,
                                 context_.trace_prefix + head + ") writes" + indented(written.text()));
    }
    try {
      return search_again(written, depth);
    } catch (Error& error) {
      const bool names_module = !error.notes.empty() && error.notes.back().location == call.module.place;
      if (depth == 1 && !names_module)
        error.note(call.module.place, "in text that module '" + call.module.name + "' wrote");
      throw;
    }
  }

  MappedText search_again(const MappedText& written, int depth) {
    const std::string_view text = written.text();
    const Locator locate = [&](std::size_t offset) { return written.location_at(offset); };
    MappedText result;
    std::size_t done = 0;
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      if (ArgumentEvaluator::starts_constant_line(token)) arguments_.add_line(lexer, false);
      const prolog::Module* module = callee(token, lexer, result_.modules);
      if (module == nullptr && !token.starts_directive()) continue;
      if (written.pieces()[written.piece_index(token.begin)].is_verbatim) continue;

      result.append(written, {done, token.begin});
      if (module != nullptr) {
        const auto list = read_list(text, lexer.next().begin);
        append_result(result, expand_call(read_call(*module, text, list, token.begin, locate), depth + 1));
        done = list ? list->end : text.size();
      } else {
        done = follow_generated_directive(written, token, lexer);
      }
      if (done > token.begin) lexer = Lexer(text, done);
    }
    result.append(written, {done, text.size()});
    return result;
  }

  /// Gives the offset from which the text is kept.
  std::size_t follow_generated_directive(const MappedText& written, const Token& hash, Lexer lexer) {
    const std::string_view text = written.text();
    const Token name = Lexer(lexer).next();
    std::size_t end = lexer.skip_line();
    const Directive directive(text.substr(hash.begin, end - hash.begin), no_location);
    if (const auto kind = definition_kind(directive.name())) {
      const auto copy = [&](MappedText& target, Range range) { target.append(written, range); };
      const DefinitionExtent extent = read_definition(*kind, text, hash.begin, name.end(), copy);
      end = extent.end;
      if (*kind == DefinitionKind::module) {
        result_.modules.define(extent.definition);
        return end;
      }
    } else if (const auto other = meta_kind(directive); other != Segment::Kind::meta) {
      return other == Segment::Kind::hint ? end : hash.begin;
    }
    context_.diagnostics.warning(
        Error(written.location_at(hash.begin),
              "#" + directive.name() + " has no effect in text that a module wrote"));
    return end;
  }

  const PassContext& context_;
  const VisibleText& visible_;
  ArgumentEvaluator arguments_;
  PassResult result_;
  std::vector<Postponed> postponed_;
  std::size_t next_before_ = 0;
  std::size_t next_definition_ = 0;
  std::optional<std::size_t> next_definition_offset_;
  ArgumentInputs inputs_;  ///< Of the replacement in hand.
  int nested_calls_ = 0;
  std::size_t written_bytes_ = 0;
};

}  // namespace

PassResult expand_pass(const PassContext& context, const std::vector<Target>& targets) {
  return Expander(context).run(targets);
}

std::vector<std::size_t> find_calls(std::string_view text, const ModuleTable& modules) {
  std::vector<std::size_t> offsets;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    if (callee(token, lexer, modules) != nullptr) offsets.push_back(token.begin);
  }
  return offsets;
}

}  // namespace gpupp
