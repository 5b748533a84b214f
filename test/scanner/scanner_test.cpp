#include "preproc/engine/scanner/scanner.h"

#include <gtest/gtest.h>

#include <set>

namespace gpupp::scanner {
namespace {

Pattern pattern(const std::string& target, const std::string& arguments = "", const std::string& left = "",
                const std::string& right = "") {
  return Pattern("P => m(" + arguments + ") {\n" + left + "\n@begin\n" + target + "\n@end\n" + right +
                 "\n};");
}

std::string show(const Value& value) {
  if (value.kind == Value::Kind::atom) return quoted_atom(value.text);
  if (value.kind == Value::Kind::extent)
    return std::to_string(value.extent.begin) + "-" + std::to_string(value.extent.end);
  std::string text;
  for (const Value& item : value.items) text += (text.empty() ? "" : ",") + show(item);
  return "[" + text + "]";
}

// Each match as `<target>` and its arguments.
std::string run(const std::vector<Pattern>& scanners, const std::string& subject, Mode mode = Mode::scan) {
  std::string text;
  for (const Match& match : scan(scanners, subject, {.mode = mode})) {
    text += "<" + subject.substr(match.target.begin, match.target.size()) + ">";
    for (const Value& argument : match.arguments) text += show(argument);
  }
  return text;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string whole;
  while (times-- > 0) whole += text;
  return whole;
}

struct Case {
  std::string target;
  std::string subject;
  std::string expected;
  std::string arguments = {};
};

void check(const std::vector<Case>& cases) {
  for (const Case& one : cases)
    EXPECT_EQ(run({pattern(one.target, one.arguments)}, one.subject), one.expected) << one.target;
}

TEST(Dialect, MatchesAsPerlDoes) {
  check({
      {"a|ab", "ab", "<a>"},
      {"^a", "aa", "<a>"},
      {R"(\Aa.\Z)", "ab", "<ab>"},
      {"a{2}b{1,}c{0,1}", "aaabbcc", "<aabbc>"},
      {"a{x}", "a{x}", "<a{x}>"},
      {R"(\<.+?\>)", "<a><b>", "<<a>><<b>>"},
      {R"([]a-c\d-]+)", "x]b7-y", "<]b7->"},
      {R"([^\w\s])", "a _;", "<;>"},
      {R"(\x41\y\n)", "Ayn", "<Ayn>"},
      {"a b", "ab a b", "<a b>"},
      {"a\n   b", "ab", "<ab>"},
      {"((?i)a[^b])c", "AXc aBc AXC", "<AXc>"},
      {"(?x) a  # the first\n b (?#second) +", "abb", "<abb>"},
      {R"((a|b)\3)", "ab bb", "<bb>"},
      {R"((?i)(a)\3)", "aA", "<aA>"},
      {"(?<![a-z])(?:if)(?!x)", "elif ifx if", "<if>"},
      {"(a*)*b", "aab", "<aab>"},
      {"(ab){2,3000}", "ab ababab", "<ababab>"},
      {"(a){0,12}b", repeated("a", 13) + "b", "<" + repeated("a", 12) + "b>"},
      {"a+(*PRUNE)b|ac", "aac", ""},
      {"a(*FAIL)|b", "ab", "<b>"},
      {R"(\d\d(*STOP)(*FAIL)|\d+)", "12500", "<12><50><0>"},
      {"\xd0\xb0+", "\xd0\xb0\xb0", "<\xd0\xb0\xb0>"},
  });
}

TEST(Dialect, SeesTheEncoding) {
  check({
      {R"(\bext)", R"(a\next)", ""},
      {R"(\W*(\w+)->{W}\;)", R"(\next;)", R"(<\next;>'next')", "//W/@Value"},
      {R"((\w+)->{W})", R"(\next)", "<ext>'next'", "//W/@Value"},
      {R"((\;\W*)->{W})", R"(;\n)", "<;>';'", "//W/@Value"},
      {R"((.*)->{W}\;)", R"('\\\t';)", R"(<'\\\t';>'''\\\t''')", "//W/@Value"},
  });
}

TEST(Captures, FormATree) {
  const std::string mixed = R"((([a-z])->{T}|(\d)->{T})+)";
  const std::string call = R"((\w)->{I}\(((\w)->{I}*)->{A}\))";
  check({
      {mixed, "1a2b", "<1a2b>['a','b','1','2']", "//T/@Value"},
      {"(" + mixed + ")->{ALL}", "1a2b", "<1a2b>['1','a','2','b']", "//T/@Value"},
      {call, "f(xy)", "<f(xy)>'f'['x','y']''['x','y']",
       "/root/I/@Value, /root/A/I/@Value, //NONE/@Value, //A/I/@Value"},
      {call, " f(xy)", "<f(xy)>1-6[1-2,3-4,4-5]3-5", "source(), //I/@Source, //A/@Source"},
      {R"(((\d*)->{N}\,)+)", "1,,2,", "<1,,2,>['1','','2']", "//N/@Value"},
      {R"(((\w)->{P}\.)*\w\.txt)", "a.b.c.txt", "<a.b.c.txt>['a','b']", "//P/@Value"},
      {"a", "a", "<a>['1',['it''s',''],[]]", "[gid(), ['it''s', ''], []]"},
  });
}

TEST(Captures, AreFormattedForTheTrace) {
  const auto matches = scan({pattern("((a)->{IN}b)->{OUT}")}, "ab");
  EXPECT_EQ(format_captures(matches.at(0).captures, 1), " OUT = 'ab'\n   IN = 'a'\n");
}

TEST(Captures, RandomIdFollowsTheSeed) {
  const auto ids = [](std::uint64_t seed) {
    std::set<std::string> all;
    for (const Match& match : scan({pattern("a", "randomid(), randomid()")}, "aa", {.seed = seed}))
      for (const Value& id : match.arguments) all.insert(id.text);
    return all;
  };
  EXPECT_EQ(ids(1).size(), 4U);
  EXPECT_EQ(ids(1), ids(1));
  EXPECT_NE(ids(1), ids(2));
  for (const std::string& id : ids(1)) EXPECT_EQ(run({pattern("^[a-z]{8}$")}, id), "<" + id + ">");
}

TEST(Predicates, Balance) {
  const std::string call = R"(f\((.*\))?=>{Predicates.BAL($,')')})";
  const std::string list = R"(^(.+)?=>{Predicates.TBAL($,',>')})";
  check({
      {call, "f(a(b)[c]) (d)", "<f(a(b)[c])>"},
      {call, R"x(f(")", ')') ))x", R"x(<f(")", ')')>)x"},
      {call, R"x(f("\\")", '\\'') ))x", R"x(<f("\\")", '\\'')>)x"},
      {call, R"x(f("\\\\") "))x", R"x(<f("\\\\")>)x"},
      {call, R"x(f(\n1'000, u8')') '))x", R"x(<f(\n1'000, u8')')>)x"},
      {call, R"x(f(\nR"a()")a") ))x", R"x(<f(\nR"a()")a")>)x"},
      {R"x(^.(.*)?=>{Predicates.BAL($,')')})x", R"x(\\(a)))x", R"x(<\\(a))>)x"},
      {call, "f(a[b) )", "<f(a[b)>"},
      {call, "f(a] )", ""},
      {call, "f((a)", ""},
      {R"(f\((.{1,3}\))?=>{Predicates.BAL($,')')})", "f() f(abc) f(abcd)", "<f(abc)>"},
      {list, "map<a,b>,c", "<map<a,b>,>"},
      {list, "a->b,", "<a->>"},
      {R"(^()->{M}(.*$)?=>{Predicates.getBAL($,'}',$M)})", "{}}ab", "<{}}ab>'-2'", "//M/@Value"},
      {R"((()->{M}\{((.*)$)?=>{Predicates.getBAL($,'}',$M), stop_fail(M)}|\{).+)", "{a{}}b {c}d",
       "<{a{}}><{c}>"},
  });
}

