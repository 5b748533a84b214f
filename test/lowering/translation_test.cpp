#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/render.h"
#include "preproc/lowering/lowering.h"

namespace gpupp::lowering {
namespace {

struct Translation {
  std::string text;
  std::string kernels;
  std::string error;  ///< `line:column: message`
};

Translation translate(const std::string& text, Options options = {}) {
  SourceManager sources;
  MetaResult input{{}, {}, MacroTable(sources)};
  input.text.append_source(text, sources.add_text("in.cpp", text).begin);
  try {
    const Lowered lowered = lower(input, sources, options);
    return {lowered.text.text(), format_kernels(lowered.kernels, sources), ""};
  } catch (const Error& error) {
    const Position at = sources.position(error.location);
    return {"", "", std::to_string(at.line) + ':' + std::to_string(at.column) + ": " + error.message};
  }
}

bool contains(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST(Lowering, LeavesPlainCppAlone) {
  for (const char* text : {
           "struct chain {}; chain make() { return {}; } chain other(int);",
           "chain make() { return from_a_header(); }",
           "typedef struct { int x; } chain; chain make() { plan_last(1); }",
           "struct reenterable {}; reenterable make() { return {}; } reenterable x;",
           "struct plan_topology {}; void f() { plan_topology{}; }",
           "using reenterable = int; reenterable f(int a);",
           "#define reenterable\nreenterable int f() { return 1; }",
           "int reenterable = 1, chain[2]; bool b = reenterable and chain[0];",
           "int plan_last(int), plan_stop, __global; int y = plan_last(1)/2; void f() { x.reenterable(); }",
           "// reenterable F() {}\nauto s = R\"(\n#pragma plan common begin\nreenterable F() {})\";",
       }) {
    EXPECT_EQ(translate(text).text, text);
    EXPECT_TRUE(find_plan_syntax(text).empty()) << text;
  }
}

TEST(Lowering, KeepsAFunctionThatReturnsAChainBesideProcedures) {
  EXPECT_TRUE(
      contains(translate("reenterable F() {}\nchain make() { return link(); }").text, "\nchain make()"));
}

TEST(Lowering, ReportsErrorsWhereTheyAre) {
  const std::pair<const char*, const char*> cases[] = {
      {"reenterable static int F() {}", "1:20: a static procedure cannot have a result type"},
      {"chain int F() { plan_last(); }", "1:7: a chain cannot have a result type"},
      {"reenterable int &F() {}", "1:17: a procedure cannot return a reference"},
      {"chain C() {} void f() { plan_topology { } }", "1:25: 'plan_topology' is not supported"},
      {"reenterable F(_global(2) int x) {}", "1:15: '_global' needs a pointer, and 'x' is none"},
      {"reenterable F(\n_local(2) int &x) {}", "2:1: '_local' needs a pointer, and 'x' is none"},
      {"reenterable F(_global int *x) {}", "1:15: '_global' needs an argument, as in '_global(n)'"},
      {"reenterable F(reduction(+) int x) {}", "1:15: 'reduction' needs a reference, and 'x' is none"},
      {"reenterable F(reduction(==) int &x) {}", "1:15: '==' is no operation for a reduction"},
      {"reenterable F(int x, int x) {}", "1:22: there are two parameters named 'x'"},
      {"reenterable F(int x) {", "1:22: this '{' is never closed"},
      {"reenterable F(int x) int", "1:22: expected the body of 'F' in braces"},
      {"reenterable F;", "1:14: expected the procedure's name and its parameters in parentheses"},
      {"reenterable F() {}\nreenterable F() {}", "2:13: 'F' is defined twice"},
      {"reenterable F();\nreenterable static F() {}", "2:1: the declarations of 'F' differ in 'static'"},
      {"void f() { reenterable F() {} }", "1:12: a procedure with a plan must stand at file scope"},
      {"template <class T> reenterable F(T x) {}",
       "1:18: nothing may precede 'reenterable' in a declaration"},
      {"reenterable F() { plan_group_vectorize(0); }", "1:19: 'plan_group_vectorize' needs a device"},
      {"reenterable F() {} void f() { plan_stop; }", "1:31: 'plan_stop' is outside the body of a procedure"},
      {"reenterable F() {} plan_item_type(G) x;", "1:35: 'G' is no procedure"},
      {"reenterable F() {} void f() { *F << x; }", "1:31: '*F' needs a plan that outlives a call"},
      {"#pragma plan common begin\n", "1:1: this block never ends"},
      {"#pragma plan gpu begin\n#pragma plan common begin\n", "2:1: blocks cannot nest"},
      {"#pragma plan gpu begin\n#pragma plan common end\n",
       "2:1: there is no '#pragma plan common begin' to end"},
      {"#ifdef __GPU__\n#ifdef cl_khr_fp16\n#define W 1\n#else\n#define W 2\n#endif\n#endif\n"
       "#pragma plan gpu begin\nint w(void) { return W; }\n#pragma plan gpu end\n"
       "#pragma plan vectorized\nreenterable F() { plan_group_vectorize(0); }",
       "9:22: only the device can tell which definition of 'W' holds"},
      {"#pragma plan comon begin\n", "1:1: unknown pragma 'plan comon begin'"},
      {"void f() { reenterable static F(int *p) {} }", "1:33: the device cannot reach what 'p' refers to"},
      {"void f() { reenterable static F(_fold(-) int &s) {} }", "1:39: unknown fold '-'"},
      {"void f() { reenterable static F(_fold(at_last x) int &s) {} }", "1:33: 'x' is no fold by min or max"},
      {"void f() { reenterable static F() plan_mark() {} }", "1:35: unknown clause 'plan_mark'"},
      {"void f() { reenterable static F() plan_needs(half) {} }", "1:46: unknown need 'half'"},
      {"void f() { reenterable static F() plan_private_bytes() {} }", "1:53: expected a number of bytes"},
      {"void f() { reenterable static F(_from(1) int a) {} }", "1:33: '_from' needs a '_global' array"},
      {"void f() { reenterable static F(_unsure() int a) {} }",
       "1:33: '_unsure' needs an argument, as in '_unsure(n > 0)'"},
      {"void f() { reenterable static F(_global(n, m) _from(1) int *a) {} }",
       "1:33: with '_from', '_global' takes one number: the end of the elements"},
      {"void f() { reenterable static F(_named(n) int n) {} }",
       "1:40: '_named' needs a string, as in '_named(\"a\")'"},
      {"void f() { reenterable static F(_may_meet(true) int n) {} }",
       "1:33: '_may_meet' needs a '_global' or '_local' array"},
  };
  for (const auto& [text, error] : cases) EXPECT_EQ(translate(text).error, error) << text;
}

TEST(Lowering, NamesWhatItDoesNotSupport) {
  const std::pair<const char*, const char*> cases[] = {
      {"chain C(int x) throw(int y) {}", "throw(...)"},
      {"chain C(int x) { throw(x); }", "throw(...)"},
      {"chain C(int x) { throw_last(x); }", "throw_last"},
      {"chain C(int x) {} void f() { plan_chain(0, 2, C(1)); }", "plan_chain"},
      {"chain C(int x) {} void f() { plan_parallel_chain(0, 2, C(1)); }", "plan_parallel_chain(0, ...)"},
      {"chain C(int x) {} void f() { plan_parallel_chain(1, C(1), C(2)); }", "plan_parallel_chain"},
      {"void f() { plan_topology { } }", "plan_topology"},
      {"void f() { funnel(in, int) inlet(\"a\"); }", "funnel"},
      {"void f() { clustered(ids) plan_stop; }", "clustered"},
      {"reenterable G() { plan_group_soft_atomize; }", "plan_group_soft_atomize"},
      {"soft_transact_array(int) a(3);", "soft_transact_array"},
      {"reenterable G(int x) { plan_last(1) depends(2); }", "depends"},
      {"plan_type(F) p;", "plan_type"},
      {"void f() { ++*F; }", "++*F"},
      {"void f() { *F++; }", "*F++"},
      {"void f() { *F << [1]; }", "*F << [...]"},
      {"void f() { plan_locking(F) {} }", "plan_locking"},
  };
  for (const auto& [text, construct] : cases) {
    const std::string error = translate(std::string("reenterable static F(int x) {}\n") + text).error;
    EXPECT_TRUE(contains(error, std::string("'") + construct + "' is not supported")) << text << '\n'
                                                                                      << error;
  }
}

TEST(Lowering, NamesTheLibraryThatItLacks) {
  const std::pair<const char*, const char*> cases[] = {
      {"void f() { TArray<int> a(3); }", "TArray"},
      {"void f(const TScalar<int>& a);", "TScalar"},
      {"void f() { transaction_atomic(\"t\") {} }", "transaction_atomic"},
      {"funnel(in, int)* inlet;", "funnel"},
      {"auto outlet = new funnel(out, int)(\"a\");", "funnel"},
      {"void f() { plan_registered_barrier(topology); }", "plan_registered_barrier"},
      {"plan_lock_t lock;", "plan_lock_t"},
      {"std::vector<plan_lock_t> locks;", "plan_lock_t"},
      {"void f() { plan_set_lock(&lock); }", "plan_set_lock"},
      {"void f() { plan_sem_wait(&turn); }", "plan_sem_wait"},
      {"void f() { cilk_spawn g(); }", "cilk_spawn"},
  };
  for (const std::string start : {"#include <stdio.h>\n#include <vector>\n", "reenterable F() {}\n\n"}) {
    for (const auto& [text, construct] : cases) {
      const std::string error = translate(start + text).error;
      EXPECT_TRUE(error.starts_with("3:") && error.ends_with(std::string(construct) + "' is not supported"))
          << start << text << '\n'
          << error;
    }
  }
  EXPECT_EQ(translate("#include \"own.h\"\nreenterable F() {}\nplan_lock_t lock;").error,
            "3:1: 'plan_lock_t' is not supported");
  EXPECT_EQ(translate("#include \"stdio.h\"\nreenterable F() {}\nTArray<int> a;").error,
            "3:1: 'TArray' is not supported");
}

TEST(Lowering, LeavesTheNamesOfThatLibraryToTheirOwners) {
  for (const std::string text : {
           "template <class T> struct TArray {}; TArray<int> a;",
           "#include <Containers/Array.h>\nTArray<int> a;",
           "#include \"own.h\"\nTArray<int> a; int y = funnel(1, 2);",
           "typedef int plan_lock_t; plan_lock_t lock;",
           "struct S { void f() { plan_set_lock(1); } void plan_set_lock(int); };",
           "int funnel(int, int); int in, y = funnel(in, 2) * in;",
           "int a, funnel; int b = funnel * a;",
           "void f() { x.funnel(in, 1); own::TArray<int> a; }",
       }) {
    EXPECT_EQ(translate(text).text, text);
    EXPECT_EQ(translate(text + "\nreenterable F() {}").error, "") << text;
  }
}

const std::string launching =
    "#pragma plan vectorized\n"
    "#pragma plan gpu begin\n"
    "int only_there(void) { return 1; }  // a comment\n"
    "#pragma plan gpu end\n"
    "reenterable[3] static F(int n, _local(1) volatile int *p, reduction(+) int &s) {\n"
    "  if (n) { plan_last(host_name, p, s!); plan_group_vectorize(0); } else { plan_undo_locals(); }\n"
    "#ifdef __GPU__\n"
    "  device_word;\n"
    "#else\n"
    "  host_word;\n"
    "#endif\n"
    "}\n"
    "void f() {\n"
    "  reenterable static G(_range int i, _global(n) _own(i) int (*a)[2]) plan_types(T) plan_device { } { }\n"
    "  *F << item; F([1, 0, s])/2; plan_item_type(F) x = *F[_size(*F)];\n"
    "}\n";

TEST(Lowering, KeepsEachSidesTextFromTheOther) {
  const Translation result = translate(launching);
  for (const Token& token : tokenize(result.text)) {
    EXPECT_FALSE(token.is("only_there") || token.is("device_word") || token.is("pragma")) << token.text;
  }
  EXPECT_TRUE(contains(result.kernels, "#line 3 \"in.cpp\"\nint only_there(void) { return 1; }\n"))
      << result.kernels;
  EXPECT_TRUE(contains(result.kernels, "device_word") && contains(result.kernels, "volatile __global"));
  EXPECT_FALSE(contains(result.kernels, "host_") || contains(result.kernels, "comment"));
}

TEST(Lowering, WritesNoLineDirectivesOnRequest) {
  EXPECT_FALSE(contains(translate(launching, {.source_lines = false}).text, "#line"));
}

TEST(Lowering, GivesAFileAsSavedOnWindowsTheSameKernels) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char byte : launching) saved += byte == '\n' ? "\r\n" : std::string(1, byte);
  const Translation result = translate(saved);
  EXPECT_EQ(result.kernels, translate(launching).kernels);
  EXPECT_TRUE(result.text.starts_with("\xEF\xBB\xBF#define"));
}

TEST(Lowering, TranslatesOrRefusesDamagedInput) {
  const std::vector<Token> tokens = tokenize(launching);
  std::mt19937 random(1);
  int refused = 0;
  constexpr int rounds = 1000;
  for (int round = 0; round < rounds; ++round) {
    std::string text = launching;
    for (int change = 0; change < 3; ++change) {
      const Token& victim = tokens[random() % tokens.size()];
      const std::string_view other = random() % 2 == 0 ? tokens[random() % tokens.size()].text : "";
      text.replace(std::min(victim.begin, text.size()), victim.text.size(), other);
    }
    refused += translate(text).error.empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

}  // namespace
}  // namespace gpupp::lowering
