#include <gtest/gtest.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "runtime/report/charts.h"
#include "runtime/report/findings.h"
#include "runtime/report/formats.h"
#include "runtime/report/text.h"

namespace gpupp::detail::report {
namespace {

namespace fs = std::filesystem;

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

LaneSample sample(double lane_use, std::vector<double> useful, std::vector<double> spent) {
  return {0, lane_use, std::vector<float>(LaneSample().lanes, 1), std::move(useful), std::move(spent)};
}

/// A loop that balancing serves well, so that there is nothing to advise.
LoopRecord healthy_loop() {
  LoopRecord loop;
  loop.file = "src/cells.cpp";
  loop.line = 12;
  loop.device = "A GPU";
  loop.calls = 10;
  loop.ordered_calls = 9;
  loop.items = 10'000'000;
  loop.seconds = 1;
  loop.phases = {.build = 0.1, .copy_in = 0.1, .balancing = 0.1, .kernel = 0.6, .copy_out = 0.1};
  loop.arrays = {{"small", 10, 10, false}, {"state", 4000, 4000, false}, {"kept", 9000, 0, true}};
  loop.marks = {{"a.cpp", 3, "entry", 1},
                {"a.cpp", 5, "if (x)", 1},
                {"a.cpp", 5, "else", 1},
                {"a.cpp", 7, "while (y)", 2}};
  loop.before = sample(0.4, {100, 90, 10, 50}, {100, 100, 100, 350});
  loop.after = sample(0.9, {100, 90, 10, 50}, {100, 100, 25, 50});
  loop.history.resize(2);
  loop.history[1].prediction_accuracy = 0.9;
  return loop;
}

TEST(ReportText, KeepsCharactersAndReplacesOtherBytes) {
  const std::pair<const char*, const char*> cases[] = {{"plain", "plain"},
                                                       {"é€😀", "é€😀"},
                                                       {"\xEF\xBB\xBFx", "\xEF\xBB\xBFx"},
                                                       {"\xCF\xF0!", "��!"},
                                                       {"cut \xE2\x82", "cut ��"},
                                                       {"\xC0\xAF", "��"},
                                                       {"\xED\xA0\x80", "���"},
                                                       {"\xF4\x90\x80\x80", "����"}};
  for (const auto& [bytes, text] : cases) EXPECT_EQ(valid_utf8(bytes), text);
}

TEST(ReportText, RoundsToThreeDigits) {
  EXPECT_EQ(seconds_text(0.001254), "1.25 ms");
  EXPECT_EQ(seconds_text(0.9997), "1.00 s");
  EXPECT_EQ(seconds_text(7200), "7200 s");
  EXPECT_EQ(bytes_text(16777216), "16.8 MB");
  EXPECT_EQ(count_text(1048576), "1,048,576");
  EXPECT_EQ(percent_text(0.004), "0.4%");
}

TEST(ReportFindings, HostTimeBesideTheDeviceIsNotCountedTwice) {
  std::vector<double> wall;
  for (const Slice& slice : slices({.copy_in = 1, .kernel = 4, .host = 7}, 8))
    wall.push_back(slice.wall_seconds);
  EXPECT_EQ(wall, (std::vector<double>{0, 1, 0, 4, 3, 0, 0}));
}

TEST(ReportFindings, RanksLinesByWeightedWaiting) {
  const LoopRecord loop = healthy_loop();
  const std::vector<DivergentLine> lines = divergent_lines(loop);
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].mark->text, "while (y)");
  EXPECT_DOUBLE_EQ(lines[0].idle_share, 0.6);
  EXPECT_EQ(lines[1].mark->text, "else");
  EXPECT_DOUBLE_EQ(lines[1].idle_share, 0.1);
  EXPECT_DOUBLE_EQ(lines[1].lane_use_before, 0.5);
  EXPECT_DOUBLE_EQ(lines[1].lane_use_after.value_or(0), 0.8);
}