TEST(Predicates, CombineAndAssign) {
  check({
      {R"((\w)->{X}(\w)==>{X})", "ab cc", "<cc>"},
      {R"((\w)->{X}(\w)!=>{X})", "ab cc", "<ab>"},
      {R"((\w)?=>{eq($,'a'), fail; !(eq($,'a'); eq($,'c'))})", "abc", "<b>"},
      {R"((.)?=>{eq($,'}'); eq($,'''')})", "a}'", "<}><'>"},
      {R"(()->{S}(a)?=>{set($S,'one')})", "a", "<a>'one'", "//S/@Value"},
      {R"(()->{S}((a)?=>{set($S,'one')}b|a))", "a", "<a>''", "//S/@Value"},
      {R"((()->{S})->{T}(a)?=>{set($S,'one')})", "a", "<a>''", "//S/@Value"},
      {R"((a)->{X}(b)->{X}(.)==>{X})", "abb aba", "<aba>"},
  });
}

TEST(Predicates, Code) {
  const std::string word = R"((x\d)?=>{Predicates.CODE($)})";
  check({
      {word, R"(x1 "x2\\"x3" 'x4' 1'000 x5)", "<x1><x5>"},
      {word, R"(\t#define x1 \\\n x2\nx3)", "<x3>"},
      {word, R"x(R"(x1\n"x2)" x3)x", "<x3>"},
      {word, R"(#error don't\nx1 ' x2\nx3)", "<x1><x3>"},
  });
}

TEST(Predicates, Statement) {
  const Pattern statement = pattern(R"(^(.*)?=>{Predicates.STATEMENT($)})");
  for (const std::string text : {
           ";",
           " a = f({1; 2}, ';');",
           R"(\n#pragma don't\n{ a; {\n#if }\n} })",
           "if (a) if constexpr (b) c; else d; else if (e) {} else for (;;) f;",
           "if (a) while (b) c;",
           "do do if (a) b; while (c); while (d);",
           "EACH(k, n) EACH(j, f(k)) if (a) { b; } else { c; }",
           "EACH(k, n) { a; }",
           "decltype(a){}.b();",
           "again: std::swap(a, b);",
           "switch (a) case b::c: [[likely]] {}",
           "try {} catch (A) {} catch (...) {}",
       })
    EXPECT_EQ(run({statement}, text + " elsewhere; }"), "<" + text + ">");
  for (const char* text : {"", "a }", "{ (a; }", "do a; until (b);", "if a;", "if (a) b; else"})
    EXPECT_EQ(run({statement}, text), "") << text;
}

TEST(ScanMode, EarlierScannersClaimFirst) {
  EXPECT_EQ(run({pattern("bc", "gid()"), pattern("[a-z]{2}", "gid()")}, "abcde bc"), "<bc>'1'<de>'3'<bc>'2'");
}

TEST(ScanMode, ContextsOverlapAnything) {
  EXPECT_EQ(run({pattern(R"(\d+)", "//C/@Value", "(,)->{C}|;", "(,|$)->{C}")}, ",1,22;3,4x,5"),
            "<1>[',',',']<3>','<5>[',','']");
}

TEST(ScanMode, OptionsAndVerbsOfTheLeftContextStayThere) {
  EXPECT_EQ(run({pattern("b", "", "(?i)a(*PRUNE)")}, "AB Ab"), "<b>");
}

TEST(ScanMode, EmptyTargetsClaimNothing) {
  EXPECT_EQ(run({pattern("$", "gid()"), pattern("$", "gid()"), pattern("a")}, "a"), "<a><>'1'<>'2'");
  EXPECT_EQ(run({pattern("$")}, ""), "<>");
}

TEST(ParseMode, WalksOnce) {
  const std::vector<Pattern> scanners = {pattern(R"(\d+)", "'after'", R"(\=\s)"), pattern(R"(\w+)", "gid()"),
                                         pattern("="), pattern("$")};
  EXPECT_EQ(run(scanners, R"(a\n\tb = 1 2\n)", Mode::parse), "<a>'1'<b>'2'<=><1>'after'<2>'5'<>");
  try {
    run(scanners, R"(a\n ? b)", Mode::parse);
    FAIL();
  } catch (const ScanError& error) {
    EXPECT_EQ(error.offset, 4U);
    EXPECT_STREQ(error.what(), "no pattern of the #parse list matches this text");
  }
}

// Without the bounds and the memory of failures these run into the limits on effort, and throw.
TEST(Effort, StatementLoopsArePolynomial) {
  const Pattern block = pattern(
      R"(\{((\s*(\w+\(\)\;|\}|(.{0,40}\;)?=>{Predicates.BAL($,';')}))->{OP}*\s*\})?=>{Predicates.BAL($,'}')})");
  const std::string calls = repeated("  f();", 3000);
  EXPECT_EQ(scan({block}, "{" + calls + "}" + calls).at(0).captures.size(), 3000U);
  EXPECT_EQ(run({block}, "{" + calls + repeated("x", 50) + ";}"), "");
  EXPECT_EQ(run({pattern(R"(([a*]+(\*|\s))+\w\()")}, repeated("a*", 100) + ";("), "");
}

TEST(Effort, BlocksDoNotRunOnToTheEndOfTheText) {
  const std::string subject = repeated("{a,b}" + std::string(200, ' '), 20000);
  for (const char* target : {
           R"(\{((.*)\})?=>{Predicates.BAL($,'}')})",
           R"(\{(.*\,.*\})?=>{Predicates.BAL($,'}')})",
           R"((()->{M}\{((.*)$)?=>{Predicates.getBAL($,'}',$M), stop_fail(M)}|\{)\w+)",
       })
    EXPECT_EQ(scan({pattern(target)}, subject).size(), 20000U) << target;
}

TEST(Effort, ALimitIsAnErrorThatNamesThePattern) {
  const auto refusal = [](const Pattern& scanner, const std::string& subject) {
    try {
      return run({scanner}, subject);
    } catch (const ScanError& error) {
      return std::string(error.what());
    }
  };
  EXPECT_EQ(refusal(pattern(R"((a|a)*\3\d)"), repeated("a", 60)),
            "gave up matching the pattern 'P': it takes more than 100000000 steps at one position");
  EXPECT_EQ(refusal(pattern("(a|b)*"), std::string(8 << 20, 'a')),
            "gave up matching the pattern 'P': it needs more than 64 MiB to backtrack");
}

// The error as the text from its offset to the end of that line, and its message.
std::string error_of(const std::string& definition) {
  try {
    return Pattern(definition).name();
  } catch (const PatternError& error) {
    return definition.substr(error.offset, definition.find('\n', error.offset) - error.offset) + " : " +
           error.what();
  }
}

TEST(Errors, PointIntoTheBody) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a\n  b(c", "(c : this '(' is never closed"},
      {"a)b", ")b : this ')' closes no group; write '\\)' to match it"},
      {"a[bc", "[bc : this '[' is never closed"},
      {"[z-a]", "z-a] : this range of characters runs backwards"},
      {"a|*", "* : there is nothing for '*' to repeat; write '\\*' to match it"},
      {"a{3,2}", "{3,2} : these counts are in the wrong order"},
      {"a{70000}", "70000} : a count is at most 65535; {n,} has no limit"},
      {"\\xg1", "g1 : expected two hexadecimal digits after '\\x'"},
      {"a\\4", "\\4 : the pattern has no such group"},
      {"(a)==>{X}", "X} : no group is named X; put a constant in apostrophes"},
      {"(a)->{X}?=>{true}",
       "?=>{true} : a group takes one suffix; put it inside another group for the second"},
      {"(a)?=>{Predicates.BAL($)}",
       "Predicates.BAL($)} : wrong arguments; call it as in Predicates.BAL($,')')"},
      {"(?=(a)->{X})", "->{X}) : a group inside a lookaround takes no suffix"},
      {"(a)+=>{t}", "+=>{t} : the learning suffix '+=>{...}' is not supported"},
      {"(a)->{X{Y}}", "->{X{Y}} : the capture with attributes '->{NAME{...}}' is not supported"},
      {"@begin", "@begin : a pattern has one @begin, and after it one @end"},
      {std::string(201, '('), "( : brackets nest more than 200 deep"},
  };
  for (const auto& [target, expected] : cases)
    EXPECT_EQ(error_of("P => m() {\n@begin\n" + target + "\n@end\n}"), expected);
  EXPECT_TRUE(error_of("P => m() {\n@begin\n(a)?=>{similar($)}\n@end\n}")
                  .starts_with("similar($)} : the predicate 'similar' is not supported; there are "));
}

TEST(Errors, PointIntoTheHeader) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"P m() {}", "m() {} : expected '=>' after the pattern's name"},
      {"P => m('a) {}", "'a) {} : this quote is never closed"},
      {"P => m(//A/@Text) {}", "Text) {} : a capture has @Value and @Source, but no @Text"},
      {"P => m(//A[1]) {}",
       "[1]) {} : an XPath predicate is not supported; write //NAME/@Value or /root/A/B/@Value"},
      {"P => m(count(//A)) {}",
       "count(//A)) {} : the XPath function 'count()' is not supported; compute the value in the module"},
      {"P => m() { a }", "{ a } : this pattern lacks @begin on a line of its own"},
  };
  for (const auto& [definition, expected] : cases) EXPECT_EQ(error_of(definition), expected);
}

}  // namespace
}  // namespace gpupp::scanner
