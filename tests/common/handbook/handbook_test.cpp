#include <gtest/gtest.h>

#include "instructor/handbook/site.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace cudalab {
namespace {

class Handbook : public testing::Test {
 protected:
  void SetUp() override {
    if (!run_captured({{SOURCE_DIR "/scripts/install-optional", "--check", "handbook"}}).succeeded()) {
      GTEST_SKIP() << "not run: scripts/install-optional handbook installs Doxygen";
    }
  }

  std::string page(const std::string& name) const { return read_file(site.path() / name); }

  TemporaryFolder site;
};

TEST_F(Handbook, TheCourseBuildsWithNoWarningAndNoBrokenLink) {
  const editions::Edition edition =
      editions::student_edition(editions::whole_syllabus(course::Course(SOURCE_DIR).without_choices()));
  EXPECT_EQ(join(handbook::build_handbook(edition, site.path()), "\n"), "");
  EXPECT_PRED2(contains, page("handouts-07-shared-memory.html"), "<summary>Answer</summary>");
  EXPECT_PRED2(contains, page("handouts-07-shared-memory.html"), "1/1² + 1/2²");
  EXPECT_PRED2(contains, page("handouts-07-shared-memory.html"), "handouts-figures-07-banks.svg");

  EXPECT_PRED2(contains, page("handouts-01-device-query.html"), "<code>%u</code>");
  EXPECT_PRED2(contains, page("handouts-01-device-query.html"), "at most 1024.");

  std::string index;
  for (const fs::directory_entry& entry : fs::directory_iterator(site.path() / "search")) index += read_file(entry);
  for (const char* word : {"Barriers", "CUDA_CHECK", "expect_near"}) EXPECT_TRUE(contains(index, word)) << word;

  const std::string starter = page("labs-04-threads-blocks-vector-add-cu.html");
  EXPECT_PRED2(contains, starter, "TODO");
  EXPECT_TRUE(contains(read_file(SOURCE_DIR "/solutions/04-threads-blocks/vector-add.cu"), "a[i] + b[i]"));
  EXPECT_FALSE(contains(starter, "sum[i] = a[i] + b[i]; "));
}

TEST_F(Handbook, ABrokenLinkAMissingFigureAndAWarningAreEachReported) {
  const editions::Edition edition = {
      {"README.md", {"# Home\n\n[Good](docs/a.md#here), [bad](docs/a.md#gone), [worse](docs/b.md)\n"}},
      {"docs/a.md", {"# A\n\n## Here\n\n![A figure](lost.svg)\n"}},
      {"common/grader/harness/harness.hpp", {""}},
      {"common/labkit/kit.hpp", {"/// \\file\n\n/// \\param wrong Not its name.\nvoid f(int right);\n"}}};
  const std::string faults = join(handbook::build_handbook(edition, site.path()), "\n");
  for (const char* words : {"docs-a-gone", "docs-b.html", "docs-lost.svg", "'wrong'"})
    EXPECT_PRED2(contains, faults, words);
  EXPECT_FALSE(contains(faults, "docs-a-here"));
}

}  // namespace
}  // namespace cudalab