TEST(ReportFindings, AdvisesOnlyWhereItIsPlain) {
  EXPECT_TRUE(advice(healthy_loop()).empty());
  const struct {
    const char* kind;
    const char* words;
    void (*spoil)(LoopRecord&);
  } cases[] = {
      {"copies", "gpupp::resident keep(state, count)", [](LoopRecord& loop) { loop.phases.copy_in = 0.5; }},
      {"no_device", "gpupp --devices", [](LoopRecord& loop) { loop.phases = {.host = 1}; }},
      {"start_up", "GPUPP_DEVICE=host", [](LoopRecord& loop) { loop.seconds += loop.phases.build = 5; }},
      {"few_iterations", "collapse", [](LoopRecord& loop) { loop.items = 1000; }},
      {"not_balanced", "GPUPP_BALANCE=on", [](LoopRecord& loop) { loop.ordered_calls = 0; }},
      {"few_calls", "_pivot", [](LoopRecord& loop) { loop.ordered_calls = 0, loop.calls = 1; }},
      {"still_divergent", "different paths", [](LoopRecord& loop) { loop.after = loop.before; }},
      {"unpredictable", "_pivot",
       [](LoopRecord& loop) { loop.after = loop.before, loop.history[1].prediction_accuracy = 0.1; }},
      {"uneven_split", "Raise K",
       [](LoopRecord& loop) {
         loop.history[1].items = 9;
         loop.history[1].device_items = 4;
         loop.history[1].phases = {.kernel = 1, .host = 5};
       }},
  };
  for (const auto& one : cases) {
    LoopRecord loop = healthy_loop();
    one.spoil(loop);
    const std::vector<Advice> all = advice(loop);
    ASSERT_EQ(all.size(), 1) << one.kind;
    EXPECT_STREQ(all[0].kind, one.kind);
    EXPECT_PRED2(contains, all[0].remedy + all[0].finding, one.words);
  }
}

TEST(ReportPicture, EqualWorkSharesOneTimeScale) {
  const std::string slow = lane_picture(sample(0.25, {}, {}), 0.25).source();
  const std::string fast = lane_picture(sample(1, {}, {}), 0.25).source();
  EXPECT_PRED2(contains, slow, R"(class="idle" width="960.0")");
  EXPECT_PRED2(contains, fast, R"(class="idle" width="240.0")");
  EXPECT_PRED2(contains, slow, "M0.0 0H240.0v");
  EXPECT_PRED2(contains, fast, "M0.0 0H240.0v");
}

TEST(ReportFormats, SourceTextStaysText) {
  const std::string nasty = "<script>\"'&\\{}\x01\n\xFF";
  LoopRecord loop = healthy_loop();
  loop.file = loop.device = loop.arrays[1].name = loop.marks[3].file = loop.marks[3].text = nasty;
  loop.phases.copy_in = 0.5;

  const std::string page = html_report({loop, loop});
  EXPECT_PRED2(contains, page, "<code>&#60;script&#62;&#34;&#39;&#38;\\{}&#9217;\n�</code>");
  EXPECT_FALSE(contains(page, "<script"));
  EXPECT_EQ(valid_utf8(page), page);
  EXPECT_PRED2(contains, json_report({loop}), R"("text": "<script>\"'&\\{}\u0001\u000a�")");
}

TEST(ReportFormats, EmptyAndUndefinedFiguresGiveValidDocuments) {
  EXPECT_EQ(json_report({}), "{\n  \"format\": 1,\n  \"loops\": []\n}\n");
  EXPECT_PRED2(contains, html_report({}), "No loop ran.");
  LoopRecord loop = healthy_loop();
  loop.before = loop.after = sample(NAN, {}, {});
  EXPECT_PRED2(contains, json_report({loop}), "\"lane_use_before\": null");
  EXPECT_FALSE(contains(html_report({loop, LoopRecord()}), "nan"));
}

class ReportFile : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] std::string read(const char* name) const {
    std::ifstream file(folder + name);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::string folder = testing::TempDir() + "gpupp-report-XXXXXX";
};

TEST_F(ReportFile, ExtensionChoosesTheFormatAndLinksAreFollowed) {
  write_report(folder + "/a.json", {});
  EXPECT_EQ(read("/a.json"), json_report({}));
  fs::create_symlink("a.json", folder + "/link.HTML");
  write_report(folder + "/link.HTML", {});
  EXPECT_EQ(read("/a.json"), html_report({}));
}

TEST_F(ReportFile, AFailedWriteLeavesTheOldReport) {
  write_report(folder + "/a.json", {});
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_report(folder + "/a.json", {healthy_loop()}), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_EQ(read("/a.json"), json_report({}));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  EXPECT_THROW(write_report(folder + "/missing/a.json", {}), std::system_error);
}

}  // namespace
}  // namespace gpupp::detail::report
