#include <gtest/gtest.h>

#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "preproc/engine/macro_table.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/render.h"

namespace gpupp {
namespace {

/// Each token as its kind's initial and its spelling.
std::string describe(std::string_view text) {
  std::string description;
  for (const Token& token : tokenize(text)) {
    if (!description.empty()) description += token.starts_line ? " | " : " ";
    description += std::string(1, "NICSP"[static_cast<int>(token.kind)]) + token.spelling();
  }
  return description;
}

TEST(Lexer, CutsAsACompilerDoes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a$b $ é", "Na$b N$ Né"},
      {"1'000'000 0x1p-3 1e+5f .5 12_km 1+2", "I1'000'000 I0x1p-3 I1e+5f I.5 I12_km I1 P+ I2"},
      {R"('\'' L'x' u8"a\"b" x"y")", R"(C'\'' CL'x' Su8"a\"b" Nx S"y")"},
      {"\"http://x\" // gone\n'/*' /* gone */ b", "S\"http://x\" | C'/*' Nb"},
      {"R\"x(a)\"\\\n)x\" b", "SR\"x(a)\"\\\n)x\" Nb"},
      {"R\"no paren\"", "NR S\"no paren\""},
      {"a>>=b...c<=>d::e", "Na P>>= Nb P... Nc P<=> Nd P:: Ne"},
      {"na\\\nme +\\ \r\n= \"a\\\nb\"", "Nname P+= S\"ab\""},
      {"// a \\\n still\nb /\\\n* c *\\\n/ d", "Nb Nd"},
      {"don't\nstop", "Ndon P' Nt | Nstop"},
      {"\xEF\xBB\xBF#a\r\nb", "P# Na | Nb"},
      {"a /* open", "Na"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(describe(text), expected) << text;
}

TEST(Lexer, ADirectiveRunsToTheEndOfItsLogicalLine) {
  std::string flags;
  for (const Token& token : tokenize("a # b\n /* c */ # d \\\n e /*\n*/ f\ng"))
    flags += token.in_directive ? 'D' : '-';
  EXPECT_EQ(flags, "---DDDD-");
}

TEST(Lexer, AnyBytesAreCutIntoOrderedTokensWithOnlyWhiteSpaceBetween) {
  using namespace std::string_view_literals;
  constexpr std::string_view alphabet = "\\\\\n\r '\"/*R()#1.e+a\0\xFF"sv;
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string text(random() % 24, ' ');
    for (char& byte : text) byte = alphabet[random() % alphabet.size()];
    Lexer lexer(text);
    std::size_t done = 0;
    for (Token token; done < text.size(); done = token.end()) {
      token = lexer.next_with_comments();
      ASSERT_GE(token.begin, done) << text;
      ASSERT_EQ(text.substr(done, token.begin - done).find_first_not_of(" \r\n\\"), std::string::npos)
          << text;
      ASSERT_EQ(token.text.empty(), token.kind == TokenKind::end) << text;
    }
  }
}

TEST(StringLiteral, EscapesWhatCouldEndOrChangeIt) {
  EXPECT_EQ(string_literal("a\"\\\n\t1?"
                           "?/é"),
            R"("a\"\\\n\0111?\?/é")");
}

TEST(MappedText, SlicesKeepTheirOrigins) {
  MappedText text;
  text.append_source("abc", 100);
  text.append_source("d", 103);
  text.append_generated("xyz", 7);
  text.append_source("ef", 200);
  EXPECT_EQ(text.pieces().size(), 3U);
  const MappedText part = text.slice({2, 8});
  EXPECT_EQ(part.text(), "cdxyze");
  std::vector<Location> origins;
  for (std::size_t offset = 0; offset <= part.size(); ++offset) origins.push_back(part.location_at(offset));
  EXPECT_EQ(origins, (std::vector<Location>{102, 103, 7, 7, 7, 200, 201}));
}

TEST(MacroTable, AHeadersMacroHoldsFromItsInclude) {
  SourceManager sources;
  const Span main = sources.add_text("main", "0123456789");
  const Span header = sources.add_text("header", "0123456789", main.begin + 3);
  MacroTable macros(sources);
  macros.define("A", {header.begin + 5, std::nullopt, {}, "1"});
  macros.undefine("A", main.begin + 7);
  for (const Location outside : {main.begin + 2, main.begin + 3, header.begin + 4, main.begin + 8}) {
    EXPECT_EQ(macros.find("A", outside), nullptr) << outside;
  }
  for (const Location inside : {header.begin + 6, main.begin + 4})
    EXPECT_NE(macros.find("A", inside), nullptr) << inside;
}

TEST(Diagnostics, AVeryLongLineIsShownAroundTheCaret) {
  SourceManager sources;
  const Span file = sources.add_text("f", std::string(1000, 'a') + "X" + std::string(1000, 'b'));
  EXPECT_EQ(format_diagnostic(sources, {file.begin + 1000, "here"}),
            "f:1:1001: error: here\n" + std::string(200, 'a') + "X" + std::string(199, 'b') + "\n" +
                std::string(200, ' ') + "^\n");
}

// Line k of the source is the number k. However its lines are shuffled into conditionals, and whichever
// branches are taken, each number must be counted as its own line.
TEST(Render, EveryLineIsCountedAsItsOriginOnEveryPath) {
  constexpr int line_count = 30;
  std::string numbers;
  for (int line = 1; line <= line_count; ++line) numbers += std::to_string(line) + '\n';
  SourceManager sources;
  const Span file = sources.add_text("f", numbers);
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    MappedText text;
    int depth = 0;
    Location next = file.begin;
    for (int step = 0; step < 40; ++step) {
      const unsigned choice = random() % 10;
      if (choice < 3) {
        const unsigned kind = depth == 0 ? 0 : choice;
        text.append_generated(kind == 0 ? "#if A\n" : kind == 1 ? "#elif B\n" : "#endif\n", no_location);
        depth += kind == 0 ? 1 : kind == 1 ? 0 : -1;
        if (sources.position(next).line < line_count) next += sources.line_text(next).size() + 1;
        continue;
      }
      if (choice == 3 || next == file.end) next = file.begin + 2 * (random() % 9);
      const std::string line = std::string(sources.line_text(next)) + '\n';
      text.append_source(line, next);
      next += line.size();
    }

    const std::string output = render_with_lines(text, sources);
    std::istringstream lines(output);
    std::vector<bool> taken = {true};
    int counted = 1;
    for (std::string line; std::getline(lines, line); ++counted) {
      if (line == "#elif B" || line == "#endif") taken.pop_back();
      if (line == "#elif B" || line == "#if A") taken.push_back(taken.back() && random() % 2 == 0);
      if (!taken.back()) continue;
      if (line.starts_with("#line ")) counted = std::stoi(line.substr(6)) - 1;
      ASSERT_TRUE(line[0] == '#' || std::stoi(line) == counted) << line << " in\n" << output;
    }
  }
}

}  // namespace
}  // namespace gpupp
