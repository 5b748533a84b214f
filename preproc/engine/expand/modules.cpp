#include "preproc/engine/expand/modules.h"

#include <algorithm>

#include "preproc/engine/preprocess/definition.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

/// Reads `(PREFIX) name(P, ...) { body }`.
prolog::Module parse_module(const Definition& definition) {
  const std::string_view text = definition.text.text();
  Lexer lexer(text);
  Token token = lexer.next();
  const auto expect = [&](bool is_there, const std::string& what) {
    if (!is_there) throw Error(definition.text.location_at(token.begin), "expected " + what);
  };

  prolog::Module module;
  module.place = definition.location;
  const auto prefix = token.is("(") ? read_list(text, token.begin) : std::nullopt;
  if (!prefix) {
    throw Error(definition.text.location_at(token.begin), "expected '(' after #def_module")
        .note("a module without a prefix starts with '#def_module()'");
  }
  module.prefix = trim(text.substr(token.end(), prefix->end - 1 - token.end()));

  lexer = Lexer(text, prefix->end);
  token = lexer.next();
  expect(token.kind == TokenKind::name, "the module's name");
  module.name = token.spelling();
  token = lexer.next();
  expect(token.is("("), "'(' and the module's parameters");
  for (token = lexer.next(); !token.is(")"); token = lexer.next()) {
    if (!module.parameters.empty()) {
      expect(token.is(","), "',' or ')'");
      token = lexer.next();
    }
    expect(token.kind == TokenKind::name, "the name of a parameter");
    module.parameters.push_back(token.spelling());
  }
  token = lexer.next();
  expect(token.is("{"), "'{' and the module's body");

  const MappedText body = definition.text.slice({token.end(), text.size() - 1});
  module.body = body.text();
  module.place_in_body = [body, place = module.place](std::size_t offset) {
    return body.empty() ? place : body.location_at(std::min(offset, body.size()));
  };
  return module;
}

}  // namespace

void ModuleTable::define(const Definition& definition) {
  prolog::Module module = parse_module(definition);
  const std::string name = module.name;
  if (const prolog::Module* earlier = find(name)) {
    throw Error(definition.location, "redefinition of module '" + name + "'")
        .note(earlier->place, "the first definition is here");
  }
  modules_.emplace(name, std::move(module));
}

}  // namespace gpupp
